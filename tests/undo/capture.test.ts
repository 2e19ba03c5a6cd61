import fs from 'node:fs';
import { isRacy } from '../../src/undo/node/entry';
import { eventually } from '../support/eventually';
import { join } from 'node:path';
import { CaptureError } from '../../src/undo/checkpoints';
import { StaleFileError } from '../../src/vault/vault';
import { outsideTrash } from './outside-trash';
import { idsOf, useWorkbench } from './workbench';

const workbench = useWorkbench();
const listed = (changes) => changes.map(({ kind, from, path }) => [kind, from, path].filter(Boolean).join(' '));

describe('a file tool', () => {
  it('reports lines, and leaves the folders that it made off the card', async () => {
    const bench = workbench({ 'a.md': 'one\ntwo\n' });
    const start = bench.tree();
    const changes = await bench.tool([bench.writing('a.md', 'one\n2\n3\n'), bench.writing('x/y/new.md', 'hi\n')]);
    expect(changes).toEqual([
      { id: expect.any(String), path: 'a.md', kind: 'modified', added: 2, removed: 1 },
      { id: expect.any(String), path: 'x/y/new.md', kind: 'created', added: 1, removed: 0 },
    ]);
    await bench.undo(changes);
    expect(bench.tree()).toEqual(start);
  });

  it.each([
    ['CRLF with a BOM', Buffer.from('\ufeffa\r\nb\r\n')],
    ['Shift_JIS', Buffer.from([0x96, 0xbc, 0x95, 0xeb, 0x0d, 0x0a])],
    ['an empty file', Buffer.alloc(0)],
    ['one 5 MB line', Buffer.from('あ'.repeat(1_700_000))],
  ])('gives back %s byte for byte', async (_, bytes) => {
    const path = 'ガイド #1 100%😀.md'.normalize('NFD');
    const bench = workbench({ [path]: bytes });
    await bench.undo(await bench.write(path, 'other'));
    expect(fs.readFileSync(bench.at(path)).equals(bytes)).toBe(true);
  });

  it('shows a move with its link rewrites, and undoes them together', async () => {
    const bench = workbench({ 'a.md': '# Top\n', 'cites.md': '[[a#Top]]\n' });
    const start = bench.tree();
    const changes = await bench.tool([
      { kind: 'move', from: 'a.md', to: 'b.md' },
      bench.writing('cites.md', '[[b#Top]]\n'),
    ]);
    expect(listed(changes)).toEqual(['moved a.md b.md', 'modified cites.md']);
    expect(await bench.steps(changes)).toEqual(['move b.md a.md', 'restore cites.md']);
    await bench.undo(changes);
    expect(bench.tree()).toEqual(start);
  });

  it('takes a deleted folder out of the trash again, and puts it back there on redo', async () => {
    const bench = workbench({ 'd/a.md': 'a', 'd/.git/HEAD': 'ref', '.trash/d/old.md': 'thrown away earlier' });
    const start = bench.tree();
    const changes = await bench.remove('d');
    const deleted = bench.tree();
    expect(listed(changes)).toEqual(['deleted d/.git/HEAD', 'deleted d/a.md']);
    const restored = await bench.undo(changes);
    expect(bench.tree()).toEqual(start);
    await bench.undo(restored);
    expect(bench.tree()).toEqual(deleted);
  });

  it('does not take an editor’s save just before or after its write for its own', async () => {
    const bench = workbench({ 'a.md': 'one\n' });
    const scope = (edits) => ({ kind: 'files' as const, paths: ['a.md'], moves: [], edits });
    const { signal } = new AbortController();
    let edits = [bench.writing('a.md', 'one\nai\n')];
    const refused = await bench.checkpoints.record(
      'chat',
      scope(edits),
      () => (bench.put('a.md', 'one!\n'), bench.vault.apply(edits)),
      signal,
    );
    expect(refused).toEqual({ changes: [], error: expect.any(StaleFileError) });

    edits = [bench.writing('a.md', 'one!\nai\n')];
    const act = () => bench.vault.apply(edits).then(() => bench.put('a.md', 'mine\none!\nai\n'));
    await bench.undo((await bench.checkpoints.record('chat', scope(edits), act, signal)).changes);
    expect(bench.text('a.md')).toBe('mine\none!\n');
  });
});

describe('a command', () => {
  it('has every kind of change recorded and undone', async () => {
    const bench = workbench({
      'edit.md': 'a',
      'gone.md': 'b',
      'case.md': 'c',
      'run.sh': 'd',
      '.obsidian/app.json': '{}',
      'pic.png': Uint8Array.of(0, 1),
    });
    const { at, put } = bench;
    fs.mkdirSync(at('empty'));
    const start = bench.tree();
    const changes = await bench.command(() => {
      put('edit.md', 'A');
      put('pic.png', Uint8Array.of(0, 2));
      put('.obsidian/app.json', '[]');
      fs.symlinkSync('edit.md', at('link'));
      fs.mkdirSync(at('new/folder'), { recursive: true });
      fs.rmSync(at('gone.md'));
      fs.renameSync(at('case.md'), at('CASE.md'));
      fs.chmodSync(at('run.sh'), 0o755);
      fs.rmdirSync(at('empty'));
    }, ['edit.md']);
    expect(listed(changes).sort()).toEqual([
      ...['created link', 'created new/folder', 'deleted empty', 'deleted gone.md', 'modified .obsidian/app.json'],
      ...['modified edit.md', 'modified pic.png', 'modified run.sh', 'moved case.md CASE.md'],
    ]);
    expect(changes.filter(({ uncertain }) => !uncertain).map(({ path }) => path)).toEqual(['edit.md']);
    await bench.undo(changes);
    expect(outsideTrash(bench.tree())).toEqual(start);
  });

  it('is not blamed for earlier edits, nor for git, chats and the window layout', async () => {
    const bench = workbench({ 'a.md': 'a' });
    await bench.command(() => {});
    bench.put('a.md', 'b');
    const skipped = ['.git/index', 'sub/.git/HEAD', '.consilience/chat.jsonl', '.obsidian/workspace.json'];
    for (const path of skipped) bench.put(path, '');
    expect(await bench.command(() => skipped.forEach((path) => bench.put(path, 'x')))).toEqual([]);
  });

  it('is seen when it keeps a file’s size and time', async () => {
    const bench = workbench({ 'a.md': 'aaa' });
    fs.utimesSync(bench.at('a.md'), 1000, 1000);
    const changes = await bench.command(() => (bench.put('a.md', 'bbb'), fs.utimesSync(bench.at('a.md'), 1000, 1000)));
    expect(listed(changes)).toEqual(['modified a.md']);
  });

  it('is seen in folders whose listing was cached', async () => {
    const bench = workbench({ 'd/a.md': 'a', 'd/b.md': 'b', 'e/c.md': 'c' });
    await eventually(() => expect(['d', 'e'].some((path) => isRacy(fs.statSync(bench.at(path))))).toBe(false));
    await bench.command(() => {});
    const changes = await bench.command(
      () => (bench.put('d/new.md', 'n'), fs.rmSync(bench.at('d/b.md')), bench.put('e/c.md', 'C')),
    );
    expect(listed(changes)).toEqual(['deleted d/b.md', 'created d/new.md', 'modified e/c.md']);
  });

  it('has what it did returned when it fails', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const act = async () => {
      bench.put('a.md', 'b');
      throw new Error('exit 1');
    };
    const { changes, error } = await bench.checkpoints.record(
      'chat',
      { kind: 'scan', named: [] },
      act,
      new AbortController().signal,
    );
    expect([listed(changes), error]).toEqual([['modified a.md'], new Error('exit 1')]);
  });

  it('leaves typing to the user, and asks where both wrote to one note', async () => {
    const bench = workbench({ 'mine.md': 'a\n', 'both.md': 'b\n' });
    const changes = await bench.command(() => {
      bench.type('mine.md', 'a\ntyped\n');
      bench.put('both.md', 'B\n');
      bench.type('both.md', 'B\ntyped\n');
      bench.type('new/note.md', 'typed');
    }, ['mine.md']);
    expect(await bench.steps(changes)).toEqual(['conflict both.md']);
    await bench.undo(changes);
    expect([bench.text('mine.md'), bench.text('both.md')]).toEqual(['a\ntyped\n', 'B\ntyped\n']);
  });

  it('has its named targets outside the vault restored, also through a link', async () => {
    const bench = workbench();
    const out = (path: string) => join(bench.base, 'out', path);
    bench.put(out('a.txt'), 'a');
    bench.put(out('b.txt'), 'b');
    fs.symlinkSync(out('b.txt'), bench.at('link.txt'));
    const changes = await bench.command(
      () => [out('a.txt'), 'link.txt', out('new/c.txt')].forEach((path) => bench.put(path, 'x')),
      [out('a.txt'), 'link.txt', out('new/c.txt')],
    );
    await bench.undo(changes);
    expect([fs.readdirSync(out('')), bench.text(out('a.txt')), bench.text(out('b.txt'))]).toEqual([
      ['a.txt', 'b.txt'],
      'a',
      'b',
    ]);
  });

  it('does not make bystanders its own by linking to their folder', async () => {
    const bench = workbench({ 'd/a.md': 'a' });
    bench.put(join(bench.base, 'out/a.md'), 'bystander');
    const changes = await bench.command(() => {
      fs.rmSync(bench.at('d'), { recursive: true });
      fs.symlinkSync(join(bench.base, 'out'), bench.at('d'));
    }, ['d/a.md']);
    await bench.undo(changes);
    expect([bench.text('d/a.md'), bench.text(join(bench.base, 'out/a.md'))]).toEqual(['a', 'bystander']);
  });

  it('does not run when what it names is more than a checkpoint takes', async () => {
    const bench = workbench({ 'video.mp4': Buffer.alloc(5e6) }, { fileBytes: 1e6, namedBytes: 2e6, outsideEntries: 2 });
    for (const name of ['1', '2', '3']) bench.put(join(bench.base, 'out', name), name);
    const act = jest.fn();
    await expect(bench.command(act, ['video.mp4'])).rejects.toThrow(CaptureError);
    await expect(bench.command(act, [join(bench.base, 'out')])).rejects.toThrow(/more than 2 files/);
    expect(act).not.toHaveBeenCalled();
  });
});

describe('the diff of several changes', () => {
  it('is their net effect, without what the user wrote in between', async () => {
    const bench = workbench({ 'a.md': 'one\n' });
    const first = await bench.write('a.md', 'one\ntwo\n');
    bench.put('a.md', 'mine\none\ntwo\n');
    const later = [await bench.move('a.md', 'b.md'), await bench.write('b.md', 'mine\none\ntwo\nthree\n')];
    const ids = idsOf(first, ...later, await bench.write('tmp.md', 'x'), await bench.remove('tmp.md'));
    expect(await bench.checkpoints.diff(ids)).toMatchObject([
      { kind: 'moved', from: 'a.md', path: 'b.md', added: 2, removed: 0 },
    ]);
    expect(await bench.checkpoints.versions(ids, 'b.md')).toEqual({
      before: 'mine\none\n',
      after: 'mine\none\ntwo\nthree\n',
    });
  });

  it('shows nothing of private notes, even deleted ones, yet undoes them', async () => {
    const bench = workbench({ 'Private/a.md': 'secret\n', 'marked.md': '---\nprivate: true\n---\nsecret\n' });
    const start = bench.tree();
    const changes = await bench.command(
      () => (bench.put('Private/a.md', 'other secret\n'), fs.rmSync(bench.at('marked.md'))),
    );
    const ids = idsOf(changes);
    const hidden = { opaque: 'private', added: 0, removed: 0 };
    expect(changes).toMatchObject([hidden, hidden]);
    bench.put('Private/a.md', 'my secret\n');
    const { diff, versions, planUndo } = bench.checkpoints;
    const shown = [
      await diff(ids),
      await versions(ids, 'marked.md'),
      await versions(ids, 'Private/a.md'),
      await planUndo(ids),
    ];
    expect(JSON.stringify(shown)).not.toContain('secret');
    await bench.undo(changes, 'undo');
    expect(bench.tree()).toEqual(start);
  });
});
