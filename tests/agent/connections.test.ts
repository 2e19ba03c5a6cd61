import { openAgent, textIn } from '../support/agent';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capabilitiesOf, effortFor } from '../../src/model/catalogue';
import { destinationOf, locationOf } from '../../src/model/connection';
import { plainInput } from '../../src/tools/plain-input';

const DATA = '.obsidian/plugins/consilience/data.json';

test('the key, address and model of the single connection keep working, and sync no longer changes that model', async () => {
  const agent = await openAgent({ [DATA]: '{"format":1,"model":"qwen3"}' }, { fake: { localModels: ['qwen3'] } });
  writeFileSync(join(agent.root, DATA), '{"format":1,"model":"qwen3:cloud"}');
  await agent.services.settings.load();
  agent.api.reply('Hello.');
  expect([textIn(await agent.run('Hi')), agent.api.lastRequest.body.model]).toEqual(['Hello.', 'qwen3']);
});

test('each key stays with its connection and its address', async () => {
  const agent = await openAgent({}, { apiKey: 'sk-ant-one', baseUrl: undefined });
  const { connections } = agent.services.settings;
  const keys = () => connections.list().map(({ apiKey }) => apiKey);
  const [openai, other] = [connections.add('openai').id, connections.add('other').id];
  connections.update(openai, { apiKey: ' two ' });
  connections.update(other, { apiKey: 'three' });
  connections.update(other, { baseUrl: 'http://127.0.0.1:1/v1' });
  expect([keys(), connections.preferred().id]).toEqual([['sk-ant-one', 'two', 'three'], 'first']);
  for (const { id } of connections.list()) connections.update(id, { baseUrl: 'http://127.0.0.1:2/v1' });
  expect(keys()).toEqual([null, null, null]);
  connections.update(openai, { baseUrl: '' });
  expect(keys()).toEqual([null, 'two', null]);
  expect(JSON.stringify(agent.app.loadLocalStorage('consilience-connections'))).not.toContain('two');
});

const at = (baseUrl: string, model: string) => ({
  connection: { id: 'a', provider: 'other' as const, api: 'chat' as const, apiKey: null, baseUrl, model, models: [] },
  model,
  effort: 'low' as const,
});

test.each([
  ['http://localhost:11434/v1', 'qwen3', 'device'],
  ['http://[::1]:1234', 'openai/gpt-oss-20b', 'device'],
  ['http://127.0.0.1:11434', 'gpt-oss:120b-cloud', 'relay'],
  ['http://127.0.0.1:4000', 'claude-opus-5-6', 'relay'],
  ['http://192.168.1.2:11434', 'qwen3', 'remote'],
  ['http://localhost.example', 'qwen3', 'remote'],
])('%s with %s is %s', (address, model, location) => {
  expect(locationOf(at(address, model))).toBe(location);
});

test("a cloud model, and another vendor's behind a router, are other destinations", () => {
  const models = ['qwen3', 'llama3', 'qwen3:cloud'].map((model) => destinationOf(at('http://localhost:1', model)));
  const routed = ['a/one', 'a/two', 'b/one'].map((model) => destinationOf(at('https://router.example', model)));
  expect([new Set(models).size, new Set(routed).size]).toEqual([2, 2]);
});

test.each([
  ['claude-sonnet-4-6', 'xhigh', 'high'],
  ['claude-opus-4-6', 'max', 'max'],
  ['claude-opus-5-6', 'xhigh', 'xhigh'],
  ['qwen3', 'high', undefined],
] as const)('%s takes %s as %s', (model, wanted, sent) => {
  expect(effortFor(capabilitiesOf(model), wanted)).toBe(sent);
});

test.each([
  [
    { names: 'a.md', count: '3', all: 'true' },
    { names: ['a.md'], count: 3, all: true },
  ],
  [{ names: '["a.md"]', count: '', note: '', all: null }, { names: ['a.md'] }],
  [
    { names: '["a.md"', count: 'many', text: '' },
    { names: '["a.md"', count: 'many', text: '' },
  ],
  [
    { names: '[[a]]', text: '[1]', free: '{"a":""}' },
    { names: ['[[a]]'], text: '[1]', free: { a: '' } },
  ],
  ['{"text":"x"}', { text: 'x' }],
])('the plain meaning of %j', (given, plain) => {
  const [text, names] = [{ type: 'string' }, { type: 'array', items: { type: 'string' } }];
  const properties = {
    text,
    note: text,
    names,
    count: { type: 'integer' },
    all: { type: 'boolean' },
    free: { type: 'object' },
  };
  expect(plainInput(given, { type: 'object', properties, required: ['text'] })).toEqual(plain);
});
