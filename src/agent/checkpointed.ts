import { type Change, type FileEdit, type FileSummary, pathsOf } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import type { Prepared } from '../tools/tool';
import { CaptureError, type CaptureScope, type ChangeTargets } from '../undo/checkpoints';
import { NotAllowed } from './authorize';
import { logLateChanges } from './late-changes';
import type { Turn } from './turn';

function uncaptured({ path, from, kind, added, removed, opaque }: FileSummary): Change {
  return { id: crypto.randomUUID(), path, from, kind, added, removed, opaque, uncaptured: true };
}

/** The checkpoints know what changed, but not what the model had read. */
function markUnread(changes: Change[], edits: readonly FileEdit[]): Change[] {
  const unread = new Set(edits.flatMap((edit) => (edit.kind === 'write' && edit.unread ? [edit.path] : [])));
  return changes.map((change) => (unread.has(change.path) ? { ...change, unread: true } : change));
}

/** Runs `act` once the earlier state is safe, or once the user has agreed to go without, and logs what it changed. */
async function checkpointed(
  turn: Turn,
  callId: string,
  scope: CaptureScope,
  act: (onApplied?: (edit: FileEdit) => void) => Promise<void>,
  expected: readonly FileEdit[],
  inspect?: Prepared['inspect'],
): Promise<void> {
  const { log, deps, signal } = turn;
  await logLateChanges(turn);
  // After a crash, the log must already know of the call that changed the files.
  await log.saved();
  const { changes, error } = await deps.checkpoints
    .record(log.id, scope, act, signal)
    .catch(async (problem: unknown) => {
      if (!(problem instanceof CaptureError) || signal.aborted) throw problem;
      const answer = await turn.ask({ card: { kind: 'no-checkpoint', problem: problem.message }, reasons: [] }, [
        callId,
      ]);
      if (answer.choice === 'deny') throw NotAllowed.byUser('no-checkpoint', answer.note);
      const applied: FileEdit[] = [];
      const error = await deps.checkpoints
        .runUnrecorded(() => act((edit) => applied.push(edit)))
        .catch((cause: unknown) => cause);
      return { changes: (await diffEdits(applied)).map(uncaptured), error };
    })
    .finally(() => deps.lateWrites?.watchPlanted(log.id));
  if (changes.length > 0)
    log.append({ type: 'files-changed', turnId: turn.id, callId, changes: markUnread(changes, expected) });
  await inspect?.(changes);
  if (error !== undefined) throw withPartDone(error as Error, changes, expected);
}

/** A locked file can stop a call halfway, and a bare error would tell the model that nothing had happened. */
function withPartDone(cause: Error, changes: readonly Change[], edits: readonly FileEdit[]): Error {
  const open = new Set(edits.flatMap((edit) => (edit.kind === 'write' && edit.private ? [] : pathsOf(edit))));
  const done = changes.filter(({ path }) => open.has(path)).map(({ kind, path }) => `${kind}: ${path}`);
  if (done.length === 0) return cause;
  return new Error(`${cause.message}\nThe call stopped partway. This much was done:\n${done.join('\n')}`, { cause });
}

export async function applyEdits(
  turn: Turn,
  callId: string,
  edits: readonly FileEdit[],
  tied?: string[],
): Promise<void> {
  if (edits.length === 0) return;
  const moves = edits.flatMap((edit) => (edit.kind === 'move' ? [{ from: edit.from, to: edit.to }] : []));
  const scope: CaptureScope = { kind: 'files', paths: [...new Set(edits.flatMap(pathsOf))], moves, edits, tied };
  await turn.deps.lateWrites?.expect(edits);
  await checkpointed(turn, callId, scope, (onApplied) => turn.deps.vault.apply(edits, onApplied), edits);
}

export async function runScanned<T>(
  turn: Turn,
  callId: string,
  targets: ChangeTargets,
  run: () => Promise<T>,
  inspect: Prepared['inspect'],
): Promise<T> {
  let result!: T;
  await checkpointed(turn, callId, { kind: 'scan', ...targets }, async () => void (result = await run()), [], inspect);
  return result;
}
