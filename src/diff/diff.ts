import { yieldToUi, mapYielding } from '../platform/yield-to-ui';
import { textOf } from '../text/file-text';
import { lineBreakOf, withFinalBreak } from '../text/line-breaks';
import type { FileDiff, FileEdit, Hunk } from './changes';
import { type Difference, differences, splitLines } from './tokens';

export interface TextDiff {
  hunks: Hunk[];
  added: number;
  removed: number;
}

const NO_LINES: TextDiff = { hunks: [], added: 0, removed: 0 };

/** Lines are numbered from 1. A line whose ending or BOM alone differs counts as changed. */
export async function diffTexts(before: string, after: string, context = 3): Promise<TextDiff> {
  await yieldToUi();
  // Appending to a note that lacks a final line break should not mark its old last line.
  const ended = [
    withFinalBreak(before, lineBreakOf(before, after)),
    withFinalBreak(after, lineBreakOf(after, before)),
  ] as const;
  const [oldText, newText] = ended[0] === ended[1] ? [before, after] : ended;
  const [old, next] = [splitLines(oldText), splitLines(newText)];
  await yieldToUi();
  const found = differences(old, next);
  return {
    hunks: await mapYielding(groupNearby(found, 2 * context), (group) => toHunk(group, old, next, context)),
    added: found.reduce((sum, { newStart, newEnd }) => sum + newEnd - newStart, 0),
    removed: found.reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0),
  };
}

type Group = [Difference, ...Difference[]];

function groupNearby(found: Difference[], gap: number): Group[] {
  const groups: Group[] = [];
  let lastEnd = -Infinity;
  for (const difference of found) {
    if (difference.oldStart - lastEnd <= gap) groups.at(-1)?.push(difference);
    else groups.push([difference]);
    lastEnd = difference.oldEnd;
  }
  return groups;
}

function toHunk(group: Group, old: string[], next: string[], context: number): Hunk {
  const lines: string[] = [];
  const push = (sign: string, source: string[]): void => {
    for (const line of source)
      lines.push(sign + line.slice(0, line.endsWith('\r\n') ? -2 : line.endsWith('\n') ? -1 : undefined));
  };
  const lead = Math.min(context, group[0].oldStart);
  let at = group[0].oldStart - lead;
  for (const { oldStart, oldEnd, newStart, newEnd } of group) {
    push(' ', old.slice(at, oldStart));
    push('-', old.slice(oldStart, oldEnd));
    push('+', next.slice(newStart, newEnd));
    at = oldEnd;
  }
  push(' ', old.slice(at, at + context));
  return { oldStart: group[0].oldStart - lead + 1, newStart: group[0].newStart - lead + 1, lines };
}

/** Null stands for a file that does not exist. */
async function diffBytes(
  before: Uint8Array | null,
  after: Uint8Array | null,
): Promise<TextDiff & { opaque?: 'binary' }> {
  await yieldToUi();
  const old = before ? textOf(before) : '';
  await yieldToUi();
  const next = after ? textOf(after) : '';
  return old === null || next === null ? { ...NO_LINES, opaque: 'binary' } : diffTexts(old, next);
}

async function diffEdit(edit: FileEdit): Promise<FileDiff> {
  switch (edit.kind) {
    case 'move':
      return { path: edit.to, from: edit.from, kind: 'moved', ...NO_LINES };
    case 'delete':
      return {
        path: edit.path,
        kind: 'deleted',
        ...(edit.before
          ? await diffBytes(edit.before, null)
          : { ...NO_LINES, opaque: 'folder', contents: edit.contents }),
      };
    case 'write':
      return {
        path: edit.path,
        kind: edit.before ? 'modified' : 'created',
        ...(edit.private ? { ...NO_LINES, opaque: 'private' } : await diffBytes(edit.before, edit.after)),
        ...(edit.follows && { follows: true }),
        ...(edit.unread && { unread: true }),
      };
  }
}

export const diffEdits = (edits: readonly FileEdit[]): Promise<FileDiff[]> => mapYielding(edits, diffEdit);
