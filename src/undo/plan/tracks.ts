import { type MergePart, undoParts } from '../../merge/merge';
import { folderOf, nameOf } from '../../paths';
import { ancestorsOf } from '../../paths/ancestors';
import { yieldToUi } from '../../platform/yield-to-ui';
import { bytesOf, textOf } from '../../text/file-text';
import type { Vault } from '../../vault/vault';
import {
  ABSENT,
  type CheckpointStore,
  type Delta,
  type FileState,
  MAX_TEXT_BYTES,
  type Operation,
  type PathState,
  sameContent,
  sameState,
} from '../store';
import { undoStates } from '../undo-state';
import { allKept, allUndone, clashesIn, partsBetween } from './clashes';
import { type FileLineage, traceLineage, indexOperation, isFolderDelta } from './lineage';
import { locate } from './locate';

/** The store's methods that do not change the vault. */
export type PlanningStore = Pick<
  CheckpointStore,
  'history' | 'snapshot' | 'find' | 'findLookalikes' | 'read' | 'verifyBlobs' | 'save'
>;

interface FileVersion {
  path: string;
  state: PathState;
}

/** One file's current state, and its state after the selected changes are undone. */
export interface FileTrack {
  now: FileVersion;
  /** The state after the undo. Where later edits overlap, the undo wins. */
  undone: FileVersion;
  /** Newest first. */
  deltas: Delta[];
  /** The text of `undone`, where it has clashes with later edits. */
  parts?: MergePart[];
  /** Those of `deltas` that `undone` takes back only in part. */
  partly?: Delta[];
  /** The user's version, which later changes had replaced. Set if a conflict appeared only after undoing those. */
  userVersion?: Pick<FileTrack, 'undone' | 'deltas' | 'partly'>;
  merged: boolean;
  /** It was not asked for, and changes only so that its links go on working. */
  relinked?: boolean;
  /** A conflict over the whole file: its name, its existence, or content that cannot be merged. */
  conflict: boolean;
  /** Set while the conflict is only that the user has renamed or moved the file again: the path that they gave it. */
  userPath?: string;
  /** See `Located`. It makes a conflict, as only the user can tell. */
  resembles?: string;
  unavailable: boolean;
}

export async function readText(store: Pick<PlanningStore, 'read'>, state: PathState): Promise<string | null> {
  const bytes = state.kind === 'file' && state.hash && state.size <= MAX_TEXT_BYTES && (await store.read(state.hash));
  return bytes ? textOf(bytes) : null;
}

export async function withText(store: PlanningStore, { path, state }: FileVersion, text: string): Promise<FileVersion> {
  const bytes = bytesOf(text);
  return { path, state: { ...(state as FileState), hash: await store.save(bytes), size: bytes.length, mtime: 0 } };
}

export const parentsOf = (deltas: Delta[]): Set<string> =>
  new Set(deltas.flatMap(({ path, from }) => [...ancestorsOf(path), ...ancestorsOf(from ?? '')]));

/** The requested deltas, plus their hidden parent folders and trash copies. */
export function selectDeltas(operations: Operation[], ids: string[]): Set<Delta> {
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

/** An undo's rewrite of links, in a file that it was not asked to restore. */
export const isRelink = ({ undoes, from, hidden }: Delta): boolean => undoes?.length === 0 && !from && !hidden;

/** Adds the relinks made right on top of the selected deltas, which would otherwise clash as if the user had edited. */
export function withRelinks(operations: Operation[], selected: Set<Delta>): Set<Delta> {
  const deltas = operations.flatMap((operation) => operation.deltas);
  const undone = undoStates(deltas.filter(({ undoes }) => undoes));
  const [all, last] = [new Set(selected), new Map<string, PathState>()];
  for (const delta of deltas) {
    const isOnTop = sameContent(last.get(delta.path) ?? ABSENT, delta.before);
    if (isRelink(delta) && isOnTop && !undone.has(delta.id)) all.add(delta);
    if (all.has(delta)) last.set(delta.path, delta.after);
  }
  return all;
}

export const newTrack = (now: FileVersion): FileTrack => ({
  now,
  undone: now,
  deltas: [],
  merged: false,
  conflict: false,
  unavailable: false,
});

/** Simulates undoing the selected file deltas, newest first. */
export async function walkBack(
  store: PlanningStore,
  vault: Pick<Vault, 'follow'>,
  operations: Operation[],
  selected: Set<Delta>,
): Promise<FileTrack[]> {
  const indexes = operations.map(indexOperation);
  const lineages = new Map<Delta, FileLineage>();
  for (const [at, { deltas }] of [...operations.entries()].reverse()) {
    const later = indexes.slice(at + 1);
    for (const delta of deltas.filter((each) => selected.has(each) && !isFolderDelta(each))) {
      await yieldToUi();
      lineages.set(delta, traceLineage(delta, later, selected));
    }
  }
  const places = await locate({ store, vault }, operations, lineages);
  const [trackOf, trackAt] = [new Map<Delta, FileTrack>(), new Map<string, FileTrack>()];
  for (const { newest: delta, lineage, deltas: run } of runsOf(lineages)) {
    await yieldToUi();
    const { resembles, ...now } = places.get(delta) ?? { path: delta.path, state: ABSENT };
    const known = 'next' in lineage ? trackOf.get(lineage.next) : now.state.kind !== 'absent' && trackAt.get(now.path);
    const track = known || newTrack(now);
    // A file that was taken out of the trash is no longer a trash copy, so it stays.
    if (delta.hidden && track.undone.path !== delta.path) continue;
    if (resembles) Object.assign(track, { resembles, conflict: true, userPath: undefined });
    if (now.state.kind !== 'absent') trackAt.set(now.path, track);
    for (const each of run) trackOf.set(each, track);
    const { undone, deltas, conflict, parts } = track;
    track.deltas = [...deltas, ...run];
    await revert(store, track, netOf(delta, run.at(-1) ?? delta));
    if (conflict || !track.conflict) continue;
    const userVersion = parts ? await withText(store, undone, allKept(parts)) : undone;
    if (userVersion.state.kind === 'absent' || sameContent(userVersion.state, track.now.state)) continue;
    track.userVersion = { undone: userVersion, deltas, ...(parts && { partly: deltas }) };
  }
  return [...new Set(trackOf.values())];
}

/**
 * Consecutive changes to one file with no outside edit between. They are undone together, so each clash is asked once.
 */
interface DeltaRun {
  newest: Delta;
  lineage: FileLineage;
  /** Newest first. */
  deltas: Delta[];
}

function runsOf(lineages: Map<Delta, FileLineage>): DeltaRun[] {
  const runs: DeltaRun[] = [];
  const byOldest = new Map<Delta, DeltaRun>();
  for (const [delta, lineage] of lineages) {
    const later = 'next' in lineage && leadsTo(delta, lineage.next) ? byOldest.get(lineage.next) : undefined;
    const run = later ?? { newest: delta, lineage, deltas: [] };
    if (!later) runs.push(run);
    if ('next' in lineage) byOldest.delete(lineage.next);
    run.deltas.push(delta);
    byOldest.set(delta, run);
  }
  return runs;
}

const leadsTo = (earlier: Delta, later: Delta): boolean =>
  [earlier, later].every(({ hidden, mixed }) => !hidden && !mixed) &&
  earlier.after.kind === 'file' &&
  earlier.path === (later.from ?? later.path) &&
  sameState(earlier.after, later.before);

function netOf(newest: Delta, oldest: Delta): Delta {
  const from = oldest.from ?? oldest.path;
  return { ...newest, before: oldest.before, from: from === newest.path ? undefined : from };
}

async function revert(store: PlanningStore, track: FileTrack, delta: Delta): Promise<void> {
  const { before, after } = delta;
  const current = track.undone.state;
  if (delta.from !== undefined && delta.mixed) [track.conflict, track.userPath] = [true, undefined];
  // A deleted file comes back where this deletion found it, wherever a later undo had put it.
  if (current.kind === 'absent' && after.kind === 'absent') track.undone = { path: delta.path, state: current };
  let state = await revertContent(store, track, delta);
  if (state.kind === 'file' && current.kind === 'file') {
    const revertsMode = before.kind === 'file' && after.kind === 'file' && current.mode === after.mode;
    state = { ...state, mode: revertsMode ? before.mode : current.mode };
  }
  track.undone = {
    path: delta.from === undefined ? track.undone.path : moveBack(track, delta.from, delta.path),
    state,
  };
}

/** Folder and name are merged separately: if the agent moved a note and the user renamed it, the new name stays. */
function moveBack(track: FileTrack, from: string, to: string): string {
  const merge = (part: (path: string) => string): string => {
    const [before, after, current] = [part(from), part(to), part(track.undone.path)];
    if (before === after) return current;
    const clashes = current !== after && current !== before && track.undone.state.kind !== 'absent';
    if (clashes && !track.conflict) [track.conflict, track.userPath] = [true, track.undone.path];
    return before;
  };
  const [folder, name] = [merge(folderOf), merge(nameOf)];
  return folder === '' ? name : `${folder}/${name}`;
}

async function revertContent(
  store: PlanningStore,
  track: FileTrack,
  { before, after, mixed }: Delta,
): Promise<PathState> {
  const { path, state } = track.undone;
  if (sameContent(before, after)) return state;
  const reverted = sameContent(state, before);
  if (reverted && (!track.parts || after.kind !== 'file')) return state;
  const exact = reverted ? state : sameContent(state, after) ? before : null;
  if (exact && !track.parts && !mixed) return exact;
  const [old, base, current] = await Promise.all([before, after, state].map((each) => readText(store, each)));
  if (typeof old !== 'string' || typeof base !== 'string' || typeof current !== 'string') {
    [track.conflict, track.parts, track.userPath] = [true, undefined, undefined];
    return before;
  }
  let parts = exact ? [old] : await undoParts(path, old, base, current);
  if (mixed || track.parts) {
    // Tracks both outcomes, with all clashes kept and with all undone. Any hunk of a mixed change may be the user's.
    const userVersion = track.parts ? allKept(track.parts) : current;
    const kept = mixed ? userVersion : allKept(await undoParts(path, old, base, userVersion));
    parts = partsBetween(path, kept, allUndone(parts));
  }
  track.parts = clashesIn(parts).length > 0 ? parts : undefined;
  track.merged = true;
  return exact ?? (await withText(store, track.undone, allUndone(parts))).state;
}
