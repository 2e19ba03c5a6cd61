/** Queries over the journal, which holds the undos of all chats. */
import type { Checkpoints } from './checkpoints';
import { toChanges } from './describe';
import type { UndoDeps } from './restore';
import type { Delta, Operation } from './store';
import { undoStates } from './undo-state';

export const restoresIn = (operations: Operation[]): Delta[] =>
  operations.flatMap(({ work, deltas }) => (work === 'undo' ? deltas.filter(({ hidden }) => !hidden) : []));

export function journalQueries(deps: UndoDeps): Pick<Checkpoints, 'changesMissingFrom' | 'toRedo'> {
  const { store } = deps;
  return {
    async changesMissingFrom(chatId, since, known) {
      const concerning = new Set(known);
      const unknown: Delta[] = [];
      for (const operation of await store.history()) {
        const own = operation.chatId === chatId && operation.time >= since;
        for (const delta of operation.deltas) {
          if (known.has(delta.id) || !(own || delta.undoes?.some((id) => concerning.has(id)))) continue;
          concerning.add(delta.id);
          unknown.push(delta);
        }
      }
      return toChanges(deps, unknown);
    },
    toRedo: async (changeIds) => toRedo(restoresIn(await store.history()), new Set(changeIds)),
  };
}

/**
 * One restore can take back the changes of several turns to a file. To bring back only some of them, it is undone
 * together with all that was built on it, and the other changes are then undone again.
 */
function toRedo(restores: Delta[], wanted: Set<string>): string[] {
  const states = undoStates(restores);
  const first = restores.findIndex(({ id, undoes }) => !states.has(id) && undoes?.some((each) => wanted.has(each)));
  if (first < 0) return [];
  const placeOf = new Map(restores.map(({ id }, at) => [id, at]));
  const related = new Set(wanted);
  let [from, size] = [first, 0];
  while (size < related.size) {
    size = related.size;
    for (const { id, undoes = [] } of restores.slice(from)) {
      if (!related.has(id) && !undoes.some((each) => related.has(each))) continue;
      for (const each of [id, ...undoes]) from = Math.min(from, placeOf.get(each) ?? from);
      for (const each of [id, ...undoes]) related.add(each);
    }
  }
  return [...related].filter((id) => placeOf.has(id) || (!wanted.has(id) && states.has(id)));
}
