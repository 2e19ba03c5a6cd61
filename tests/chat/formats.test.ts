/**
 * `signed.jsonl` is one chat in each format, made with the prompt and tools below. Beside it are the thread that the
 * first release showed for it and the messages that it went on with. Never regenerate them.
 */
import { finish, openAgent, textIn } from '../support/agent';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OpenChats } from '../../src/agent/open-chats';
import type { Chat } from '../../src/chat/chats';
import { thinking } from '../support/fake-api';

const sample = (path: string) => readFileSync(join(__dirname, '../fixtures', path), 'utf8');
const OLD = sample('chats-1/signed.jsonl');
const ITEMS = JSON.parse(sample('chats-1/signed.items.json'));
// The version that wrote this sample showed a continued reply in two pieces.
const [cut, , thought, rest] = ITEMS[2].slice(4);
ITEMS[2].splice(4, 4, thought, { ...cut, text: cut.text + rest.text });
const MESSAGES = JSON.parse(sample('chats-1/signed.messages.json'));
const FILE = '.consilience/chats/signed.jsonl';

const TOOL = { description: 'A sample tool.', schema: { type: 'object' } };
const tools = [
  { name: 'read', ...TOOL },
  { name: 'computer', toolset: 'computer', ...TOOL },
];

const firstLines = (before: string) => OLD.slice(0, OLD.lastIndexOf('\n', OLD.indexOf(before)) + 1);

async function openSample(log: string, others = {}) {
  const agent = await openAgent({ [FILE]: log, ...others });
  const { api, services } = agent;
  await services.settings.update({ webSearch: true });
  const chats = new OpenChats(services.system.chats, {
    ...services,
    loadTools: async () => ({ system: 'A sample prompt.', tools, warnings: [] }),
    describeVault: async () => null,
    expandCommand: async () => null,
  });
  const chat = await chats.open('signed');
  return {
    chats,
    chat,
    stored: (id = 'signed') => chats.list().then(() => agent.text(`.consilience/chats/${id}.jsonl`)),
    sync: (text: string) => writeFileSync(join(agent.root, FILE), text),
    /** Returns the history that was sent with the message. */
    async goOn(which: Chat = chat) {
      api.reply(thinking('Once more.'), 'Still here.');
      which.send({ text: 'Hello again', attachments: [] });
      expect(textIn(await finish(which))).toBe('Still here.');
      await which.saved();
      expect(api.rejections).toEqual([]);
      return api.lastRequest.body.messages.slice(0, -1);
    },
  };
}

describe.each([1, 2])('a chat in format %i', (format) => {
  const log = sample(`chats-${format}/signed.jsonl`);

  test('shows the same thread, and is not written by opening, listing or searching', async () => {
    const { chats, chat, stored } = await openSample(log);
    expect(chat.view().problem).toBeUndefined();
    expect(chat.view().turns.map(({ items }) => items)).toEqual(ITEMS);
    expect(await chats.list('drizzle 延期')).toMatchObject([{ id: 'signed' }]);
    expect(await chats.list('Pondering')).toEqual([]);
    expect(await stored()).toBe(log);
  });

  test('goes on with the same messages and signatures, and is then in format 2', async () => {
    const { goOn, stored } = await openSample(log);
    expect(JSON.stringify(MESSAGES)).toMatch(/"signature".*"redacted_thinking".*"encrypted_index".*"toolset_name"/);
    expect(await goOn()).toEqual(MESSAGES);
    expect(await stored()).toMatch(/^\{"format":2,/);
    expect(await stored()).not.toMatch(/"blocks"|thinking-dropped/);
  });
});

test('a fork of a chat in format 1 keeps its signatures, and leaves it alone', async () => {
  const { chat, goOn, stored } = await openSample(OLD);
  const fork = await chat.fork(chat.view().turns[2].id);
  expect(JSON.stringify(await goOn(fork))).toMatch(/"signature".*"encrypted_index"/);
  expect(await stored(fork.id)).toMatch(/^\{"format":2,/);
  expect(await stored()).toBe(OLD);
});

test('turns that sync brings in format 1 are shown, and the file stays as it came', async () => {
  const { chat, goOn, stored, sync } = await openSample(firstLines('And the weather?'));
  sync(OLD);
  await chat.refresh();
  expect(chat.view().turns.map(({ items }) => items)).toEqual(ITEMS);
  expect(await stored()).toBe(OLD);
  expect(await goOn()).toEqual(MESSAGES);
});

test('a copy in format 1 that sync puts over a continued chat loses and repeats nothing', async () => {
  const { chat, goOn, stored, sync } = await openSample(OLD);
  await goOn();
  const continued = await stored();
  sync(OLD);
  await chat.refresh();
  expect(await stored()).toBe(continued);
});

test('an interrupted turn is ended in format 1, which an older version can still open', async () => {
  const interrupted = firstLines('"turn-ended"');
  const { chat, stored } = await openSample(interrupted);
  expect(chat.view().turns[0].end).toEqual({ kind: 'interrupted' });
  expect((await stored()).slice(0, interrupted.length)).toBe(interrupted);
});

test('the text that a crash left beside a chat in format 1 is recovered', async () => {
  const log = firstLines('延期されました');
  const { id: turnId } = JSON.parse(log.split('\n')[1]);
  const piece = { id: 'cut', turnId, setup: '', at: 1, from: 0, text: '延期さ' };
  const { chat, stored } = await openSample(log, { [`${FILE}.partial`]: `\n${JSON.stringify(piece)}` });
  expect(textIn(chat.view().turns[0])).toBe('延期さ');
  expect(await stored()).toMatch(/^\{"format":2,[^]*"signature"[^]*延期さ/);
});

test('replies in format 1 are read also when the first line is damaged', async () => {
  const { chat, goOn } = await openSample(OLD.slice(5));
  expect(chat.view().problem).toEqual({ kind: 'damaged' });
  expect(await goOn()).toEqual(MESSAGES);
});
