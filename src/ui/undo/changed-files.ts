import type { ChangeView } from '../../chat/view';
import type { FileSummary } from '../../diff/changes';
import { undoText } from '../../i18n/undo';
import { isStillApplied } from '../../undo/undo-state';

export interface ChangedFile extends FileSummary {
  /** Oldest first. */
  changes: ChangeView[];
}

function summarize(changes: [ChangeView, ...ChangeView[]]): ChangedFile {
  const [first] = changes;
  const { path, kind: lastKind, opaque } = changes.at(-1) ?? first;
  const origin = first.from ?? first.path;
  const moved = origin !== path && first.kind !== 'created';
  const created = first.kind === 'created';
  return {
    path,
    ...(moved && { from: origin }),
    kind: lastKind === 'deleted' ? 'deleted' : created ? 'created' : moved ? 'moved' : 'modified',
    added: changes.reduce((sum, { added }) => sum + added, 0),
    removed: changes.reduce((sum, { removed }) => sum + removed, 0),
    opaque,
    unread: changes.some(({ unread }) => unread),
    changes,
  };
}

/** A turn's changes, file by file, following each file through its moves. */
export function changedFiles(changes: readonly ChangeView[]): ChangedFile[] {
  const histories: [ChangeView, ...ChangeView[]][] = [];
  const byPath = new Map<string, ChangeView[]>();
  for (const change of changes) {
    const earlierPath = change.from ?? change.path;
    let history = byPath.get(earlierPath);
    if (history) history.push(change);
    else history = histories[histories.push([change]) - 1];
    byPath.delete(earlierPath);
    if (history) byPath.set(change.path, history);
  }
  return histories.map(summarize);
}

/** The changes that an undo would take back. */
export const toUndo = (changes: readonly ChangeView[]): string[] =>
  changes.filter((change) => isStillApplied(change) && !change.uncaptured).map(({ id }) => id);

/** The restores that have taken them back. The newest change was undone first. */
export const restoresOf = (changes: readonly ChangeView[]): string[] => [
  ...new Set(changes.flatMap(({ undoneBy }) => undoneBy ?? []).reverse()),
];

/** How much of the changes has been undone. With `both`, only a copy of the undone version was made. */
export function progressOf(changes: readonly ChangeView[]): 'none' | 'both' | 'part' | 'all' {
  const undone = changes.filter(({ undoneBy }) => undoneBy);
  if (undone.length === 0) return 'none';
  if (undone.every(({ kept }) => kept === 'both')) return 'both';
  return changes.some(isStillApplied) ? 'part' : 'all';
}

const PROGRESS = { all: undoText.reverted, part: undoText.partlyKept, both: undoText.bothKept };

export const progressText = (progress: keyof typeof PROGRESS): string => PROGRESS[progress]();
