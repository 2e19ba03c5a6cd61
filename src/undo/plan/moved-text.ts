import type { Delta, Operation } from '../store';
import { isStillApplied, undoStates } from '../undo-state';

/** The rewrites of links to moved text that stays where it is. Undoing one would break its link. */
export function rewritesToKeep(operations: Operation[], undoing: ReadonlySet<string>): Set<Delta> {
  const states = undoStates(operations.flatMap(({ deltas }) => deltas).filter(({ undoes }) => undoes));
  return new Set(
    operations.flatMap(({ deltas }) => {
      const ends = deltas.filter(({ tied }) => tied);
      const stays = ends.length > 0 && ends.every(({ id }) => !undoing.has(id) && isStillApplied(states.get(id)));
      return stays ? deltas.filter(({ id, tied, hidden }) => !tied && !hidden && undoing.has(id)) : [];
    }),
  );
}
