import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Chat } from '../../chat/chats';
import { connectionText } from '../../i18n/connections';
import { type Connection, isSetUp, withModel } from '../../model/connection';
import type { ModelInfo } from '../../model/model';
import { openDialog } from '../base/dialog';
import { useLoaded } from '../base/hooks';
import { Icon } from '../base/Icon';
import { useServices } from '../context';
import type { Services } from '../services';
import { listModels } from './list-models';
import { connectionName, destinationIcon, failureText } from './wording';

const MAX_SHOWN = 50;

type Choose = (connection: Connection, model: ModelInfo) => void;

/** Lets the user pick any model that a connection lists, or type an id. It joins the chat's menu. */
export function findModel(services: Services, chat: Chat): Promise<boolean> {
  return openDialog(services, connectionText.choose(), (finish) => (
    <FindModel
      choose={(connection, model) => {
        services.settings.connections.update(connection.id, { models: withModel(connection, model) });
        chat.choose({ connection: connection.id, model: model.id });
        finish(true);
      }}
    />
  ));
}

function FindModel({ choose }: { choose: Choose }): JSX.Element {
  const { connections } = useServices().settings;
  const [query, setQuery] = useState('');
  return (
    <div class="csl-find-model">
      <input
        type="search"
        aria-label={connectionText.findModel()}
        placeholder={connectionText.findModel()}
        onInput={({ currentTarget }) => setQuery(currentTarget.value.trim())}
      />
      {connections
        .list()
        .filter(isSetUp)
        .map((connection) => (
          <Listed key={connection.id} connection={connection} query={query} choose={choose} />
        ))}
    </div>
  );
}

function Listed({ connection, query, choose }: { connection: Connection; query: string; choose: Choose }): JSX.Element {
  const services = useServices();
  const listed = useLoaded(() => listModels(services, connection).catch(failureText), []);
  const words = query.toLowerCase().split(/\s+/);
  const found = (Array.isArray(listed) ? listed : [])
    .filter(({ id, name }) => words.every((word) => `${id} ${name}`.toLowerCase().includes(word)))
    .slice(0, MAX_SHOWN);
  const row = (model: ModelInfo, label: string): JSX.Element => (
    <button key={model.id} type="button" class="csl-plain csl-menu-item" onClick={() => choose(connection, model)}>
      <Icon name={destinationIcon(connection, model.id)} />
      <span class="csl-menu-text">{label}</span>
    </button>
  );
  return (
    <section aria-label={connectionName(connection)}>
      <h3>{connectionName(connection)}</h3>
      {!Array.isArray(listed) && <p role="status">{listed ?? connectionText.listing()}</p>}
      {found.map((model) => row(model, model.name ?? model.id))}
      {query && !found.some(({ id }) => id === query) && row({ id: query }, connectionText.useTyped({ id: query }))}
    </section>
  );
}
