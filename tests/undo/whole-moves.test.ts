import fs from 'node:fs';
import { useWorkbench, type Workbench } from './workbench';

const workbench = useWorkbench();
const FILES = {
  'Tool/a.md': 'a',
  'Tool/.DS_Store': 'icons',
  'Tool/.git/HEAD': 'ref',
  'Tool/sub/node_modules/x/index.js': 'x',
};
const mv = (bench: Workbench, named: string[]) =>
  bench.command(() => fs.renameSync(bench.at('Tool'), bench.at('Tool3')), named);

describe.each([
  ['mv', (bench: Workbench) => mv(bench, ['Tool', 'Tool3'])],
  ['a script', (bench: Workbench) => mv(bench, [])],
  ['the move tool', (bench: Workbench) => bench.move('Tool', 'Tool3')],
])('a folder with what scans skip, moved by %s,', (_, move) => {
  test('goes back whole, also after a restart, and forth again', async () => {
    const bench = workbench(FILES);
    const start = bench.tree();
    const changes = await move(bench);
    const moved = bench.tree();
    const restored = await bench.open().undo(changes);
    expect(bench.tree()).toEqual(start);
    await bench.undo(restored);
    expect(bench.tree()).toEqual(moved);
  });

  test('takes later commits along', async () => {
    const bench = workbench(FILES);
    const changes = await move(bench);
    bench.put('Tool3/.git/objects/new', 'commit');
    await bench.undo(changes);
    expect([bench.text('Tool/.git/objects/new'), fs.existsSync(bench.at('Tool3'))]).toEqual(['commit', false]);
  });
});
