/** A three-way merge by line, and where both sides changed the same lines, by value. */
import { applySplices, shiftSplices, type Splice } from '../diff/splice';
import { commonEnds, passageDifferences, splicesBetween, splitLines } from '../diff/tokens';
import { valueSplices } from '../diff/values';
import { mapYielding } from '../platform/yield-to-ui';
import { withFinalBreak } from '../text/line-breaks';
import {
  trivialMerge,
  allOf,
  clash,
  everyOutcome,
  mapVersions,
  mergeWhole,
  type MergePart,
  type Versions,
} from './parts';
import { holdsFact, splitSentences, splitValues } from './values';

/** Edits of both sides that overlap one another, and the range of the base that they span. */
interface Region {
  start: number;
  end: number;
  current: Splice[];
  undone: Splice[];
}

/** A space or a particle that a rewritten sentence happens to share with the old one is part of the rewrite. */
const INCIDENTAL_MATCH = /^[^\n,、。|]{1,2}$/;
/** Edits further apart than this, the length of " through ", cannot make up a value together. */
const MAX_GAP_IN_VALUE = 9;
/** Longer text is first narrowed to the sentences that both sides changed. */
const NARROW_FROM_LENGTH = 10_000;
/** What is still longer than this is one clash. */
const MAX_SPLIT_LENGTH = 50_000;
/** As long as the longest link. */
const MARGIN = 2000;

const lengthOf = (versions: Versions): number => Math.max(...allOf(versions).map(({ length }) => length));

export async function mergeText(text: Versions, lineBreak: string): Promise<MergePart[]> {
  const settled = trivialMerge(text);
  if (settled !== null) return [settled];
  const lines = splitLines(text.base);
  const [current = [], undone = []] = await mapYielding([text.current, text.undone], (side) =>
    splicesBetween(lines, splitLines(side), passageDifferences),
  );
  const chunks = chunksOf(text.base, current, undone).filter((chunk) => trivialMerge(chunk) !== '');
  const merged = await mapYielding(chunks, (found): MergePart[] | Promise<MergePart[]> => {
    // Only a text's last line may lack its break.
    const chunk = found === chunks.at(-1) ? found : mapVersions(found, (side) => withFinalBreak(side, lineBreak));
    const settled = trivialMerge(chunk);
    if (settled !== null) return [settled];
    return chunk.base === '' ? [bothInsertions(chunk, lineBreak)] : mergeLines(chunk);
  });
  return merged.flat();
}

/** The user wrote where lines had been deleted: both belong there, unless they wrote those very lines again. */
function bothInsertions({ current, undone }: Versions, lineBreak: string): string {
  const restored = withFinalBreak(undone, lineBreak);
  return `\n${withFinalBreak(current, lineBreak)}`.includes(`\n${restored}`) ? current : restored + current;
}

async function mergeLines(lines: Versions): Promise<MergePart[]> {
  if (lengthOf(lines) < NARROW_FROM_LENGTH) return mergeValues(lines);
  const { base, current, undone } = lines;
  const merged = await mapYielding(
    chunksOf(base, sentenceSplices(base, current), sentenceSplices(base, undone)),
    (chunk) => trivialMerge(chunk) ?? (lengthOf(chunk) > MAX_SPLIT_LENGTH ? clash(chunk) : mergeValues(chunk)),
  );
  return merged.flat();
}

function sentenceSplices(old: string, next: string): Splice[] {
  // The common prefix and suffix are skipped, except a margin for the value in which the texts begin to differ.
  let [head, tail] = commonEnds(old, next).map((length) => Math.max(0, length - MARGIN)) as [number, number];
  const isInWord = (at: number): boolean => /[^\s。、"]/.test(old.charAt(at));
  while (head > 0 && isInWord(head - 1)) head--;
  while (tail > 0 && isInWord(old.length - tail)) tail--;
  const middle = (text: string): string[] => splitSentences(text.slice(head, text.length - tail));
  return shiftSplices(splicesBetween(middle(old), middle(next)), head);
}

function mergeValues({ base, current, undone }: Versions): MergePart[] {
  const values = splitValues(base);
  const editsOf = (side: string): Splice[] => valueSplices(values, splitValues(side));
  const chunks = chunksOf(base, editsOf(current), joinPhraseEdits(base, editsOf(undone)));
  const parts: MergePart[] = [];
  // Untouched and edited chunks alternate. Nearby edits are checked together.
  for (let first = 0, last = 2; last < chunks.length; last += 2) {
    const after = chunks[last]?.base ?? '';
    if (after.length <= MAX_GAP_IN_VALUE && last < chunks.length - 1) continue;
    const before = chunks[first]?.base ?? '';
    parts.push(before, ...mergeNeighbours(before.slice(-2 * MAX_GAP_IN_VALUE), chunks.slice(first + 1, last), after));
    first = last;
  }
  return [...parts, chunks.at(-1)?.base ?? ''];
}

/** Joins the edits that make up one rewritten phrase. A changed fact, such as a sum, stays an edit of its own. */
function joinPhraseEdits(base: string, edits: Splice[]): Splice[] {
  const isFact = ({ start, end, text }: Splice): boolean => holdsFact(base.slice(start, end)) && holdsFact(text);
  const joined: Splice[] = [];
  for (const [at, edit] of edits.entries()) {
    const [last, previous] = [joined.at(-1), edits[at - 1]];
    const gap = base.slice(last?.end, edit.start);
    if (!last || !previous || !INCIDENTAL_MATCH.test(gap) || isFact(previous) || isFact(edit)) joined.push({ ...edit });
    else [last.text, last.end] = [last.text + gap + edit.text, edit.end];
  }
  return joined;
}

/** One clash if together they could join two lines, or make a new value, as "15" and "March" would. */
function mergeNeighbours(before: string, chunks: Versions[], after: string): MergePart[] {
  const parts = chunks.map(mergeWhole);
  if (parts.length === 1) return parts;
  const joined = (side: keyof Versions): string => chunks.map((chunk) => chunk[side]).join('');
  const all = { base: joined('base'), current: joined('current'), undone: joined('undone') };
  const valuesOf = (text: string): string[] => splitValues(before + text + after.slice(0, 2 * MAX_GAP_IN_VALUE));
  let known: Set<string> | undefined;
  const isKnown = (text: string): boolean =>
    allOf(all).includes(text) ||
    valuesOf(text).every((value) => (known ??= new Set(allOf(all).flatMap(valuesOf))).has(value));
  const endsLine = (text: string): boolean => /(^|\n)$/.test((before + text).slice(-1));
  const mustEndLine = allOf(all).every(endsLine);
  return everyOutcome(parts, (text) => isKnown(text) && (!mustEndLine || endsLine(text))) ? parts : [clash(all)];
}

/** Edits that merely touch are apart, except two insertions at one point. */
function regionsOf(current: Splice[], undone: Splice[]): Region[] {
  const all = [
    ...current.map((edit) => ({ edit, side: 'current' as const })),
    ...undone.map((edit) => ({ edit, side: 'undone' as const })),
  ].sort((a, b) => a.edit.start - b.edit.start || a.edit.end - b.edit.end);
  const regions: Region[] = [];
  for (const { edit, side } of all) {
    let region = regions.at(-1);
    if (!region || (edit.start >= region.end && edit.end !== region.start)) {
      regions.push((region = { start: edit.start, end: edit.end, current: [], undone: [] }));
    }
    region.end = Math.max(region.end, edit.end);
    region[side].push(edit);
  }
  return regions;
}

/** All of the base, in order: untouched and edited chunks alternating, the first and last being untouched. */
function chunksOf(base: string, current: Splice[], undone: Splice[]): Versions[] {
  const untouched = (text: string): Versions => ({ base: text, current: text, undone: text });
  const regions = regionsOf(current, undone);
  const chunks = regions.flatMap((region, at) => [
    untouched(base.slice(regions[at - 1]?.end ?? 0, region.start)),
    {
      base: base.slice(region.start, region.end),
      current: applyInRegion(base, region, region.current),
      undone: applyInRegion(base, region, region.undone),
    },
  ]);
  return [...chunks, untouched(base.slice(regions.at(-1)?.end ?? 0))];
}

const applyInRegion = (base: string, { start, end }: Region, edits: Splice[]): string =>
  applySplices(base.slice(start, end), shiftSplices(edits, -start));
