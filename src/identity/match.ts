/** Works out which of the files that left their paths are which of those that came. */
import { folderOf, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import type { Entry } from './snapshot';

export interface Move {
  from: string;
  to: string;
}

/** What two entries share if they are one file, the best evidence first. Sync often makes a copy and deletes the original. */
const MATCH_KEYS: ((entry: Entry) => string | false | undefined)[] = [
  ({ node }) => node,
  ({ content, path }) => content?.digest && `${content.digest}/${nameOf(path)}`,
  ({ content }) => content?.digest,
  ({ size, path }) => size > 0 && `${size}/${nameOf(path)}`,
];

/**
 * `isReplaced` tells an entry whose path holds another file. That is how many programs save, so only its node can show
 * that it moved. `earlier` are recent moves, from which a folder that was moved file by file is recognised.
 */
export function match(
  left: Entry[],
  came: Entry[],
  isReplaced: (entry: Entry) => boolean,
  earlier: Move[],
): Map<Entry, Entry> {
  const pairs = new Map<Entry, Entry>();
  const free = new Set(came);
  for (const [rank, matchKey] of MATCH_KEYS.entries()) {
    const keyOf = (entry: Entry): string | false | undefined => (rank === 0 || !isReplaced(entry)) && matchKey(entry);
    const byKey = new Map([...free].map((entry) => [keyOf(entry), entry]));
    for (const entry of left) {
      const key = !pairs.has(entry) && keyOf(entry);
      const counterpart = key ? byKey.get(key) : undefined;
      if (counterpart && free.delete(counterpart)) pairs.set(entry, counterpart);
    }
  }

  const unmatched = left.filter((entry) => !pairs.has(entry) && !isReplaced(entry));
  const files = [...pairs].flatMap(([from, to]) => (from.kind === 'file' ? [{ from: from.path, to: to.path }] : []));
  const destinations = folderDestinations([...earlier, ...files], unmatched);
  const newFolders = new Map([...free].filter((each) => !isReplaced(each)).map((entry) => [entry.path, entry]));
  for (const entry of unmatched) {
    const counterpart = entry.kind === 'folder' && destinations.get(entry.path)?.find((path) => newFolders.has(path));
    if (counterpart) pairs.set(entry, newFolders.get(counterpart) as Entry);
  }
  return pairs;
}

/** For each folder, where at least half of its files went under their own names. */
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
