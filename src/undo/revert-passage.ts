import { passageReverts } from '../diff/passages';
import { applySplices } from '../diff/splice';
import { undoParts } from '../merge/merge';
import { messageOf } from '../platform/errors';
import { toChanges } from './describe';
import { allUndone, clashesIn } from './plan/clashes';
import { planDeltas } from './plan/decide';
import { actionOf, isNoOp, previewUndo } from './plan/preview';
import { type FileTrack, newTrack, type PlanningStore, readText, withText } from './plan/tracks';
import { endOperation, newId } from './recover';
import { restore, type UndoDeps } from './restore';
import type { Delta, UndoIntent } from './store';
import { withTied } from './tied';
import type { Restored } from './undo-state';

/** Null where later edits overlap the passage. */
async function withoutPassage(
  store: PlanningStore,
  { now }: FileTrack,
  delta: Delta,
  index: number,
): Promise<FileTrack | null> {
  const [before, after, current] = await Promise.all(
    [delta.before, delta.after, now.state].map((state) => readText(store, state)),
  );
  if (typeof before !== 'string' || typeof after !== 'string' || typeof current !== 'string') return null;
  const revert = passageReverts(before, after)[index];
  const parts = revert && (await undoParts(now.path, applySplices(after, [revert]), after, current));
  if (!parts || clashesIn(parts).length > 0) return null;
  const text = allUndone(parts);
  const isLast = delta.from === undefined && allUndone(await undoParts(now.path, before, after, text)) === text;
  const undone = text === current ? now : await withText(store, now, text);
  return { ...newTrack(now), undone, deltas: [delta], merged: true, ...(!isLast && { partly: [delta] }) };
}

/** See `Checkpoints.revertPassage`. Needs the lock. */
export async function revertPassage(
  deps: UndoDeps,
  chatId: string,
  changeId: string,
  index: number,
): Promise<Restored[] | null> {
  const { store, vault } = deps;
  await vault.saveEditors();
  const preview = await previewUndo(store, vault, await withTied(store, [changeId], 'undo'));
  const track = preview.files.find(({ deltas }) => deltas.some(({ id }) => id === changeId));
  const delta = track?.deltas.find(({ id }) => id === changeId);
  if (!track || !delta) return null;
  const isWhole = delta.before.kind === 'absent' || delta.tied;
  const only = isWhole ? track : await withoutPassage(store, track, delta, index);
  if (!only || only.conflict) return null;
  if (delta.tied && preview.files.some((each) => actionOf(each) === 'conflict' || actionOf(each) === 'unavailable'))
    return null;
  if (isNoOp(only)) return [];

  const id = newId();
  const narrowed = isWhole ? preview : { ...preview, files: [only], folders: [] };
  const planned = await planDeltas(deps, narrowed, {}, id);
  const intent: UndoIntent = { work: 'undo', id, chatId, deltas: planned.deltas };
  await store.begin(intent);
  const { deltas, error } = await restore(deps, intent, false);
  await endOperation(store, intent, deltas);
  if (error !== undefined && deltas.length === 0) throw new Error(messageOf(error), { cause: error });
  return (await toChanges(deps, deltas)) as Restored[];
}
