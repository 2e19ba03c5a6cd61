import { ancestorsOf } from '../../paths/ancestors';
import { yieldToUi } from '../../platform/yield-to-ui';
import type { Vault } from '../../vault/vault';
import type { UndoStep } from '../checkpoints';
import {
  ABSENT,
  type Delta,
  type Operation,
  type PathState,
  sameContent,
  sameState,
  type PathSnapshot,
} from '../store';
import { isFolderDelta } from './lineage';
import { rewritesToKeep } from './moved-text';
import { followRenamedFolders } from './renamed-folders';
import { type PlanningStore, newTrack, selectDeltas, type FileTrack, walkBack, withRelinks } from './tracks';

/** What undoing some changes would do to the vault as it is now. */
export interface UndoPreview {
  changeIds: string[];
  /** From the first that holds one of the changes to the newest. */
  operations: Operation[];
  files: FileTrack[];
  folders: FileTrack[];
  /** The current state of every path that the undo may use or remove. */
  seen: Map<string, PathSnapshot>;
  /** Ids that the store does not know. */
  unknown: string[];
  /** The paths of the link rewrites that were asked for and must stay. */
  keptRewrites: string[];
  /** Undos of a creation that found the file already deleted. They hold only until it comes back. */
  emptyUndos: Delta[];
}

export const exists = (state: PathState): boolean => state.kind !== 'absent';

export const isHidden = ({ deltas, relinked }: FileTrack): boolean => !relinked && deltas.every(({ hidden }) => hidden);

/** The path by which the user knows the file. */
export const pathOf = ({ now, undone }: FileTrack): string => (exists(now.state) ? now : undone).path;

export const isNoOp = ({ now, undone }: FileTrack): boolean =>
  sameState(now.state, undone.state) && (!exists(now.state) || now.path === undone.path);

export const arrives = ({ now, undone }: FileTrack): boolean =>
  exists(undone.state) && (!exists(now.state) || now.path !== undone.path);

export const leaves = ({ now, undone }: FileTrack): boolean =>
  exists(now.state) && (!exists(undone.state) || now.path !== undone.path);

/** Where the only question about the whole file is its name: the rest of the undo, under the user's name. */
export function underUserName(track: FileTrack): FileTrack | null {
  const { now, undone, userPath, deltas, parts } = track;
  if (userPath === undefined || !exists(undone.state) || (sameContent(now.state, undone.state) && !parts)) return null;
  const partly = deltas.filter(({ from }) => from !== undefined);
  return { ...track, undone: { ...undone, path: userPath }, partly };
}

const outcomesOf = (track: FileTrack): FileTrack[] =>
  [track, track.userVersion && { ...track, ...track.userVersion }, underUserName(track)].flatMap((each) => each ?? []);

export async function previewUndo(
  store: PlanningStore,
  vault: Pick<Vault, 'follow'>,
  changeIds: string[],
): Promise<UndoPreview> {
  const operations = await store.history(changeIds);
  const kept = rewritesToKeep(operations, new Set(changeIds));
  const asked = [...selectDeltas(operations, changeIds)].filter((delta) => !kept.has(delta));
  const selected = withRelinks(operations, new Set(asked));
  const walked = await walkBack(store, vault, operations, selected);
  const pathNow = followRenamedFolders(store, vault, operations);
  for (const track of walked.filter(arrives)) {
    const oldest = track.deltas.at(-1);
    if (oldest) track.undone = { ...track.undone, path: await pathNow(track.undone.path, oldest) };
  }
  const folderDeltas: Delta[] = [];
  for (const delta of [...selected].filter(isFolderDelta).reverse())
    folderDeltas.push({ ...delta, path: await pathNow(delta.path, delta) });
  const wanted = [
    ...walked
      .flatMap(outcomesOf)
      .filter(arrives)
      .map(({ undone }) => undone.path),
    ...folderDeltas.map(({ path }) => path),
  ];
  const seen = await snapshotWithParents(store, wanted);
  const known = new Set([...selected, ...kept].map(({ id }) => id));
  const preview = {
    changeIds,
    operations,
    files: joinAtSamePath(walked, seen),
    folders: walkFoldersBack(folderDeltas, seen),
    seen,
    unknown: changeIds.filter((id) => !known.has(id)),
    keptRewrites: [...kept].map(({ path }) => path),
    emptyUndos: operations
      .flatMap(({ deltas }) => deltas)
      .filter(({ undoes, before, after }) => undoes && !exists(before) && !exists(after)),
  };
  await markUnavailable(store, preview.files);
  await markBlocked(preview);
  return preview;
}

export async function snapshotWithParents(store: PlanningStore, wanted: string[]): Promise<Map<string, PathSnapshot>> {
  const paths = [...new Set(wanted.flatMap((path) => [path, ...ancestorsOf(path)]))];
  const snapshots = await store.snapshot(paths);
  return new Map(paths.map((path, at) => [path, snapshots[at] ?? { state: ABSENT }]));
}

/** Restoring a file onto an occupied path is a conflict, unless the undo also removes the file that is there. */
function joinAtSamePath(tracks: FileTrack[], seen: UndoPreview['seen']): FileTrack[] {
  const holders = new Map(tracks.filter(({ now }) => exists(now.state)).map((track) => [track.now.path, track]));
  const joined = new Set(tracks);
  for (const track of tracks.filter((each) => arrives(each) && !exists(each.now.state) && !isHidden(each))) {
    const { path } = track.undone;
    const [holder, state] = [holders.get(path), seen.get(path)?.state ?? ABSENT];
    if (holder ? exists(holder.undone.state) : !exists(state) || state.kind === 'folder') continue;
    if (track.userVersion || holder?.userVersion) continue;
    if (holder) joined.delete(holder);
    track.conflict ||= holder ? holder.conflict : !sameContent(state, track.undone.state);
    if (!holder && sameContent(state, track.undone.state)) track.undone = { path, state };
    track.deltas.unshift(...(holder?.deltas ?? []));
    track.now = { path, state };
    holders.set(path, track);
  }
  return [...joined];
}

function walkFoldersBack(deltas: Delta[], seen: UndoPreview['seen']): FileTrack[] {
  const tracks = new Map<string, FileTrack>();
  for (const delta of deltas) {
    const { path, before, after } = delta;
    const found = seen.get(path)?.state;
    const track = tracks.get(path) ?? newTrack({ path, state: found?.kind === 'folder' ? found : ABSENT });
    const current = track.undone.state;
    track.deltas.push(delta);
    if (exists(before) ? sameState(current, after) : exists(after)) track.undone = { path, state: before };
    tracks.set(path, track);
  }
  return [...tracks.values()];
}

async function markUnavailable(store: PlanningStore, tracks: FileTrack[]): Promise<void> {
  const needs = tracks.flatMap((track) =>
    outcomesOf(track).flatMap(({ undone: { state } }) =>
      state.kind === 'file' && !sameContent(state, track.now.state) ? [{ track, hash: state.hash ?? '' }] : [],
    ),
  );
  const intact = await store.verifyBlobs(needs.map(({ hash }) => hash));
  needs.forEach(({ track }, at) => (track.unavailable ||= !intact[at]));
}

/** Returns a test for whether a path will be empty once the `acting` files have moved or been deleted. */
function emptyAfterUndo({ seen, folders }: UndoPreview, acting: FileTrack[]): (path: string) => boolean {
  const vacated = new Set(acting.filter(leaves).map(({ now }) => now.path));
  const removable = new Set(folders.filter(leaves).map(({ now }) => now.path));
  const isEmptied = (path: string): boolean =>
    vacated.has(path) ||
    (removable.has(path) && (seen.get(path)?.names ?? []).every((name) => isEmptied(`${path}/${name}`)));
  return isEmptied;
}

/** Returns a function that reserves a path for a file or folder, or gives false if it is taken. */
export function pathAllocator(
  preview: UndoPreview,
  acting: FileTrack[],
): (path: string, asFolder?: boolean) => boolean {
  const { seen } = preview;
  const isEmptied = emptyAfterUndo(preview, acting);
  const claimed = new Map<string, 'file' | 'folder'>();
  const kindAt = (path: string): string => seen.get(path)?.state.kind ?? 'absent';
  const holdsFolder = (path: string): boolean =>
    claimed.get(path) !== 'file' && (['absent', 'folder'].includes(kindAt(path)) || isEmptied(path));
  return (path, asFolder = false) => {
    const free = asFolder ? holdsFolder(path) : !claimed.has(path) && (kindAt(path) === 'absent' || isEmptied(path));
    if (!free || !ancestorsOf(path).every(holdsFolder)) return false;
    for (const folder of ancestorsOf(path)) claimed.set(folder, 'folder');
    claimed.set(path, asFolder ? 'folder' : 'file');
    return true;
  };
}

/** A file in conflict may stay where it is, and so block the next. */
async function markBlocked(preview: UndoPreview): Promise<void> {
  for (let settled = false; !settled;) {
    await yieldToUi();
    const acting = preview.files.filter(({ conflict, unavailable }) => !conflict && !unavailable);
    const claim = pathAllocator(preview, acting);
    const blocked = acting.filter((track) => arrives(track) && !claim(track.undone.path));
    for (const track of blocked) track.conflict = true;
    settled = blocked.length === 0;
  }
}

export function actionOf(track: FileTrack): UndoStep['action'] {
  if (track.unavailable) return 'unavailable';
  if (isNoOp(track) && !track.userVersion && !track.parts) return 'none';
  if (track.conflict || track.parts) return 'conflict';
  if (!exists(track.undone.state)) return 'delete';
  return leaves(track) ? 'move' : track.merged ? 'merge' : 'restore';
}

/** Only a file that holds exactly what a file tool wrote is removed for good. */
export const goesToTrash = (track: FileTrack): boolean =>
  exists(track.now.state) &&
  track.now.state.kind !== 'folder' &&
  !exists(track.undone.state) &&
  (track.conflict ||
    track.merged ||
    !track.deltas.every(({ written, before, after }) => written || sameContent(before, after)));

/** A folder that will still hold something stays. */
export function folderActionOf(preview: UndoPreview): (folder: FileTrack) => UndoStep['action'] {
  const acting = preview.files.filter((track) => !track.unavailable && !track.conflict);
  const [claim, isEmptied] = [pathAllocator(preview, acting), emptyAfterUndo(preview, acting)];
  const filled = new Set(acting.filter(arrives).flatMap(({ undone }) => ancestorsOf(undone.path)));
  return (folder) => {
    const { path } = folder.now;
    if (leaves(folder) && (filled.has(path) || !isEmptied(path))) return 'none';
    return arrives(folder) && !claim(path, true) ? 'none' : actionOf(folder);
  };
}
