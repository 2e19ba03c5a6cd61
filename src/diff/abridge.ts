/** A chat's log keeps the gist of each diff. The checkpoint has the whole of both versions. */
import { paced } from '../platform/yield-to-ui';
import type { FileDiff, Hunk } from './changes';
import { changedWords, type WordSegment } from './words';

/** In characters: for a call, shared among its files, and the least that one file gets. */
const CALL_LENGTH = 200_000;
const FILE_LENGTH = 2000;
const LINE_LENGTH = 10_000;
/** Of unchanged text in a longer line, at each end. */
const KEPT_LENGTH = 150;
const OMISSION = ' […] ';

const narrowed = ({ text, changed }: WordSegment): string =>
  changed || text.length <= 3 * KEPT_LENGTH
    ? text
    : (text.slice(0, KEPT_LENGTH) + OMISSION + text.slice(-KEPT_LENGTH)).toWellFormed();

/** The lines of a hunk, the very long ones less the text that stays as it is. */
function* narrowedLines(lines: readonly string[]): Generator<string> {
  /** For the current run of removed lines, what the line that replaces each has become. */
  const replacements = new Map<number, string>();
  let runLength = 0;
  for (const [at, line] of lines.entries()) {
    const removed = line.startsWith('-');
    if (removed && !lines[at - 1]?.startsWith('-')) {
      for (runLength = 1; lines[at + runLength]?.startsWith('-');) runLength++;
    }
    const mate = removed ? lines[at + runLength] : undefined;
    if (mate?.startsWith('+') && Math.max(line.length, mate.length) > LINE_LENGTH) {
      const words = changedWords(line.slice(1), mate.slice(1));
      replacements.set(at + runLength, `+${words.added.map(narrowed).join('')}`);
      yield `-${words.removed.map(narrowed).join('')}`;
    } else if (line.startsWith(' ') && line.length > LINE_LENGTH) yield narrowed({ text: line, changed: false });
    else yield replacements.get(at) ?? line;
  }
}

function abridge(diff: FileDiff, room: number): FileDiff {
  const hunks: Hunk[] = [];
  let cut = false;
  for (const hunk of diff.hunks) {
    const lines: string[] = [];
    for (const line of narrowedLines(hunk.lines)) {
      if (room <= 0)
        return { ...diff, hunks: lines.length > 0 ? [...hunks, { ...hunk, lines }] : hunks, abridged: true };
      cut ||= line.length > LINE_LENGTH;
      lines.push(line.length > LINE_LENGTH ? line.slice(0, LINE_LENGTH).toWellFormed() + OMISSION : line);
      room -= Math.min(line.length, LINE_LENGTH);
    }
    hunks.push({ ...hunk, lines });
  }
  return { ...diff, hunks, ...(cut && { abridged: true }) };
}

export const abridged = (diffs: readonly FileDiff[]): Promise<FileDiff[]> =>
  paced(diffs, (diff) => abridge(diff, Math.max(FILE_LENGTH, CALL_LENGTH / diffs.length)));
