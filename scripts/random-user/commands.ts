/** The processes that the plugin starts. A command can be kept from starting, so that things happen while it "runs". */
import childProcess, { type ChildProcess, type SpawnOptions } from 'node:child_process';
import type { Writable } from 'node:stream';
import { Killed, type Lifetime } from './lifetime';
import { beginWork } from './time';

/** A command that holds this text waits until it is released. */
export const SLOW = 'sleep 0.001';

const held = new Map<ChildProcess, Writable>();

export const heldCommands = (): number => held.size;

export function releaseCommands(): void {
  for (const gate of held.values()) gate.end('\n');
  held.clear();
}

function spawnHeld(program: string, args: string[], options: SpawnOptions): ChildProcess {
  const stdio = [...(options.stdio as 'pipe'[]), 'pipe' as const];
  const gate = stdio.length - 1;
  const script = `read -r <&${gate} && exec "$@" ${gate}<&-`;
  const child = childProcess.spawn('bash', ['--norc', '-c', script, 'bash', program, ...args], { ...options, stdio });
  held.set(
    child,
    (child.stdio[gate] as Writable).on('error', () => {}),
  );
  return child.once('exit', () => held.delete(child));
}

/** The plugin's `node:child_process`. */
export function childProcessesOf(lifetime: Lifetime): object {
  function spawn(program: string, args: string[], options: SpawnOptions): ChildProcess {
    if (lifetime.over) throw new Killed();
    const isSlow = args.some((arg) => arg.includes(SLOW));
    const child = isSlow ? spawnHeld(program, args, options) : childProcess.spawn(program, args, options);
    // Nobody waits for a process without output, such as one that is there to end others when its pipe closes.
    if (!child.stdout) {
      lifetime.onEnd(() => child.stdin?.destroy());
      return child;
    }
    const done = beginWork();
    child.once('close', done);
    lifetime.onEnd(() => {
      child.removeAllListeners().once('close', done);
      held.delete(child);
      if (child.pid && child.exitCode === null && child.signalCode === null)
        process.kill(options.detached ? -child.pid : child.pid, 'SIGKILL');
    });
    return child;
  }
  return { ...childProcess, spawn };
}

/** For the rest of this process's life: a held command that the plugin ends is waited for like any other. */
export function watchSignals(): void {
  const kill = process.kill.bind(process);
  process.kill = (pid, signal) => {
    for (const child of held.keys()) if (signal && child.pid === Math.abs(pid)) held.delete(child);
    return kill(pid, signal);
  };
}
