import type { Change } from '../diff/changes';

type Restore = Pick<Restored, 'id' | 'partly' | 'beside'> & { undoes?: string[] };

const EXTENT = ['both', 'part', undefined];

/** The state of each change or restore that is currently taken back. `restores` are oldest first. */
export function undoStates(restores: readonly Restore[]): Map<string, UndoState> {
  const states = new Map<string, UndoState>();
  // Newest first, because a restore counts only if no later one has taken it back.
  for (const { id, undoes = [], partly, beside } of restores.toReversed()) {
    if (states.has(id) && states.get(id)?.kept !== 'both') continue;
    for (const target of undoes) {
      const kept = partly?.includes(target) ? (beside ? 'both' : 'part') : undefined;
      const known = states.get(target);
      if (known && EXTENT.indexOf(known.kept) >= EXTENT.indexOf(kept)) continue;
      states.set(target, { undoneBy: id, ...(kept && { kept }) });
    }
  }
  return states;
}

/** Whether any of the change is still in its file. */
export const isStillApplied = ({ undoneBy, kept }: UndoState = {}): boolean => !undoneBy || kept !== undefined;

/** An undo is recorded like any change, which makes redo the undo of an undo. */
export interface Restored extends Change {
  /** Ids of the changes that this takes back. Present even where the file already had its earlier state. */
  undoes: string[];
  /** Those of `undoes` that are still in the file, in whole or in part, because the user chose so. */
  partly?: string[];
  /** A copy of the undone version, put beside the file. */
  beside?: boolean;
}

export interface UndoState {
  /** Id of the restore that currently takes this change back. */
  undoneBy?: string;
  /** Set where the file still holds a part of the change, or all of it with the undone version in a file beside it. */
  kept?: 'part' | 'both';
}

/** A turn that was cut from the thread after it had changed files. */
export interface RewoundTurn {
  id: string;
  changes: (Change & UndoState)[];
}
