import type { Http } from '../network/http';
import { withStallLimit } from '../network/stall';
import { DEFAULT_MODEL } from './catalogue';
import { addressOf, type Connection, localServerOf } from './connection';
import { withPortableCalls } from './foreign-calls';
import { userSays } from './message';
import { type Model, ModelError, type ModelRequest } from './model';
import { type ProviderId, PROVIDERS } from './providers';
import { withThinkTags } from './think-tags';

const STALL_MS = 5 * 60_000;
/** A model on a laptop's processor reads some tokens a second, and its server is silent until it has read them all. */
const LOCAL_STALL_MS = 30 * 60_000;

const stallLimitOf = (connection: Connection): number =>
  localServerOf({ connection, model: connection.model }) ? LOCAL_STALL_MS : STALL_MS;

async function clientFor(http: Http, connection: Connection): Promise<Model> {
  const { api, apiKey, baseUrl, provider } = connection;
  if (api !== 'messages') return (await import('./openai')).openAiModel(http, connection);
  // With no address at all, the key would go to Anthropic.
  if (!addressOf(connection)) throw new ModelError('bad-address', 'No base address is set.', false);
  const endpoint = { apiKey, baseUrl: provider === 'anthropic' ? baseUrl : addressOf(connection) };
  return (await import('./anthropic/sdk-model')).sdkModel(http, endpoint);
}

/** The models of a connection, in whichever API it speaks. What servers of any API get wrong is put right here. */
export function connect(http: Http, connection: Connection, stallMs = stallLimitOf(connection)): Model {
  const load = (): Promise<Model> => clientFor(withStallLimit(http, stallMs), connection);
  return {
    async stream(request, onProgress, signal) {
      if (!request.model) throw new ModelError('unknown-model', 'No model is chosen.', false);
      const client = await load();
      const reply = await client.stream(
        { ...request, messages: withPortableCalls(request.messages, request.setup) },
        (blocks, usage) => onProgress(withThinkTags(blocks, true), usage),
        signal,
      );
      const hasCalls = reply.stop === 'done' && reply.blocks.some(({ type }) => type === 'call');
      return { ...reply, blocks: [...withThinkTags(reply.blocks, false)], stop: hasCalls ? 'calls' : reply.stop };
    },
    listModels: async (signal) => (await load()).listModels(signal),
    async served(model, signal) {
      const server = localServerOf({ connection, model });
      return (
        server &&
        (await import('./served')).askServed(withStallLimit(http, stallMs), connection, { server, model, signal })
      );
    },
  };
}

/** One that is not stored yet. */
export const newConnection = (provider: ProviderId, address?: string): Connection => ({
  id: '',
  provider,
  api: PROVIDERS[provider].apis[0],
  apiKey: null,
  baseUrl: address && address !== PROVIDERS[provider].address ? address : null,
  model: provider === 'anthropic' ? DEFAULT_MODEL : '',
  models: [],
});

const CONNECTION_TEST: Omit<ModelRequest, 'model'> = {
  effort: 'low',
  system: '',
  tools: [],
  webSearch: false,
  maxTokens: 16,
  messages: [userSays('Say OK.')],
};

/** Only a real message shows that address, key, billing and model work together. It holds no note. */
export async function testModel(server: Model, model: string, signal: AbortSignal): Promise<void> {
  await server.stream({ ...CONNECTION_TEST, model }, () => {}, signal);
}
