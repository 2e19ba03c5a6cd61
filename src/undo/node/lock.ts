import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { clearInterval, setInterval } from 'node:timers';
import { pause } from '../../platform/node/pause';

const HEARTBEAT_MS = 10_000;
/** A claim this old is from an earlier process whose id has been reused. */
const ABANDONED_MS = 180_000;

/** A reloaded window keeps its process id, so the id alone does not make a claim ours. */
const ownClaims = new Set<string>();

/**
 * Takes a lock across processes, and returns its release function. Each contender creates a claim file and wins if it
 * sees no other, so a dead process's claim can be removed without a race.
 */
export async function acquireLock(folder: string, signal?: AbortSignal): Promise<() => void> {
  const name = `${process.pid}.${randomUUID()}`;
  const path = join(folder, name);
  const withdraw = (): void => {
    ownClaims.delete(name);
    rmSync(path, { force: true });
  };
  for (let backoffMs = 4; ; backoffMs = Math.min(100, backoffMs * 2)) {
    signal?.throwIfAborted();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'w'));
    ownClaims.add(name);
    if (!readdirSync(folder).some((other) => other !== name && isLiveClaim(folder, other))) break;
    withdraw();
    await pause(1 + Math.random() * backoffMs);
  }
  const heartbeat = setInterval(() => touch(path), HEARTBEAT_MS);
  return () => {
    clearInterval(heartbeat);
    withdraw();
  };
}

function isLiveClaim(folder: string, name: string): boolean {
  const pid = Number.parseInt(name, 10);
  if (Number.isNaN(pid)) return false;
  if (ownClaims.has(name)) return true;
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (pid !== process.pid && isRunning(pid) && Date.now() - touched < ABANDONED_MS) return true;
  rmSync(join(folder, name), { force: true });
  return false;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // Someone removed the store. The holder finds that out at its next use of it.
  }
}
