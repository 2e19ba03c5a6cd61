import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { tryOr } from '../errors';
import { windowsProgram } from './powershell';
import { namesIn } from './real-path';
import { spawnWithWatchdog } from './watchdog';

interface ProcessInfo {
  pid: number;
  parent: number;
  /** On macOS, the process group. */
  session: number;
  /** The pipes on its stdin, and on its stdout and stderr. Linux only. */
  reads?: string;
  writes?: (string | undefined)[];
}

export interface TreeOptions {
  cwd: string;
  env: Record<string, string>;
  stdio: ('pipe' | 'ignore' | number)[];
}

/** Starts a program in its own session, so that its descendants can be found. It is killed when the app exits. */
export function spawnTree(
  program: string,
  args: string[],
  options: TreeOptions,
  start: (program: string, args: string[], options: SpawnOptions) => ChildProcess = spawn,
): ChildProcess {
  const detached = process.platform !== 'win32';
  return spawnWithWatchdog((mark) =>
    start(program, args, { ...options, env: { ...options.env, ...mark }, detached, windowsHide: true }),
  );
}

/** Ends a process from `spawnTree` and all that it started. Synchronous, because unloading does not wait. */
export function killTree(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    if (child.exitCode === null)
      spawnSync(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  // Frozen first, so that nothing forks or is orphaned between the listing and the kill.
  sendSignal(-pid, 'SIGSTOP');
  for (const member of [...treeOf(pid), -pid]) sendSignal(member, 'SIGKILL');
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** The session, its descendants, and orphans that left it but still write into one of its pipes. */
function treeOf(root: number): number[] {
  let others = (process.platform === 'linux' ? listFromProc() : listFromPs()).filter(({ pid }) => pid !== process.pid);
  const members = new Set([root]);
  const pipes = new Set<string | undefined>();
  const belongs = ({ parent, session, writes }: ProcessInfo): boolean =>
    session === root || members.has(parent) || Boolean(writes?.some((pipe) => pipes.has(pipe)));
  for (let found = others.filter(belongs); found.length > 0; found = others.filter(belongs)) {
    for (const { pid, reads } of found) {
      members.add(pid);
      if (reads) pipes.add(reads);
    }
    others = others.filter(({ pid }) => !members.has(pid));
  }
  return [...members];
}

function listFromProc(): ProcessInfo[] {
  const pipeAt = (pid: string, descriptor: number): string | undefined =>
    /^pipe:.*/.exec(tryOr('', () => readlinkSync(`/proc/${pid}/fd/${descriptor}`)))?.[0];
  return namesIn('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const stat = tryOr('', () => readFileSync(`/proc/${pid}/stat`, 'utf8'));
      const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const writes = [pipeAt(pid, 1), pipeAt(pid, 2)];
      return { pid: Number(pid), parent: Number(parent), session: Number(session), reads: pipeAt(pid, 0), writes };
    });
}

function listFromPs(): ProcessInfo[] {
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' });
  return [...String(stdout).matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
  }));
}
