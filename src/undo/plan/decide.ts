import { extensionOf, nameOf } from '../../paths';
import { ancestorsOf } from '../../paths/ancestors';
import type { ConflictChoices, LinkEffects } from '../checkpoints';
import { ABSENT, type Delta, sameContent } from '../store';
import type { ChosenTrack } from './choices';
import type { LinkDeps } from './layouts';
import { isFolderDelta } from './lineage';
import { rewritesToKeep } from './moved-text';
import {
  arrives,
  exists,
  goesToTrash,
  isHidden,
  isNoOp,
  leaves,
  snapshotWithParents,
  type UndoPreview,
  pathOf,
  pathAllocator,
} from './preview';
import { type PlanningStore, newTrack, parentsOf, type FileTrack } from './tracks';
import { chooseWholeMoves } from './whole-moves';

/** The deltas that carry out the undo, given the user's choices. A conflict without a choice is left alone. */
export async function planDeltas(
  deps: LinkDeps,
  asked: UndoPreview,
  choices: ConflictChoices,
  id: string,
): Promise<{ deltas: Delta[]; links: LinkEffects }> {
  const { store } = deps;
  const { preview, chosen, held } = await chooseWholeMoves(deps, asked, choices);
  const undone = new Set(
    [...chosen, ...preview.folders].flatMap((t) => ('beside' in t ? [] : t.deltas.map((d) => d.id))),
  );
  const serves = (track: FileTrack): boolean =>
    track.deltas.some(({ accompanies }) => !accompanies || undone.has(accompanies));
  // The user may have chosen to keep the moved text.
  const staying = rewritesToKeep(preview.operations, undone);
  const changing = chosen.filter((track) => serves(track) && !track.deltas.every((delta) => staying.has(delta)));
  const placed = await assignPaths(store, preview, changing);
  const { withLinksMended } = await import('./links');
  const { tracks: files, effects: links } = await withLinksMended(deps, preview, placed);
  const changed = new Set(files.flatMap(({ now, deltas }) => [now.path, ...deltas.map(({ path }) => path)]));
  links.kept.push(...new Set([...preview.keptRewrites, ...held].filter((path) => !changed.has(path))));
  const claim = pathAllocator(preview, files);
  for (const track of files.filter(arrives)) claim(track.undone.path);
  const wanted = preview.folders.filter((folder) => serves(folder) && (!isHidden(folder) || isTrashCopy(folder)));
  const homes = parentsOf([...files, ...wanted].flatMap(({ deltas }) => deltas));
  const folders = preview.folders
    .filter((folder) => serves(folder) && (!isHidden(folder) || isTrashCopy(folder) || homes.has(folder.now.path)))
    .map((folder) => (arrives(folder) && !claim(folder.now.path, true) ? { ...folder, undone: folder.now } : folder));
  const tracks: ChosenTrack[] = [...files, ...folders, ...newParents(preview, files, folders)];
  const acting = tracks.filter((track) => !isHidden(track) || !isNoOp(track));
  return { deltas: toDeltas(acting, preview.emptyUndos, id), links };
}

const isTrashCopy = ({ deltas }: FileTrack): boolean => deltas.some(({ accompanies }) => accompanies);

/** Never overwrites an unrelated file: if the path is taken, the restored file gets a free name next to it. */
async function assignPaths(store: PlanningStore, preview: UndoPreview, tracks: ChosenTrack[]): Promise<ChosenTrack[]> {
  const claim = pathAllocator(preview, tracks);
  const arriving = tracks.filter(arrives).sort((a, b) => Number(a.conflict) - Number(b.conflict));
  const blocked = arriving.filter((track) => track.beside || !claim(track.undone.path));
  const dropped = new Set(blocked.filter(isHidden));
  for (const track of blocked.filter((each) => !dropped.has(each))) {
    const { path, state } = track.undone;
    track.beside ||= !exists(track.now.state);
    // If an ancestor is now a file, the vault's root is used instead.
    const homes = [path, nameOf(path)];
    for (let attempt = 0; track.undone.path === path; attempt++) {
      const name = besideName(homes[attempt % 2] ?? path, Math.floor(attempt / 2));
      for (const [each, snapshot] of await snapshotWithParents(store, [name])) preview.seen.set(each, snapshot);
      if (claim(name)) track.undone = { path: name, state };
    }
  }
  return tracks.filter((track) => !dropped.has(track));
}

function besideName(path: string, attempt: number): string {
  const end = path.length - (extensionOf(path) ? extensionOf(path).length + 1 : 0);
  return `${path.slice(0, end)} (undone${attempt ? ` ${attempt + 1}` : ''})${path.slice(end)}`;
}

/** Folders that must be made for files to come back to, so that a redo takes them away again. */
function newParents({ seen }: UndoPreview, files: FileTrack[], folders: FileTrack[]): FileTrack[] {
  const planned = new Set(folders.filter(arrives).map(({ now }) => now.path));
  const needed = new Set([...files, ...folders].filter(arrives).flatMap(({ undone }) => ancestorsOf(undone.path)));
  return [...needed]
    .filter((path) => !planned.has(path) && seen.get(path)?.state.kind !== 'folder')
    .map((path) => ({
      ...newTrack({ path, state: ABSENT }),
      undone: { path, state: { kind: 'folder', mode: 0o755 } },
    }));
}

function toDeltas(tracks: ChosenTrack[], emptyUndos: Delta[], id: string): Delta[] {
  // Redoing a deletion puts its copy back in the trash. A second one is needed only if the file has been edited since.
  const copies = new Map(
    tracks
      .filter(arrives)
      .flatMap(({ deltas, undone }) => deltas.map(({ accompanies }) => [accompanies, undone.state])),
  );
  const deltas = tracks.map((track, at): Delta => {
    const { now, undone, beside, partly } = track;
    const hidden = isHidden(track);
    const isCopied = track.deltas.some((delta) => sameContent(copies.get(delta.id) ?? ABSENT, now.state));
    const trash = !hidden && goesToTrash(track) && !isCopied;
    const ended = arrives(track) && !hidden && !beside ? emptyUndos.filter(({ path }) => path === undone.path) : [];
    return {
      id: `${id}:${at}:${pathOf(track)}`,
      path: exists(undone.state) ? undone.path : now.path,
      before: now.state,
      after: undone.state,
      undoes: [...track.deltas.filter((delta) => hidden || !delta.hidden), ...ended].map((delta) => delta.id),
      ...(leaves(track) && arrives(track) && { from: now.path }),
      ...(hidden && { hidden }),
      ...(beside && { beside }),
      ...(trash && { trash }),
      ...(partly && { partly: partly.map((delta) => delta.id) }),
    };
  });
  // A redo must reach every hidden delta: as a parent of a visible one, or by accompanying it.
  const visible = deltas.filter(({ hidden }) => !hidden);
  const successors = new Map(visible.flatMap((delta) => delta.undoes?.map((undone) => [undone, delta.id]) ?? []));
  const parents = parentsOf(deltas);
  return deltas.map((delta, at) => {
    if (!delta.hidden || (isFolderDelta(delta) && parents.has(delta.path))) return delta;
    const served = tracks[at]?.deltas.map(({ accompanies = '' }) => successors.get(accompanies)).find(Boolean);
    return { ...delta, accompanies: served ?? visible[0]?.id };
  });
}
