import type { Restored, UndoState } from './changes';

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
export const isInForce = ({ undoneBy, kept }: UndoState = {}): boolean => !undoneBy || kept !== undefined;
