/** When a private file disappears without a trace, any new file that could be it is treated as private. */
import { hasDotName } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { countsOf, getOrSet } from '../platform/collections';
import { filterYielding, mapYielding } from '../platform/yield-to-ui';
import { TRASH } from '../vault/place';
import type { Entry } from './snapshot';

export interface UnexplainedChanges {
  /** New files and folders that no move explains. */
  arrived: Entry[];
  /** Recent arrivals, because sync may create the copy before it deletes the original. */
  earlier: Entry[];
  /** Files that came before that, and have not changed since. */
  older: Entry[];
  /** Ordinary files whose new content may be that of a private one. */
  rewritten: Entry[];
  /** Private files and folders that have just vanished. */
  vanished: Entry[];
  /** Private files and folders that have vanished at any time. */
  missing: Entry[];
  /** The private files that are in place, less templates, which are there to be copied. */
  present: Entry[];
  /** A private folder vanished earlier, and the user has not yet said where it went. */
  anyLost: boolean;
}

const hasContent = ({ kind, size }: Entry): boolean => kind === 'file' && size > 0;

/** A line that stands in this many different private notes comes from a template, and tells nothing. */
const TEMPLATE_HOLDERS = 5;

export async function findPossiblyPrivate(
  facts: UnexplainedChanges,
): Promise<{ possiblyPrivate: string[]; lost: string[] }> {
  const { arrived, rewritten, earlier, older, vanished, missing, present, anyLost } = facts;
  const emptied = new Set(missing.filter(hasContent).flatMap(({ path }) => ancestorsOf(path)));
  const lost = vanished.map(({ path }) => path).filter((path) => emptied.has(path));
  const justVanished = lost.length > 0 || vanished.some(hasContent);
  if (arrived.length + rewritten.length + vanished.length === 0) return { possiblyPrivate: [], lost };
  const linesOf = await ownLines([...present, ...missing]);
  const originals = await filterYielding(
    present,
    (entry) => entry.content?.lines.length === 0 || linesOf(entry).length > 0,
  );
  const digests = new Set([...originals, ...vanished].flatMap(({ content }) => content?.digest ?? []));
  const likeMissing = await similarityTest(missing, linesOf, isHalf);
  const likeVanished = await similarityTest(vanished, linesOf, isHalf);
  const likePresent = await similarityTest(present, linesOf, isMost);
  const isKnown = (entry: Entry): boolean =>
    digests.has(entry.content?.digest ?? '') || likeMissing(entry) || likePresent(entry);
  const possiblyPrivate = [
    ...arrived.filter((entry) => anyLost || justVanished || isKnown(entry)),
    ...rewritten.filter(isKnown),
    ...earlier.filter((entry) => lost.length > 0 || likeVanished(entry)),
    ...older.filter(likeVanished),
  ];
  return { possiblyPrivate: possiblyPrivate.map(({ path }) => path).filter((path) => path !== TRASH), lost };
}

/** Gives the lines of one of `notes`, less those of their template. Old versions of a note are no other notes. */
async function ownLines(notes: Entry[]): Promise<(entry: Entry) => number[]> {
  const distinct = new Map(
    notes.filter(({ path }) => !hasDotName(path)).map(({ content }) => [content?.digest, content]),
  );
  const holders = new Map<number, number>();
  await mapYielding([...distinct.values()], (content) => {
    for (const line of content?.lines ?? []) holders.set(line, (holders.get(line) ?? 0) + 1);
  });
  return ({ content }) => (content?.lines ?? []).filter((line) => (holders.get(line) ?? 0) < TEMPLATE_HOLDERS);
}

type IsEnough = (shared: number, all: number) => boolean;

const isHalf: IsEnough = (shared, all) => 2 * shared >= all;
/** While the original is in place, a new file is less likely to be that note. */
const isMost: IsEnough = (shared, all) => shared >= 3 && 4 * shared >= 3 * all;

/** Gives a test of whether a file holds enough of the lines of one of `originals`. */
async function similarityTest(
  originals: Entry[],
  linesOf: (entry: Entry) => number[],
  isEnough: IsEnough,
): Promise<(entry: Entry) => boolean> {
  const holders = new Map<number, Entry[]>();
  await mapYielding(originals, (original) => {
    for (const line of linesOf(original)) getOrSet(holders, line, () => []).push(original);
  });
  return ({ content }) => {
    const shared = countsOf((content?.lines ?? []).flatMap((line) => holders.get(line) ?? []));
    return [...shared].some(([original, lines]) => isEnough(lines, linesOf(original).length));
  };
}
