import fs from 'node:fs';
import { join } from 'node:path';
import { storedText } from './stored-text';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();

describe.each([
  ['on its disk', (from: string, to: string) => fs.renameSync(from, to)],
  [
    'to another disk',
    (from: string, to: string) => (fs.cpSync(from, to, { recursive: true }), fs.rmSync(from, { recursive: true })),
  ],
])('a vault that was moved %s', (_, move) => {
  test('keeps its checkpoints when a backup is opened first, whatever is done there', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const changes = await bench.write('a.md', 'A');
    fs.cpSync(bench.root, join(bench.base, 'backup'), { recursive: true });
    move(bench.root, join(bench.base, 'moved'));
    const backup = bench.open(join(bench.base, 'backup'));
    await backup.undo(changes);
    await backup.checkpoints.forget('chat');
    const moved = bench.open(join(bench.base, 'moved'));
    await moved.undo(changes);
    expect([backup.text('a.md'), moved.text('a.md')]).toEqual(['a', 'a']);
  });

  test('leaves behind no copy of a note that then turns private', async () => {
    const bench = workbench({ 'a.md': 'SECRET', 'Private/b.md': '' });
    await bench.store.buildBaseline();
    move(bench.root, join(bench.base, 'moved'));
    const { store } = bench.open(join(bench.base, 'moved'));
    await store.setPrivatePaths(['a.md']);
    await store.tidy();
    expect(await storedText()).not.toContain('SECRET');
  });
});

test.each([
  ['backup', 'moved'],
  ['moved', 'backup'],
])('a backup that takes the old path of a vault does not take its checkpoints: %s first', async (...order) => {
  const bench = workbench({ 'a.md': 'a' });
  const changes = await bench.write('a.md', 'A');
  const roots = { backup: bench.root, moved: join(bench.base, 'moved') };
  fs.renameSync(bench.root, roots.moved);
  fs.cpSync(roots.moved, bench.root, { recursive: true });
  for (const name of order) await bench.open(roots[name]).checkpoints.sizeInBytes();
  expect(await bench.open(roots.moved).steps(changes)).toEqual(['restore a.md']);
});

test('an undo outlives the chat that made it for as long as the change does', async () => {
  const bench = workbench({ 'a.md': 'a' });
  const restored = await bench.undo(await bench.write('a.md', 'A', 'origin'));
  await bench.checkpoints.forget('chat');
  expect(await bench.open().steps(restored)).toEqual(['restore a.md']);
  await bench.checkpoints.forget('origin');
  expect(await bench.store.history()).toEqual([]);
});
