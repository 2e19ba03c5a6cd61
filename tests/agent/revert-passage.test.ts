import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once, openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const note = (...days: string[]) => `\uFEFF${days.map((day, at) => `Step ${at} is on ${day}.\r\n`).join('\r\n')}`;
const BEFORE = note('Mon', 'Tue', 'Wed');
const edit = toolUse('edit', {
  path: 'a.md',
  edits: Object.entries({ Mon: 'Thu', Tue: 'Fri', Wed: 'Sat' }).map(([old_text, new_text]) => ({ old_text, new_text })),
});

async function edited() {
  const agent = await openAgent({ 'a.md': BEFORE });
  agent.chat.setMode('auto-edit');
  for (const reply of [edit, 'Done.']) agent.api.reply(reply);
  const [{ id }] = (await agent.run('Move the days')).changes;
  const undo = async (ids: string[]) => agent.chat.undo(await agent.services.checkpoints.planUndo(ids), {});
  const state = () => {
    const { undoneBy, kept } = agent.chat.view().turns[0].changes[0];
    return undoneBy ? (kept ?? 'undone') : 'applied';
  };
  return { agent, id, undo, state, redo: async () => undo(await agent.services.checkpoints.toRedo([id])) };
}

test('a reverted passage shows as a partial undo, also after a restart, and the model is told', async () => {
  const { agent, id, undo, state } = await edited();
  expect(await agent.chat.revertPassage(id, 1)).toBe(true);
  await agent.restart();
  expect([agent.text('a.md'), state()]).toEqual([note('Thu', 'Tue', 'Sat'), 'part']);
  agent.api.reply('I see.');
  await agent.run('And now?');
  expect(agent.sent()).toContain('a.md: partly undone');
  await undo([id]);
  expect([agent.text('a.md'), state()]).toEqual([BEFORE, 'undone']);
});

test('reverting every passage undoes the change, and Redo brings all of it back', async () => {
  const { agent, id, redo, state } = await edited();
  for (const index of [2, 0, 0, 1]) await agent.chat.revertPassage(id, index);
  expect([agent.text('a.md'), state()]).toEqual([BEFORE, 'undone']);
  await redo();
  expect([agent.text('a.md'), state()]).toEqual([note('Thu', 'Fri', 'Sat'), 'applied']);
});

test("the user's words beside a passage stay, and a passage that they rewrote is refused", async () => {
  const { agent, id, state } = await edited();
  const mine = note('Thu', 'Sun', 'Sat').replace('Step 0', 'My step 0');
  writeFileSync(join(agent.root, 'a.md'), mine);
  expect([await agent.chat.revertPassage(id, 1), await agent.chat.revertPassage(id, 9)]).toEqual([false, false]);
  expect([agent.text('a.md'), state()]).toEqual([mine, 'applied']);
  await agent.chat.revertPassage(id, 0);
  expect([agent.text('a.md'), state()]).toEqual([mine.replace('Thu', 'Mon'), 'part']);
});

test('only changes that no card showed are announced for marking', async () => {
  const agent = await openAgent({ 'a.md': BEFORE });
  const announced: string[] = [];
  agent.services.chats.onUnreviewed((_, changes) => announced.push(...changes.map(({ path }) => path)));
  for (const reply of [edit, 'Done.', toolUse('write', { path: 'b.md', content: 'b' }), 'Done.'])
    agent.api.reply(reply);
  await agent.run('Move the days', once);
  agent.chat.setMode('auto-edit');
  await agent.run('Write b');
  expect(announced).toEqual(['b.md']);
});

test('a new note is removed with the folder made for it, unless it has been edited', async () => {
  const agent = await openAgent({});
  agent.chat.setMode('auto-edit');
  agent.api.reply(['New/a.md', 'b.md'].map((path) => toolUse('write', { path, content: 'Text\n' })));
  agent.api.reply('Done.');
  const [a, b] = (await agent.run('Write them')).changes;
  writeFileSync(join(agent.root, 'b.md'), 'Text\nMine\n');
  expect([await agent.chat.revertPassage(a.id, 0), await agent.chat.revertPassage(b.id, 0)]).toEqual([true, false]);
  expect([existsSync(join(agent.root, 'New')), agent.text('b.md')]).toEqual([false, 'Text\nMine\n']);
});

test.each([
  ['extract', { path: 'a.md', heading: 'Part', to: 'New.md' }, 'a.md'],
  ['merge', { path: 'a.md', into: 'b.md' }, 'b.md'],
])('the links that %s rewrote go back with one end of it, and return with a redo', async (tool, input, end) => {
  const files = { 'a.md': 'One\n\n## Part\nWords\n', 'b.md': 'Two\n', 'c.md': '[[a#Part]]\n' };
  const agent = await openAgent(files);
  const { checkpoints } = agent.services;
  const texts = () => Object.keys(files).map((path) => agent.exists(path) && agent.text(path));
  await agent.indexed();
  agent.chat.setMode('full-access');
  for (const reply of [toolUse(tool, input), 'Done.']) agent.api.reply(reply);
  const { id } = (await agent.run('Go')).changes.find(({ path }) => path === end)!;
  const moved = texts();
  expect(agent.text('c.md')).not.toBe(files['c.md']);

  expect(await agent.chat.revertPassage(id, 0)).toBe(true);
  expect(texts()).toEqual(Object.values(files));
  await agent.chat.undo(await checkpoints.planUndo(await checkpoints.toRedo([id])), {});
  expect(texts()).toEqual(moved);
});
