import { isDiskFull } from '../platform/errors';
import { isTorn } from '../vault/writes';
import { toDeltas } from './deltas';
import { isFolderDelta } from './plan/lineage';
import { type UndoDeps, restore } from './restore';
import {
  type ChangeIntent,
  type CheckpointStore,
  type Delta,
  MAX_TEXT_BYTES,
  type Operation,
  type PathChange,
  type PathState,
  sameContent,
  type UndoIntent,
} from './store';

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
  if (intent.work === 'undo') {
    const occupied = new Set(intent.cleared ? [] : intent.deltas.map(({ from }) => from));
    for (const delta of intent.deltas) if (!occupied.has(delta.path)) await completeIfTorn(store, delta);
    return finishUndo(deps, intent);
  }
  if (intent.writes) {
    const written = new Map(intent.writes.map(({ path, ...content }) => [path, content]));
    for (const { path, before, after } of toDeltas(intent, await store.observe()))
      if (after.kind === 'file' && written.has(path))
        await completeIfTorn(store, { path, before, after: { ...after, ...written.get(path) } });
  }
  const deltas = toDeltas(intent, await store.observe());
  if (intent.writes) return rollBack(deps, intent, deltas, true);
  // Others may have changed anything since, also what the command named.
  const found = deltas.map((delta) => ({ ...delta, uncertain: true }));
  await endOperation(store, intent, found, found.length > 0 ? 'finished' : 'rolled-back');
}

/** A power cut can leave a mixture of both versions, which would be taken for an edit by the user, and kept. */
async function completeIfTorn(store: CheckpointStore, { path, before, after }: PathChange): Promise<void> {
  if (after.kind !== 'file' || sameContent(before, after)) return;
  const read = async (state: PathState): Promise<Uint8Array | null> =>
    state.kind === 'file' && state.hash && state.size <= MAX_TEXT_BYTES ? store.read(state.hash) : null;
  const state = (await store.snapshot([path]))[0]?.state;
  if (!state || sameContent(state, before) || sameContent(state, after)) return;
  const [old, next, now] = [await read(before), await read(after), await read(state)];
  if (next && now && isTorn(old, next, now)) await store.put({ path, before: state, after });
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
