import { changedFiles, restoresOf, toUndo } from '../../src/ui/undo/changed-files';

const change = (id: string, kind: any, path: string, rest = {}) => ({ id, kind, path, added: 1, removed: 0, ...rest });

test('a file is followed through its moves, and a new file at its old path is another', () => {
  const files = changedFiles([
    change('1', 'modified', 'a.md'),
    change('2', 'moved', 'b.md', { from: 'a.md', added: 0 }),
    change('3', 'created', 'a.md'),
    change('4', 'modified', 'b.md'),
    change('5', 'modified', 'a.md'),
  ]);
  expect(files.map(({ changes, ...file }) => ({ ...file, ids: toUndo(changes) }))).toMatchObject([
    { path: 'b.md', from: 'a.md', kind: 'moved', added: 2, ids: ['1', '2', '4'] },
    { path: 'a.md', kind: 'created', ids: ['3', '5'] },
  ]);
});

test('undo skips what is undone or was never saved, and redo takes each restore once', () => {
  const changes = [
    change('1', 'modified', 'a.md', { undoneBy: 'r' }),
    change('2', 'modified', 'a.md', { undoneBy: 'r' }),
    change('3', 'modified', 'big.mov', { uncaptured: true }),
    change('4', 'modified', 'b.md'),
  ];
  expect([toUndo(changes), restoresOf(changes)]).toEqual([['4'], ['r']]);
});
