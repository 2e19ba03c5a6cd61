import type { Change } from '../core/changes';
import { CaptureError, type CaptureScope, type Keystroke } from '../core/checkpoints';
import { messageOf } from '../core/errors';
import { type ChangeIntent, type CheckpointStore, type Delta, sameContent } from '../core/system/checkpoints';
import { DiskFullError, StaleFileError, type Vault } from '../core/vault';
import { attribute } from './attribute';
import { movedPath, toDeltas } from './deltas';
import { toChanges } from './describe';
import { type Disk, mend } from './restore';
import { end, isTornWrite, newId, rollBack } from './settle';
import { type WatchTyping, withoutTyping } from './typing';

export interface Call {
  chatId: string;
  scope: CaptureScope;
  act: () => Promise<void>;
  signal: AbortSignal;
}

type Failure = { error: unknown } | null;

export const asCaptureError = (cause: unknown): CaptureError => new CaptureError(messageOf(cause), { cause });

/** Needs the lock. */
export async function record(
  disk: Disk & { vault: Pick<Vault, 'privateOnDisk'> },
  call: Call,
  watchTyping?: WatchTyping,
): Promise<{ changes: Change[]; error?: unknown }> {
  const { store, vault } = disk;
  const typing: Keystroke[] = [];
  const stopListening = call.scope.kind === 'scan' ? watchTyping?.((key) => typing.push(key)) : undefined;
  try {
    const { scope } = call;
    let intent: ChangeIntent;
    let privatePaths: string[] = [];
    try {
      await vault.saveEditors();
      intent = await intentOf(store, call);
      if (scope.kind === 'scan') await store.withhold((privatePaths = await vault.privateOnDisk()));
      await store.begin(intent, call.signal);
    } catch (error) {
      throw asCaptureError(error);
    }
    const failure = await Promise.resolve()
      .then(call.act)
      .then(
        () => null,
        (error: unknown) => ({ error }),
      );
    try {
      const deltas = await conclude(disk, intent, failure, async (seen) =>
        scope.kind === 'files'
          ? asIntended(seen, intent, failure)
          : withoutTyping(store, attribute(seen, scope, privatePaths), typing),
      );
      return { changes: await toChanges(disk, deltas), ...failure };
    } catch (error) {
      // The journal is still open, so the next use of the store settles and reports this call.
      return { changes: [], error, ...failure };
    }
  } finally {
    stopListening?.();
  }
}

async function intentOf(store: CheckpointStore, { chatId, scope }: Call): Promise<ChangeIntent> {
  const call = { work: 'change', id: newId(), chatId } as const;
  if (scope.kind === 'scan')
    return { ...call, scan: true, paths: scope.named, moves: [], sparesPrivate: scope.sparesPrivate };
  const { paths, moves, edits } = scope;
  if (!edits) return { ...call, scan: false, paths, moves };
  const writes = new Map<string, { hash: string; size: number }>();
  for (const [at, edit] of edits.entries()) {
    if (edit.kind !== 'write') continue;
    const path = movedPath(
      edit.path,
      edits.slice(at).filter((later) => later.kind === 'move'),
    );
    writes.set(path, { hash: await store.save(edit.after), size: edit.after.length });
  }
  return { ...call, scan: false, paths, moves, writes: [...writes].map(([path, write]) => ({ path, ...write })) };
}

async function conclude(
  disk: Disk,
  intent: ChangeIntent,
  failure: Failure,
  judge: (seen: Delta[]) => Promise<Delta[]>,
): Promise<Delta[]> {
  const { store } = disk;
  const seen = toDeltas(intent, await store.observe());
  if (failure?.error instanceof DiskFullError) return rollBack(disk, intent, seen, false).then(() => []);
  for (const delta of failure ? seen : []) {
    if (!(await isTornWrite(store, intent, delta)) || failure?.error instanceof StaleFileError) continue;
    // The note is made whole first, since a full disk may have no room for the journal of a rollback.
    await mend(disk, delta.path, delta.after, delta.before);
    await rollBack(disk, intent, toDeltas(intent, await store.observe()), false);
    return [];
  }
  const deltas = await judge(seen);
  await end(store, intent, deltas);
  return deltas;
}

/** An editor can save at any moment around a file tool's write. What it adds is the user's. */
function asIntended(deltas: Delta[], { writes }: ChangeIntent, failure: Failure): Delta[] {
  const stale = failure?.error instanceof StaleFileError ? failure.error.path : null;
  if (!writes) return deltas.filter(({ path, from }) => from !== undefined || path !== stale);
  const written = new Map(writes.map((write) => [write.path, write]));
  return deltas.flatMap((delta): Delta[] => {
    const { before, after } = delta;
    const write = written.get(delta.path);
    if (delta.hidden || after.kind !== 'file' || sameContent(before, after)) return [delta];
    if (write && (!failure || after.hash === write.hash))
      return [{ ...delta, after: { ...after, hash: write.hash, size: write.size }, written: true }];
    return delta.from ? [{ ...delta, after: before }] : [];
  });
}
