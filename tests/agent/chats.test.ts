import { finish, openAgent, textIn, until } from '../support/agent';
import { cpSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hold, thinking, toolUse } from '../support/fake-api';

const edit = (path: string, old_text: string, new_text: string) =>
  toolUse('edit', { path, edits: [{ old_text, new_text }] });

async function withTwoEdits() {
  const agent = await openAgent({ 'a.md': 'one\n', 'b.md': 'two\n' });
  agent.chat.setMode('auto-edit');
  agent.api.always(() => [thinking('Fine.'), 'Done.']);
  agent.api.reply(thinking('A.'), edit('a.md', 'one', 'uno'));
  const first = await agent.run('First');
  agent.api.reply(thinking('B.'), edit('b.md', 'two', 'dos'));
  const second = await agent.run('Second walrus');
  const undo = async (ids: string[], chat = agent.chat) =>
    chat.undo(await agent.services.checkpoints.planUndo(ids), {});
  return { agent, first, second, undo };
}

test('undo and redo show on the turn, and the model is told of each once', async () => {
  const { agent, first, undo } = await withTwoEdits();
  const change = () => agent.chat.view().turns[0].changes[0];
  await undo([first.changes[0].id]);
  expect([agent.text('a.md'), agent.text('b.md')]).toEqual(['one\n', 'dos\n']);
  await agent.run('Third');
  expect(agent.api.lastRequest.userText).toContain('a.md: undone');
  await agent.restart();
  await undo([change().undoneBy!]);
  expect([agent.text('a.md'), change().undoneBy]).toEqual(['uno\n', undefined]);
  await agent.run('Fourth');
  expect(agent.api.lastRequest.userText.match(/a\.md: \w+/g)).toEqual(['a.md: redone']);
  expect(agent.api.rejections).toEqual([]);
});

test('rewinding purges the text but keeps the files, which an earlier turn can still take back', async () => {
  const { agent, first, second, undo } = await withTwoEdits();
  expect(await agent.chat.rewind(second.id)).toEqual({ text: 'Second walrus', attachments: [] });
  await agent.restart();
  expect(readFileSync(agent.logFile(), 'utf8')).not.toContain('walrus');
  expect(agent.chat.view().turns).toMatchObject([
    { id: first.id, workedMs: first.workedMs, changes: [{ path: 'a.md' }] },
  ]);
  expect(agent.text('b.md')).toBe('dos\n');
  await undo(agent.chat.changesSince(first.id));
  expect([agent.text('a.md'), agent.text('b.md')]).toEqual(['one\n', 'two\n']);
  expect((await agent.run('Again')).end).toEqual({ kind: 'done' });
});

test('a fork names its origin, shares its undo state, and outlives it', async () => {
  const { agent, first, second, undo } = await withTwoEdits();
  const origin = agent.chat;
  const fork = await origin.fork(second.id);
  expect(fork.view()).toMatchObject({
    origin: { id: origin.id, title: 'First' },
    turns: [{ id: first.id }],
    mode: 'ask',
  });
  await undo(origin.changesSince(second.id), fork);
  expect(origin.view().turns[1].changes[0].undoneBy).toBeDefined();

  await agent.services.chats.delete(origin.id);
  agent.chat = fork;
  await agent.restart();
  await undo(agent.chat.changesSince(first.id));
  expect(agent.text('a.md')).toBe('one\n');
  expect((await agent.services.chats.list()).map(({ id }) => id)).toEqual([fork.id]);
});

test('retry replaces the last reply', async () => {
  const agent = await openAgent();
  agent.api.reply('Dull.');
  agent.api.reply('Bright.');
  await agent.run('Speak');
  await agent.chat.retry();
  expect(textIn(await finish(agent.chat))).toBe('Bright.');
  expect(agent.chat.view().turns).toHaveLength(1);
});

test('two chats work at once, and a hidden one runs on and is then let go', async () => {
  const agent = await openAgent();
  const { chats } = agent.services;
  const gate = hold();
  agent.api.reply(gate, 'Slow.');
  agent.send('One');
  await gate.reached;
  const hidden = agent.chat;
  chats.release(hidden);
  agent.chat = chats.create();
  agent.api.reply('Quick.');
  await agent.run('Two');
  expect(chats.active()).toContain(hidden);
  gate.release();
  await finish(hidden);
  await chats.list();
  expect(chats.active()).toEqual([agent.chat]);
  expect(textIn((await chats.open(hidden.id)).view().turns[0])).toBe('Slow.');
});

test('an excerpt of a chat shows where it is cut', async () => {
  const agent = await openAgent();
  agent.api.reply(`${'前'.repeat(200)}会場${'後'.repeat(200)}`);
  await agent.run('どこ？');
  expect((await agent.services.chats.list('会場'))[0].excerpt).toMatch(/^…前+会場後+…$/);
});

test('chats are found by what was said, in either width, and can be renamed', async () => {
  const agent = await openAgent();
  const { chats } = agent.services;
  agent.api.reply(thinking('Unspoken.'), '会議は Ｒｏｏｍ 4 です。');
  await agent.run('Where "is" it?');
  await chats.rename(agent.chat.id, 'Venue');
  expect(await chats.list('room 会議')).toMatchObject([{ title: 'Venue', excerpt: expect.stringContaining('Room 4') }]);
  expect(await chats.list('"is" venue')).toHaveLength(1);
  expect(await chats.list('unspoken')).toEqual([]);
  expect(agent.text('.consilience/.gitignore')).toBe('*\n');
});

describe('storage', () => {
  test('a truncated or empty chat is reported, keeps what it can, and harms no other', async () => {
    const { agent } = await withTwoEdits();
    const beside = (name: string) => join(dirname(agent.logFile()), `${name}.jsonl`);
    await agent.restart(() => {
      cpSync(agent.logFile(), beside('cut'));
      truncateSync(beside('cut'), readFileSync(beside('cut')).indexOf('Second walrus'));
      writeFileSync(beside('empty'), '');
    });
    const { chats } = agent.services;
    expect(await chats.list()).toHaveLength(3);
    expect(agent.chat.view().problem).toBeUndefined();
    expect((await chats.open('empty')).view().problem).toEqual({ kind: 'damaged' });
    agent.chat = await chats.open('cut');
    expect(agent.chat.view()).toMatchObject({ problem: { kind: 'damaged' }, turns: [{ draft: { text: 'First' } }] });
    expect((await agent.run('Go on')).end).toEqual({ kind: 'done' });
  });

  test('a chat that cannot be saved says so, and is saved whole once it can be', async () => {
    const agent = await openAgent({ '.consilience': 'a file in the way' });
    agent.api.always('Yes.');
    await agent.run('One');
    await until(agent.chat, ({ problem }) => problem?.kind === 'unsaved');
    rmSync(join(agent.root, '.consilience'));
    await agent.run('Two');
    await agent.restart();
    expect(agent.chat.view().turns.map(textIn)).toEqual(['Yes.', 'Yes.']);
  });

  test('a thousand chats add nothing to the settings file, which has to stay small enough to sync', async () => {
    const agent = await openAgent();
    agent.api.always('Yes.');
    await agent.services.settings.update({ effort: 'high' });
    const settings = agent.text('.obsidian/plugins/consilience/data.json');
    await agent.run('One');
    await agent.restart(() => {
      for (let n = 1; n < 1000; n++) cpSync(agent.logFile(), join(dirname(agent.logFile()), `${n}.jsonl`));
    });
    expect(await agent.services.chats.list()).toHaveLength(1000);
    await agent.run('Two');
    await agent.restart();
    expect(agent.text('.obsidian/plugins/consilience/data.json')).toBe(settings);
  });

  test('a chat from a newer version is left untouched', async () => {
    const agent = await openAgent();
    const text = '{"format":99,"title":"Future"}\n{"type":"hologram"}';
    const file = join(agent.root, '.consilience/chats/future.jsonl');
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    const chat = await agent.services.chats.open('future');
    expect(chat.view().problem).toEqual({ kind: 'newer' });
    expect(() => chat.send({ text: 'Hi', attachments: [] })).toThrow('newer version');
    await agent.services.chats.rename('future', 'Past');
    expect(readFileSync(file, 'utf8')).toBe(text);
  });
});

describe('prompts kept in the vault', () => {
  test('instructions, a skill and a command with arguments reach the model', async () => {
    const agent = await openAgent({
      'CLAUDE.md': '\uFEFFBe terse.\r\n',
      'Consilience/Skills/minutes/SKILL.md':
        '---\r\nname: minutes\r\ndescription: Writing minutes\r\n---\r\nList decisions first.',
      'Consilience/Skills/secret/SKILL.md': '---\nprivate: true\ndescription: walrus\n---\nwalrus',
      'Consilience/Commands/Weekly review.md': '---\ndescription: [broken\n---\nReview $1 for $2 under $10: $ARGUMENTS',
    });
    agent.api.reply(toolUse('skill', { name: 'minutes' }), toolUse('skill', { name: 'obsidian-canvas' }));
    agent.api.reply('Done.');
    await agent.run('/weekly review W12 "my $& boss"');
    const [first] = agent.api.requests;
    expect(first.system).toMatch(/minutes: Writing minutes[^]*Be terse\./);
    expect(first.system).not.toMatch(/List decisions|walrus/);
    expect(first.userText).toContain('Review W12 for my $& boss under $10: W12 "my $& boss"');
    expect(agent.api.lastToolResults().map(({ text }) => text)).toEqual([
      expect.stringContaining('List decisions first.'),
      expect.stringContaining('fromNode'),
    ]);
    expect((await agent.services.slashCommands()).map(({ name }) => name).slice(0, 3)).toEqual([
      'Weekly review',
      'minutes',
      'summarize',
    ]);
  });

  test('the open note is sent once, and again only when it has changed', async () => {
    const agent = await openAgent({ 'a.md': 'alpha' });
    agent.api.always('Yes.');
    const ask = async () => (
      await agent.run({ text: 'This note?', attachments: [{ kind: 'note', path: 'a.md', active: true }] }),
      agent.api.lastRequest.userText
    );
    expect(await ask()).toContain('1\talpha');
    expect(await ask()).toContain('Unchanged');
    writeFileSync(join(agent.root, 'a.md'), 'beta');
    expect(await ask()).toContain('1\tbeta');
  });
});
