import type { JSX } from 'preact';
import type { Chat } from '../../chat/chats';
import { connectionText, effortName } from '../../i18n/connections';
import { capabilitiesOf, effortFor, nameOf, usualModels } from '../../model/catalogue';
import { isSetUp, type Target } from '../../model/connection';
import { hasModel } from '../../settings/connections';
import { useChanges } from '../base/hooks';
import { Icon } from '../base/Icon';
import { MenuButton, type MenuEntry } from '../base/MenuButton';
import { useServices } from '../context';
import { findModel } from './FindModel';
import { connectionName, destinationIcon, destinationText } from './wording';

/** A chat's model and effort, and where its notes go. */
export function ModelBar({ chat }: { chat: Chat }): JSX.Element | null {
  const { settings } = useServices();
  useChanges({ subscribe: settings.onChange });
  if (!hasModel(settings)) return null;
  const chosen = chat.target();
  const target = chosen && isSetUp(chosen.connection) ? chosen : undefined;
  return (
    <div class="csl-model-bar">
      <ModelMenu chat={chat} target={target} />
      {target && <EffortMenu chat={chat} target={target} />}
      {target && (
        <span class="csl-destination">
          <Icon name={destinationIcon(target.connection, target.model)} />
          <span>{destinationText(target.connection, target.model)}</span>
        </span>
      )}
    </div>
  );
}

function ModelMenu({ chat, target }: { chat: Chat; target: Target | undefined }): JSX.Element {
  const services = useServices();
  const entries = (): MenuEntry[] => {
    const connections = services.settings.connections.list().filter(isSetUp);
    const usual = connections.flatMap((connection) =>
      usualModels(connection).map((model) => ({
        icon: destinationIcon(connection, model),
        label: nameOf(model, connection),
        hint: connections.length > 1 ? connectionName(connection) : undefined,
        current: connection.id === target?.connection.id && model === target.model,
        choose: () => chat.choose({ connection: connection.id, model }),
      })),
    );
    return [...usual, { icon: 'search', label: connectionText.otherModel(), choose: () => findModel(services, chat) }];
  };
  const name = target?.model ? nameOf(target.model, target.connection) : undefined;
  return (
    <MenuButton
      class="csl-plain csl-badge"
      label={name ? connectionText.model({ model: name }) : connectionText.choose()}
      entries={entries}
    >
      <span>{name ?? connectionText.choose()}</span>
      <Icon name="chevron-down" />
    </MenuButton>
  );
}

function EffortMenu({ chat, target }: { chat: Chat; target: Target }): JSX.Element | null {
  const capabilities = capabilitiesOf(target.model, target.connection);
  const current = effortFor(capabilities, target.effort);
  if (!current) return null;
  const entries = (): MenuEntry[] =>
    capabilities.efforts.map((effort) => ({
      icon: 'brain',
      label: effortName[effort](),
      current: effort === current,
      choose: () => chat.choose({ effort }),
    }));
  return (
    <MenuButton
      class="csl-plain csl-badge"
      label={connectionText.effort({ effort: effortName[current]() })}
      entries={entries}
    >
      <Icon name="brain" />
      {effortName[current]()}
    </MenuButton>
  );
}
