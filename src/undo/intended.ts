import type { FileEdit } from '../diff/changes';
import { StaleFileError } from '../vault/vault';
import { pathAfter } from './deltas';
import { type ChangeIntent, type CheckpointStore, type Delta, sameContent } from './store';

/** `applied` are the edits that the call is known to have made. */
export interface CallOutcome {
  applied: readonly FileEdit[];
  failure: { error: unknown } | null;
}

/** For each file that the edits write, by its final path: the bytes that the first of them was computed from. */
function basesOf(edits: readonly FileEdit[]): Map<string, Uint8Array | null> {
  const bases = new Map<string, Uint8Array | null>();
  const moves = edits.filter((edit) => edit.kind === 'move');
  for (const edit of edits) {
    if (edit.kind === 'move') moves.shift();
    if (edit.kind !== 'write') continue;
    const path = pathAfter(edit.path, moves);
    if (!bases.has(path)) bases.set(path, edit.before);
  }
  return bases;
}

/** Whether a write was merged with the user's typing, which a rollback would lose. */
export function wasMergedWithTyping(deltas: Delta[], { writes }: ChangeIntent, { applied }: CallOutcome): boolean {
  const [bases, hashes] = [basesOf(applied), new Map(writes?.map(({ path, hash }) => [path, hash]))];
  return deltas.some(({ path, after }) => bases.has(path) && after.kind === 'file' && after.hash !== hashes.get(path));
}

/**
 * An editor can save at any time around a file tool's write. So the write is recorded as it was prepared, and undo
 * treats all typing as a later edit.
 */
export async function withIntendedWrites(
  store: CheckpointStore,
  deltas: Delta[],
  { writes }: ChangeIntent,
  { applied, failure }: CallOutcome,
): Promise<Delta[]> {
  const stale = failure?.error instanceof StaleFileError ? failure.error.path : null;
  if (!writes) return deltas.filter(({ path, from }) => from !== undefined || path !== stale);
  const [bases, written] = [basesOf(applied), new Map(writes.map((write) => [write.path, write]))];
  const inTrash = new Map(deltas.map(({ accompanies, after }) => [accompanies, after]));
  const intended: Delta[] = [];
  for (const delta of deltas) {
    const { path, before, after } = delta;
    const [write, base] = [written.get(path), bases.get(path)];
    const copy = inTrash.get(delta.id);
    // Keys that came between the checkpoint and a deletion are only in the trash copy, which undo removes.
    if (before.kind === 'file' && copy?.kind === 'file' && copy.hash && copy.hash !== before.hash)
      intended.push({ ...delta, before: { ...before, hash: copy.hash, size: copy.size } });
    else if (delta.hidden || after.kind !== 'file' || sameContent(before, after)) intended.push(delta);
    else if (write && (!failure || bases.has(path) || after.hash === write.hash)) {
      const isTyped = base && before.kind === 'file' && (after.hash !== write.hash || before.size !== base.length);
      intended.push({
        ...delta,
        before: isTyped ? { ...before, hash: await store.save(base), size: base.length } : before,
        after: { ...after, hash: write.hash, size: write.size },
        written: true,
      });
    } else if (delta.from) intended.push({ ...delta, after: before });
  }
  return intended;
}
