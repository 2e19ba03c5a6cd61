import fs from 'node:fs';
import { join } from 'node:path';
import type { Change } from '../../src/diff/changes';
import { idsOf, useWorkbench, type Window } from './workbench';

const workbench = useWorkbench();

const made = (bench: Window, ...paths: string[]) =>
  bench.command(() => paths.forEach((path) => bench.put(path, `made as ${path}`)), paths);

const undo = async ({ checkpoints }: Window, changes: Change[]) =>
  checkpoints.undo('chat', await checkpoints.planUndo(idsOf(changes)), {});

it("puts a command's files in the trash, beside their namesakes, and a redo takes them out", async () => {
  const bench = workbench({ '.trash/A.md': 'thrown away' });
  const changes = await made(bench, 'a.md', 'd/a.md');
  const changed = bench.tree();
  const restored = await bench.undo(changes);
  expect(['.trash/A.md', '.trash/a 2.md', '.trash/a 3.md'].map(bench.text).sort()).toEqual([
    'made as a.md',
    'made as d/a.md',
    'thrown away',
  ]);
  expect([bench.text('a.md'), fs.existsSync(bench.at('d'))]).toEqual([null, false]);
  await bench.undo(restored);
  expect(bench.tree()).toEqual(changed);
});

it('leaves no trash behind a redo where there was none', async () => {
  const bench = workbench();
  const changes = await made(bench, 'a.md', 'b.md');
  const changed = bench.tree();
  await bench.undo(await bench.undo(changes));
  expect(bench.tree()).toEqual(changed);
});

it('removes for good only exactly what a file tool wrote', async () => {
  const bench = workbench();
  await bench.undo(await bench.write('a.md', 'by the tool'));
  expect(bench.tree()).toEqual({});
});

it('copies to the trash what lies on another disk', async () => {
  const bench = workbench();
  const outside = join(bench.base, 'out.md');
  const changes = await made(bench, outside);
  bench.store.rename = () => Promise.reject(Object.assign(new Error('EXDEV'), { code: 'EXDEV' }));
  await bench.undo(changes);
  expect([bench.text(outside), bench.text('.trash/out.md')]).toEqual([null, `made as ${outside}`]);
});

it('keeps a file that the trash will not take', async () => {
  const bench = workbench({ '.trash': 'a file' });
  expect(await undo(bench, await made(bench, 'a.md'))).toMatchObject({ restored: [], failed: expect.any(String) });
  expect(bench.text('a.md')).toBe('made as a.md');
});

it('keeps a file in which a key lands just before it is removed', async () => {
  const bench = workbench();
  const changes = await bench.write('a.md', 'by the tool');
  const { begin } = bench.store;
  bench.store.begin = (intent) => begin(intent).then(() => void bench.vault.unsaved.set('a.md', 'typed'));
  expect(await undo(bench, changes)).toMatchObject({ restored: [], failed: expect.stringContaining('a.md') });
  expect(bench.text('a.md')).toBe('typed');
});

it('gives a note in a dot-folder its old bytes in place', async () => {
  const bench = workbench({ '.notes/a.md': 'old' });
  const { ino } = fs.statSync(bench.at('.notes/a.md'));
  await bench.undo(await bench.write('.notes/a.md', 'new'));
  expect([bench.text('.notes/a.md'), fs.statSync(bench.at('.notes/a.md')).ino]).toEqual(['old', ino]);
});

it('brings a deleted note back with the keys that came just before its deletion', async () => {
  const bench = workbench({ 'a.md': 'saved' });
  const edits = [{ kind: 'delete' as const, path: 'a.md', before: null }];
  const act = () => (bench.put('a.md', 'saved and typed'), bench.vault.apply(edits));
  const scope = { kind: 'files' as const, paths: ['a.md'], moves: [], edits };
  const { changes } = await bench.checkpoints.record('chat', scope, act, new AbortController().signal);
  await bench.undo(changes);
  expect(bench.text('a.md')).toBe('saved and typed');
});
