import type { Change, FileEdit } from '../diff/changes';
import { messageOf } from '../platform/errors';
import { DiskFullError, type Vault } from '../vault/vault';
import { attributeChanges } from './attribute';
import { CaptureError, type CaptureScope } from './checkpoints';
import { pathAfter, toDeltas } from './deltas';
import { toChanges } from './describe';
import { withIntendedWrites, wasMergedWithTyping, type CallOutcome } from './intended';
import type { UndoDeps } from './restore';
import { endOperation, newId, rollBack } from './recover';
import { type ChangeIntent, type CheckpointStore, type Delta } from './store';
import { type TimedKeystroke, type WatchTyping, withoutTyping } from './typing';

export interface Call {
  chatId: string;
  scope: CaptureScope;
  act: (onApplied?: (edit: FileEdit) => void) => Promise<void>;
  signal: AbortSignal;
}

export const asCaptureError = (cause: unknown): CaptureError => new CaptureError(messageOf(cause), { cause });

/** Needs the lock. */
export async function record(
  deps: UndoDeps & { vault: Pick<Vault, 'privateOnDisk'> },
  call: Call,
  watchTyping?: WatchTyping,
): Promise<{ changes: Change[]; error?: unknown }> {
  const { store, vault } = deps;
  const typing: TimedKeystroke[] = [];
  const stopListening =
    call.scope.kind === 'scan' ? watchTyping?.((key) => typing.push({ ...key, at: Date.now() })) : undefined;
  try {
    const { scope } = call;
    let intent: ChangeIntent;
    let privatePaths: string[] = [];
    try {
      await vault.saveEditors();
      intent = await intentOf(store, call);
      if (scope.kind === 'scan') await store.setPrivatePaths((privatePaths = await vault.privateOnDisk()));
      await store.begin(intent, call.signal);
    } catch (error) {
      throw asCaptureError(error);
    }
    const applied: FileEdit[] = [];
    const failure = await Promise.resolve()
      .then(() => call.act((edit) => applied.push(edit)))
      .then(
        () => null,
        (error: unknown) => ({ error }),
      );
    try {
      const deltas = await finishRecording(deps, intent, { applied, failure }, async (seen) =>
        scope.kind === 'files'
          ? markTied(await withIntendedWrites(store, seen, intent, { applied, failure }), scope.tied)
          : withoutTyping(deps, attributeChanges(seen, scope, privatePaths), typing),
      );
      return { changes: await toChanges(deps, deltas), ...failure };
    } catch (error) {
      // The operation stays open in the journal, so the next use of the store recovers and reports it.
      return { changes: [], error, ...failure };
    }
  } finally {
    stopListening?.();
  }
}

const markTied = (deltas: Delta[], paths: string[] = []): Delta[] =>
  deltas.map((delta) => (paths.includes(delta.path) ? { ...delta, tied: true } : delta));

async function intentOf(store: CheckpointStore, { chatId, scope }: Call): Promise<ChangeIntent> {
  const call = { work: 'change', id: newId(), chatId } as const;
  if (scope.kind === 'scan')
    return { ...call, scan: true, paths: scope.named, moves: [], sparesPrivate: scope.sparesPrivate };
  const { paths, moves, edits } = scope;
  if (!edits) return { ...call, scan: false, paths, moves };
  const writes = new Map<string, { hash: string; size: number }>();
  for (const [at, edit] of edits.entries()) {
    if (edit.kind !== 'write') continue;
    const path = pathAfter(
      edit.path,
      edits.slice(at).filter((later) => later.kind === 'move'),
    );
    writes.set(path, { hash: await store.save(edit.after), size: edit.after.length });
  }
  return { ...call, scan: false, paths, moves, writes: [...writes].map(([path, write]) => ({ path, ...write })) };
}

async function finishRecording(
  deps: UndoDeps,
  intent: ChangeIntent,
  outcome: CallOutcome,
  judge: (seen: Delta[]) => Promise<Delta[]>,
): Promise<Delta[]> {
  const { store } = deps;
  const seen = toDeltas(intent, await store.observe());
  if (outcome.failure?.error instanceof DiskFullError && !wasMergedWithTyping(seen, intent, outcome))
    return rollBack(deps, intent, seen, false).then(() => []);
  const deltas = await judge(seen);
  await endOperation(store, intent, deltas);
  return deltas;
}
