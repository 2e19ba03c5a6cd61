import { callsIn, finish, noticesIn, once, openAgent, until } from '../support/agent';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Draft } from '../../src/chat/draft';
import { drop, hold, httpError, text, thinking, toolUse, usage } from '../support/fake-api';

const FILES = { 'Walrus.md': 'tusk ivory\n', 'Open.md': 'plain ivory\n', 'Edit.md': 'one\n', 'Diary/Day.md': 'day' };
const selection = { kind: 'selection' as const, path: 'Walrus.md', text: 'tusk', lines: [1, 1] as [number, number] };
const edit = () => toolUse('edit', { path: 'Edit.md', edits: [{ old_text: 'one', new_text: 'two' }] });

async function open(files = {}) {
  const agent = await openAgent({ ...FILES, ...files });
  await agent.services.settings.update({ privateFolders: ['Diary'] });
  // Moves are followed once the vault has been seen.
  await Promise.all([agent.indexed(), agent.services.vault.locate('Open.md')]);
  agent.api.always('Done.');
  const move = (to: string) => agent.app.vault.rename(agent.app.vault.getFileByPath('Walrus.md')!, to);
  const mark = (path = 'Walrus.md') =>
    writeFileSync(join(agent.root, path), `---\nprivate: true\n---\n${agent.text(path)}`);
  const last = () => JSON.stringify(agent.api.lastRequest.body.messages);
  const retry = async () => (await agent.chat.retry(), finish(agent.chat));
  const refused = async (draft: Draft | string) => {
    agent.api.reply(httpError(401));
    expect((await agent.run(draft)).end).toMatchObject({ failure: 'bad-key' });
  };
  /** Runs the calls, and `meanwhile` while a later call of the same reply waits for its card. */
  const behindCard = async (calls: Parameters<typeof agent.api.reply>, meanwhile: () => unknown) => {
    agent.api.reply(thinking('Look.'), ...calls, edit());
    agent.send('Go');
    await until(agent.chat, ({ question }) => question?.card.kind === 'files');
    await meanwhile();
    return finish(agent.chat, once);
  };
  return { agent, move, mark, last, retry, refused, behindCard };
}

test('an attachment follows its note, and is withheld when that has gone into a private folder', async () => {
  const { agent, move, last } = await open();
  const attachments = [{ ...selection, at: Date.now() }];
  await move('Diary/Renamed.md');
  const turn = await agent.run({ text: 'Look', attachments });
  expect(last()).not.toMatch(/tusk|Walrus|Renamed/);
  expect(noticesIn(turn)).toEqual([{ kind: 'withheld', paths: ['Walrus.md'] }]);
});

test('a change that fails because its note turned private is not reported as made', async () => {
  const { agent, mark, behindCard } = await open();
  await behindCard([], () => mark('Edit.md'));
  expect(agent.text('Edit.md')).toContain('one');
  expect(agent.api.lastToolResults()).toMatchObject([{ isError: true, text: expect.stringContaining('call failed') }]);
});

test('an attached note is read under its new name', async () => {
  const { agent, move, last } = await open();
  const attachments = [{ kind: 'note' as const, path: 'Walrus.md', at: Date.now() }];
  await move('Seal.md');
  await agent.run({ text: 'Look', attachments });
  expect(last()).toMatch(/Seal\.md.*tusk/);
});

test('a selection whose note is gone is not sent', async () => {
  const { agent, last } = await open();
  rmSync(join(agent.root, 'Walrus.md'));
  const turn = await agent.run({ text: 'Look', attachments: [selection] });
  expect(last()).not.toMatch(/tusk|Walrus/);
  expect(noticesIn(turn)).toEqual([{ kind: 'withheld', paths: ['Walrus.md'], why: 'lost' }]);
});

test.each(['Retry', 'a restart and Retry', 'the next message'])(
  'after a refused key, %s leaves out what is now private, for good',
  async (how) => {
    const { agent, mark, last, retry, refused } = await open();
    const notes = ['Walrus.md', 'Open.md'].map((path) => ({ kind: 'note' as const, path }));
    const mentions = [{ text: '[[Walrus]]', path: 'Walrus.md', at: Date.now() }];
    await refused({ text: 'See [[Walrus]]', attachments: [selection, ...notes], mentions });
    mark();
    if (how.includes('restart')) await agent.restart();
    const turn = await (how.includes('Retry') ? retry() : agent.run('Hello?'));
    expect(last()).not.toMatch(/tusk|Walrus/);
    expect(last()).toContain('plain ivory');
    expect(noticesIn(turn)).toEqual([{ kind: 'withheld', paths: ['Walrus.md'] }]);
    expect(agent.chat.view().turns[0].draft.text).toBe('See [[Walrus]]');

    await agent.restart(() => writeFileSync(join(agent.root, 'Walrus.md'), 'tusk'));
    await agent.run('More');
    expect(last()).not.toMatch(/tusk|Walrus/);
  },
);

test('each attempt is judged, and the thread says when an earlier one had been answered', async () => {
  const { agent, mark, last } = await open();
  const gate = hold();
  agent.api.reply(text('Half', gate, drop()));
  agent.send({ text: 'Look', attachments: [selection] });
  await until(agent.chat, ({ turns }) => turns[0].items.length > 0);
  mark();
  gate.release();
  const turn = await finish(agent.chat);
  expect(last()).not.toMatch(/tusk|Walrus/);
  expect(noticesIn(turn)).toContainEqual({ kind: 'withheld', paths: ['Walrus.md'], why: 'again' });
});

test('what the model has answered stays as it was sent', async () => {
  const { agent, mark } = await open();
  agent.api.reply(thinking('Hm.'), 'Seen.');
  await agent.run({ text: 'Look', attachments: [selection] });
  mark();
  expect(noticesIn(await agent.run('More'))).toEqual([]);
  expect(agent.api.lastRequest.body.messages[0].content[2].text).toContain('tusk');
  expect(agent.api.rejections).toEqual([]);
});

describe.each(['marked', 'moved'])('a note that is %s private while a card waits', (how) => {
  test.each([
    ['read', { path: 'Walrus.md' }],
    ['search', { query: 'ivory' }],
    ['grep', { pattern: 'ivory' }],
    ['grep', { pattern: 'ivory', files_only: true }],
    ['list', {}],
    ['graph', { report: 'orphans' }],
    ['read', { path: 'Walru.md' }],
  ])('is not in the result of %s %j', async (name, input) => {
    const { agent, mark, move, behindCard } = await open();
    const calls = [toolUse(name, input), toolUse('read', { path: 'Open.md' })];
    const turn = await behindCard(calls, () => (how === 'marked' ? mark() : move('Diary/Renamed.md')));
    const [first, second] = agent.api.lastToolResults();
    expect(first.text).not.toMatch(/tusk|Walrus/);
    expect(second.text).toContain('plain ivory');
    expect(callsIn(turn)[0].output!.content).toEqual([{ type: 'text', text: first.text }]);
    expect(noticesIn(turn)).toEqual([{ kind: 'withheld', paths: ['Walrus.md'] }]);
    expect([agent.text('Edit.md'), agent.api.rejections]).toEqual(['two\n', []]);
  });
});

test('a list loses only the line of the private note', async () => {
  const { agent, mark, behindCard } = await open({ 'Tea, milk: 会議 1.5.md': '' });
  await behindCard([toolUse('list', {})], () => mark('Tea, milk: 会議 1.5.md'));
  expect(agent.api.lastToolResults()[0].text).toMatch(/^Edit\.md\nOpen\.md\nWalrus\.md\n/);
});

test("a command's output waits only while the same notes are private", async () => {
  const { agent, mark } = await open();
  agent.api.reply(toolUse('shell', { command: 'cat Open.md' }));
  await agent.run('Go', once);
  expect(agent.api.lastToolResults()[0].text).toContain('plain');

  agent.api.reply(toolUse('shell', { command: 'cat Wal*.md' }), edit());
  agent.send('Again');
  const { question } = await until(agent.chat, (view) => view.question);
  if (question!.card.kind === 'command') agent.chat.answer(question!.id, once);
  await until(agent.chat, (view) => view.question?.card.kind === 'files');
  mark();
  const turn = await finish(agent.chat, once);
  expect(agent.sent()).not.toContain('tusk');
  expect(noticesIn(turn)).toEqual([{ kind: 'output-withheld' }]);
});

test('a note that the same reply goes on to delete is not taken for lost', async () => {
  const { agent } = await open();
  agent.api.reply(toolUse('read', { path: 'Walrus.md' }), toolUse('shell', { command: 'rm Walrus.md' }));
  await agent.run('Go', once);
  expect([agent.exists('Walrus.md'), agent.api.lastToolResults()[0].text]).toEqual([false, '1\ttusk ivory']);
});

test('a learning, a command note and a note of an undo are judged again too', async () => {
  const [learning, command] = ['Consilience/Learnings/Narwhal.md', 'Consilience/Commands/go.md'];
  const { agent, mark, last, retry, refused } = await open({
    [learning]: 'Krill is blubber.',
    [command]: 'Say beluga',
  });
  agent.api.reply(edit());
  const { id } = await agent.run('Edit', once);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(id)), {});
  await refused('/go krill');
  expect(last()).toMatch(/Edit\.md: undone.*blubber.*beluga/);
  for (const path of [learning, command, 'Edit.md']) mark(path);
  await retry();
  expect(last()).not.toMatch(/Edit\.md: undone|blubber|Narwhal|beluga/);
});

test('a note of an undo does not name a marked note that the undo removed', async () => {
  const { agent, last } = await open();
  agent.api.reply(toolUse('shell', { command: "printf -- '---\\nprivate: true\\n---\\n' > Seal.md" }), edit());
  const { id } = await agent.run('Go', once, once);
  expect(agent.exists('Seal.md')).toBe(true);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(id)), {});
  await agent.run('Next');
  expect(agent.exists('Seal.md')).toBe(false);
  expect(last()).toContain('Edit.md: undone');
  expect(last()).not.toContain('Seal.md: undone');
});

test('instructions that turn private between two attempts leave the system prompt', async () => {
  const { agent, mark } = await open({ 'AGENTS.md': 'Say beluga' });
  agent.api.reply(() => (mark('AGENTS.md'), httpError(529)));
  expect((await agent.run('Hello')).end).toEqual({ kind: 'done' });
  expect(agent.api.requests.map(({ system }) => system.includes('beluga'))).toEqual([true, false]);
});

test('a skill that turns private during the turn is not loaded', async () => {
  const skill = 'Consilience/Skills/whale/SKILL.md';
  const { agent, mark } = await open({ [skill]: 'About whales\nSay beluga' });
  agent.api.reply(() => (mark(skill), toolUse('skill', { name: 'whale' })));
  await agent.run('Hello');
  expect(agent.api.lastToolResults()[0].text).toContain('withheld');
});

test('the request for a summary is judged like any other', async () => {
  const { agent, mark, behindCard } = await open();
  agent.api.always('Summary.');
  await behindCard([toolUse('read', { path: 'Walrus.md' }), usage({ input_tokens: 990_000 })], mark);
  expect(agent.sent()).toContain('replaced by a summary');
  expect(agent.sent()).not.toContain('tusk');
});

test('a result that was never sent is judged when a Retry is given up', async () => {
  const { agent, mark, last, retry } = await open();
  agent.api.reply(toolUse('read', { path: 'Walrus.md' }), edit());
  agent.send('Go');
  await until(agent.chat, ({ question }) => question);
  await agent.chat.stop();
  agent.api.reply(toolUse('read', { path: 'Open.md' }));
  agent.api.reply(toolUse('read', { path: 'Open.md' }));
  agent.api.reply(httpError(401));
  await retry();
  mark();
  await agent.run('Next');
  expect(last()).not.toContain('tusk');
});
