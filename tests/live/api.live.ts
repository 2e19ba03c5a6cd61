/** What the fake API only assumes, put to the real one by the shipped plugin. Run by `npm run test:live` alone. */
import { openApp } from '../support/obsidian-app';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelSettings } from '../../scripts/preview/server/device';
import type { Attachment } from '../../src/chat/draft';
import { eventsOf } from '../../src/chat/events';
import { parseLog, toLines } from '../../src/chat/log-format';
import { capabilitiesOf } from '../../src/model/catalogue';
import type { Api } from '../../src/model/providers';
import type { RunningServices } from '../../src/plugin/services';
import { callsIn, finish, textIn, until } from '../support/agent';
import { tempVault } from '../support/temp-vault';

const { model = 'claude-sonnet-5-6', ...given } = modelSettings(process.env);
const api = (given.api ?? 'messages') as Api;
const connection = {
  id: '',
  provider: 'other' as const,
  api,
  apiKey: null,
  baseUrl: given.baseUrl ?? null,
  model,
  models: [],
};
const can = capabilitiesOf(model, connection);
const testIf = (has: boolean) => (has ? test : test.skip);
process.env.CONSILIENCE_DATA_DIR = tempVault();

const files = { 'North.md': 'The north shed holds 4817 sacks.\n', '南.md': '南の倉庫には 2396 袋あります。\n' };
const RED_SQUARE =
  'iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAMAAACdt4HsAAAAA1BMVEX/AAAZ4gk3AAAAG0lEQVRYw+3BgQAAAADDoPlT3+AEVQEAAAB8AxBAAAEZszF2AAAAAElFTkSuQmCC';

async function openChat() {
  let opened = await openApp({ plugin: 'shipped', files, ...given, model });
  let services: RunningServices = await opened.plugin.services();
  await services.settings.update({ effort: 'high' });
  const logFile = () => join(opened.root, '.consilience/chats', `${live.chat.id}.jsonl`);
  const live = {
    chat: services.chats.create(),
    async ask(text: string, ...attachments: Attachment[]) {
      live.chat.send({ text, attachments });
      const turn = await finish(live.chat);
      expect(turn.end).toEqual({ kind: 'done' });
      // The plugin mends a refusal of earlier thinking by itself, which would hide it here.
      expect(eventsOf(await live.events(), 'thinking-dropped')).toEqual([]);
      return turn;
    },
    async events() {
      await services.chats.list();
      return (await parseLog(readFileSync(logFile(), 'utf8'))).events;
    },
    /** Filling the window for real would cost dollars, so the log is made to say that it is full. */
    async pretendFull() {
      const usage = {
        input: can.contextWindow,
        output: 0,
        cacheRead: 0,
        cacheWrite: 0,
        webSearches: 0,
      };
      await services.chats.list();
      appendFileSync(logFile(), toLines([{ type: 'tokens-used', at: Date.now(), model, usage }]));
      opened = await opened.restart();
      services = await opened.plugin.services();
      live.chat = await services.chats.open(live.chat.id);
    },
  };
  return live;
}

test('thinking is accepted back, after a call and in the next turn', async () => {
  const { ask, events } = await openChat();
  await ask(
    'Think carefully: is 4819 prime? Then read North.md, and factorise its number of sacks without any command.',
  );
  const replies = eventsOf(await events(), 'assistant-message');
  expect(replies.length).toBeGreaterThan(1);
  // Other providers may keep their reasoning to themselves.
  if (can.native) expect(replies[0].content).toContainEqual(expect.objectContaining({ type: 'thinking' }));
  expect(textIn(await ask('Repeat the number of sacks, in digits.'))).toMatch(/4,?817/);
});

test('parallel calls are answered together, and the next request reads from the cache', async () => {
  const { ask, events } = await openChat();
  const turn = await ask('Read North.md and 南.md with two read calls in one reply. Give the sum of their sacks.');
  const [first] = eventsOf(await events(), 'assistant-message');
  expect(first.content.filter(({ type }) => type === 'call')).toHaveLength(2);
  expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['ran', 'ran']);
  expect(textIn(turn)).toMatch(/7,?213/);
  const [{ usage: before }, { usage: after }] = eventsOf(await events(), 'tokens-used');
  if (can.promptCache)
    expect(after.cacheRead).toBeGreaterThan(0.9 * (before.input + before.cacheWrite + before.cacheRead));
});

test('a chat goes on after Stop in the middle of a reply', async () => {
  const { chat, ask } = await openChat();
  chat.send({ text: 'Count from one to three hundred in words, with no tools.', attachments: [] });
  await until(chat, ({ running, turns }) => !running || textIn(turns[0]).length > 40);
  await chat.stop();
  expect(chat.view().turns[0].end).toEqual({ kind: 'stopped' });
  expect(textIn(await ask('Never mind. Reply with the word "heron".'))).toMatch(/heron/i);
});

testIf(can.webSearch)('a web search gives citations, and is accepted back', async () => {
  const { ask } = await openChat();
  const { items } = await ask('Search the web once, fetch nothing: how high is Mount Fuji? One cited sentence.');
  const searches = items.flatMap((item) => (item.kind === 'web-searches' ? item.searches : []));
  const citations = items.flatMap((item) => (item.kind === 'text' ? item.citations : []));
  expect(searches[0]?.results?.length).toBeGreaterThan(0);
  expect(citations[0]?.url).toMatch(/^https?:/);
  expect(textIn(await ask('Repeat the height in metres, with no tools.'))).toMatch(/3,?77\d/);
});

testIf(can.images)('an image is seen', async () => {
  const { ask } = await openChat();
  const image = { kind: 'image', name: 'square.png', mediaType: 'image/png', base64: RED_SQUARE } as const;
  expect(textIn(await ask('What colour is this? One English word.', image))).toMatch(/\bred\b/i);
});

test('a compacted chat remembers what was read', async () => {
  const live = await openChat();
  await live.ask('Read North.md. I will need its number later.');
  await live.pretendFull();
  const turn = await live.ask('With no tools: how many sacks was it?');
  expect(eventsOf(await live.events(), 'compacted')).toHaveLength(1);
  expect(textIn(turn)).toMatch(/4,?817/);
});
