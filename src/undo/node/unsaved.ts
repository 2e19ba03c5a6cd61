/** What checkpoints do not hold. Found by looking at the vault alone, so it works when the store cannot be written. */
import { readFileSync } from 'node:fs';
import { tryOr } from '../../platform/errors';
import { shouldYield, yieldToUi } from '../../platform/yield-to-ui';
import { addressesIn, isRecordedNote } from '../note-addresses';
import { isPlaceholder, isText, type Limits, withinBudget } from './entry';
import type { FoundFile } from './scan';
import type { VaultTree } from './tree';

/** The files that scans reach, and the `node_modules` folders that they skip. */
async function walk(tree: VaultTree): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  const queue = [''];
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    if (shouldYield()) await yieldToUi();
    try {
      const stats = tree.lstat(tree.absolute(path));
      if (stats?.isFile() || (stats?.isDirectory() && tree.skips(path))) found.push({ path, size: stats.size, stats });
      else if (stats?.isDirectory()) {
        queue.push(path === '' ? 'node_modules' : `${path}/node_modules`);
        for (const inside of tree.list(path, stats, false).paths.keys()) queue.push(inside);
      }
    } catch {
      // What cannot be read makes the checkpoint itself fail, and the user is asked then.
    }
  }
  return found;
}

export async function notSavedAhead(tree: VaultTree, limits: Limits): Promise<string[]> {
  const found = await walk(tree);
  const binaries = found.filter(({ path, stats }) => stats.isFile() && !isText(path));
  const chosen = new Set(withinBudget(binaries, limits));
  const fits = (file: FoundFile): boolean => (isText(file.path) ? file.size < limits.fileBytes : chosen.has(file));
  return found.flatMap((file) => (fits(file) && !isPlaceholder(file.stats) ? [] : file.path)).sort();
}

/** Returns a function that lists the addresses in each note that has come or changed since. */
export async function watchAddresses(tree: VaultTree): Promise<() => Promise<string[]>> {
  const stampOf = ({ path, stats }: FoundFile): string => [path, stats.ino, stats.size, stats.ctimeMs].join();
  const before = new Set((await walk(tree)).map(stampOf));
  return async () =>
    (await walk(tree))
      .filter((file) => isRecordedNote(file.path) && !before.has(stampOf(file)))
      .flatMap(({ path }) => {
        // A note that cannot be read vouches for no address.
        return tryOr([], () => [...addressesIn(readFileSync(tree.absolute(path), 'utf8'))]);
      });
}
