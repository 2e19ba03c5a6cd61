/** Keeps what is known of how a server runs the chat's model, which changes whenever the server is restarted. */
import { hostOf, localServerOf, type Target, withModel } from '../model/connection';
import type { Served } from '../model/model';
import { setWaiting } from './request';
import type { AgentDeps, TurnHost } from './turn';

/** True if it is news. What was said of another address does not count. */
export function recordServed({ settings }: AgentDeps, { connection, model }: Target, said: Served): boolean {
  const now = settings.connections
    .list()
    .find(({ id, baseUrl }) => id === connection.id && baseUrl === connection.baseUrl);
  const known = now?.models.find(({ id }) => id === model)?.served ?? {};
  const served: Served = {
    ...known,
    ...Object.fromEntries(Object.entries(said).filter(([, value]) => value !== undefined)),
  };
  if (!now || JSON.stringify(known) === JSON.stringify(served)) return false;
  settings.connections.update(now.id, { models: withModel(now, { id: model, served }) });
  return true;
}

/** A server that does not say is left to the request itself, which reports what is wrong. */
export async function askLocalServer(host: TurnHost, deps: AgentDeps, target: Target): Promise<void> {
  if (!target.model || !localServerOf(target)) return;
  const skip = new AbortController();
  setWaiting(host, { since: Date.now(), host: hostOf(target.connection), retry: () => skip.abort() });
  try {
    const served = await deps
      .connect(target.connection)
      .served?.(target.model, AbortSignal.any([host.signal, skip.signal]));
    if (served) recordServed(deps, target, served);
  } catch {
    host.signal.throwIfAborted();
  } finally {
    setWaiting(host, undefined);
  }
}
