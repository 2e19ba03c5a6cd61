import { DEFAULT_MODEL } from '../../../src/model/catalogue';
import { connect as connectTo } from '../../../src/model/connect';
import type { Connection } from '../../../src/model/connection';
import { userSays } from '../../../src/model/message';
import type { ModelRequest } from '../../../src/model/model';
import { createHttp } from '../../../src/network/node/http';
import { type FakeApi, type FakeApiOptions, startFakeApi } from '../../support/fake-api';

// The plugin takes its timers from the window.
Object.assign(globalThis, { window: globalThis });

export const CLAUDE: Connection = {
  id: 'first',
  provider: 'anthropic',
  api: 'messages',
  apiKey: null,
  baseUrl: null,
  model: '',
  models: [],
};

export const never = new AbortController().signal;

export const request = (fields: Partial<ModelRequest> = {}): ModelRequest => ({
  model: DEFAULT_MODEL,
  effort: 'medium',
  system: 'You work in a vault.',
  tools: [{ name: 'read', description: 'Reads a note.', schema: { type: 'object' } }],
  webSearch: true,
  maxTokens: 200_000,
  messages: [userSays('Hello')],
  ...fields,
});

const open: { api: FakeApi; http: ReturnType<typeof createHttp> }[] = [];

afterEach(async () => {
  for (const { api, http } of open.splice(0)) {
    http.dispose();
    await api.close();
  }
});

/** The real client, over real HTTP, against a fake API. */
export async function connect({ stallMs, ...options }: FakeApiOptions & { stallMs?: number } = {}) {
  const api = await startFakeApi({ localModels: ['qwen3'], ...options });
  const http = createHttp();
  open.push({ api, http });
  const connection: Connection = { ...CLAUDE, apiKey: api.key || null, baseUrl: api.url };
  const model = connectTo(http, connection, stallMs);
  const ask = (fields?: Partial<ModelRequest>) => model.stream(request(fields), () => {}, never);
  return { api, connection, model, ask };
}
