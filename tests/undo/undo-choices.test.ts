import fc from 'fast-check';
import fs from 'node:fs';
import type { Change } from '../../src/diff/changes';
import { needsDialog, reviewUndo } from '../../src/ui/undo/review';
import { type Choice, clashKey } from '../../src/undo/checkpoints';
import { type Restored, undoStates } from '../../src/undo/undo-state';
import { idsOf, useWorkbench, type Workbench } from './workbench';

const workbench = useWorkbench();

async function run(bench: Workbench, ids: string[], answers: Choice[] = []): Promise<Restored[]> {
  const plan = await bench.checkpoints.planUndo(ids);
  const choices = Object.fromEntries(answers.map((answer, at) => [clashKey(plan.steps[0].path, at), answer]));
  const result = await bench.checkpoints.undo('chat', plan, choices);
  if (result.kind !== 'done' || result.failed) throw new Error(JSON.stringify(result));
  return result.restored;
}
const redo = async (bench: Workbench, changes: Change[]) => run(bench, await bench.checkpoints.toRedo(idsOf(changes)));
const stepsOf = async (bench: Workbench, ...changes: Change[][]) =>
  (await bench.checkpoints.planUndo(idsOf(...changes))).steps;
function labels(restored: Restored[], ...changes: Change[][]) {
  const states = undoStates(restored);
  return idsOf(...changes).map((id) => (states.has(id) ? (states.get(id).kept ?? 'undone') : 'in force'));
}

describe('clashes', () => {
  const note = (day: string, budget: number, room = 'Oak') =>
    `Meet on ${day}.\nThe budget is ${budget} yen, and we have booked ${room}.\n`;

  async function twoClashes() {
    const bench = workbench({ 'a.md': note('Monday', 500) });
    const changes = await bench.write('a.md', note('Tuesday', 900, 'Elm'));
    bench.put('a.md', note('Friday', 900, 'Ash'));
    return { bench, changes };
  }

  it('are shown one by one, in their lines', async () => {
    const { bench, changes } = await twoClashes();
    expect((await stepsOf(bench, changes))[0].clashes).toEqual([
      { line: 1, current: 'Meet on Friday.\n', undone: 'Meet on Monday.\n' },
      {
        line: 2,
        current: 'The budget is 500 yen, and we have booked Ash.\n',
        undone: 'The budget is 500 yen, and we have booked Oak.\n',
      },
    ]);
  });

  it.each([
    [['keep', 'keep'], note('Friday', 500, 'Ash'), null, 'part'],
    [['keep', 'undo'], note('Friday', 500), null, 'part'],
    [['undo', 'keep'], note('Monday', 500, 'Ash'), null, 'part'],
    [['undo', 'undo'], note('Monday', 500), null, 'undone'],
    [['both', 'undo'], note('Friday', 500), note('Monday', 500), 'part'],
    [['undo'], note('Friday', 900, 'Ash'), null, 'in force'],
  ] as [Choice[], string, string, string][])('each follow their choice: %j', async (answers, text, copy, label) => {
    const { bench, changes } = await twoClashes();
    const restored = await run(bench, idsOf(changes), answers);
    expect([bench.text('a.md'), bench.text('a (undone).md'), ...labels(restored, changes)]).toEqual([
      text,
      copy,
      label,
    ]);
    await redo(bench, changes);
    expect([bench.text('a.md'), bench.text('a (undone).md')]).toEqual([note('Friday', 900, 'Ash'), null]);
  });

  it('that were kept can be undone later, and one redo takes back both undos', async () => {
    const { bench, changes } = await twoClashes();
    const restored = await run(bench, idsOf(changes), ['keep', 'undo']);
    expect((await stepsOf(bench, changes))[0].clashes).toHaveLength(1);
    expect(await run(bench, idsOf(changes), ['keep'])).toEqual([]);
    restored.push(...(await run(bench, idsOf(changes), ['undo'])));
    expect([bench.text('a.md'), ...labels(restored, changes)]).toEqual([note('Monday', 500), 'undone']);
    restored.push(...(await redo(bench, changes)));
    expect([bench.text('a.md'), ...labels(restored, changes)]).toEqual([note('Friday', 900, 'Ash'), 'in force']);
  });

  it('are asked about once across turns, and each turn is labelled by what is left of it', async () => {
    const bench = workbench({ 'a.md': note('Monday', 500) });
    const turns = [
      await bench.write('a.md', note('Monday', 900)),
      await bench.write('a.md', note('Tuesday', 900)),
      await bench.write('a.md', note('Sunday', 900, 'Elm')),
    ];
    bench.put('a.md', note('Friday', 900, 'Elm'));
    expect((await stepsOf(bench, ...turns))[0].clashes).toMatchObject([{ undone: 'Meet on Monday.\n' }]);
    const restored = await run(bench, idsOf(...turns), ['keep']);
    expect(bench.text('a.md')).toBe(note('Friday', 500));
    expect(labels(restored, ...turns)).toEqual(['undone', 'in force', 'part']);
  });

  it('from before and after a later turn each have a choice', async () => {
    const bench = workbench({ 'a.md': note('Monday', 500) });
    const first = await bench.write('a.md', note('Tuesday', 500));
    bench.put('a.md', note('Friday', 500));
    const second = await bench.write('a.md', note('Friday', 900, 'Elm'));
    bench.put('a.md', note('Friday', 900, 'Ash'));
    await run(bench, idsOf(first, second), ['undo', 'keep']);
    expect(bench.text('a.md')).toBe(note('Monday', 500, 'Ash'));
  });

  it('let the user keep what they typed while a command changed the note', async () => {
    const bench = workbench({ 'a.md': 'one\n\ntwo\n' });
    const changes = await bench.command(() => {
      bench.put('a.md', 'ai\n\ntwo\n');
      bench.type('a.md', 'ai\n\ntwo\nmine\n');
    }, ['a.md']);
    expect(await stepsOf(bench, changes)).toMatchObject([{ mixed: true, clashes: [{ line: 1 }, { line: 4 }] }]);
    expect(labels(await run(bench, idsOf(changes), ['undo', 'keep']), changes)).toEqual(['part']);
    expect(bench.text('a.md')).toBe('one\n\ntwo\nmine\n');
  });

  it('in a private note are one question, without its text', async () => {
    const mark = '---\nprivate: true\n---\n';
    const { bench, changes } = await twoClashes();
    bench.put('a.md', mark + bench.text('a.md'));
    expect(await stepsOf(bench, changes)).toEqual([
      { path: 'a.md', action: 'conflict', whole: { current: null, undone: null, keeps: 'edits', deletes: false } },
    ]);
    await bench.undo(changes, 'keep');
    expect(bench.text('a.md')).toBe(mark + note('Friday', 500, 'Ash'));
  });

  it('do not call a file undone when only a copy was made', async () => {
    const bench = workbench({ 'pic.png': Uint8Array.of(0) });
    const changes = await bench.write('pic.png', Uint8Array.of(0, 1));
    bench.put('pic.png', Uint8Array.of(0, 2));
    expect(labels(await bench.undo(changes, 'both'), changes)).toEqual(['both']);
  });
});

describe('a file that undo removes', () => {
  const trash = (bench: Workbench) =>
    Object.keys(bench.tree()).flatMap((path) => (path.startsWith('.trash/') ? bench.text(path) : []));

  it('goes to the trash unless it holds exactly what a file tool wrote', async () => {
    const bench = workbench();
    const changes = [
      ...(await bench.write('tool.md', 'tool')),
      ...(await bench.write('tool.md', 'tool again')),
      ...(await bench.write('edited.md', 'ai')),
      ...(await bench.command(() => bench.put('command.md', 'command'), ['command.md'])),
    ];
    bench.put('edited.md', 'ai and mine');
    expect((await stepsOf(bench, changes)).map(({ path, trash, whole }) => [path, trash, whole?.deletes])).toEqual([
      ['command.md', true, undefined],
      ['edited.md', true, true],
      ['tool.md', undefined, undefined],
    ]);
    await bench.undo(changes, 'undo');
    expect(trash(bench).sort()).toEqual(['ai and mine', 'command']);
    await redo(bench, changes);
    expect(['tool.md', 'edited.md', 'command.md'].map(bench.text)).toEqual(['tool again', 'ai and mine', 'command']);
  });

  it('is in the trash once when a deletion is redone', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const changes = await bench.remove('a.md');
    await bench.undo(changes);
    await redo(bench, changes);
    expect([bench.text('a.md'), ...trash(bench)]).toEqual([null, 'a']);
  });

  it('keeps what was written in it since, when a deletion is redone', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const restored = await bench.undo(await bench.remove('a.md'));
    bench.put('a.md', 'a and mine');
    await bench.undo(restored, 'undo');
    expect([bench.text('a.md'), ...trash(bench).sort()]).toEqual([null, 'a', 'a and mine']);
  });
});

describe('uncertain changes', () => {
  const review = (bench: Workbench, changes: Change[], ticked: string[] = []) =>
    reviewUndo(bench.checkpoints, { direction: 'undo', changeIds: () => idsOf(changes) }, new Set(ticked));

  it('stay unless ticked, also in a file that the AI changed too', async () => {
    const bench = workbench({ 'a.md': 'one\n\ntwo\n' });
    const own = await bench.write('a.md', 'ai\n\ntwo\n');
    expect(needsDialog(await review(bench, own))).toBe(false);
    const others = await bench.command(() => (bench.put('a.md', 'ai\n\nsync\n'), bench.put('d/new.md', 'sync')));
    const { optional, plan } = await review(bench, [...own, ...others]);
    expect(optional.map(({ path }) => path)).toEqual(['a.md', 'd/new.md']);
    await bench.checkpoints.undo('chat', plan, {});
    expect(['a.md', 'd/new.md'].map(bench.text)).toEqual(['one\n\nsync\n', 'sync']);
    await bench.checkpoints.undo('chat', (await review(bench, others, idsOf(others))).plan, {});
    expect([bench.text('a.md'), fs.existsSync(bench.at('d'))]).toEqual(['one\n\ntwo\n', false]);
  });

  it('that an earlier version also marked as mixed are unticked, and asked about once ticked', async () => {
    const bench = workbench({ 'a.md': 'one\n' });
    const { end } = bench.store;
    bench.store.end = (operation) =>
      end({ ...operation, deltas: operation.deltas.map((delta) => ({ ...delta, uncertain: true, mixed: true })) });
    const changes = await bench.command(() => bench.put('a.md', 'sync\n'));
    bench.store.end = end;
    expect(await review(bench, changes)).toMatchObject({ optional: [{ path: 'a.md' }], plan: { steps: [] } });
    const { plan } = await review(bench, changes, idsOf(changes));
    expect(plan.steps).toMatchObject([{ clashes: [{ current: 'sync\n', undone: 'one\n' }] }]);
  });
});

it('undoes and redoes each turn alone, in any order, when they share a file', () => {
  const textOf = (applied: boolean[]) => applied.map((is, at) => `${is ? 'new' : 'old'} ${at}\n`).join('\n');
  const turn = fc.nat(2);
  const action = fc.oneof(fc.record({ redo: turn }), fc.record({ undo: fc.subarray([0, 1, 2], { minLength: 1 }) }));
  return fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 4, maxLength: 9 }), async (actions) => {
      const applied = [false, false, false];
      const bench = workbench({ 'a.md': textOf(applied) });
      const [turns, restored]: [Change[][], Restored[]] = [[], []];
      for (const at of applied.keys()) turns.push(await bench.write('a.md', textOf(applied.fill(true, at, at + 1))));
      for (const each of actions) {
        if ('redo' in each) {
          restored.push(...(await redo(bench, turns[each.redo])));
          applied[each.redo] = true;
        } else {
          restored.push(...(await run(bench, idsOf(...each.undo.filter((at) => applied[at]).map((at) => turns[at])))));
          for (const at of each.undo) applied[at] = false;
        }
        expect(bench.text('a.md')).toBe(textOf(applied));
        expect(labels(restored, ...turns)).toEqual(applied.map((is) => (is ? 'in force' : 'undone')));
      }
    }),
    { seed: 1, numRuns: Number(process.env.CHECKPOINT_SEQUENCES ?? 25) },
  );
}, 120_000);

it('redoes a creation, a move and a deletion one at a time after they were undone together', async () => {
  const bench = workbench();
  const turns = [await bench.write('a.md', 'a'), await bench.move('a.md', 'd/b.md'), await bench.remove('d/b.md')];
  const restored = await run(bench, idsOf(...turns));
  const files = () => Object.keys(bench.tree()).filter((path) => path.endsWith('.md') && !path.startsWith('.trash'));
  for (const [at, expected] of [['a.md'], ['d/b.md'], []].entries()) {
    restored.push(...(await redo(bench, turns[at])));
    expect(files()).toEqual(expected);
    expect(labels(restored, ...turns)).toEqual(turns.map((_, each) => (each <= at ? 'in force' : 'undone')));
  }
});

it('redoes an edit of a note that a later turn moved, leaving the move undone', async () => {
  const bench = workbench({ 'a.md': 'one' });
  const start = bench.tree();
  const turns = [await bench.write('a.md', 'two'), await bench.move('a.md', 'd/b.md')];
  await run(bench, idsOf(...turns));
  await redo(bench, turns[0]);
  expect([Object.keys(bench.tree()), bench.text('a.md')]).toEqual([Object.keys(start), 'two']);
});
