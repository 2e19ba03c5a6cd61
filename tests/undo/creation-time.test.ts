import { once, openAgent } from '../support/agent';
import fs from 'node:fs';
import { toolUse } from '../support/fake-api';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();

const identity = (path: string) => {
  const { ino, birthtimeMs, mode } = fs.statSync(path);
  return { ino, birthtimeMs, mode };
};

test.each([
  ['large', 'x'.repeat(21e6), 0o644],
  ['read-only', 'text', 0o444],
])('a %s file keeps its creation time through an undo and a redo', async (_, content, mode) => {
  const bench = workbench({ 'a.md': content, '.consilience/other': '' });
  const path = bench.at('a.md');
  fs.chmodSync(path, mode);
  const original = identity(path);
  const changes = await bench.command(() => {
    fs.chmodSync(path, 0o644);
    fs.appendFileSync(path, ' more');
    fs.chmodSync(path, mode);
  }, ['a.md']);
  const undone = await bench.undo(changes);
  expect([bench.text('a.md') === content, identity(path)]).toEqual([true, original]);
  await bench.undo(undone);
  expect([bench.text('a.md') === `${content} more`, identity(path)]).toEqual([true, original]);
  expect(fs.readdirSync(bench.at('.consilience')).join()).not.toContain('restoring');
});

async function deleted(...edits: object[]) {
  const agent = await openAgent({ 'Work/a.md': 'text' });
  const { checkpoints } = agent.services;
  const original = identity(`${agent.root}/Work/a.md`);
  const calls = [...edits, toolUse('delete', { path: 'Work/a.md' })];
  for (const call of [...calls, 'Done.']) agent.api.reply(call);
  const ids = (await agent.run('Go', ...calls.map(() => once))).changes.map(({ id }) => id);
  return {
    agent,
    redo: async () => agent.chat.undo(await checkpoints.planUndo(await checkpoints.toRedo(ids)), {}),
    async expectUndoToKeepIt() {
      await agent.chat.undo(await checkpoints.planUndo(ids), {});
      expect(agent.app.vault.getFileByPath('Work/a.md')).not.toBeNull();
      expect(identity(`${agent.root}/Work/a.md`)).toEqual(original);
      expect([agent.text('Work/a.md'), agent.exists('.trash/a.md')]).toEqual(['text', false]);
    },
  };
}

test('a deleted note comes back from the trash as the same file, and Obsidian lists it at once', async () => {
  const { agent, redo, expectUndoToKeepIt } = await deleted();
  await expectUndoToKeepIt();
  await redo();
  expect([agent.exists('Work/a.md'), agent.text('.trash/a.md')]).toEqual([false, 'text']);
  await expectUndoToKeepIt();
});

test('so does one that was edited first, with its earlier text', async () => {
  const edit = toolUse('edit', { path: 'Work/a.md', edits: [{ old_text: 'text', new_text: 'new' }] });
  await (await deleted(edit)).expectUndoToKeepIt();
});
