import { isDiskFull } from '../platform/errors';
import { toDeltas } from './deltas';
import { isFolderDelta } from './plan/lineage';
import { type UndoDeps, restore } from './restore';
import { type ChangeIntent, type CheckpointStore, type Delta, type Operation, type UndoIntent } from './store';

export const newId = (): string => crypto.randomUUID().replaceAll('-', '').slice(0, 16);

export function endOperation(
  store: CheckpointStore,
  intent: Pick<Operation, 'id' | 'chatId' | 'work'>,
  deltas: Delta[],
  outcome?: Operation['outcome'],
): Promise<void> {
  const { id, chatId, work } = intent;
  return store.end({ id, chatId, work, time: Date.now(), deltas, outcome });
}

/** Finishes or rolls back the operation that a killed process left open. Needs the lock. */
export async function recoverInterrupted(deps: UndoDeps): Promise<void> {
  const { store } = deps;
  const intent = await store.pending();
  if (!intent) return;
  if (intent.work === 'undo') return finishUndo(deps, intent);
  const deltas = toDeltas(intent, await store.observe());
  if (intent.writes) return rollBack(deps, intent, deltas, true);
  // Others may have changed anything since, also what the command named.
  const found = deltas.map((delta) => ({ ...delta, uncertain: true }));
  await endOperation(store, intent, found, found.length > 0 ? 'finished' : 'rolled-back');
}

async function finishUndo(deps: UndoDeps, intent: UndoIntent): Promise<void> {
  if (intent.rollback) return finishRollback(deps, intent, true);
  const { deltas, error } = await restore(deps, intent, true);
  await endOperation(
    deps.store,
    intent,
    deltas,
    error !== undefined && deltas.length === 0 ? 'rolled-back' : 'finished',
  );
}

/** Rolls back a file tool's partial work. Files with any other content were edited by the user, and stay. */
export async function rollBack(deps: UndoDeps, intent: ChangeIntent, deltas: Delta[], report: boolean): Promise<void> {
  const { store } = deps;
  const written = new Map(intent.writes?.map(({ path, hash }) => [path, hash]));
  const trashed = new Set(deltas.map(({ accompanies }) => accompanies));
  const inverse: Delta[] = [];
  for (const delta of deltas) {
    const { id, path, from, before, after } = delta;
    const ours =
      isFolderDelta(delta) ||
      delta.hidden ||
      trashed.has(id) ||
      (after.kind === 'file' && after.hash === written.get(path));
    if (!ours && !from) continue;
    inverse.push({ id, path: from ?? path, ...(from && { from: path }), before: after, after: ours ? before : after });
  }
  const undo: UndoIntent = { work: 'undo', id: intent.id, chatId: intent.chatId, deltas: inverse, rollback: true };
  await store.begin(undo);
  await finishRollback(deps, undo, report);
}

/** While the disk is too full for it, the journal stays open and nothing else may change the vault. */
async function finishRollback(deps: UndoDeps, intent: UndoIntent, report: boolean): Promise<void> {
  const { error } = await restore(deps, intent, true);
  if (error instanceof Error && isDiskFull(error)) throw error;
  await endOperation(deps.store, { ...intent, work: 'change' }, [], report ? 'rolled-back' : undefined);
}
