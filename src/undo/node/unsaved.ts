/** What checkpoints do not hold. Found by looking at the vault alone, so it works when the store cannot be written. */
import { readFileSync, type Stats } from 'node:fs';
import { isPlaceholder } from '../../platform/node/placeholder';
import { tryOr } from '../../platform/errors';
import { shouldYield, yieldToUi } from '../../platform/yield-to-ui';
import { addressesIn, isRecordedNote } from '../note-addresses';
import { isText, type Limits, withinBudget } from './entry';
import type { FoundFile } from './scan';
import type { VaultTree } from './tree';

/**
 * Maps the files that scans reach, and the `node_modules` folders that they skip, and leaves out the nulls. Holding
 * every file's stats would cost much in garbage collection.
 */
async function walk<Item>(tree: VaultTree, pick: (path: string, stats: Stats) => Item | null): Promise<Item[]> {
  const found: Item[] = [];
  const queue: [path: string, absolute: string][] = [['', tree.absolute('')]];
  for (let next = queue.pop(); next; next = queue.pop()) {
    if (shouldYield()) await yieldToUi();
    const [path, absolute] = next;
    try {
      const stats = tree.lstat(absolute);
      if (stats?.isFile() || (stats?.isDirectory() && tree.skips(path))) {
        const item = pick(path, stats);
        if (item !== null) found.push(item);
      } else if (stats?.isDirectory()) {
        const modules = path === '' ? 'node_modules' : `${path}/node_modules`;
        queue.push([modules, tree.absolute(modules)]);
        for (const inside of tree.list(path, stats, false).paths) queue.push(inside);
      }
    } catch {
      // What cannot be read makes the checkpoint itself fail, and the user is asked then.
    }
  }
  return found;
}

export async function notSavedAhead(tree: VaultTree, limits: Limits): Promise<string[]> {
  const found = await walk(tree, (path, stats): FoundFile | null =>
    isText(path) && stats.size < limits.fileBytes && !isPlaceholder(stats) ? null : { path, size: stats.size, stats },
  );
  const binaries = found.filter(({ path, stats }) => stats.isFile() && !isText(path));
  const chosen = new Set(withinBudget(binaries, limits));
  return found.flatMap((file) => (chosen.has(file) && !isPlaceholder(file.stats) ? [] : file.path)).sort();
}

/** Returns a function that lists the addresses in each note that has come or changed since. */
export async function watchAddresses(tree: VaultTree): Promise<() => Promise<string[]>> {
  const stampOf = (path: string, stats: Stats): string => [path, stats.ino, stats.size, stats.ctimeMs].join();
  const before = new Set(await walk(tree, stampOf));
  return () => addressesInNotes(tree, (path, stats) => !before.has(stampOf(path, stats)));
}

/** Some disks keep times to two seconds only. No program can set a file's ctime. */
export const addressesSince = (tree: VaultTree, time: number): Promise<string[]> =>
  addressesInNotes(tree, (_, { ctimeMs }) => ctimeMs >= time - 2000);

async function addressesInNotes(
  tree: VaultTree,
  isWritten: (path: string, stats: Stats) => boolean,
): Promise<string[]> {
  const paths = await walk(tree, (path, stats) => (isRecordedNote(path) && isWritten(path, stats) ? path : null));
  // A note that cannot be read vouches for no address.
  return paths.flatMap((path) => tryOr([], () => [...addressesIn(readFileSync(tree.absolute(path), 'utf8'))]));
}
