import { diffArrays } from 'diff';
import { countsOf } from '../platform/collections';
import type { Splice } from './splice';

/** `old[oldStart..oldEnd)` became `new[newStart..newEnd)`. */
export interface Difference {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** The search for a shortest diff is quadratic in the tokens that both sides have but in another order. */
const MAX_REORDERED = 800;
const MAX_SEARCH_MS = 1000;
/** The segmenter slows down on long input, so it is given pieces that end at a space or a sentence's end. */
const PIECE = /[^\s。、]{1,500}[。、]?|[。、]|\s/gu;

let segmenter: Intl.Segmenter | undefined;

/** With their endings, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let at = 0; at < text.length;) lines.push(text.slice(at, (at = text.indexOf('\n', at) + 1 || text.length)));
  return lines;
}

/** Words, spaces and punctuation; joining them gives the text back. */
export function splitWords(text: string): string[] {
  const words = (segmenter ??= new Intl.Segmenter('ja', { granularity: 'word' }));
  return (text.match(/\r\n|[^\r]+|\r/g) ?? [])
    .flatMap((run) => (run === '\r\n' ? [run] : (run.match(PIECE) ?? [])))
    .flatMap((piece) => (/^(\w+|\s+)$/.test(piece) ? [piece] : Array.from(words.segment(piece), (s) => s.segment)));
}

/** In order and never adjacent. Where a shortest diff would take too long, a coarser one. */
export function differences(old: readonly string[], next: readonly string[]): Difference[] {
  const range = { oldStart: 0, oldEnd: old.length, newStart: 0, newEnd: next.length };
  const within = (part: Difference): Difference[] => shortestDiff(old, next, part) ?? [trimCommonEnds(old, next, part)];
  return (
    shortestDiff(old, next, range) ??
    diffByUniqueTokens(old, next, range)?.flatMap(within) ?? [trimCommonEnds(old, next, range)]
  );
}

/**
 * For lines or sentences. Where their number changed, a blank line may have been matched with the wrong one, which
 * pairs each paragraph with its neighbour. Differences with only blank lines between them are then given as one.
 */
export function passageDifferences(old: readonly string[], next: readonly string[]): Difference[] {
  const runs: { whole: Difference; parts: Difference[] }[] = [];
  for (const part of differences(old, next)) {
    const run = runs.at(-1);
    if (run && old.slice(run.whole.oldEnd, part.oldStart).every((line) => line.trim() === '')) {
      run.whole = { ...run.whole, oldEnd: part.oldEnd, newEnd: part.newEnd };
      run.parts.push(part);
    } else runs.push({ whole: part, parts: [part] });
  }
  const keepsCount = (part: Difference): boolean => part.oldEnd - part.oldStart === part.newEnd - part.newStart;
  return runs.flatMap(({ whole, parts }) => (parts.every(keepsCount) ? parts : whole));
}

/** Matches only the tokens that occur once on each side, which blank lines and the like cannot slow down. */
function diffByUniqueTokens(old: readonly string[], next: readonly string[], range: Difference): Difference[] | null {
  const anchors = (tokens: readonly string[], other: symbol): unknown[] => {
    const counts = countsOf(tokens);
    return tokens.map((token) => (counts.get(token) === 1 ? token : other));
  };
  return shortestDiff(anchors(old, Symbol()), anchors(next, Symbol()), range);
}

/** The range without the common prefix and suffix. */
function trimCommonEnds<T>(old: readonly T[], next: readonly T[], range: Difference): Difference {
  let { oldStart, oldEnd, newStart, newEnd } = range;
  const remains = (): boolean => oldStart < oldEnd && newStart < newEnd;
  while (remains() && old[oldStart] === next[newStart]) [oldStart, newStart] = [oldStart + 1, newStart + 1];
  while (remains() && old[oldEnd - 1] === next[newEnd - 1]) [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  return { oldStart, oldEnd, newStart, newEnd };
}

function shortestDiff<T>(old: readonly T[], next: readonly T[], whole: Difference): Difference[] | null {
  const range = trimCommonEnds(old, next, whole);
  const [a, b] = [old.slice(range.oldStart, range.oldEnd), next.slice(range.newStart, range.newEnd)];
  if (a.length === 0 || b.length === 0) return a.length + b.length > 0 ? [range] : [];
  const maxEditLength = countMissing(a, b) + countMissing(b, a) + MAX_REORDERED;
  const parts = diffArrays(a, b, { maxEditLength, timeout: MAX_SEARCH_MS });
  if (!parts) return null;

  const found: Difference[] = [];
  let [oldAt, newAt] = [range.oldStart, range.newStart];
  for (const { added, removed, count } of parts) {
    const [oldStart, newStart] = [oldAt, newAt];
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (!added && !removed) continue;
    const last = found.at(-1);
    if (last?.oldEnd === oldStart && last.newEnd === newStart) [last.oldEnd, last.newEnd] = [oldAt, newAt];
    else found.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt });
  }
  return found;
}

function countMissing<T>(tokens: T[], from: T[]): number {
  const present = new Set(from);
  return tokens.reduce((count, token) => count + (present.has(token) ? 0 : 1), 0);
}

/** The differences as replacements in the text that `old` makes up. */
export function splicesBetween(old: readonly string[], next: readonly string[], diff = differences): Splice[] {
  let [index, offset] = [0, 0];
  const offsetOf = (token: number): number => {
    for (; index < token; index++) offset += old[index]?.length ?? 0;
    return offset;
  };
  return diff(old, next).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: offsetOf(oldStart),
    end: offsetOf(oldEnd),
    text: next.slice(newStart, newEnd).join(''),
  }));
}

/** Comparing this many characters at once is far quicker than one by one. */
const BLOCK = 4096;

/** The lengths of what two texts share at their start and at their end, never splitting a surrogate pair. */
export function commonEnds(a: string, b: string): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head + BLOCK <= most && a.slice(head, head + BLOCK) === b.slice(head, head + BLOCK)) head += BLOCK;
  while (head < most && a[head] === b[head]) head++;
  if (/[\ud800-\udbff]/.test(a.charAt(head - 1))) head--;
  const lastBlock = (text: string): string => text.slice(-tail - BLOCK, text.length - tail);
  while (tail + BLOCK <= most - head && lastBlock(a) === lastBlock(b)) tail += BLOCK;
  while (tail < most - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, /[\udc00-\udfff]/.test(a.charAt(a.length - tail)) ? tail - 1 : tail];
}
