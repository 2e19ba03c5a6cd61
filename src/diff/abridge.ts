/** A chat's log keeps a shortened diff. The checkpoint has both versions in full. */
import { mapYielding } from '../platform/yield-to-ui';
import { clipped } from '../text/clipped';
import type { FileDiff, Hunk } from './changes';
import { changedWords, type WordSegment } from './words';

/** Character budgets: for all files of a call together, and the minimum for one file. */
const CALL_LENGTH = 200_000;
const FILE_LENGTH = 2000;
const LINE_LENGTH = 10_000;
/** Unchanged characters kept on each side of an omission. */
const KEPT_LENGTH = 150;
const OMISSION = ' […] ';

const elideUnchanged = ({ text, changed }: WordSegment): string =>
  changed || text.length <= 3 * KEPT_LENGTH
    ? text
    : (text.slice(0, KEPT_LENGTH) + OMISSION + text.slice(-KEPT_LENGTH)).toWellFormed();

/** The lines of a hunk, with unchanged text left out of the very long ones. */
function* elideLongLines(lines: readonly string[]): Generator<string> {
  /** For the current run of removed lines, what the line that replaces each has become. */
  const replacements = new Map<number, string>();
  let runLength = 0;
  for (const [at, line] of lines.entries()) {
    const removed = line.startsWith('-');
    if (removed && !lines[at - 1]?.startsWith('-')) {
      for (runLength = 1; lines[at + runLength]?.startsWith('-');) runLength++;
    }
    const replacement = removed ? lines[at + runLength] : undefined;
    if (replacement?.startsWith('+') && Math.max(line.length, replacement.length) > LINE_LENGTH) {
      const words = changedWords(line.slice(1), replacement.slice(1));
      replacements.set(at + runLength, `+${words.added.map(elideUnchanged).join('')}`);
      yield `-${words.removed.map(elideUnchanged).join('')}`;
    } else if (line.startsWith(' ') && line.length > LINE_LENGTH) yield elideUnchanged({ text: line, changed: false });
    else yield replacements.get(at) ?? line;
  }
}

function abridgeDiff(diff: FileDiff, budget: number): FileDiff {
  const hunks: Hunk[] = [];
  let cut = false;
  for (const hunk of diff.hunks) {
    const lines: string[] = [];
    for (const line of elideLongLines(hunk.lines)) {
      if (budget <= 0)
        return { ...diff, hunks: lines.length > 0 ? [...hunks, { ...hunk, lines }] : hunks, abridged: true };
      cut ||= line.length > LINE_LENGTH;
      lines.push(clipped(line, LINE_LENGTH, OMISSION));
      budget -= Math.min(line.length, LINE_LENGTH);
    }
    hunks.push({ ...hunk, lines });
  }
  return { ...diff, hunks, ...(cut && { abridged: true }) };
}

export const abridged = (diffs: readonly FileDiff[]): Promise<FileDiff[]> =>
  mapYielding(diffs, (diff) => abridgeDiff(diff, Math.max(FILE_LENGTH, CALL_LENGTH / diffs.length)));
