import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { questionsOf } from '../../src/ui/undo/review';
import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';
import { idsOf, workbench } from './workbench';

const note = (day: string) => `# Launch\n\nWe open the shop on ${day}.\n\n会議は月曜です。焙煎機が届きます。\n`;
const MINE = '\nA line of my own.\n';

/** Files get their times from a coarser clock than `Date`. */
const laterTick = () => new Promise((resolve) => setTimeout(resolve, 20));

describe('a note that another program renamed and saved as a new file', () => {
  async function replaced(w: ReturnType<typeof workbench>, from: string, to: string, text = w.text(from) + MINE) {
    await laterTick();
    w.put(to, text);
    rmSync(w.at(from));
  }

  test('is recognised by its text, and changed only if the user says so', async () => {
    const w = workbench({ 'a.md': note('Monday') });
    const changes = await w.write('a.md', note('Friday'));
    await replaced(w, 'a.md', 'Work/b.md');
    const { steps } = await w.checkpoints.planUndo(idsOf(changes));
    expect(steps).toMatchObject([{ path: 'Work/b.md', action: 'conflict', resembles: 'a.md' }]);
    expect(await w.undo(changes, 'keep')).toEqual([]);
    const restored = await w.undo(changes, 'undo');
    expect([w.text('a.md'), w.text('Work/b.md')]).toEqual([null, note('Monday') + MINE]);
    await w.undo(restored);
    expect(w.text('Work/b.md')).toBe(note('Friday') + MINE);
  });

  test('does not count as deleted when its creation or its move is undone', async () => {
    const w = workbench({ 'Inbox/a.md': note('Monday') });
    const changes = [...(await w.write('new.md', 'Three short words')), ...(await w.move('Inbox/a.md', 'a.md'))];
    await replaced(w, 'new.md', 'newer.md');
    await replaced(w, 'a.md', 'b.md');
    expect(await w.steps(changes)).toEqual(['conflict b.md Inbox/b.md', 'conflict newer.md']);
    await w.undo(changes, 'undo');
    expect(['newer.md', '.trash/newer.md', 'Inbox/b.md'].map(w.text)).toEqual([
      null,
      `Three short words${MINE}`,
      note('Monday') + MINE,
    ]);
  });

  test('is not taken for an older note, or for one that lacks the change', async () => {
    const w = workbench({ 'a.md': note('Monday'), 'older.md': note('Friday') });
    const changes = await w.write('a.md', note('Friday'));
    await replaced(w, 'a.md', 'sibling.md', note('Sunday'));
    w.put('older.md', note('Friday') + MINE);
    expect(await w.steps(changes)).toEqual(['conflict a.md']);
  });
});

test('a rename that was seen is followed without a question, also once sync has saved the note anew', async () => {
  const agent = await openAgent({ 'a.md': note('Monday') });
  const { checkpoints, vault } = agent.services;
  const at = (path: string) => join(agent.root, path);
  agent.chat.setMode('auto-edit');
  agent.api.reply(toolUse('edit', { path: 'a.md', edits: [{ old_text: 'Monday', new_text: 'Friday' }] }));
  agent.api.reply('Done.');
  const { changes } = await agent.run('Go');
  renameSync(at('a.md'), at('b.md'));
  expect(await vault.follow('a.md', 0)).toBe('b.md');
  writeFileSync(at('.sync'), note('Friday') + MINE);
  renameSync(at('.sync'), at('b.md'));
  const plan = await checkpoints.planUndo(idsOf(changes));
  expect(plan.steps).toEqual([{ path: 'b.md', action: 'merge' }]);
  await agent.chat.undo(plan, {});
  expect(agent.text('b.md')).toBe(note('Monday') + MINE);
});

test("typing between two renames during a command is not taken for the command's work", async () => {
  const w = workbench({ 'a.md': note('Monday') });
  w.vault.follow = async () => 'c.md';
  const changes = await w.command(() => {
    renameSync(w.at('a.md'), w.at('b.md'));
    w.type('b.md', note('Monday') + MINE);
    renameSync(w.at('b.md'), w.at('c.md'));
  });
  await w.undo(changes);
  expect(w.text('a.md')).toBe(note('Monday') + MINE);
});

describe.each(['edits, then renames', 'renames, then edits'])(
  'a note that the AI %s, and the user renames,',
  (order) => {
    async function renamedTwice(change = (text: string) => text + MINE) {
      const w = workbench({ 'a.md': note('Monday') });
      const changes = order.startsWith('edits')
        ? [...(await w.write('a.md', note('Friday'))), ...(await w.move('a.md', 'b.md'))]
        : [...(await w.move('a.md', 'b.md')), ...(await w.write('b.md', note('Friday')))];
      renameSync(w.at('b.md'), w.at('c.md'));
      w.put('c.md', change(note('Friday')));
      const plan = await w.checkpoints.planUndo(idsOf(changes));
      return { w, changes, plan, texts: () => ['a.md', 'c.md'].map(w.text) };
    }

    test('can keep its name while its text is undone, and redone', async () => {
      const { w, changes, plan, texts } = await renamedTwice();
      expect(plan.steps).toMatchObject([{ path: 'c.md', to: 'a.md', whole: { keeps: 'name' } }]);
      const restored = await w.undo(changes, 'keep');
      expect(texts()).toEqual([null, note('Monday') + MINE]);
      await w.undo(restored);
      expect(texts()).toEqual([null, note('Friday') + MINE]);
      await w.undo(changes, 'undo');
      expect(texts()).toEqual([note('Monday') + MINE, null]);
    });

    test('is asked about its name and about each clash', async () => {
      const { w, plan, texts } = await renamedTwice(() => note('Sunday'));
      const keys = questionsOf(plan.steps[0]!, { 'c.md': 'keep' });
      expect(keys).toHaveLength(2);
      await w.checkpoints.undo('chat', plan, { 'c.md': 'keep', [keys[1]!]: 'undo' });
      expect(texts()).toEqual([null, note('Monday')]);
    });
  },
);

test.each([
  ['keep', 'c'],
  ['undo', 'a'],
] as const)('links follow the answer about a name: %s', async (choice, name) => {
  const agent = await openAgent({ 'a.md': note('Monday'), 'Index.md': '[[a]]\n' });
  await agent.indexed();
  agent.chat.setMode('full-access');
  agent.api.reply([
    toolUse('edit', { path: 'a.md', edits: [{ old_text: 'Monday', new_text: 'Friday' }] }),
    toolUse('move', { from: 'a.md', to: 'b.md' }),
  ]);
  agent.api.reply('Done.');
  const { changes } = await agent.run('Go');
  await agent.app.vault.rename(agent.app.vault.getFileByPath('b.md')!, 'c.md');
  await agent.app.vault.modify(agent.app.vault.getFileByPath('Index.md')!, '[[c]]\n');
  await agent.indexed();
  const plan = await agent.services.checkpoints.planUndo(idsOf(changes));
  await agent.chat.undo(plan, { 'c.md': choice, 'Index.md': 'undo' });
  expect([agent.text(`${name}.md`), agent.text('Index.md')]).toEqual([note('Monday'), `[[${name}]]\n`]);
});
