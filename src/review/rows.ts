/** The rows of a card of files: one for each file, with all that the reply does to it. */
import type { FileEdit, Hunk } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import { splitLines } from '../diff/tokens';
import type { CardFile, CardHunk } from '../permissions/review';
import { textOrEmpty } from '../text/file-text';
import { firstBytes, lastBytes, type NetFile, ownWrites } from './net-files';
import { isFollowing } from './step';
import { reapplied, changesBetween, hunkOf, changesFor, keyOf, meets, type TextChange, textsOf } from './text-changes';

/** The text that the calls propose for a file, apart from the link rewrites that follow from moves. */
export interface ProposedText {
  /** The lines as they were. */
  old: string[];
  text: string;
  changes: TextChange[];
}

export async function proposedText(file: NetFile): Promise<ProposedText | null> {
  const writes = ownWrites(file);
  if (writes.length === 0 || file.deleted) return null;
  const before = textOrEmpty(firstBytes(file));
  let text = before;
  for (const write of writes) text = await reapplied(file.path, textsOf(write), text, 'change');
  const old = splitLines(before);
  return { old, text, changes: changesBetween(old, splitLines(text)) };
}

/** A change as its row shows it, with the number of its checkbox. */
export interface ShownChange extends TextChange {
  number?: number;
  blocked?: boolean;
}

/** The changes that give `text`, which is all that can be made of `chosen`, and those of which nothing is made. */
export function changesMade(old: string[], chosen: readonly TextChange[], text: string): ShownChange[] {
  return changesFor(old, chosen, text).map((change) => {
    const at = chosen.findIndex((other) => meets(change, other));
    return { ...change, ...(at >= 0 && { number: at + 1 }), blocked: change.leftOut && !chosen[at]?.leftOut };
  });
}

export const isAskedFor = ({ edits }: NetFile): boolean => !edits.every(isFollowing);

const countOf = (hunks: readonly CardHunk[], sign: string): number =>
  hunks.reduce((sum, { lines, leftOut }) => sum + (leftOut ? 0 : lines.filter((line) => line[0] === sign).length), 0);

/** The row of a file whose text the user has no say in: it is deleted or only moved, or its links are rewritten. */
export async function fixedRow(file: NetFile): Promise<CardFile> {
  const { id, path, from, origin } = file;
  const [before = null, after] = [firstBytes(file), lastBytes(file)];
  const last = file.edits.findLast(({ kind }) => kind === (file.deleted ? 'delete' : 'write'));
  const net: FileEdit | undefined =
    last?.kind === 'write' && after
      ? { ...last, path, before, after }
      : last?.kind === 'delete'
        ? { ...last, path: origin ?? path, before: before ?? last.before }
        : undefined;
  const [diff] = await diffEdits([net ?? { kind: 'move', from: from ?? path, to: path }]);
  const row = { ...(diff as CardFile), id, follows: !isAskedFor(file) || undefined };
  return from === undefined || file.deleted ? row : { ...row, from, kind: 'moved' };
}

/** The link rewrites that are made on top of an accepted text. */
export interface Rewrites {
  /** The lines of the changes that hold such a link, by `keyOf`. */
  inChanges: Record<string, string[]>;
  elsewhere: Hunk[];
}

export const NO_REWRITES: Rewrites = { inChanges: {}, elsewhere: [] };

/** For each change, how many lines those before it have added. */
function growthsOf(changes: readonly TextChange[]): number[] {
  let sum = 0;
  return changes.map(({ start, end, lines, leftOut }) => {
    const before = sum;
    if (!leftOut) sum += lines.length - (end - start);
    return before;
  });
}

export function rewritesIn(accepted: string, changes: readonly TextChange[], planned: NetFile | undefined): Rewrites {
  const bytes = lastBytes(planned);
  const text = bytes ? textOrEmpty(bytes) : accepted;
  if (text === accepted) return NO_REWRITES;
  const [shown, result] = [splitLines(accepted), splitLines(text)];
  const inChanges: Rewrites['inChanges'] = {};
  // Rewriting a link keeps the number of lines. Anything else is shown by itself.
  const growths = shown.length === result.length ? growthsOf(changes) : [];
  growths.forEach((growth, at) => {
    const change = changes[at] as TextChange;
    if (change.leftOut) return;
    const lines = result.slice(change.start + growth, change.start + growth + change.lines.length);
    lines.forEach((line, offset) => (shown[change.start + growth + offset] = line));
    if (lines.join('') !== change.lines.join('')) inChanges[keyOf(change)] = lines;
  });
  return { inChanges, elsewhere: changesBetween(shown, result).map((change) => hunkOf(shown, change)) };
}

export function textRow(file: NetFile, old: string[], changes: readonly ShownChange[], rewrites: Rewrites): CardFile {
  const growths = growthsOf(changes);
  const own = changes.map((change, at): CardHunk => {
    const lines = rewrites.inChanges[keyOf(change)] ?? change.lines;
    return {
      ...hunkOf(old, { ...change, lines }, growths[at]),
      change: change.number ?? at + 1,
      ...(change.blocked && { blocked: true }),
      ...(change.leftOut && { leftOut: true }),
    };
  });
  const hunks: CardHunk[] = [...own, ...rewrites.elsewhere].sort((a, b) => a.newStart - b.newStart);
  const from = file.origin === null ? undefined : file.from;
  return {
    id: file.id,
    path: file.path,
    ...(from !== undefined && { from }),
    kind: file.origin === null ? 'created' : from === undefined ? 'modified' : 'moved',
    hunks,
    added: countOf(hunks, '+'),
    removed: countOf(hunks, '-'),
    ...(file.edits.some((edit) => edit.kind === 'write' && edit.unread) && { unread: true }),
  };
}
