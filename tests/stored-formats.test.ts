/** The samples under tests/fixtures were stored by a release. Every later one must open them: never regenerate them. */
import { callsIn, openAgent, textIn } from './support/agent';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const sample = (path: string) => readFileSync(join(__dirname, 'fixtures', path), 'utf8');
const DATA = '.obsidian/plugins/consilience/data.json';

test('a chat in format 1 opens whole and can go on', async () => {
  const agent = await openAgent({ '.consilience/chats/sample.jsonl': sample('chats-1/sample.jsonl') });
  agent.chat = await agent.services.chats.open('sample');
  const { title, turns, problem } = agent.chat.view();
  expect([title, problem]).toEqual(['会議はいつ？', undefined]);
  expect(turns.map((turn) => turn.items.map(({ kind }) => kind).join(' '))).toEqual([
    'thinking call reads text',
    'notice call call checklist web-searches text',
  ]);
  expect(turns[0].graph!.nodes.map(({ id }) => id)).toContain('予定.md');
  expect(callsIn(turns[1]).map(({ outcome }) => outcome)).toEqual([
    { kind: 'denied', note: 'Say snow' },
    { kind: 'ran' },
  ]);
  expect(turns[1].changes).toMatchObject([{ path: '予定.md', added: 1, removed: 1, undoneBy: expect.any(String) }]);
  agent.api.reply('Still here.');
  expect(textIn(await agent.run('Hello again'))).toBe('Still here.');
  expect(agent.sent()).toContain('来週の会議は雨で延期');
});

test('settings in format 1 open whole', async () => {
  const { format, ...synced } = JSON.parse(sample('settings-1/data.json'));
  const { format: deviceFormat, ...device } = JSON.parse(sample('settings-1/device.json'));
  const agent = await openAgent({ [DATA]: sample('settings-1/data.json') });
  agent.app.saveLocalStorage('consilience-device', { format: deviceFormat, ...device });
  await agent.services.settings.load();
  expect([format, deviceFormat]).toEqual([1, 1]);
  expect(agent.services.settings.get()).toMatchObject({ ...synced, ...device });
});

test('a synced settings file can neither grant anything nor redirect notes', async () => {
  const planted = {
    format: 1,
    baseUrl: 'https://elsewhere.example',
    connections: [{ id: 'first', provider: 'openai', api: 'responses', model: 'gpt-5', models: [] }],
    editRules: ['Work'],
    screenControl: true,
    mode: 'full-access',
    startMode: 'auto-edit',
    effort: 'absurd',
  };
  const agent = await openAgent({ [DATA]: JSON.stringify(planted) });
  expect(agent.services.settings.connections.list()).toMatchObject([{ baseUrl: agent.api.url }]);
  expect(agent.services.settings.get()).toMatchObject({
    editRules: [],
    screenControl: false,
    startMode: 'ask',
    effort: 'medium',
  });
  expect(agent.chat.view().mode).toBe('ask');
});

test.each([
  ['from a newer version', '{"format":2,"privacy":{"folders":["Diary"]}}', 'newer version'],
  ['that are cut off', '{"format":1,"privateFolders":["Dia', 'cannot be read'],
])('settings %s are left untouched, and nothing is sent', async (_, text, message) => {
  const agent = await openAgent({ [DATA]: text });
  await agent.services.settings.update({ effort: 'high' });
  expect((await agent.run('Hello')).end).toMatchObject({
    failure: 'bad-settings',
    detail: expect.stringContaining(message),
  });
  expect([agent.text(DATA), agent.api.requests]).toEqual([text, []]);
});
