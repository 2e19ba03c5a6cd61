import type { FileEdit } from '../diff/changes';
import { folderOf, foldPath, isWithin, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { TRASH } from '../vault/place';
import { DiskFullError, type Vault } from '../vault/vault';
import { isFolderDelta } from './plan/lineage';
import {
  ABSENT,
  type CheckpointStore,
  type Delta,
  isOutside,
  type PathState,
  sameContent,
  sameState,
  type UndoIntent,
} from './store';
import { findInTrash, moveToTrash } from './trash';

export interface UndoDeps {
  store: CheckpointStore;
  vault: Pick<Vault, 'apply' | 'saveEditors' | 'closeEditors' | 'locateAll' | 'follow' | 'links'>;
}

interface RestoreResult {
  /** The deltas that were actually applied. */
  deltas: Delta[];
  error?: unknown;
}

/** Larger files are not passed through memory. */
const MAX_VAULT_BYTES = 20e6;
const OWNER_ACCESS = 0o700;

const isShown = (path: string): boolean => !isOutside(path) && !/(^|\/)\./.test(path);

const sourceOf = ({ from, path }: Delta): string => from ?? path;

async function stateAt(store: CheckpointStore, path: string): Promise<PathState> {
  return (await store.snapshot([path]))[0]?.state ?? ABSENT;
}

/**
 * Carries out a journalled undo. First the files that are in the way of others are moved aside, which is journalled too;
 * after that no two steps share a path, so each can be repeated after a crash. Deletions come last.
 */
export async function restore(deps: UndoDeps, intent: UndoIntent, resumed: boolean): Promise<RestoreResult> {
  const folders = intent.deltas.filter(isFolderDelta).sort((a, b) => b.path.length - a.path.length);
  const files = intent.deltas.filter((delta) => !isFolderDelta(delta));
  const { aside, inTheWay } = obstacles(intent, files, folders);
  const copies = copiesAmong(files.filter((delta) => !aside.has(delta)));
  const result: RestoreResult = { deltas: [] };
  const attempt = (step: Promise<unknown>): Promise<unknown> =>
    step.catch((error: unknown) => (result.error ??= error));

  const opened = folders.filter(({ before, after }) => before.kind === 'folder' && isAccessible(after));
  for (const folder of opened.toReversed()) await attempt(setFolder(deps, folder));
  if (!intent.cleared && aside.size + inTheWay.length > 0) await attempt(clearTheWay(deps, intent, aside, inTheWay));
  if (result.error === undefined) {
    // What goes to the trash is last, as it may take a name there that has just come free.
    const rank = ({ after, trash }: Delta): number => (trash ? 2 : Number(after.kind === 'absent'));
    for (const delta of files.toSorted((a, b) => rank(a) - rank(b))) {
      const source = aside.get(delta) ?? sourceOf(delta);
      await attempt(restoreFile(deps, delta, { source, copy: copies.get(delta), resumed }, result.deltas));
    }
    for (const folder of folders) if (!inTheWay.includes(folder)) await attempt(setFolder(deps, folder));
  }
  // Files are still aside only after a failure.
  for (const [delta, path] of aside) await attempt(move(deps, path, sourceOf(delta), true));
  for (const folder of folders) {
    const state = await stateAt(deps.store, folder.path);
    const after = state.kind === 'folder' ? state : ABSENT;
    if (!sameState(after, folder.before) || (!folder.hidden && !result.error)) result.deltas.push({ ...folder, after });
  }
  return result;
}

const isAccessible = (state: PathState): boolean =>
  state.kind === 'folder' && (state.mode & OWNER_ACCESS) === OWNER_ACCESS;

/** For each file that arrives, the very same file that goes from another place, as into or out of the trash. */
function copiesAmong(files: Delta[]): Map<Delta, Delta> {
  const nodeOf = (state: PathState): string | undefined => (state.kind === 'file' ? state.node : undefined);
  const going = files.filter(({ before, after, trash }) => nodeOf(before) && after.kind === 'absent' && !trash);
  const byNode = new Map(going.map((delta) => [nodeOf(delta.before), delta]));
  return new Map(
    files.flatMap((delta): [Delta, Delta][] => {
      const copy = delta.before.kind === 'absent' && byNode.get(nodeOf(delta.after));
      return copy ? [[delta, copy]] : [];
    }),
  );
}

/** Moving the file, in place of writing one and removing the other, keeps its creation time. True if it is there. */
async function takeOver(deps: UndoDeps, { path }: Delta, copy: Delta): Promise<boolean> {
  const holdsCopy = async (at: string): Promise<boolean> => sameState(await stateAt(deps.store, at), copy.before);
  await deps.vault.closeEditors(copy.path);
  const isFree = (await stateAt(deps.store, path)).kind === 'absent';
  if (isFree && (await holdsCopy(copy.path))) await succeeds(move(deps, copy.path, path));
  return holdsCopy(path);
}

/** Names that differ only in case count as the same, as they do on most disks. */
function obstacles(
  { id }: UndoIntent,
  files: Delta[],
  folders: Delta[],
): { aside: Map<Delta, string>; inTheWay: Delta[] } {
  const arrivals = [...files, ...folders].filter(
    (d) => d.after.kind !== 'absent' && (d.from || d.before.kind === 'absent'),
  );
  const taken = new Set(arrivals.map(({ path }) => foldPath(path)));
  const blocks = (path: string): boolean => [path, ...ancestorsOf(path)].some((each) => taken.has(foldPath(each)));
  const leaving = files.filter((d) => d.before.kind !== 'absent' && (d.from || d.after.kind === 'absent'));
  const asidePath = (path: string, at: number): string => {
    const top = [path, ...ancestorsOf(path)].findLast((each) => taken.has(foldPath(each))) ?? path;
    return `${folderOf(top) && `${folderOf(top)}/`}restoring ${id.slice(0, 8)}-${at} ${nameOf(path).slice(-60)}`;
  };
  return {
    aside: new Map(leaving.filter((d) => blocks(sourceOf(d))).map((d, at) => [d, asidePath(sourceOf(d), at)])),
    inTheWay: folders.filter(
      ({ path, before, after }) => before.kind === 'folder' && after.kind === 'absent' && blocks(path),
    ),
  };
}

async function clearTheWay(
  deps: UndoDeps,
  intent: UndoIntent,
  aside: Map<Delta, string>,
  folders: Delta[],
): Promise<void> {
  for (const [delta, path] of aside) await move(deps, sourceOf(delta), path, true);
  for (const folder of folders) await setFolder(deps, folder);
  await deps.store.begin({ ...intent, cleared: true });
}

async function setFolder({ store }: UndoDeps, { path, before, after }: Delta): Promise<void> {
  const [{ state, names = [] } = { state: ABSENT }] = await store.snapshot([path]);
  if (sameState(before, after) || sameState(state, after)) return;
  if (after.kind === 'absent' && (state.kind !== 'folder' || names.length > 0)) return;
  await store.put({ path, before: state, after });
}

/** Goes through Obsidian where possible, so that open tabs follow the file. */
async function move({ store, vault }: UndoDeps, from: string, to: string, ifThere = false): Promise<void> {
  if (ifThere && (await stateAt(store, from)).kind === 'absent') return;
  const isKnown = isShown(from) || isWithin(from, TRASH);
  const throughVault = isKnown && isShown(to) && (await stateAt(store, from)).kind === 'file';
  if (throughVault && (await succeeds(vault.apply([{ kind: 'move', from, to }])))) return;
  await store.rename(from, to);
}

/** The vault refuses private notes and paths that are not indexed yet. The caller then uses the disk directly. */
const succeeds = (work: Promise<void>): Promise<boolean> =>
  work.then(
    () => true,
    (error: unknown) => (error instanceof DiskFullError ? Promise.reject(error) : false),
  );

/** Adds to `done` what it did, also when it then fails. */
async function restoreFile(
  deps: UndoDeps,
  delta: Delta,
  { source, copy, resumed }: { source: string; copy?: Delta; resumed: boolean },
  done: Delta[],
): Promise<void> {
  const { path, before, after, from } = delta;
  if (!from && sameState(before, after)) return void done.push(delta);
  if (from) await move(deps, source, path, resumed);
  const expected = copy && (await takeOver(deps, delta, copy)) ? copy.before : before;
  const at = after.kind === 'absent' ? source : path;
  // Typing that is not yet saved would go with the file.
  if (after.kind === 'absent') await deps.vault.closeEditors(at);
  let state = await stateAt(deps.store, at);
  // A huge file gets its hash only once it has been saved for this undo, and a redo needs that.
  const found = before.kind === 'file' && !before.hash && sameState(state, before) ? state : before;
  if (from && state.kind === 'absent') throw new Error(`${from} is no longer there.`);
  let trashed = delta.trash && resumed && state.kind === 'absent' ? await findInTrash(deps.store, delta) : [];
  try {
    if (!sameState(before, after) && !sameState(state, after)) {
      const hasChanged = !sameContent(state, expected) && !sameContent(state, after);
      if (hasChanged && (resumed || after.kind === 'absent')) throw changed(path);
      if (delta.trash) trashed = await moveToTrash(deps.store, delta, at, state);
      else state = await write(deps, at, hasChanged ? expected : state, after);
    }
  } catch (error) {
    if (from || expected !== before) done.push({ ...delta, after: expected, undoes: [] });
    throw error;
  }
  // Text that the user has typed since is not recorded as part of the undo.
  done.push({ ...delta, before: found, after: sameState(state, after) ? state : after }, ...trashed);
}

const changed = (path: string): Error =>
  new Error(`${path} changed while it was being restored, and was left as it is.`);

/** Returns the state that it leaves. In an open note, the vault keeps what has been typed since `before`. */
async function write(
  { store, vault }: UndoDeps,
  path: string,
  before: PathState,
  after: PathState,
): Promise<PathState> {
  const edit = await asEdit(store, path, before, after);
  const applied = edit && (await succeeds(vault.apply([edit])));
  // The vault may have refused because of typing that is not on disk yet.
  if (!applied) await vault.saveEditors();
  const state = await stateAt(store, path);
  if (sameState(state, after) || (applied && !sameContent(state, after))) return state;
  if (!applied && !sameContent(state, before)) throw changed(path);
  await store.put({ path, before: state, after });
  return stateAt(store, path);
}

/** Null for what only the store can put in place: a link, a mode, a huge file, or a new one that Obsidian would not show. */
async function asEdit(
  store: CheckpointStore,
  path: string,
  now: PathState,
  after: PathState,
): Promise<FileEdit | null> {
  const read = async (state: PathState): Promise<Uint8Array | null> =>
    state.kind === 'file' && state.hash && state.size <= MAX_VAULT_BYTES ? store.read(state.hash) : null;
  if (sameContent(now, after)) return null;
  const [before, bytes] = [await read(now), await read(after)];
  return bytes && (before || (now.kind === 'absent' && isShown(path)))
    ? { kind: 'write', path, before, after: bytes, private: true }
    : null;
}
