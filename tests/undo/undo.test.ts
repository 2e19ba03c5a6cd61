import fs from 'node:fs';
import { join } from 'node:path';
import { outsideTrash } from './outside-trash';
import { idsOf, useWorkbench } from './workbench';

const workbench = useWorkbench();

it('deletes only what the AI created', async () => {
  const bench = workbench();
  const changes = await bench.write('d/a.md', 'ai');
  bench.put('d/b.md', 'mine');
  expect(await bench.steps(changes)).toEqual(['delete d/a.md']);
  await bench.undo(changes);
  expect(Object.keys(bench.tree())).toEqual(['d', 'd/b.md']);
});

it('undoes an old turn and keeps later ones, asking first where they overlap', async () => {
  const bench = workbench({ 'a.md': 'red\n\nfox\n', 'b.md': 'b' });
  const first = await bench.write('a.md', 'blue\n\nfox\n');
  await bench.write('b.md', 'B');
  const third = await bench.write('a.md', 'blue\n\ndog\n');
  await bench.undo(first);
  expect([bench.text('a.md'), bench.text('b.md')]).toEqual(['red\n\ndog\n', 'B']);
  await bench.write('a.md', 'red\n\ncat\n');
  expect(await bench.steps(third)).toEqual(['conflict a.md']);
});

it('keeps typing that was not yet saved', async () => {
  const bench = workbench({ 'a.md': 'one\n' });
  const changes = await bench.write('a.md', 'one\nai\n');
  bench.vault.unsaved.set('a.md', 'typed\none\nai\n');
  expect(await bench.steps(changes)).toEqual(['merge a.md']);
  await bench.undo(changes);
  expect(bench.text('a.md')).toBe('typed\none\n');
});

describe('an overlap', () => {
  async function overlapping() {
    const bench = workbench({ 'a.md': 'red' });
    const changes = await bench.write('a.md', 'blue');
    bench.put('a.md', 'green');
    return { bench, changes };
  }

  it('is shown with both versions', async () => {
    const { bench, changes } = await overlapping();
    expect((await bench.checkpoints.planUndo(idsOf(changes))).steps).toEqual([
      { path: 'a.md', action: 'conflict', clashes: [{ line: 1, current: 'green', undone: 'red' }] },
    ]);
  });

  it.each([
    [undefined, 'green', null],
    ['keep', 'green', null],
    ['undo', 'red', null],
    ['both', 'green', 'red'],
  ] as const)('follows the choice %s, which can be taken back', async (choice, text, beside) => {
    const { bench, changes } = await overlapping();
    const before = bench.tree();
    const restored = await bench.undo(changes, choice);
    expect([bench.text('a.md'), bench.text('a (undone).md')]).toEqual([text, beside]);
    await bench.undo(restored);
    expect(outsideTrash(bench.tree())).toEqual(before);
  });

  it('offers the user’s version even where the AI has since overwritten or deleted it', async () => {
    const bench = workbench({ 'a.md': 'red' });
    const changes = [...(await bench.write('a.md', 'blue')), ...(await bench.write('new.md', 'ai'))];
    bench.put('a.md', 'green');
    bench.put('new.md', 'ai and mine');
    changes.push(...(await bench.write('a.md', 'black')), ...(await bench.remove('new.md')));
    expect((await bench.checkpoints.planUndo(idsOf(changes))).steps).toMatchObject([
      { clashes: [{ current: 'green', undone: 'red' }] },
      { whole: { current: 'ai and mine', undone: null, keeps: 'edits', deletes: true } },
    ]);
    await bench.undo(changes, 'keep');
    expect([bench.text('a.md'), bench.text('new.md')]).toEqual(['green', 'ai and mine']);
  });

  it('includes an edited new file, a changed binary, a reused name, a deleted note and broken properties', async () => {
    const bench = workbench({
      'pic.png': Uint8Array.of(0),
      'old.md': 'old',
      'gone.md': 'g',
      'props.md': '---\nk: 1\na: 1\nb: 1\n---\n',
    });
    const changes = await bench.tool([
      ...[bench.writing('new.md', 'ai'), bench.writing('pic.png', Uint8Array.of(0, 1)), bench.writing('gone.md', 'G')],
      ...[
        bench.writing('props.md', '---\na: 1\nb: 1\n---\n'),
        { kind: 'delete' as const, path: 'old.md', before: null },
      ],
    ]);
    bench.put('new.md', 'ai\nmine');
    bench.put('pic.png', Uint8Array.of(0, 2));
    bench.put('old.md', 'mine');
    bench.put('props.md', '---\na: 1\nb: 1\nk: 2\n---\n');
    fs.rmSync(bench.at('gone.md'));
    const before = bench.tree();
    expect(await bench.steps(changes)).toEqual(
      ['gone.md', 'new.md', 'old.md', 'pic.png', 'props.md'].map((p) => `conflict ${p}`),
    );
    expect(await bench.undo(changes)).toEqual([]);
    expect(bench.tree()).toEqual(before);
  });
});

describe('later renames', () => {
  it('are followed, whether the AI or the user made them', async () => {
    const bench = workbench({ 'a.md': 'one\n' });
    const changes = await bench.write('a.md', 'one\nai\n');
    await bench.move('a.md', 'd/b.md');
    await bench.write('a.md', 'a namesake');
    fs.renameSync(bench.at('d'), bench.at('e'));
    bench.put('e/b.md', 'mine\none\nai\n');
    expect(await bench.steps(changes)).toEqual(['merge e/b.md']);
    await bench.undo(changes);
    expect([bench.text('e/b.md'), bench.text('a.md')]).toEqual(['mine\none\n', 'a namesake']);
  });

  it('are not guessed from equal content', async () => {
    const bench = workbench({ 'twin.md': 'same' });
    const changes = await bench.write('a.md', 'same');
    fs.rmSync(bench.at('a.md'));
    expect(await bench.steps(changes)).toEqual(['none a.md']);
    expect(await bench.undo(changes)).toMatchObject([{ undoes: idsOf(changes) }]);
    expect(bench.text('twin.md')).toBe('same');
  });

  it('keep the name that the user gave to a note that the AI filed', async () => {
    const bench = workbench({ 'a.md': 'a', 'x.md': 'x' });
    const changes = [...(await bench.move('a.md', 'd/a.md')), ...(await bench.move('x.md', 'y.md'))];
    fs.renameSync(bench.at('d/a.md'), bench.at('d/named.md'));
    fs.renameSync(bench.at('y.md'), bench.at('z.md'));
    expect(await bench.steps(changes)).toEqual(['move d/named.md named.md', 'conflict z.md x.md']);
  });
});

it('tells a restored file from the one that it replaced', async () => {
  const bench = workbench({ 'a.md': 'a', 'b.md': 'b' });
  const start = bench.tree();
  const [deleted, moved] = [await bench.remove('a.md'), await bench.move('b.md', 'a.md')];
  await bench.undo([...deleted, ...moved, ...(await bench.undo(deleted, 'undo'))]);
  expect(bench.tree()).toEqual(start);
});

it('never moves a file back over a bystander', async () => {
  const bench = workbench({ 'a.md': 'moved' });
  const changes = await bench.move('a.md', 'b.md');
  bench.put('a.md', 'mine');
  expect(await bench.steps(changes)).toEqual(['conflict b.md a.md']);
  await bench.undo(changes, 'undo');
  expect([bench.text('a.md'), bench.text('a (undone).md')]).toEqual(['mine', 'moved']);
});

it('leaves alone a note that the user took out of the trash', async () => {
  const bench = workbench({ 'a.md': 'a' });
  const changes = await bench.remove('a.md');
  fs.renameSync(bench.at('.trash/a.md'), bench.at('a.md'));
  expect(await bench.steps(changes)).toEqual(['none a.md']);
  await bench.undo(changes);
  expect(bench.text('a.md')).toBe('a');
});

it('does not write through a folder that has become a link', async () => {
  const bench = workbench({ 'd/a.md': 'a' });
  const changes = await bench.remove('d/a.md');
  fs.rmdirSync(bench.at('d'));
  fs.mkdirSync(join(bench.base, 'out'));
  fs.symlinkSync(join(bench.base, 'out'), bench.at('d'));
  expect(await bench.steps(changes)).toEqual(['conflict d/a.md']);
  await bench.undo(changes, 'undo');
  expect([fs.readdirSync(join(bench.base, 'out')), bench.text('a (undone).md')]).toEqual([[], 'a']);
});

it('runs a plan after an edit that merges, but not after one that clashes', async () => {
  const bench = workbench({ 'a.md': 'one\n' });
  const plan = await bench.checkpoints.planUndo(idsOf(await bench.write('a.md', 'one\nai\n')));
  bench.put('a.md', 'one\nmine\n');
  expect(await bench.checkpoints.undo('chat', plan, {})).toMatchObject({
    kind: 'stale',
    plan: { steps: [{ action: 'conflict' }] },
  });
  expect(bench.text('a.md')).toBe('one\nmine\n');
  bench.put('a.md', 'mine\none\nai\n');
  expect(await bench.checkpoints.undo('chat', plan, {})).toMatchObject({ kind: 'done' });
  expect(bench.text('a.md')).toBe('mine\none\n');
});

it('keeps a keystroke that lands while the undo runs', async () => {
  const bench = workbench({ 'a.md': 'a', 'b.md': 'b' });
  const plan = await bench.checkpoints.planUndo(idsOf(await bench.write('a.md', 'A'), await bench.write('b.md', 'B')));
  const { begin } = bench.store;
  bench.store.begin = (intent) => begin(intent).then(() => void bench.vault.unsaved.set('a.md', 'A typed'));
  expect(await bench.checkpoints.undo('chat', plan, {})).toMatchObject({
    restored: [{ path: 'b.md' }],
    failed: expect.stringContaining('a.md'),
  });
  expect([bench.text('a.md'), bench.text('b.md')]).toEqual(['A typed', 'b']);
});

it('loses nothing when two chats edit one note at once', async () => {
  const bench = workbench({ 'a.md': '' });
  const append = (chat: string, line: string) =>
    bench.checkpoints.record(
      chat,
      { kind: 'files', paths: ['a.md'], moves: [] },
      async () => {
        const text = bench.text('a.md');
        await new Promise((resolve) => setImmediate(resolve));
        bench.put('a.md', `${text}${line}\n`);
      },
      new AbortController().signal,
    );
  const results = await Promise.all(['x1', 'y1', 'x2', 'y2', 'x3', 'y3'].map((line) => append(line[0], line)));
  await bench.undo(results.filter((_, at) => at % 2 === 0).flatMap(({ changes }) => changes));
  expect(bench.text('a.md').trim().split('\n').sort()).toEqual(['y1', 'y2', 'y3']);
});

it('gives up waiting for another chat’s command when stopped, without acting', async () => {
  const bench = workbench();
  const [stop, act] = [new AbortController(), jest.fn()];
  await bench.command(async () => {
    const waiting = bench.checkpoints.record('other', { kind: 'scan', named: [] }, act, stop.signal);
    stop.abort();
    await expect(waiting).rejects.toThrow();
  });
  expect(act).not.toHaveBeenCalled();
});
