import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { connectText } from '../../i18n/connections';
import { newConnection } from '../../model/connect';
import { findLocalServers, type FoundServer } from '../../model/local-servers';
import { Icon } from '../base/Icon';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { ConnectForm, type Start } from './ConnectForm';
import { connectionName } from './wording';

/** Sets up the first model from an empty chat. Nothing is asked of any server before a click. */
export function Connect(): JSX.Element {
  const services = useServices();
  const [start, setStart] = useState<Start>();
  const [found, setFound] = useState<FoundServer[] | 'looking'>();
  if (start) return <ConnectForm start={start} back={() => setStart(undefined)} />;

  async function find(): Promise<void> {
    setFound('looking');
    const servers = await findLocalServers(services.connect, services.localAddresses);
    setFound(servers);
    if (servers.length === 1) setStart(servers[0]);
  }
  const button = (icon: string, label: string, onClick: () => void, isMain = false): JSX.Element => (
    <button key={label} type="button" class={isMain ? 'mod-cta' : undefined} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <div class="csl-connect">
      {button('key-round', connectText.claude(), () => setStart({ connection: newConnection('anthropic') }), true)}
      {button('cloud', connectText.another(), () => setStart({ connection: newConnection('openai') }))}
      {button('search', connectText.find(), () => showErrors(find()))}
      {Array.isArray(found) &&
        found.map((server) =>
          button('laptop', connectText.found({ name: connectionName(server.connection) }), () => setStart(server)),
        )}
      <p role="status">
        {found === 'looking' ? connectText.finding() : found?.length === 0 && connectText.noneFound()}
      </p>
    </div>
  );
}
