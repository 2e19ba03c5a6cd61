/** The changes that a reply proposes to one text, as the user ticks and rewords them. */
import type { Hunk } from '../diff/changes';
import { asInEditor } from '../diff/passages';
import { differences, splitLines } from '../diff/tokens';
import type { EditOf } from '../files/virtual-vault';
import { joinParts, undoParts } from '../merge/merge';
import { textOrEmpty } from '../text/file-text';

/** Lines `start` to `end` of the old text, counted from 0, and those that replace them. All have their endings. */
export interface TextChange {
  start: number;
  end: number;
  lines: string[];
  leftOut?: boolean;
}

/** A new paragraph fits before or after a blank line. It goes after, so that a rewording of it is in the same place. */
export const changesBetween = (old: readonly string[], next: readonly string[]): TextChange[] =>
  differences(old, next).map(({ oldStart, oldEnd, newStart, newEnd }, at, all) => {
    const room = oldStart === oldEnd ? (all[at + 1]?.oldStart ?? old.length + 1) - oldEnd - 1 : 0;
    let shift = 0;
    while (shift < room && old[oldEnd + shift]?.trim() === '' && old[oldEnd + shift] === next[newStart + shift])
      shift++;
    return { start: oldStart + shift, end: oldEnd + shift, lines: next.slice(newStart + shift, newEnd + shift) };
  });

export function withChanges(old: readonly string[], changes: readonly TextChange[]): string {
  const kept = changes.filter(({ leftOut }) => !leftOut);
  const parts = kept.map(({ start, lines }, at) => old.slice(kept[at - 1]?.end ?? 0, start).join('') + lines.join(''));
  return parts.join('') + old.slice(kept.at(-1)?.end ?? 0).join('');
}

export const keyOf = ({ start, end, lines }: TextChange): string => `${start} ${end} ${lines.join('')}`;

const overlaps = (a: TextChange, b: TextChange): boolean => a.start < b.end && b.start < a.end;

/** Whether no unchanged line stands between them. Unlike an overlap, this also holds for an insertion. */
export const meets = (a: TextChange, b: TextChange): boolean => a.start <= b.end && b.start <= a.end;

/** The proposed changes that were neither made nor reworded. */
export const rejectedAmong = (proposed: readonly TextChange[], made: readonly TextChange[]): TextChange[] =>
  proposed.filter(
    (change) =>
      !made.some((other) => overlaps(change, other) || (change.start === other.start && change.end === other.end)),
  );

/** The changes that give `accepted`, and as left out those of the proposal that stand apart from them all. */
export function changesFor(old: readonly string[], proposed: readonly TextChange[], accepted: string): TextChange[] {
  const made = changesBetween(old, splitLines(accepted));
  const rejected = rejectedAmong(proposed, made);
  return [...made, ...rejected.map((change) => ({ ...change, leftOut: true }))].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  );
}

const bare = (line: string): string => line.replace(/\r?\n$/, '');

/** Without context. `growth` is how many lines the changes before it have added. */
export function hunkOf(old: readonly string[], { start, end, lines }: TextChange, growth = 0): Hunk {
  const [removed, added] = [old.slice(start, end), lines];
  // Appending to a text that lacks a final line break, or the reverse, should not mark its last line.
  const [first, second] = [removed[0] ?? '', added[0] ?? ''];
  const isEndingOnly = first !== second && (bare(first) === second || first === bare(second));
  const same = isEndingOnly && Math.min(removed.length, added.length) > 0 && removed.length !== added.length ? 1 : 0;
  const signed = (sign: string, some: string[]): string[] => some.map((line) => sign + bare(line));
  return {
    oldStart: start + 1,
    newStart: start + 1 + growth,
    lines: [
      ...signed(' ', removed.slice(0, same)),
      ...signed('-', removed.slice(same)),
      ...signed('+', added.slice(same)),
    ],
  };
}

export const textsOf = ({ before, after }: EditOf<'write'>): { before: string; after: string } => ({
  before: textOrEmpty(before),
  after: textOrEmpty(after),
});

/** `current` with the change from `before` to `after` made in it. Where the two clash, the `winner`'s text stands. */
export async function reapplied(
  path: string,
  { before, after }: { before: string; after: string },
  current: string,
  winner: 'change' | 'current',
): Promise<string> {
  if (current === before) return after;
  // Making a change is undoing its reverse.
  return joinParts(await undoParts(path, after, before, current), () => (winner === 'change' ? 'undo' : 'keep'));
}

/** `after`, less the changes to lines that are no longer in `current` as they were. */
export function untouchedPart(before: string, after: string, current: string): string {
  // An editor may change all line endings when it saves.
  const comparable = (text: string): string[] => splitLines(asInEditor(text)).map(bare);
  const typed = changesBetween(comparable(before), comparable(current));
  const old = splitLines(before);
  const changes = changesBetween(old, splitLines(after));
  return withChanges(
    old,
    changes.filter((change) => !typed.some((other) => overlaps(change, other))),
  );
}
