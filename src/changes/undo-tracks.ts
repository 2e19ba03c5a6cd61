import { ancestorsOf } from '../core/ancestors';
import { bytesOf, textOf } from '../core/file-text';
import { breathe } from '../core/pace';
import { folderOf, nameOf } from '../core/place';
import {
  ABSENT,
  type CheckpointStore,
  type Delta,
  type FileState,
  type Operation,
  type PathState,
  sameContent,
} from '../core/system/checkpoints';
import { breaksFormat, mergeUndo } from './merge';
import { type Fate, follow, indexOperation, isFolderDelta } from './undo-lineage';

/** All that planning may do: it never touches the vault. */
export type Evidence = Pick<CheckpointStore, 'history' | 'look' | 'find' | 'read' | 'intact' | 'save'>;

export interface Version {
  path: string;
  state: PathState;
}

/** One file, walked back through the changes being undone. */
export interface Track {
  now: Version;
  /** As undoing would leave it, later edits giving way where they overlap. */
  undone: Version;
  /** Newest first. */
  deltas: Delta[];
  /**
   * Set where the walk met an overlap only after taking back later changes: the user's version, which those had buried.
   */
  mine?: Pick<Track, 'undone' | 'deltas'>;
  merged: boolean;
  conflict: boolean;
  unavailable: boolean;
}

/** Larger files are neither merged nor shown. */
const MAX_TEXT_BYTES = 20e6;

export async function readText(store: Pick<Evidence, 'read'>, state: PathState): Promise<string | null> {
  const bytes = state.kind === 'file' && state.hash && state.size <= MAX_TEXT_BYTES && (await store.read(state.hash));
  return bytes ? textOf(bytes) : null;
}

export const parentsOf = (deltas: Delta[]): Set<string> =>
  new Set(deltas.flatMap(({ path, from }) => [...ancestorsOf(path), ...ancestorsOf(from ?? '')]));

/** The wanted deltas, with the hidden ones that serve them. */
export function select(operations: Operation[], ids: string[]): Set<Delta> {
  const wanted = new Set(ids);
  return new Set(
    operations.flatMap(({ deltas }) => {
      const chosen = deltas.filter(({ id, accompanies }) => wanted.has(accompanies ?? id));
      const parents = parentsOf(chosen);
      const isParent = (delta: Delta): boolean =>
        !!delta.hidden && !delta.accompanies && isFolderDelta(delta) && parents.has(delta.path);
      return [...chosen, ...deltas.filter(isParent)];
    }),
  );
}

export const newTrack = (now: Version): Track => ({
  now,
  undone: now,
  deltas: [],
  merged: false,
  conflict: false,
  unavailable: false,
});

/** Takes back the selected file deltas, newest first, on paper. */
export async function walkBack(store: Evidence, operations: Operation[], selected: Set<Delta>): Promise<Track[]> {
  const indexes = operations.map(indexOperation);
  const fates = new Map<Delta, Fate>();
  for (const [at, { deltas }] of [...operations.entries()].reverse()) {
    const later = indexes.slice(at + 1);
    for (const delta of deltas.filter((each) => selected.has(each) && !isFolderDelta(each))) {
      await breathe();
      fates.set(delta, follow(delta, later, selected));
    }
  }
  const places = await locate(store, fates);
  const [trackOf, trackAt] = [new Map<Delta, Track>(), new Map<string, Track>()];
  for (const [delta, fate] of fates) {
    await breathe();
    const now = places.get(delta) ?? { path: delta.path, state: ABSENT };
    const known = 'next' in fate ? trackOf.get(fate.next) : now.state.kind !== 'absent' && trackAt.get(now.path);
    const track = known || newTrack(now);
    // A file that has been taken out of the trash is no longer a mere copy.
    if (delta.hidden && track.undone.path !== delta.path) continue;
    if (now.state.kind !== 'absent') trackAt.set(now.path, track);
    trackOf.set(delta, track);
    const { undone, deltas, conflict } = track;
    await revert(store, track, delta);
    const buried = undone.state.kind !== 'absent' && !sameContent(undone.state, track.now.state);
    if (track.conflict && !conflict && buried) track.mine = { undone, deltas };
  }
  return [...new Set(trackOf.values())];
}

/** Where each file really is. One that is missing is sought by its inode, since the user may have renamed it. */
async function locate(store: Evidence, fates: Map<Delta, Fate>): Promise<Map<Delta, Version>> {
  const ends = [...fates].flatMap(([delta, fate]) => ('next' in fate ? [] : [{ delta, ...fate }]));
  const places = new Map<Delta, Version>();
  const settle = async (leads: typeof ends): Promise<void> => {
    const sightings = await store.look(leads.map(({ path }) => path));
    leads.forEach(({ delta, path, present }, at) => {
      const state = sightings[at]?.state ?? ABSENT;
      places.set(delta, { path, state: present && state.kind !== 'folder' ? state : ABSENT });
    });
  };
  await settle(ends);
  const lost = ends.filter(({ delta, node }) => node && !delta.hidden && places.get(delta)?.state.kind === 'absent');
  if (lost.length === 0) return places;
  const found = await store.find(lost.map(({ node = '' }) => node));
  await settle(lost.flatMap((end, at) => (found[at] ? [{ ...end, path: found[at], present: true }] : [])));
  return places;
}

async function revert(store: Evidence, track: Track, delta: Delta): Promise<void> {
  const { before, after } = delta;
  const current = track.undone.state;
  track.deltas = [...track.deltas, delta];
  let state = current;
  if (delta.from !== undefined) track.conflict ||= delta.mixed ?? false;
  if (!sameContent(before, after) && !sameContent(current, before)) {
    track.conflict ||= delta.mixed ?? false;
    state = sameContent(current, after) ? before : await mergeInto(store, track, delta);
  }
  if (state.kind === 'file' && current.kind === 'file') {
    const revertsMode = before.kind === 'file' && after.kind === 'file' && current.mode === after.mode;
    state = { ...state, mode: revertsMode ? before.mode : current.mode };
  }
  track.undone = {
    path: delta.from === undefined ? track.undone.path : moveBack(track, delta.from, delta.path),
    state,
  };
}

/** The folder and the name are merged apart: if the AI filed a note and the user then named it, the name stays. */
function moveBack(track: Track, from: string, to: string): string {
  const merge = (part: (path: string) => string): string => {
    const [before, after, current] = [part(from), part(to), part(track.undone.path)];
    if (before === after) return current;
    track.conflict ||= current !== after && current !== before && track.undone.state.kind !== 'absent';
    return before;
  };
  const [folder, name] = [merge(folderOf), merge(nameOf)];
  return folder === '' ? name : `${folder}/${name}`;
}

async function mergeInto(store: Evidence, track: Track, { before, after }: Delta): Promise<PathState> {
  const { path, state } = track.undone;
  const [old, base, current] = await Promise.all([before, after, state].map((each) => readText(store, each)));
  if (typeof old !== 'string' || typeof base !== 'string' || typeof current !== 'string') {
    track.conflict = true;
    return before;
  }
  const { text, clean } = await mergeUndo(old, base, current);
  const broken = await breaksFormat(path, text, [old, current]);
  track.conflict ||= !clean || broken;
  track.merged = true;
  if (broken) return before;
  const bytes = bytesOf(text);
  return { ...(state as FileState), hash: await store.save(bytes), size: bytes.length, mtime: 0 };
}
