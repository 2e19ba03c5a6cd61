import { finish, openAgent, textIn, until } from '../support/agent';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { eventually } from '../support/eventually';
import { hold, httpError, text, thinking } from '../support/fake-api';

type Agent = Awaited<ReturnType<typeof openAgent>>;

const questions = ({ chat }: Agent) => chat.view().turns.map(({ draft }) => draft.text);
const flush = (agent: Agent) => agent.services.chats.list();

async function withTurns(...texts: string[]) {
  const agent = await openAgent({ 'Walrus.md': 'tusk' });
  agent.api.always(({ userText }) => [thinking('Hm.'), `Re ${userText.split('\n').at(-1)}`]);
  for (const each of texts) await agent.run(each);
  await flush(agent);
  return agent;
}

/** Lets another device work on a copy of the chat. The function returned puts that copy in its place, as sync does. */
async function elsewhere(agent: Agent, work: (other: Agent) => Promise<unknown>) {
  const here = agent.chat;
  const file = agent.logFile();
  const copy = join(dirname(file), `${crypto.randomUUID()}.jsonl`);
  cpSync(file, copy);
  const other = (agent.chat = await agent.services.chats.open(copy.slice(-42, -6)));
  await work(agent);
  await flush(agent);
  agent.services.chats.release(other);
  agent.chat = here;
  return () => renameSync(copy, file);
}

async function expectQuestions(agent: Agent, expected: string[]) {
  await flush(agent);
  expect(questions(agent)).toEqual(expected);
  await agent.restart();
  expect([questions(agent), agent.chat.view().problem]).toEqual([expected, undefined]);
}

describe('a turn that sync adds to an open chat', () => {
  async function synced() {
    const agent = await withTurns('One', 'Two');
    return { agent, sync: await elsewhere(agent, (other) => other.run('There')) };
  }

  test('outlasts a rename', async () => {
    const { agent, sync } = await synced();
    sync();
    await agent.services.chats.rename(agent.chat.id, 'Named');
    await expectQuestions(agent, ['One', 'Two', 'There']);
    expect(agent.chat.view().title).toBe('Named');
  });

  test('outlasts a rewind that had not shown it', async () => {
    const { agent, sync } = await synced();
    sync();
    await agent.chat.rewind(agent.chat.view().turns[1].id);
    await expectQuestions(agent, ['One', 'There']);
  });

  test('is in the next request', async () => {
    const { agent, sync } = await synced();
    sync();
    await agent.run('Three');
    expect(JSON.stringify(agent.api.lastRequest.body.messages)).toMatch(/Re There.*Three/);
    await expectQuestions(agent, ['One', 'Two', 'There', 'Three']);
    expect(agent.api.rejections).toEqual([]);
  });

  test('goes before a turn that is running here', async () => {
    const { agent, sync } = await synced();
    const gate = hold();
    agent.api.reply(text('Half', gate, ' more'));
    agent.send('Three');
    await gate.reached;
    await flush(agent);
    sync();
    gate.release();
    await finish(agent.chat);
    await expectQuestions(agent, ['One', 'Two', 'There', 'Three']);
    expect(agent.chat.view().turns.slice(2).map(textIn)).toEqual(['Re There', 'Half more']);
  });

  test('joins a turn made here that the other device never saw', async () => {
    const { agent, sync } = await synced();
    await agent.run('Three');
    await flush(agent);
    sync();
    await agent.run('Four');
    await expectQuestions(agent, ['One', 'Two', 'There', 'Three', 'Four']);
    expect(agent.api.rejections).toEqual([]);
  });

  test('is judged for privacy if it was never answered, wherever it lands', async () => {
    const agent = await withTurns('One');
    agent.api.reply(httpError(401));
    const attachments = [{ kind: 'note' as const, path: 'Walrus.md' }];
    const sync = await elsewhere(agent, (other) => other.run({ text: 'There', attachments }));
    await agent.run('Two');
    await flush(agent);
    sync();
    writeFileSync(join(agent.root, 'Walrus.md'), '---\nprivate: true\n---\ntusk');
    await agent.run('Three');
    expect(JSON.stringify(agent.api.lastRequest.body.messages)).toMatch(/^(?!.*tusk).*There.*Two.*Three/);
  });
});

test('a rewind, a Retry and a new title from another device are taken over', async () => {
  const agent = await withTurns('One', 'Two');
  const sync = await elsewhere(agent, async ({ chat, api, services }) => {
    await chat.rewind(chat.view().turns[1].id);
    api.reply('Better.');
    await chat.retry();
    await finish(chat);
    await services.chats.rename(chat.id, 'Named');
  });
  sync();
  await agent.run('Three');
  await expectQuestions(agent, ['One', 'Three']);
  expect([agent.chat.view().title, textIn(agent.chat.view().turns[0])]).toEqual(['Named', 'Better.']);
});

test('a file that a newer version has taken over is not written', async () => {
  const agent = await withTurns('One');
  const newer = '{"format":99,"title":"Future"}\n';
  writeFileSync(agent.logFile(), newer);
  await agent.chat.rewind(agent.chat.view().turns[0].id);
  await flush(agent);
  expect([readFileSync(agent.logFile(), 'utf8'), agent.chat.view().problem]).toEqual([newer, { kind: 'newer' }]);
});

test('a rename keeps the lines that cannot be read', async () => {
  const agent = await withTurns('One');
  await agent.restart(() => appendFileSync(agent.logFile(), '{"type":"user-message","my words\n'));
  await agent.services.chats.rename(agent.chat.id, 'Named');
  expect(readFileSync(agent.logFile(), 'utf8')).toMatch(/Named[^]*my words/);
});

test('a rewrite that fails leaves the old file, and is made by itself once it can be', async () => {
  const agent = await withTurns('One');
  const before = readFileSync(agent.logFile(), 'utf8');
  mkdirSync(`${agent.logFile()}.new`);
  await agent.services.chats.rename(agent.chat.id, 'Named');
  await agent.run('Two');
  await flush(agent);
  expect([readFileSync(agent.logFile(), 'utf8'), agent.chat.view().problem?.kind]).toEqual([before, 'unsaved']);
  rmSync(`${agent.logFile()}.new`, { recursive: true });
  await until(agent.chat, ({ problem }) => !problem);
  expect(readFileSync(agent.logFile(), 'utf8')).toMatch(/Named[^]*Re Two/);
});

test('a turn that met a full disk is saved by itself once there is room', async () => {
  const agent = await withTurns('One');
  const before = readFileSync(agent.logFile(), 'utf8');
  const handle = await open(agent.logFile());
  await handle.close();
  const full = jest.spyOn(Object.getPrototypeOf(handle), 'writeFile').mockImplementation(async function (
    this: FileHandle,
    lines,
  ) {
    await this.write(String(lines).slice(0, 20));
    throw new Error('ENOSPC: no space left on device');
  });
  try {
    await agent.run('Two');
    await flush(agent);
    expect([readFileSync(agent.logFile(), 'utf8'), agent.chat.view().problem?.kind]).toEqual([before, 'unsaved']);
  } finally {
    full.mockRestore();
  }
  await until(agent.chat, ({ problem }) => !problem);
  expect(readFileSync(agent.logFile(), 'utf8')).toContain('Re Two');
  await expectQuestions(agent, ['One', 'Two']);
});

test('a chat that a full disk has left without a file is still listed', async () => {
  const agent = await withTurns('One');
  const handle = await open(agent.logFile());
  await handle.close();
  const full = jest.spyOn(Object.getPrototypeOf(handle), 'writeFile').mockRejectedValue(new Error('ENOSPC'));
  try {
    agent.chat = agent.services.chats.create();
    await agent.run('Two');
    expect((await agent.services.chats.list()).map(({ title }) => title)).toEqual(['Two', 'One']);
  } finally {
    full.mockRestore();
  }
});

test('a reply is saved as it arrives, each piece once, and is there after a crash', async () => {
  const agent = await withTurns('One');
  const [first, second] = [hold(), hold()];
  const partial = `${agent.logFile()}.partial`;
  agent.api.reply(thinking('Hm.'), text('Alpha 会議 ', first, 'omega', second, '.'));
  agent.send('Two');
  await eventually(() => expect(readFileSync(partial, 'utf8')).toContain('会議'));
  first.release();
  await eventually(() => expect(readFileSync(partial, 'utf8')).toContain('omega'));
  expect(readFileSync(partial, 'utf8').match(/会議/g)).toHaveLength(1);
  const crashed = join(dirname(partial), 'crashed.jsonl');
  cpSync(agent.logFile(), crashed);
  cpSync(partial, `${crashed}.partial`);
  second.release();
  await finish(agent.chat);

  agent.chat = await agent.services.chats.open('crashed');
  await agent.restart();
  const turn = agent.chat.view().turns[1];
  expect([textIn(turn), turn.end]).toEqual(['Alpha 会議 omega', { kind: 'interrupted' }]);
  expect([partial, `${crashed}.partial`].filter(existsSync)).toEqual([]);
  await agent.chat.retry();
  expect([(await finish(agent.chat)).end, agent.api.rejections]).toEqual([{ kind: 'done' }, []]);
});
