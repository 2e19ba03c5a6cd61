/** What a citation stands for, out of what the model had been given when it wrote it. */
import { anchorKey } from '../markdown/anchors';
import { blockIdOf, headingOf } from '../markdown/blocks';
import type { Location, Passage } from '../tools/sources';
import { type Anchor, type Reading, type Source, withoutCutMarks } from './anchor';
import { attachmentName } from './attached';
import { surroundingsOf } from './fingerprint';
import { termsOf } from './terms';

/** A passage, or a part of one, and the reading that it comes from. */
interface Excerpt extends Passage {
  reading: Reading;
}

/** Oldest first. The model may call a file that it has moved by its former path, unless another has taken that. */
export function readingsOf(readings: readonly Reading[], path: string): Reading[] {
  const own = readings.filter((reading) => reading.path === path);
  return own.length > 0 ? own : readings.filter(({ formerPaths }) => formerPaths?.includes(path));
}

function cutTo(passage: Excerpt, [first, last]: [number, number]): Excerpt[] {
  if (!passage.lines) return [];
  const lines: [number, number] = [Math.max(first, passage.lines[0]), Math.min(last, passage.lines[1])];
  if (lines[0] > lines[1]) return [];
  const text = passage.text
    .split('\n')
    .slice(lines[0] - passage.lines[0], lines[1] - passage.lines[0] + 1)
    .join('\n');
  return text.trim() ? [{ ...passage, lines, text }] : [];
}

/** Paragraphs, list items and table rows. Text without lines, such as a PDF page, stays whole. */
function paragraphsOf(passage: Excerpt): Excerpt[] {
  if (!passage.lines) return [passage];
  const paragraphs: Excerpt[] = [];
  for (const [index, text] of passage.text.split('\n').entries()) {
    const line = passage.lines[0] + index;
    const open = paragraphs.at(-1);
    if (text.trim() === '' || headingOf(text)) continue;
    if (open?.lines?.[1] === line - 1 && !/^\s*([-*+|]|\d+[.)])\s/.test(text)) {
      open.lines[1] = line;
      open.text += `\n${text}`;
    } else paragraphs.push({ ...passage, lines: [line, line], text });
  }
  return paragraphs;
}

/** The part under a heading, on a page or in a block, judged by the text as it was given. */
function partAt(passage: Excerpt, subpath: string): Excerpt[] {
  const keyOf = (path: string): string => anchorKey(path.slice(path.lastIndexOf('#') + 1));
  const key = keyOf(subpath);
  const isOwn = passage.subpath !== undefined && keyOf(passage.subpath) === key;
  if (isOwn || !passage.lines) return isOwn ? [passage] : [];
  if (subpath.startsWith('#^'))
    return paragraphsOf(passage).filter(({ text }) => anchorKey(`^${blockIdOf(text) ?? ''}`) === key);
  const headings = passage.text.split('\n').map(headingOf);
  const start = headings.findIndex((heading) => heading && anchorKey(heading.text) === key);
  const level = headings[start]?.level;
  if (!level) return [];
  const end = headings.findIndex((heading, index) => index > start && heading && heading.level <= level);
  return cutTo(passage, [passage.lines[0] + start, end < 0 ? Infinity : passage.lines[0] + end - 1]);
}

function excerptsAt(readings: readonly Reading[], { path, subpath, lines }: Location): Excerpt[] {
  const given = readingsOf(readings, path).flatMap((reading) => reading.passages.map((each) => ({ ...each, reading })));
  // An attachment is given without line numbers, so those that the model cites are its own count.
  if (attachmentName(path)) return given;
  if (lines) return given.flatMap((passage) => cutTo(passage, lines));
  return subpath ? given.flatMap((passage) => partAt(passage, subpath)) : given;
}

export const anchorIn = (reading: Reading, { subpath, lines, text }: Passage): Anchor => ({
  path: reading.path,
  at: reading.at,
  text,
  ...(subpath && { subpath }),
  ...(lines && { lines, surroundings: surroundingsOf(reading, lines) }),
});

/**
 * All the text that a reference stands for, from every reading, oldest first: the cited lines, section, page or block,
 * or for a plain link all that was given of the file. Empty when the model was given none of it.
 */
export const passagesCited = (readings: readonly Reading[], location: Location): Passage[] =>
  excerptsAt(readings, location).map(({ reading, ...passage }) => ({ ...passage, path: reading.path }));

/** The item with the most of the claim's terms; of equals, the last, which the model saw most recently. */
function closest<Item>(items: Item[], textOf: (item: Item) => string, claim: Set<string>): [Item | undefined, number] {
  let best: [Item | undefined, number] = [undefined, 0];
  for (const item of items) {
    const shared = [...termsOf(textOf(item))].filter((term) => claim.has(term)).length;
    if (shared >= best[1]) best = [item, shared];
  }
  return best;
}

/** A note read before and after an edit has two texts at the same lines. The claim tells which is meant. */
function likeliestReading(excerpts: Excerpt[], claim: Set<string>): Excerpt[] {
  const textOf = (group: Excerpt[]): string => group.map(({ text }) => withoutCutMarks(text)).join('\n');
  const groups = [...new Set(excerpts.map(({ reading }) => reading))].map((reading) =>
    excerpts.filter((excerpt) => excerpt.reading === reading),
  );
  const texts = groups.map(textOf);
  // An excerpt that a fuller reading contains is only part of what was cited.
  const fullest = groups.filter(
    (group) => !texts.some((text) => text !== textOf(group) && text.includes(textOf(group))),
  );
  return closest(fullest, textOf, claim)[0] ?? [];
}

/** Below this share of a claim's terms, or this number, a highlight would be a guess. */
const SUPPORT = { share: 0.4, terms: 2 };

/**
 * What a reference opens and shows. Cited lines are one anchor for each stretch of them that was given. Any other
 * reference is narrowed to the paragraph that clearly supports the claim; failing that, a section stays whole and a
 * plain link has no anchor.
 */
export function anchorsFor(readings: readonly Reading[], location: Location, claim: string): Anchor[] {
  const terms = termsOf(claim);
  const excerpts = excerptsAt(readings, location);
  const isAttached = attachmentName(location.path) !== undefined;
  const [paragraph, shared] = closest(
    location.lines && !isAttached ? [] : excerpts.flatMap(paragraphsOf),
    ({ text }) => text,
    terms,
  );
  if (paragraph && shared >= Math.max(SUPPORT.terms, terms.size * SUPPORT.share))
    return [anchorIn(paragraph.reading, paragraph)];
  const whole = location.lines || location.subpath || isAttached ? likeliestReading(excerpts, terms) : [];
  return whole.map((excerpt) => anchorIn(excerpt.reading, excerpt));
}

/** What a reference to the file of the reading `last` leads to. */
export function sourceAt(
  readings: readonly Reading[],
  last: Reading,
  { subpath, lines }: Omit<Location, 'path'>,
  claim: string,
): Source {
  const anchors = anchorsFor(readings, { path: last.path, subpath, lines }, claim);
  // Another file may have had the path between two readings.
  const reading = readingsOf(readings, last.path).findLast(({ at }) => at === anchors[0]?.at) ?? last;
  return { reading, anchors, subpath };
}

/** A search result leads to the first passage that was given of it. */
export const sourceFound = (reading: Reading): Source => ({
  reading,
  anchors: reading.passages.slice(0, 1).map((passage) => anchorIn(reading, passage)),
});
