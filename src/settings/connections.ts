import { type Connection, FIRST_CONNECTION, isSetUp, type Target } from '../model/connection';
import type { ModelChoice } from './connection-store';
import type { SettingsStore } from './settings';

export const hasModel = ({ connections }: SettingsStore): boolean => connections.list().some(isSetUp);

/** What new chats and inline edits use. */
export function defaultTarget(settings: SettingsStore): Target {
  const connection = settings.connections.preferred();
  return { connection, model: connection.model, effort: settings.get().effort };
}

/** Undefined when the chosen connection is gone. Another must not take its place unasked. */
export function targetOf(settings: SettingsStore, choice: ModelChoice | undefined): Target | undefined {
  if (!choice) return defaultTarget(settings);
  const connection = settings.connections.list().find(({ id }) => id === choice.connection);
  return (
    connection && {
      connection,
      model: choice.model ?? connection.model,
      effort: choice.effort ?? settings.get().effort,
    }
  );
}

/** Stores a connection that has been tested, for new chats. Claude's takes the place that waits for its key. */
export function adopt({ connections }: SettingsStore, tested: Connection): void {
  const { provider, api, apiKey, baseUrl, model, models } = tested;
  const waiting = connections.list().find((each) => each.provider === provider && !isSetUp(each));
  const { id } = waiting ?? connections.add(provider);
  const isSynced = provider === 'anthropic' && waiting?.model.startsWith('claude-');
  connections.update(id, { api, apiKey, baseUrl, ...(!isSynced && { model, models }) });
  connections.prefer(id);
}

/** Claude's models are the same on every device, so that choice is synced. */
export async function setDefaultModel(
  settings: SettingsStore,
  { id, provider, baseUrl }: Connection,
  model: string,
): Promise<void> {
  const isSynced = id === FIRST_CONNECTION && provider === 'anthropic' && (!baseUrl || model.startsWith('claude-'));
  settings.connections.update(id, { model: isSynced ? '' : model });
  if (isSynced) await settings.update({ model });
}
