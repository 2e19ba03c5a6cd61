import { buildSync } from 'esbuild';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CaptureError } from '../../src/undo/checkpoints';
import { strikeAt } from './faults';
import { outsideTrash } from './outside-trash';
import { command, FILES, toolCall, tryUndo } from './scenarios';
import { type Workbench, workbench } from './workbench';

const folder = fs.mkdtempSync(join(tmpdir(), 'checkpoints-window-'));
const script = join(folder, 'window.cjs');
beforeAll(() =>
  buildSync({ entryPoints: [join(__dirname, 'other-window.ts')], outfile: script, bundle: true, platform: 'node' }),
);
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Its output, or null if it was killed. */
const otherWindow = ({ root, data }: Workbench, ...args: unknown[]) =>
  new Promise<string | null>((resolve, reject) =>
    execFile(
      process.execPath,
      [script, root, ...args.map(String)],
      { env: { CONSILIENCE_DATA_DIR: data } },
      (error, output) => (error && error.signal !== 'SIGKILL' ? reject(error) : resolve(error ? null : output)),
    ),
  );

/** Runs `attempt` for step 0, 1, 2 and so on, until the work is over before the fault strikes. */
async function atEveryStep(least: number, attempt: (bench: Workbench, step: number) => Promise<boolean>) {
  let step = 0;
  for (let struck = true; struck; step++) {
    const bench = workbench(FILES);
    try {
      struck = await attempt(bench, step);
    } catch (error) {
      error.message = `At step ${step}: ${error.message}`;
      throw error;
    } finally {
      await bench.close();
    }
  }
  expect(step).toBeGreaterThan(least);
}

async function restart(bench: Workbench) {
  const window = bench.open();
  const recoveries = await window.checkpoints.start();
  expect([await bench.open().store.takeRecovered(), await window.store.pending(), window.errors]).toEqual([
    [],
    null,
    [],
  ]);
  return { window, recoveries };
}

async function withFullDisk<T>(step: number, work: () => Promise<T>) {
  const fate = strikeAt(step, 'full');
  const result = await work().catch((error: Error) => error);
  fate.lift();
  return { result, struck: fate.struck };
}

/** Each file holds one of its versions in full. */
function expectWhole(bench: Workbench, ...versions: Record<string, string>[]) {
  const contents = (tree: object) => Object.values(tree).map((is) => is.slice(4));
  expect(versions.flatMap(contents)).toEqual(expect.arrayContaining(contents(bench.tree())));
}

describe('a process killed at any step', () => {
  it('of a file tool has its work rolled back at the next start', () =>
    atEveryStep(12, async (bench, step) => {
      const start = bench.tree();
      if ((await otherWindow(bench, 'tool', step)) !== null) return false;
      const touched = JSON.stringify(bench.tree()) !== JSON.stringify(start);
      const { recoveries } = await restart(bench);
      expect(bench.tree()).toEqual(start);
      if (touched)
        expect(recoveries).toEqual([{ chatId: 'chat', work: 'change', outcome: 'rolled-back', changes: [] }]);
      return true;
    }));

  it('of a file tool does not cost what the user wrote before the next start', () =>
    atEveryStep(12, async (bench, step) => {
      if ((await otherWindow(bench, 'tool', step)) !== null) return false;
      bench.put('cites.md', 'written after the crash');
      bench.put('.trash/mine.md', 'thrown away');
      await restart(bench);
      expect(bench.text('.trash/mine.md')).toBe('thrown away');
      expect([bench.text('cites.md'), bench.text('a.md')]).toEqual(['written after the crash', FILES['a.md']]);
      return true;
    }));

  it('of a command has what it did reported, ready to be undone', () =>
    atEveryStep(12, async (bench, step) => {
      const start = bench.tree();
      if ((await otherWindow(bench, 'command', step)) !== null) return false;
      const { window, recoveries } = await restart(bench);
      await window.undo(
        recoveries.flatMap(({ changes }) => changes),
        'undo',
      );
      expect(outsideTrash(bench.tree())).toEqual(start);
      return true;
    }));

  it('of a command has undo ask about what was written after the crash', () =>
    atEveryStep(12, async (bench, step) => {
      if ((await otherWindow(bench, 'command', step)) !== null) return false;
      bench.put('later.md', 'mine');
      const { window, recoveries } = await restart(bench);
      await window.undo(recoveries.flatMap(({ changes }) => changes.filter(({ uncertain }) => !uncertain)));
      expect(bench.text('later.md')).toBe('mine');
      return true;
    }));

  it('of an undo has it finished at the next start, or not begun', () =>
    atEveryStep(15, async (bench, step) => {
      const start = bench.tree();
      const changes = await command(bench);
      const changed = bench.tree();
      if ((await otherWindow(bench, 'undo', step, JSON.stringify(changes))) !== null) return false;
      const { window, recoveries } = await restart(bench);
      expect(outsideTrash(bench.tree())).toEqual(recoveries.length > 0 ? start : changed);
      if (recoveries.length > 0)
        expect(['.trash/d', '.trash/command.md'].map(bench.text)).toEqual(['now a file\n', 'made\n']);
      for (const recovery of recoveries) {
        expect(recovery).toMatchObject({ work: 'undo', outcome: 'finished' });
        await window.undo(recovery.changes);
      }
      expect([outsideTrash(bench.tree()), bench.text('.trash/command.md')]).toEqual([changed, null]);
      return true;
    }));

  it('of a repack loses no checkpoint', () =>
    atEveryStep(5, async (bench, step) => {
      await bench.write('b.md', 'by another chat', 'other');
      const start = bench.tree();
      const changes = await command(bench);
      const killed = (await otherWindow(bench, 'forget', step)) === null;
      await (await restart(bench)).window.undo(changes);
      expect(outsideTrash(bench.tree())).toEqual(start);
      return killed;
    }));
});

describe('a disk that is full from any step on', () => {
  it('of a file tool leaves every note whole, and all that was done can be undone', async () => {
    const complete = workbench(FILES);
    await toolCall(complete);
    const done = complete.tree();
    await complete.close();
    await atEveryStep(12, async (bench, step) => {
      const start = bench.tree();
      const { result, struck } = await withFullDisk(step, () => toolCall(bench));
      expectWhole(bench, start, done);
      if (result instanceof Error) expect([result.constructor, bench.tree()]).toEqual([CaptureError, start]);
      else await bench.undo(result.changes);
      await restart(bench);
      const notes = (tree: object) => Object.entries(tree).filter(([, is]) => !is.startsWith('folder'));
      expect(notes(bench.tree())).toEqual(notes(start));
      return struck;
    });
  });

  it('of an undo leaves every note whole, and the undo can be completed later', () =>
    atEveryStep(15, async (bench, step) => {
      const start = bench.tree();
      const changes = await command(bench);
      const changed = bench.tree();
      const { result, struck } = await withFullDisk(step, () => tryUndo(bench, changes));
      if (result instanceof Error || result.kind !== 'done') throw new Error(`No result: ${result}`);
      expectWhole(bench, start, changed);
      if (!result.failed) expect(outsideTrash(bench.tree())).toEqual(start);
      const undone = result.restored.flatMap(({ undoes }) => undoes);
      await bench.undo(changes.filter(({ id }) => !undone.includes(id)));
      expect(outsideTrash(bench.tree())).toEqual(start);
      return struck;
    }));

  it('of a repack loses no checkpoint', () =>
    atEveryStep(5, async (bench, step) => {
      await bench.write('b.md', 'by another chat', 'other');
      const start = bench.tree();
      const changes = await command(bench);
      const { struck } = await withFullDisk(step, () => bench.checkpoints.forget('other'));
      await bench.open().undo(changes);
      expect(outsideTrash(bench.tree())).toEqual(start);
      return struck;
    }));
});

it('loses nothing when two windows edit one note and repack one store', async () => {
  const bench = workbench({ 'a.md': '' });
  try {
    const [left] = await Promise.all(['left', 'right'].map((name) => otherWindow(bench, 'append', name)));
    expect(bench.text('a.md').match(/\n/g)).toHaveLength(50);
    await bench.undo(JSON.parse(left));
    expect(bench.text('a.md')).toBe(Array.from({ length: 25 }, (_, line) => `right ${line}\n`).join(''));
  } finally {
    await bench.close();
  }
});
