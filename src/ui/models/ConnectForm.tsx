import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { connectionText, connectText } from '../../i18n/connections';
import { settingsText } from '../../i18n/settings';
import { newConnection, testModel } from '../../model/connect';
import { addressOf, type Connection, isSetUp } from '../../model/connection';
import { isForChat } from '../../model/local-servers';
import type { ModelInfo } from '../../model/model';
import { isLocal, PROVIDER_IDS, type ProviderId } from '../../model/providers';
import { adopt } from '../../settings/connections';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { destinationText, failureText, providerName } from './wording';

export interface Start {
  connection: Connection;
  /** Undefined until the server has been asked. */
  models?: ModelInfo[];
}

interface Status {
  text: string;
  tone?: 'bad';
}

/** The models to choose from, and the only one if there is no choice. */
function withListed({ connection, models }: Start): Start {
  const offered = models?.filter(isForChat);
  const only = offered?.length === 1 ? offered[0]?.id : undefined;
  return { connection: { ...connection, model: only ?? connection.model }, models: offered };
}

/** Nothing is saved until a model has answered. */
export function ConnectForm({ start, back }: { start: Start; back: () => void }): JSX.Element {
  const services = useServices();
  const pane = usePane();
  const [{ connection, models }, setState] = useState(() => withListed(start));
  const [status, setStatus] = useState<Status>();
  const form = useRef<HTMLFormElement>(null);
  const attempt = useRef<AbortController>(undefined);
  const { provider } = connection;
  const hasOwnAddress = isLocal(provider) || provider === 'other';

  useLayoutEffect(() => {
    form.current?.querySelector<HTMLElement>(start.models ? '[name=model]' : 'input')?.focus();
    return () => attempt.current?.abort();
  }, []);

  /** An answer about what the fields held before would be untrue of them now. */
  function edit(next: Start): void {
    attempt.current?.abort();
    setStatus(undefined);
    setState(next);
  }

  async function list(signal: AbortSignal): Promise<Start> {
    // Not every server lists its models, so after a failure the id can be typed.
    setState({ connection, models: hasOwnAddress ? [] : undefined });
    const listed = withListed({ connection, models: await services.connect(connection).listModels(signal) });
    setState(listed);
    return listed;
  }

  async function test(): Promise<void> {
    if (!isSetUp(connection)) return setStatus({ text: settingsText.notConfigured(), tone: 'bad' });
    attempt.current?.abort();
    const { signal } = (attempt.current = new AbortController());
    setStatus({ text: settingsText.testing() });
    try {
      const { connection: chosen, models: listed = [] } = connection.model
        ? { connection, models }
        : await list(signal);
      if (!chosen.model)
        return setStatus({ text: listed.length > 0 ? connectionText.chooseListed() : connectText.noModels() });
      await testModel(services.connect(chosen), chosen.model, signal);
      adopt(services.settings, { ...chosen, models: listed.filter(({ id }) => id === chosen.model) });
      pane.focus();
    } catch (error) {
      if (!signal.aborted) setStatus({ text: failureText(error), tone: 'bad' });
    }
  }

  const chooseProvider = (id: ProviderId): void =>
    edit({ connection: newConnection(id, isLocal(id) ? services.localAddresses[id] : undefined) });
  const setModel = ({ currentTarget }: { currentTarget: { value: string } }): void =>
    edit({ connection: { ...connection, model: currentTarget.value.trim() }, models });

  return (
    <form
      ref={form}
      class="csl-connect"
      aria-label={connectText.form()}
      onSubmit={(event) => {
        event.preventDefault();
        void test();
      }}
    >
      <label>
        {connectText.provider()}
        <select
          class="dropdown"
          value={provider}
          onChange={({ currentTarget }) => chooseProvider(currentTarget.value as ProviderId)}
        >
          {PROVIDER_IDS.map((id) => (
            <option key={id} value={id}>
              {providerName(id)}
            </option>
          ))}
        </select>
      </label>
      {hasOwnAddress && (
        <label>
          {settingsText.address()}
          <input
            type="text"
            spellcheck={false}
            value={connection.baseUrl ?? ''}
            placeholder={addressOf({ provider, baseUrl: null }) || 'https://…/v1'}
            onInput={({ currentTarget }) =>
              edit({ connection: { ...connection, baseUrl: currentTarget.value.trim() || null, model: '' } })
            }
          />
        </label>
      )}
      <label>
        {settingsText.key()}
        <input
          type="password"
          autocomplete="off"
          value={connection.apiKey ?? ''}
          placeholder={hasOwnAddress ? connectText.optional() : ''}
          onInput={({ currentTarget }) =>
            edit({ connection: { ...connection, apiKey: currentTarget.value.trim() || null }, models })
          }
        />
      </label>
      {models && (
        <label>
          {settingsText.model()}
          {models.length > 0 ? (
            <select name="model" class="dropdown" value={connection.model} onChange={setModel}>
              <option value="">{connectionText.choose()}</option>
              {models.map(({ id, name = id }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          ) : (
            <input name="model" type="text" spellcheck={false} value={connection.model} onInput={setModel} />
          )}
        </label>
      )}
      <p>
        {addressOf(connection) && <strong>{destinationText(connection, connection.model)}</strong>}
        {connectText.hint()}
      </p>
      <div class="csl-buttons">
        <button type="submit" class="mod-cta">
          {connectText.connect()}
        </button>
        <button type="button" onClick={back}>
          {connectText.back()}
        </button>
      </div>
      <p role="status" data-tone={status?.tone}>
        {status?.text}
      </p>
    </form>
  );
}
