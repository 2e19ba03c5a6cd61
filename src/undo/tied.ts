/** Text that a call moved would be in neither note if only one of them were undone or redone. */
import { restoresIn } from './journal';
import type { CheckpointStore, Delta, Operation } from './store';
import { isStillApplied, undoStates } from './undo-state';

type Work = 'undo' | 'redo';

/** The other end, and the links that the call pointed at the text's new place. Such a link needs the text there. */
function partnersOf(operations: Operation[], changeIds: string[], work: Work): Delta[] {
  const asked = new Set(changeIds);
  return operations
    .filter(({ deltas }) => deltas.some(({ tied }) => tied))
    .filter(({ deltas }) => deltas.some(({ id, tied }) => (tied || work === 'redo') && asked.has(id)))
    .flatMap(({ deltas }) => deltas.filter(({ id, tied, hidden }) => (tied || !hidden) && !asked.has(id)));
}

/** The changes, with those that must be undone or redone together with them. Oldest first. */
export async function withTied(store: CheckpointStore, changeIds: string[], work: Work): Promise<string[]> {
  const operations = await store.history(changeIds);
  const partners = partnersOf(operations, changeIds, work);
  if (partners.length === 0) return changeIds;
  const states = undoStates(restoresIn(operations));
  const due = partners.filter(({ id }) => isStillApplied(states.get(id)) === (work === 'undo'));
  const order = new Map(operations.flatMap(({ deltas }) => deltas).map(({ id }, at) => [id, at]));
  return [...changeIds, ...due.map(({ id }) => id)].sort((a, b) => (order.get(a) ?? -1) - (order.get(b) ?? -1));
}
