/**
 * A mount can guard only what exists, and a placeholder would show in the vault and sync. So a command that creates
 * something at a reserved path is ended, and that is moved out of the vault. It is kept, in case it was the user's.
 */
import { lstatSync, readlinkSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { zoneKey } from '../../core/place';
import type { ShellResult } from '../../core/system/shell';
import { appDataDir } from '../app-data';
import { namesIn, statsOf } from '../real-path';

/** What stands at some paths in any spelling, or the symlinks on the way, each with what tells it from another. */
function occupants(folder: string, paths: string[][]): [location: string, identity: string][] {
  return namesIn(folder).flatMap((name): [string, string][] => {
    const key = zoneKey(name);
    const rests = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    if (rests.length === 0) return [];
    const location = join(folder, name);
    if (statsOf(location)?.isSymbolicLink()) return [[location, linkTarget(location)]];
    return rests.some((rest) => rest.length === 0) ? [[location, '']] : occupants(location, rests);
  });
}

function linkTarget(location: string): string {
  try {
    return readlinkSync(location);
  } catch {
    // The command is still running, and has taken it away.
    return '';
  }
}

/** Call before the command. The result tells which reserved paths have been taken since. */
export function watchReserved(root: string, reserved: string[]): () => string[] {
  const paths = reserved.map((path) => zoneKey(path).split('/'));
  const look = (): [string, string][] => (paths.length > 0 ? occupants(root, paths) : []);
  const before = new Map(look());
  return () =>
    look()
      .filter(([location, identity]) => before.get(location) !== identity)
      .map(([location]) => relative(root, location));
}

export async function setAside(root: string, paths: string[]): Promise<ShellResult['setAside']> {
  const moved: ShellResult['setAside'] = [];
  for (const path of paths) {
    const store = join(appDataDir(), 'set-aside');
    await mkdir(store, { recursive: true });
    const to = join(await mkdtemp(join(store, 'command-')), basename(path));
    // A named pipe or a socket cannot be copied, and must not cost the files beside it their copy.
    await cp(join(root, path), to, { recursive: true, verbatimSymlinks: true, filter: holdsData }).catch(() => {});
    await rm(join(root, path), { recursive: true, force: true });
    moved.push({ path, to });
  }
  return moved;
}

function holdsData(location: string): boolean {
  const stats = lstatSync(location);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}
