/** A chat's file changes: keeping its log in step with the checkpoints, and looking up their contents. */
import { eventsOf } from '../chat/events';
import { changesIn } from '../chat/history';
import type { ChatLog } from '../chat/log';
import type { Change, FileEdit, FileVersions } from '../diff/changes';
import type { Checkpoints } from '../undo/checkpoints';
import type { Restored } from '../undo/undo-state';

const loggedIds = (log: ChatLog): Set<string> => new Set(changesIn(log.events).map(({ id }) => id));

/** Logs those of the restores that concern this chat and that it does not know yet. */
export function logRestored(log: ChatLog, restores: readonly Restored[]): void {
  const known = loggedIds(log);
  const restored = restores.filter(({ id }) => !known.has(id));
  if (!restored.some(({ undoes }) => undoes.some((id) => known.has(id)))) return;
  log.append({ type: 'files-restored', restored });
}

/** Logs what a crash kept out of the log. Only the last turn can have lost anything. */
export function logMissing(log: ChatLog, found: readonly (Change | Restored)[]): void {
  const known = loggedIds(log);
  const changes = found.filter((change) => !('undoes' in change) && !known.has(change.id));
  const turnId = log.turns.at(-1)?.id ?? '';
  if (changes.length > 0) log.append({ type: 'files-changed', turnId, changes });
  logRestored(
    log,
    found.filter((change) => 'undoes' in change),
  );
}

/** What the checkpoints hold for this chat and its log lacks. A crash can fall between the two. */
export function findMissing(log: ChatLog, checkpoints: Checkpoints): Promise<(Change | Restored)[]> {
  const since = log.turns.at(-1)?.startedAt ?? Infinity;
  // Start-up reports a store that cannot be read. The chat is still worth opening.
  return checkpoints.changesMissingFrom(log.id, since, loggedIds(log)).catch(() => []);
}

export const changesByCall = (log: ChatLog, callId: string): string[] =>
  eventsOf(log.events, 'files-changed')
    .filter((event) => event.callId === callId)
    .flatMap(({ changes }) => changes.map(({ id }) => id));

export function proposedVersions(edits: readonly FileEdit[], path: string): FileVersions | null {
  const edit = edits.find((each) => each.kind !== 'move' && each.path === path);
  if (!edit || edit.kind === 'move' || (edit.kind === 'write' && edit.private)) return null;
  const text = (bytes: Uint8Array | null): string => new TextDecoder().decode(bytes ?? undefined);
  return { before: text(edit.before), after: text(edit.kind === 'write' ? edit.after : null) };
}
