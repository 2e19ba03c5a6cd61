/** Finds an anchor in a file that may have changed. In doubt it finds nothing, since a wrong highlight is a false proof. */
import type { Span } from '../text/span';
import { type Anchor, type Surroundings, withoutCutMarks } from './anchor';
import { lineHash } from './fingerprint';

interface Line {
  text: string;
  start: number;
  number: number;
  hash: string;
}

/** A place where the passage's words stand. `index` counts the lines that are not blank. */
interface Candidate {
  index: number;
  span: Span;
  /** Its lines are as they were, with nothing added before or after the passage. */
  intact: boolean;
}

/** Shorter text, such as `Status: open`, is likely to stand in other places too. */
const DISTINCTIVE_LENGTH = 30;

function linesOf(text: string): Line[] {
  let start = 0;
  return text.split('\n').flatMap((line, index) => {
    const entry = { text: line, start, number: index + 1, hash: lineHash(line) };
    start += line.length + 1;
    return entry.hash ? entry : [];
  });
}

/** Where a given line stands within a line of the file. `100` does not stand in `1000`, nor in `100,000`. */
function spanIn({ text, start, hash }: Line, given: string, intact: boolean): Span | undefined {
  if (hash === lineHash(given)) return [start + text.length - text.trimStart().length, start + text.trimEnd().length];
  const words = withoutCutMarks(given).trim();
  const form = [words, words.normalize('NFC'), words.normalize('NFD')].find((each) => text.includes(each));
  if (!form) return undefined;
  const at = text.indexOf(form);
  const opens = /(?:^|[\s。！？])$/.test(text.slice(0, at).slice(-1)) || !given.startsWith(words);
  const closes = /^(?:\s|$)/.test(text.slice(at + form.length)) || /[。！？]$/.test(form) || !given.endsWith(words);
  return intact || (opens && closes) ? [start + at, start + at + form.length] : undefined;
}

function candidatesIn(lines: Line[], given: string[], { before, own, after }: Surroundings): Candidate[] {
  const others = new Set([...before, ...after]);
  return lines.flatMap((_, index): Candidate | [] => {
    const spans: Span[] = [];
    let intact = true;
    for (const [offset, part] of given.entries()) {
      const line = lines[index + offset];
      if (!line) return [];
      const same = line.hash === own[offset];
      const span = same || !others.has(line.hash) ? spanIn(line, part, same) : undefined;
      if (!span) return [];
      // Words may have been added around the passage, but not within it.
      const head = offset > 0 ? line.text.slice(0, span[0] - line.start) : '';
      const tail = offset < given.length - 1 ? line.text.slice(span[1] - line.start) : '';
      if (!same && part === withoutCutMarks(part) && (head + tail).trim()) return [];
      intact &&= same;
      spans.push(span);
    }
    return { index, intact, span: [spans[0]?.[0] ?? 0, spans.at(-1)?.[1] ?? 0] };
  });
}

/** For each line that stands once in both versions, its index in `to` by its index in `from`. */
function landmarks(from: string[], to: string[]): Map<number, number> {
  const once = (hashes: string[]): Map<string, number> => {
    const places = new Map<string, number>();
    hashes.forEach((hash, index) => places.set(hash, places.has(hash) ? -1 : index));
    return places;
  };
  const there = once(to);
  return new Map(
    [...once(from)]
      .map(([hash, index]): [number, number] => [index, there.get(hash) ?? -1])
      .filter((pair) => !pair.includes(-1)),
  );
}

/** The nearest landmarks above and below some lines, or else the ends of the file: `here`, and in the other version. */
function gapAround(
  [start, end]: Span,
  marks: Map<number, number>,
  [length, otherLength]: [number, number],
): { here: Span; there: Span } {
  let [above, below] = [start - 1, end];
  while (above >= 0 && !marks.has(above)) above--;
  while (below < length && !marks.has(below)) below++;
  return { here: [above, below], there: [marks.get(above) ?? -1, marks.get(below) ?? otherLength] };
}

const within = (indexes: number[], [above, below]: Span): number[] =>
  indexes.filter((index) => above < index && index < below);
const sizeOf = ([above, below]: Span): number => below - above - 1;

/** The one candidate that is the passage itself, and not a twin that has the same words. */
function choose(candidates: Candidate[], now: string[], around: Surroundings, distinctive: boolean): Candidate[] {
  const { before, own, after, partial } = around;
  const old = [...before, ...own, ...after];
  const self = before.length;
  const twins = old.flatMap((_, index) => (own.every((hash, offset) => old[index + offset] === hash) ? index : []));
  const marks = landmarks(now, old);
  const indexes = candidates.map(({ index }) => index);
  const sameRun = (from: number, to: number, length: number): boolean =>
    now.slice(from, from + length).every((hash, offset) => hash === old[to + offset]);

  const placed = candidates.filter(({ index, intact }) => {
    const end = index + own.length;
    const { here, there } = gapAround([index, end], marks, [now.length, old.length]);
    // An edited line may be a neighbour that has moved up into the place of a deleted passage.
    if (!intact && !distinctive && sizeOf(here) < sizeOf(there)) return false;
    // Where the lines up to a landmark are unchanged, they say which of the twins this is.
    const votes = [
      !(partial && here[0] < 0) &&
        sameRun(here[0] + 1, there[0] + 1, index - here[0] - 1) &&
        there[0] + index - here[0],
      !(partial && here[1] >= now.length) &&
        sameRun(end, there[1] - (here[1] - end), here[1] - end) &&
        there[1] - (here[1] - index),
    ].filter((vote) => vote !== false && twins.includes(vote));
    if (votes.length > 0) return votes.every((vote) => vote === self);
    const [were, are] = [within(twins, there), within(indexes, here)];
    return !partial && were.length === are.length && were[are.indexOf(index)] === self;
  });
  if (placed.length > 0 || twins.length > 1 || candidates.length > 1) return placed;

  if (partial) return distinctive ? candidates : [];
  // It has moved by itself, unless it was rewritten where it stood and another line has come to read like it.
  const home = gapAround([self, self + own.length], landmarks(old, now), [old.length, now.length]);
  const rewritten = sizeOf(home.there) >= sizeOf(home.here);
  return distinctive || (candidates[0]?.intact && !rewritten) ? candidates : [];
}

/** Where the anchor's text stands in `text`, in characters. Undefined when it has changed, or cannot be told from a twin. */
export function findAnchor(text: string, anchor: Pick<Anchor, 'text' | 'lines' | 'surroundings'>): Span | undefined {
  const all = anchor.text.split('\n').map((line) => line.trim());
  const given = all.filter(Boolean);
  if (given.length === 0) return undefined;
  const around = anchor.surroundings ?? { before: [], own: given.map(lineHash), after: [], partial: true };
  const lines = linesOf(text);
  const candidates = candidatesIn(lines, given, around);
  const hashes = lines.map(({ hash }) => hash);
  const chosen = choose(candidates, hashes, around, given.join('').length >= DISTINCTIVE_LENGTH);
  if (chosen.length === 1 || !around.partial) return chosen.length === 1 ? chosen[0]?.span : undefined;
  // Of an excerpt, little more is known than the line at which it stood.
  const number = anchor.lines && anchor.lines[0] + all.findIndex(Boolean);
  return candidates.find(({ index }) => lines[index]?.number === number)?.span;
}
