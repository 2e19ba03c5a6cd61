/** Detects moves by pairing removed entries with added ones. */
import { folderOf, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import type { Entry } from './snapshot';

export interface Move {
  from: string;
  to: string;
}

/** Keys that identify a file, most reliable first. Sync often copies and deletes, which changes the inode. */
const MATCH_KEYS: ((entry: Entry) => string | false | undefined)[] = [
  ({ node }) => node,
  ({ content, path }) => content?.digest && `${content.digest}/${nameOf(path)}`,
  ({ content }) => content?.digest,
  ({ size, path }) => size > 0 && `${size}/${nameOf(path)}`,
];

/**
 * `isReplaced` is true where another file took the path. Many programs save that way, so such entries match by inode
 * only. `earlier` are recent moves, used to detect a folder that was moved file by file.
 */
export function matchMoves(
  removed: Entry[],
  added: Entry[],
  isReplaced: (entry: Entry) => boolean,
  earlier: Move[],
): Map<Entry, Entry> {
  const pairs = new Map<Entry, Entry>();
  const free = new Set(added);
  for (const [rank, matchKey] of MATCH_KEYS.entries()) {
    const keyOf = (entry: Entry): string | false | undefined => (rank === 0 || !isReplaced(entry)) && matchKey(entry);
    const byKey = new Map([...free].map((entry) => [keyOf(entry), entry]));
    for (const entry of removed) {
      const key = !pairs.has(entry) && keyOf(entry);
      const counterpart = key ? byKey.get(key) : undefined;
      if (counterpart && free.delete(counterpart)) pairs.set(entry, counterpart);
    }
  }

  const unmatched = removed.filter((entry) => !pairs.has(entry) && !isReplaced(entry));
  const files = [...pairs].flatMap(([from, to]) => (from.kind === 'file' ? [{ from: from.path, to: to.path }] : []));
  const destinations = folderDestinations([...earlier, ...files], unmatched);
  const newFolders = new Map([...free].filter((each) => !isReplaced(each)).map((entry) => [entry.path, entry]));
  for (const entry of unmatched) {
    const counterpart = entry.kind === 'folder' && destinations.get(entry.path)?.find((path) => newFolders.has(path));
    if (counterpart) pairs.set(entry, newFolders.get(counterpart) as Entry);
  }
  return pairs;
}

/** For each folder, the folders to which at least half of its files moved without being renamed. */
function folderDestinations(moves: Move[], unmatched: Entry[]): Map<string, string[]> {
  const votes = new Map<string, Map<string, number>>();
  const totals = new Map<string, number>();
  const count = <Key>(counts: Map<Key, number>, key: Key): Map<Key, number> =>
    counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const path of [...moves.map(({ from }) => from), ...unmatched.filter(isFile).map(({ path }) => path)])
    for (const folder of ancestorsOf(path)) count(totals, folder);
  for (let { from, to } of moves) {
    while (nameOf(from) === nameOf(to) && (from = folderOf(from)) && (to = folderOf(to)))
      votes.set(from, count(votes.get(from) ?? new Map<string, number>(), to));
  }
  return new Map(
    [...votes].map(([from, counts]) => [
      from,
      [...counts].filter(([, files]) => 2 * files >= (totals.get(from) ?? 0)).map(([to]) => to),
    ]),
  );
}

const isFile = ({ kind }: Entry): boolean => kind === 'file';
