import { messageOf } from '../platform/errors';
import { mapYielding } from '../platform/yield-to-ui';
import { bytesOf, versionOf } from '../text/file-text';
import type { ConflictChoices, UndoPlan, UndoResult, UndoStep } from './checkpoints';
import { type IsPrivate, privacyOf, toChanges } from './describe';
import { allKept, inTheirLines } from './plan/clashes';
import { decide } from './plan/decide';
import {
  actionOf,
  arrives,
  exists,
  folderActionOf,
  goesToTrash,
  isHidden,
  leaves,
  type Outlook,
  pathOf,
  survey,
} from './plan/preview';
import { readText, type Track } from './plan/tracks';
import { type Disk, restore } from './restore';
import { end, newId } from './settle';
import type { PathState, UndoIntent } from './store';
import type { Restored } from './undo-state';

export async function planUndo(disk: Disk, changeIds: string[]): Promise<{ plan: UndoPlan; outlook: Outlook }> {
  await disk.vault.saveEditors();
  const outlook = await survey(disk.store, disk.vault, changeIds);
  const folderAction = folderActionOf(outlook);
  const files = outlook.files.filter((track) => !isHidden(track));
  const isPrivate = await privacyOf(
    disk,
    files.flatMap(({ conflict, parts, now, undone }) => (conflict || parts ? [now.path, undone.path] : [])),
  );
  const steps = await mapYielding(files, (track) => stepOf(disk, isPrivate, track));
  for (const track of outlook.folders.filter((each) => !isHidden(each))) {
    steps.push({ path: pathOf(track), action: folderAction(track), ...uncertainIn(track) });
  }
  for (const path of new Set(outlook.unknown.map(pathInId))) steps.push({ path, action: 'unavailable' });
  steps.sort((a, b) => (a.path < b.path ? -1 : 1));
  const essence = [
    steps.map(({ action, clashes }) => [action === 'merge' ? 'restore' : action, clashes]),
    [...outlook.files, ...outlook.folders].map(essenceOf),
  ];
  const fingerprint = await versionOf(bytesOf(JSON.stringify(essence)));
  return { plan: { changeIds, steps, fingerprint }, outlook };
}

/** An id ends in its path, so that a plan can name even a file that this store knows nothing of. */
const pathInId = (id: string): string => id.split(':').slice(2).join(':') || id;

/** Edits that merge cleanly do not make a plan stale, or no undo could run while the user types. */
function essenceOf(track: Track): unknown[] {
  const { now, undone } = track;
  return ['restore', 'merge'].includes(actionOf(track))
    ? [now.path]
    : [now.path, identity(now.state), undone.path, identity(undone.state)];
}

/** Saving a file unchanged does not make a plan stale. */
const identity = (state: PathState): unknown =>
  state.kind === 'file' ? [state.hash ?? [state.size, state.mtime], state.mode] : state;

function uncertainIn({ deltas }: Track): Pick<UndoStep, 'uncertain'> {
  const ids = deltas.filter(({ uncertain, hidden }) => uncertain && !hidden).map(({ id }) => id);
  return ids.length > 0 ? { uncertain: ids } : {};
}

async function stepOf(disk: Disk, isPrivate: IsPrivate, track: Track): Promise<UndoStep> {
  const { now, undone, mine, parts, conflict } = track;
  const step: UndoStep = {
    path: pathOf(track),
    ...(leaves(track) && arrives(track) && { to: undone.path }),
    action: actionOf(track),
    ...uncertainIn(track),
    ...(goesToTrash(track) && { trash: true }),
  };
  if (step.action !== 'conflict') return step;
  if (track.deltas.some(({ mixed }) => mixed)) step.mixed = true;
  const texts = [await readText(disk.store, (mine?.undone ?? now).state), await readText(disk.store, undone.state)];
  // The clashes of a private note cannot be shown, so one choice answers for all of them.
  const shown = !(await isPrivate([now.path, undone.path], [...texts, parts ? allKept(parts) : null]));
  if (shown && parts) step.clashes = inTheirLines(parts);
  if (shown && !conflict) return step;
  const [current = null, earlier = null] = shown ? texts : [];
  const keeps = mine || !conflict ? 'edits' : exists(now.state) ? 'file' : 'absence';
  return { ...step, whole: { current, undone: earlier, keeps, deletes: !exists(undone.state) } };
}

/** Needs the lock. */
export async function undo(disk: Disk, chatId: string, shown: UndoPlan, choices: ConflictChoices): Promise<UndoResult> {
  const { store } = disk;
  const { plan, outlook } = await planUndo(disk, shown.changeIds);
  if (plan.fingerprint !== shown.fingerprint) return { kind: 'stale', plan };
  const id = newId();
  const intent: UndoIntent = { work: 'undo', id, chatId, deltas: await decide(store, outlook, choices, id) };
  if (intent.deltas.length === 0) return { kind: 'done', restored: [] };
  await store.begin(intent);
  const { deltas, error } = await restore(disk, intent, false);
  await end(store, intent, deltas);
  const restored = (await toChanges(disk, deltas)) as Restored[];
  return { kind: 'done', restored, ...(error !== undefined && { failed: messageOf(error) }) };
}
