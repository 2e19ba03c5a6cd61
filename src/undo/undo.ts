import { byPath } from '../paths';
import { messageOf } from '../platform/errors';
import { mapYielding } from '../platform/yield-to-ui';
import { bytesOf, versionOf } from '../text/file-text';
import type { ConflictChoices, UndoPlan, UndoResult, UndoStep } from './checkpoints';
import { type IsPrivate, privacyTestFor, toChanges } from './describe';
import { allKept, clashesWithContext } from './plan/clashes';
import { planDeltas } from './plan/decide';
import {
  actionOf,
  arrives,
  exists,
  folderActionOf,
  goesToTrash,
  isHidden,
  leaves,
  type UndoPreview,
  pathOf,
  previewUndo,
  underUserName,
} from './plan/preview';
import { readText, type FileTrack } from './plan/tracks';
import { type UndoDeps, restore } from './restore';
import { endOperation, newId } from './recover';
import type { PathState, UndoIntent } from './store';
import type { Restored } from './undo-state';

async function planUndo(deps: UndoDeps, changeIds: string[]): Promise<{ plan: UndoPlan; preview: UndoPreview }> {
  await deps.vault.saveEditors();
  const preview = await previewUndo(deps.store, deps.vault, changeIds);
  const folderAction = folderActionOf(preview);
  const files = preview.files.filter((track) => !isHidden(track));
  const isPrivate = await privacyTestFor(
    deps,
    files.flatMap(({ conflict, parts, now, undone }) => (conflict || parts ? [now.path, undone.path] : [])),
  );
  const steps = await mapYielding(files, (track) => stepOf(deps, isPrivate, track));
  for (const track of preview.folders.filter((each) => !isHidden(each))) {
    steps.push({ path: pathOf(track), action: folderAction(track), ...uncertainIn(track) });
  }
  for (const path of new Set(preview.unknown.map(pathInId))) steps.push({ path, action: 'unavailable' });
  steps.sort(byPath);
  const fingerprintParts = [
    steps.map(({ action, clashes }) => [action === 'merge' ? 'restore' : action, clashes]),
    [...preview.files, ...preview.folders].map(planFingerprintParts),
  ];
  const fingerprint = await versionOf(bytesOf(JSON.stringify(fingerprintParts)));
  return { plan: { changeIds, steps, fingerprint }, preview };
}

/** The plan for the user, who is also told what becomes of links. */
export async function planUndoWithLinks(deps: UndoDeps, changeIds: string[]): Promise<UndoPlan> {
  const { plan, preview } = await planUndo(deps, changeIds);
  const choices = Object.fromEntries(plan.steps.map(({ path }) => [path, 'undo' as const]));
  const { links } = await planDeltas(deps, preview, choices, '');
  const kept = new Set(links.kept);
  const stays = ({ path, action }: UndoStep): boolean => kept.has(path) && action !== 'conflict';
  return { ...plan, steps: plan.steps.map((step) => (stays(step) ? { ...step, action: 'none' } : step)), links };
}

/** An id ends with its path, so that a plan can name a file that this store does not have. */
const pathInId = (id: string): string => id.split(':').slice(2).join(':') || id;

/** Edits that merge cleanly do not make a plan stale, or no undo could run while the user types. */
function planFingerprintParts(track: FileTrack): unknown[] {
  const { now, undone } = track;
  return ['restore', 'merge'].includes(actionOf(track))
    ? [now.path]
    : [now.path, identity(now.state), undone.path, identity(undone.state)];
}

/** Saving a file unchanged does not make a plan stale. */
const identity = (state: PathState): unknown =>
  state.kind === 'file' ? [state.hash ?? [state.size, state.mtime], state.mode] : state;

function uncertainIn({ deltas }: FileTrack): Pick<UndoStep, 'uncertain'> {
  const ids = deltas.filter(({ uncertain, hidden }) => uncertain && !hidden).map(({ id }) => id);
  return ids.length > 0 ? { uncertain: ids } : {};
}

async function stepOf(deps: UndoDeps, isPrivate: IsPrivate, track: FileTrack): Promise<UndoStep> {
  const { now, undone, userVersion, parts, conflict } = track;
  const step: UndoStep = {
    path: pathOf(track),
    ...(leaves(track) && arrives(track) && { to: undone.path }),
    action: actionOf(track),
    ...uncertainIn(track),
    ...(goesToTrash(track) && { trash: true }),
  };
  if (step.action !== 'conflict') return step;
  if (track.deltas.some(({ mixed }) => mixed)) step.mixed = true;
  if (track.resembles) step.resembles = track.resembles;
  const texts = [
    await readText(deps.store, (userVersion?.undone ?? now).state),
    await readText(deps.store, undone.state),
  ];
  // The clashes of a private note cannot be shown, so one choice answers for all of them.
  const shown = !(await isPrivate([now.path, undone.path], [...texts, parts ? allKept(parts) : null]));
  if (shown && parts) step.clashes = clashesWithContext(parts);
  if (shown && !conflict) return step;
  if (underUserName(track)) return { ...step, whole: { current: null, undone: null, keeps: 'name', deletes: false } };
  const [current = null, earlier = null] = shown ? texts : [];
  const keeps = userVersion || !conflict ? 'edits' : exists(now.state) ? 'file' : 'absence';
  return { ...step, whole: { current, undone: earlier, keeps, deletes: !exists(undone.state) } };
}

/** Needs the lock. */
export async function undo(
  deps: UndoDeps,
  chatId: string,
  shown: UndoPlan,
  choices: ConflictChoices,
): Promise<UndoResult> {
  const { store } = deps;
  const { plan, preview } = await planUndo(deps, shown.changeIds);
  if (plan.fingerprint !== shown.fingerprint) return { kind: 'stale', plan };
  const id = newId();
  const planned = await planDeltas(deps, preview, choices, id);
  const intent: UndoIntent = { work: 'undo', id, chatId, deltas: planned.deltas };
  if (intent.deltas.length === 0) return { kind: 'done', restored: [] };
  await store.begin(intent);
  const { deltas, error } = await restore(deps, intent, false);
  await endOperation(store, intent, deltas);
  const restored = (await toChanges(deps, deltas)) as Restored[];
  return { kind: 'done', restored, ...(error !== undefined && { failed: messageOf(error) }) };
}
