import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Remote, wrap } from 'comlink';
import { build } from 'esbuild';
import { type PluginFiles, projectRoot } from '../build';
import { endpointOf } from '../soak/endpoint';
import { STUCK } from './oracle/broken';
import type { Player } from './player';
import type { Outcome, Setup } from './sequence';

/** In case dead apps are not freed, the process is replaced when it has grown to this. */
const MAX_BYTES = 1.8e9;

export interface RunOptions {
  plugin: PluginFiles;
  /** The one that new chats speak; Messages by default. */
  api?: string;
  /** Of the first sequence. Each further one takes the next. */
  seed: number;
  sequences: number;
  /** Whether to shorten the first failure of each kind. */
  shrink: boolean;
  onOutcome?(outcome: Outcome, isNewKind: boolean): void;
}

export interface Summary {
  /** The seeds that failed, by kind of failure. */
  failures: Record<string, number[]>;
  /** How often each action was taken. */
  actions: Record<string, number>;
}

interface Started {
  call<T>(work: (player: Remote<Player>) => Promise<T>): Promise<T>;
  stop(): Promise<unknown>;
}

async function preparePlayers(folder: string, setup: Setup): Promise<() => Started> {
  const [script, pluginFile] = [join(folder, 'player.cjs'), join(folder, 'plugin.json')];
  writeFileSync(pluginFile, JSON.stringify(setup));
  const entryPoints = [join(__dirname, 'player.ts')];
  await build({ entryPoints, outfile: script, bundle: true, platform: 'node', external: ['jsdom'], logLevel: 'error' });
  // One thread for files keeps their order the same from run to run. Without SHELL, no profile is run.
  const env = { PATH: process.env.PATH, TMPDIR: folder, UV_THREADPOOL_SIZE: '1' };
  return () => {
    const child = fork(script, [pluginFile], {
      env: { ...env, NODE_PATH: join(projectRoot, 'node_modules') },
      execArgv: ['--no-flush-bytecode', '--max-semi-space-size=64'],
    });
    const [player, exited] = [wrap<Player>(endpointOf(child)), once(child, 'exit')];
    return {
      call: (work) => Promise.race([work(player), exited.then(() => Promise.reject(new Error('The player crashed.')))]),
      stop: () => (child.kill('SIGKILL'), exited),
    };
  };
}

export async function run({
  plugin,
  api = 'messages',
  seed: first,
  sequences,
  shrink,
  onOutcome,
}: RunOptions): Promise<Summary> {
  const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'consilience-random-'));
  const { failures, actions }: Summary = { failures: {}, actions: {} };
  const startPlayer = await preparePlayers(folder, { plugin, api });
  let current = startPlayer();
  try {
    for (let seed = first; seed < first + sequences; seed++) {
      let outcome = await current.call((player) => player.play(seed));
      for (const [action] of outcome.steps) actions[action] = (actions[action] ?? 0) + 1;
      const isNewKind = outcome.failure !== undefined && (failures[outcome.failure.kind] ??= []).push(seed) === 1;
      const isStuck = outcome.failure?.kind === STUCK;
      if (isNewKind && shrink && !isStuck) outcome = await current.call((player) => player.shrink(outcome));
      onOutcome?.(outcome, isNewKind);
      if (!isStuck && (await current.call((player) => player.bytes())) < MAX_BYTES) continue;
      await current.stop();
      current = startPlayer();
    }
  } finally {
    await current.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  return { failures, actions };
}

export const describe = ({ seed, story, failure }: Outcome): string =>
  [`Seed ${seed}`, ...story, ...(failure ? [`BROKEN ${failure.kind}`, `     ${failure.detail}`] : []), ''].join('\n');
