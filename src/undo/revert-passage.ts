import { passageReverts } from '../diff/passages';
import { applySplices } from '../diff/splice';
import { undoParts } from '../merge/merge';
import { messageOf } from '../platform/errors';
import { toChanges } from './describe';
import { allUndone, clashesIn } from './plan/clashes';
import { planDeltas } from './plan/decide';
import { previewUndo } from './plan/preview';
import { newTrack, readText, withText } from './plan/tracks';
import { endOperation, newId } from './recover';
import { restore, type UndoDeps } from './restore';
import type { UndoIntent } from './store';
import type { Restored } from './undo-state';

/** See `Checkpoints.revertPassage`. Needs the lock. */
export async function revertPassage(
  deps: UndoDeps,
  chatId: string,
  changeId: string,
  index: number,
): Promise<Restored[] | null> {
  const { store, vault } = deps;
  await vault.saveEditors();
  const preview = await previewUndo(store, vault, [changeId]);
  const track = preview.files.find(({ deltas }) => deltas.some(({ id }) => id === changeId));
  const delta = track?.deltas.find(({ id }) => id === changeId);
  if (!track || !delta) return null;
  const { now } = track;
  const [before, after, current] = await Promise.all(
    [delta.before, delta.after, now.state].map((state) => readText(store, state)),
  );
  if (typeof before !== 'string' || typeof after !== 'string' || typeof current !== 'string') return null;
  const revert = passageReverts(before, after)[index];
  const parts = revert && (await undoParts(now.path, applySplices(after, [revert]), after, current));
  if (!parts || clashesIn(parts).length > 0) return null;
  const text = allUndone(parts);
  if (text === current) return [];

  const isLast = delta.from === undefined && allUndone(await undoParts(now.path, before, after, text)) === text;
  const undone = await withText(store, now, text);
  const only = { ...newTrack(now), undone, deltas: [delta], merged: true, ...(!isLast && { partly: [delta] }) };
  const id = newId();
  const planned = await planDeltas({ store, links: vault.links }, { ...preview, files: [only], folders: [] }, {}, id);
  const intent: UndoIntent = { work: 'undo', id, chatId, deltas: planned.deltas };
  await store.begin(intent);
  const { deltas, error } = await restore(deps, intent, false);
  await endOperation(store, intent, deltas);
  if (error !== undefined && deltas.length === 0) throw new Error(messageOf(error), { cause: error });
  return (await toChanges(deps, deltas)) as Restored[];
}
