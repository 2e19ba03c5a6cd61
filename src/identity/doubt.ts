/** Where a private file cannot be followed, whatever may be that file is held back. */
import { ancestorsOf } from '../paths/ancestors';
import { TRASH } from '../vault/place';
import type { Entry } from './snapshot';

export interface Unexplained {
  /** New files and folders that no move explains. */
  arrived: Entry[];
  /** The same from the minutes before, since sync may make the copy first. */
  earlier: Entry[];
  /** Private files and folders that have just vanished. */
  vanished: Entry[];
  /** Private files and folders that have vanished at any time. */
  missing: Entry[];
  /** The private files that are in place. */
  present: Entry[];
  /** A private folder vanished earlier, and the user has yet to say where to. */
  anyLost: boolean;
}

const hasContent = ({ kind, size }: Entry): boolean => kind === 'file' && size > 0;

export function doubts(facts: Unexplained): { doubtful: string[]; lost: string[] } {
  const { arrived, earlier, vanished, missing, present, anyLost } = facts;
  const emptied = new Set(missing.filter(hasContent).flatMap(({ path }) => ancestorsOf(path)));
  const lost = vanished.map(({ path }) => path).filter((path) => emptied.has(path));
  const justVanished = lost.length > 0 || vanished.some(hasContent);
  const digests = new Set(present.map(({ content }) => content?.digest));
  const resembles = resembling(missing);
  const doubtful = [
    ...arrived.filter((entry) => anyLost || justVanished || digests.has(entry.content?.digest) || resembles(entry)),
    ...earlier.filter((entry) => lost.length > 0 || (justVanished && resembles(entry))),
  ];
  return { doubtful: doubtful.map(({ path }) => path).filter((path) => path !== TRASH), lost };
}

/** Gives a test of whether a file holds at least half of the lines of one of `originals`. */
function resembling(originals: Entry[]): (entry: Entry) => boolean {
  const holders = new Map<number, Entry[]>();
  for (const original of originals)
    for (const line of original.content?.lines ?? [])
      if (!holders.get(line)?.push(original)) holders.set(line, [original]);
  return ({ content }) => {
    const shared = new Map<Entry, number>();
    for (const original of (content?.lines ?? []).flatMap((line) => holders.get(line) ?? []))
      shared.set(original, (shared.get(original) ?? 0) + 1);
    return [...shared].some(([original, lines]) => 2 * lines >= (original.content?.lines.length ?? 0));
  };
}
