import type { Http } from '../../network/http';
import type { Connection, Model } from '../model';

/** Long, because a local model can be silent for minutes while it reads a prompt. */
const STALL_MS = 5 * 60_000;

/** The connection is read anew for each call, so a changed setting takes effect at once. */
export function createModel(http: Http, connection: () => Connection, stallMs = STALL_MS): Model {
  let loaded: Promise<Model> | undefined;
  const connect = (): Promise<Model> =>
    (loaded ??= import('./sdk-model').then(({ sdkModel }) => sdkModel(http, connection, stallMs)));
  return {
    stream: async (request, onProgress, signal) => (await connect()).stream(request, onProgress, signal),
    listModels: async (signal) => (await connect()).listModels(signal),
    test: async (model, signal) => (await connect()).test(model, signal),
  };
}
