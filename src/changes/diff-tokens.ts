import { diffArrays } from 'diff';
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

/** In order and never adjacent. Where a shortest diff would take too long, one difference spans all that changed. */
export function differences(old: readonly string[], next: readonly string[]): Difference[] {
  let start = 0;
  let [oldEnd, newEnd] = [old.length, next.length];
  while (start < oldEnd && start < newEnd && old[start] === next[start]) start++;
  while (oldEnd > start && newEnd > start && old[oldEnd - 1] === next[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  if (start === oldEnd && start === newEnd) return [];

  const [a, b] = [old.slice(start, oldEnd), next.slice(start, newEnd)];
  const maxEditLength = countMissing(a, b) + countMissing(b, a) + MAX_REORDERED;
  const parts = diffArrays(a, b, { maxEditLength, timeout: MAX_SEARCH_MS });
  if (!parts) return [{ oldStart: start, oldEnd, newStart: start, newEnd }];

  const found: Difference[] = [];
  let [oldAt, newAt] = [start, start];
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

function countMissing(tokens: string[], from: string[]): number {
  const present = new Set(from);
  return tokens.reduce((count, token) => count + (present.has(token) ? 0 : 1), 0);
}

/** The differences as replacements in the text that `old` makes up. */
export function splicesBetween(old: readonly string[], next: readonly string[]): Splice[] {
  let [index, offset] = [0, 0];
  const offsetOf = (token: number): number => {
    for (; index < token; index++) offset += old[index]?.length ?? 0;
    return offset;
  };
  return differences(old, next).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: offsetOf(oldStart),
    end: offsetOf(oldEnd),
    text: next.slice(newStart, newEnd).join(''),
  }));
}

/** The lengths of what two texts share at their start and at their end, never splitting a surrogate pair. */
export function sharedEnds(a: string, b: string): [head: number, tail: number] {
  // Comparing whole slices is many times faster than comparing characters.
  const shared = (most: number, part: (text: string, from: number, to: number) => string): number => {
    let length = 0;
    for (const step of [4096, 64, 1]) {
      while (length + step <= most && part(a, length, length + step) === part(b, length, length + step)) length += step;
    }
    return length;
  };
  const most = Math.min(a.length, b.length);
  let head = shared(most, (text, from, to) => text.slice(from, to));
  if (/[\ud800-\udbff]/.test(a.charAt(head - 1))) head--;
  const tail = shared(most - head, (text, from, to) => text.slice(text.length - to, text.length - from));
  return [head, /[\udc00-\udfff]/.test(a.charAt(a.length - tail)) ? tail - 1 : tail];
}
