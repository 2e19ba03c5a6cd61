/** The agent's changes in all chats. They come from the chats' logs, so they outlast their checkpoints. */
import type { ChatFiles } from '../chat/chat-files';
import type { Chats, ChatSummary } from '../chat/chats';
import { eventsOf } from '../chat/events';
import type { Change } from '../diff/changes';
import { isAbsolute, isWithin } from '../paths';
import { type Restored, type UndoState, undoStates } from '../undo/undo-state';
import { TRASH } from '../vault/place';
import type { Vault } from '../vault/vault';

export interface HistoryDeps {
  chats: Pick<Chats, 'list'>;
  system: { chats: Pick<ChatFiles, 'fileEvents'> };
  vault: Vault;
}

export interface PastChange extends Change, UndoState {
  at: number;
  chat: ChatSummary;
  turnId: string;
}

/** Both oldest first. */
export interface ChangeHistory {
  changes: PastChange[];
  restores: (Restored & { at: number })[];
}

/** A fork holds its origin's changes too. The first of each counts. */
function inOrderOnce<T extends { id: string; at: number }>(items: T[]): T[] {
  const seen = new Set<string>();
  return items.sort((a, b) => a.at - b.at).filter(({ id }) => !seen.has(id) && seen.add(id));
}

export async function loadHistory({ chats, system }: HistoryDeps): Promise<ChangeHistory> {
  const summaries = (await chats.list()).sort((a, b) => Number(a.isFork ?? false) - Number(b.isFork ?? false));
  const logs = await system.chats.fileEvents(summaries.map(({ id }) => id));
  const restores = inOrderOnce(
    eventsOf(logs.flat(), 'files-restored').flatMap(({ restored, at }) => restored.map((each) => ({ ...each, at }))),
  );
  const states = undoStates(restores);
  const changes = summaries.flatMap((chat, index) =>
    eventsOf(logs[index] ?? [], 'files-changed').flatMap(({ changes, at, turnId }) =>
      changes.map((change) => ({ ...change, ...states.get(change.id), at, chat, turnId })),
    ),
  );
  return { changes: inOrderOnce(changes), restores };
}

/** Where the file that was at `path` at that time is now, also if it was removed and an undo has brought it back. */
export async function pathNow(
  vault: Pick<Vault, 'follow'>,
  { restores }: ChangeHistory,
  { path, at }: { path: string; at: number },
): Promise<string | null> {
  const now = isAbsolute(path) ? path : await vault.follow(path, at);
  if (now !== null && !isWithin(now, TRASH)) return now;
  const back = restores.findLast((restore) => restore.at > at && restore.path === path && restore.kind === 'created');
  return back ? vault.follow(path, back.at) : now;
}

/** The changes to the file or folder that is at `path` now, under whatever name it had. Oldest first. */
export async function changesTo(
  vault: Pick<Vault, 'follow'>,
  history: ChangeHistory,
  path: string,
): Promise<PastChange[]> {
  const paths = await Promise.all(history.changes.map((change) => pathNow(vault, history, change)));
  return history.changes.filter((change, at) => {
    const now = paths[at] ?? TRASH;
    // A file that is gone is known by its last path, unless another has taken that.
    return isWithin(now, TRASH) ? change.kind === 'deleted' && isWithin(change.path, path) : isWithin(now, path);
  });
}

/** The changes of each turn together, the newest turn first. */
export function byTurn(changes: PastChange[]): [PastChange, ...PastChange[]][] {
  const turns = new Map<string, [PastChange, ...PastChange[]]>();
  for (const change of changes) if (!turns.get(change.turnId)?.push(change)) turns.set(change.turnId, [change]);
  return [...turns.values()].reverse();
}
