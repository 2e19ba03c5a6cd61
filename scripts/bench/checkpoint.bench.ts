import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { FileEdit } from '../../src/diff/changes';
import { type CheckpointOptions, createCheckpoints } from '../../src/undo/create-checkpoints';
import { createCheckpointStore } from '../../src/undo/node';
import { growth, median, TASK_BUDGET_MS, type Result, type Suite, timeMs } from './benchmark';
import { largeVault, writeLargeVault } from './large-vault';

const NOTES = Number(process.env.BENCH_NOTES ?? 50_000);
const ROUNDS = 15;
/** Files younger than this are read again by both methods, which is not the steady state. */
const SETTLE_MS = 2100;

/** Notes, and one incompressible 200 KB attachment per hundred of them. */
function makeVault(root: string): void {
  writeLargeVault(root, NOTES);
  fs.mkdirSync(join(root, 'attachments'));
  for (let at = 0; at < NOTES / 100; at++) fs.writeFileSync(join(root, `attachments/${at}.png`), randomBytes(200_000));
  fs.writeFileSync(join(root, 'edited.md'), randomBytes(1000).toString('hex'));
}

/** As `du` counts it. */
function diskMegabytes(folder: string): number {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.reduce((sum, name) => sum + fs.lstatSync(join(folder, name)).blocks * 512, 0) / 1e6;
}

/** The rival: a git repository outside the vault, with git's defaults. */
async function shadowGit(root: string, gitDir: string): Promise<() => Promise<unknown>> {
  const env = { PATH: process.env.PATH, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]): Promise<unknown> => promisify(execFile)('git', args, { env, cwd: root });
  await git('init');
  return () => git('add', '-A').then(() => git('write-tree'));
}

const plainVault = (root: string): CheckpointOptions['vault'] => ({
  privateOnDisk: async () => [],
  watch: () => () => {},
  saveEditors: async () => {},
  closeEditors: async () => {},
  follow: async () => null,
  links: { targets: () => [], resolve: () => null, from: () => [], sources: async () => [] },
  locateAll: async (paths) => paths.map((path) => ({ path, zone: 'notes', kind: 'file', hidden: false })),
  apply: async (edits) =>
    edits.forEach((edit) => edit.kind === 'write' && fs.writeFileSync(join(root, edit.path), edit.after)),
});

function appending(root: string, path: string): FileEdit {
  const before = fs.readFileSync(join(root, path));
  return { kind: 'write', path, before, after: Buffer.concat([before, Buffer.from('\n会議')]) };
}

async function* measure(base: string): AsyncIterable<Result> {
  const [root, data, gitDir] = [join(base, 'vault'), join(base, 'data'), join(base, 'git')];
  makeVault(root);
  await sleep(SETTLE_MS);
  const options = { vaultRoot: root, configDir: '.obsidian' };
  const [snapshot, store, vault] = [await shadowGit(root, gitDir), createCheckpointStore(options), plainVault(root)];
  const checkpoints = createCheckpoints({ system: { checkpoints: store }, vault });
  const { signal } = new AbortController();

  let longestBlock = 0;
  const ours = async (work: () => Promise<unknown>): Promise<number> => {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await sleep(3);
    const ms = await timeMs(work);
    await sleep(3);
    delay.disable();
    longestBlock = Math.max(longestBlock, delay.max / 1e6);
    return ms;
  };
  const nextEdit = (): FileEdit[] => [appending(root, 'edited.md')];
  const fileTool = (edits: FileEdit[]): Promise<unknown> =>
    checkpoints.record(
      'chat',
      { kind: 'files', paths: ['edited.md'], moves: [], edits },
      () => vault.apply(edits),
      signal,
    );

  // The file tool at the end flushes the baseline to disk.
  const cold = await ours(() => store.buildBaseline().then(() => fileTool(nextEdit())));
  yield { name: 'checkpoint-cold', ours: cold, baseline: await timeMs(snapshot), unit: 'ms' };
  yield { name: 'checkpoint-disk', ours: diskMegabytes(data), baseline: diskMegabytes(gitDir), unit: 'MB' };

  const times: Record<'edit' | 'scan' | 'git', number[]> = { edit: [], scan: [], git: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.edit.push(await ours(() => fileTool(nextEdit())));
    await vault.apply(nextEdit());
    times.scan.push(await ours(() => store.buildBaseline()));
    times.git.push(await timeMs(snapshot));
  }
  const note = `git scans the whole vault; our full scan took ${Math.round(median(times.scan))} ms`;
  yield { name: 'checkpoint-edit', ours: median(times.edit), baseline: median(times.git), unit: 'ms', note };
  yield { name: 'checkpoint-scan', ours: median(times.scan), baseline: median(times.git), unit: 'ms' };

  // The longest block also covers a command, its undo, a repack and a restart.
  await ours(async () => {
    const act = (): Promise<void> => vault.apply(nextEdit());
    const { changes } = await checkpoints.record('chat', { kind: 'scan', named: [] }, act, signal);
    await checkpoints.undo('chat', await checkpoints.planUndo(changes.map(({ id }) => id)), {});
    await checkpoints.forget('chat');
    await createCheckpointStore(options).buildBaseline();
  });
  yield { name: 'checkpoint-block', ours: longestBlock, baseline: TASK_BUDGET_MS, unit: 'ms' };
  await store.dispose();
}

/** Changing so many notes in one call, and undoing that. */
async function changeAndUndo(base: string, count: number): Promise<number> {
  const root = join(base, `vault-${count}`);
  writeLargeVault(root, count);
  const [store, vault] = [createCheckpointStore({ vaultRoot: root, configDir: '.obsidian' }), plainVault(root)];
  const checkpoints = createCheckpoints({ system: { checkpoints: store }, vault });
  const paths = Array.from(largeVault(count), ({ path }) => path);
  const edits = paths.map((path) => appending(root, path));
  const [scope, { signal }] = [{ kind: 'files' as const, paths, moves: [], edits }, new AbortController()];
  await store.buildBaseline();
  return timeMs(async () => {
    const { changes } = await checkpoints.record('chat', scope, () => vault.apply(edits), signal);
    const result = await checkpoints.undo('chat', await checkpoints.planUndo(changes.map(({ id }) => id)), {});
    if (result.kind !== 'done' || result.restored.length !== count) throw new Error('The undo was incomplete.');
  }).finally(() => store.dispose());
}

const AGAINST_GIT = ['checkpoint-cold', 'checkpoint-disk', 'checkpoint-edit', 'checkpoint-scan', 'checkpoint-block'];

const suite: Suite = {
  names: [...AGAINST_GIT, 'growth-undo'],
  async *run(wanted) {
    const base = fs.mkdtempSync(join(tmpdir(), 'checkpoint-bench-'));
    process.env.CONSILIENCE_DATA_DIR = join(base, 'data');
    try {
      if (AGAINST_GIT.some(wanted)) yield* measure(base);
      if (wanted('growth-undo')) yield await growth('growth-undo', (scale) => changeAndUndo(base, 200 * scale));
    } finally {
      delete process.env.CONSILIENCE_DATA_DIR;
      fs.rmSync(base, { recursive: true, force: true });
    }
  },
};

export default suite;
