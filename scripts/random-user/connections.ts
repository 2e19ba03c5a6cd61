import type { FakeApi } from '../../tests/support/fake-api';
import type { Device } from '../preview/backend';
import { openDevice } from '../preview/server/device';

const [SECOND_MODEL, WITHOUT_TOOLS] = ['qwen3', 'smollm2'];
export const LOCAL_MODELS = [SECOND_MODEL, WITHOUT_TOOLS];
/** That of the connection which the user adds. */
export const ADDED_MODEL = 'gemma3';

const NEXT_API: Record<string, string> = { messages: 'chat', chat: 'responses', responses: 'messages' };

/** New chats use the given API. A second connection reaches the same fake under another name, in the next API. */
export function deviceWithConnections(fake: FakeApi, api: string): Device {
  const device = openDevice({ baseUrl: fake.url, apiKey: fake.key });
  const models = [{ id: WITHOUT_TOOLS, served: { tools: false } }];
  const connections = [
    { id: 'first', provider: api === 'messages' ? 'anthropic' : 'other', api, model: '', models: [], titles: true },
    { id: 'second', provider: 'other', api: NEXT_API[api], model: SECOND_MODEL, models, titles: true },
  ];
  void device.save('local', 'consilience-connections', JSON.stringify(connections));
  void device.save('local', 'consilience-base-url-second', JSON.stringify(fake.url.replace('127.0.0.1', 'localhost')));
  void device.save('secrets', 'consilience-api-key-second', fake.key);
  return device;
}
