import { folderOf, foldPath } from '../../paths';
import { isWithinAny } from '../../paths/ancestors';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import { TRASH } from '../../vault/place';
import {
  ABSENT,
  type ChangeIntent,
  isOutside,
  type PathChange,
  sameContent,
  sameState,
  type UndoIntent,
} from '../store';
import { checkBlobs } from './blobs';
import { opaqueFolderState, type Entry, type Limits, stateOf } from './entry';
import type { PendingOperation } from './store-index';
import type { StoreLog } from './log';
import { type SaveLevel, Scan, type ScanOptions } from './scan';
import type { VaultTree } from './tree';

export interface OpenStore {
  log: StoreLog;
  tree: VaultTree;
  limits: Limits;
}

export const scanVault = (store: OpenStore, options: ScanOptions, depth: SaveLevel | null): Promise<void> =>
  scanPaths(store, [''], options, () => depth);

export async function scanPaths(
  { log, tree, limits }: OpenStore,
  paths: Iterable<string>,
  options: ScanOptions & { shallow?: boolean },
  depth: (path: string) => SaveLevel | null,
): Promise<void> {
  await log.read(() => undefined);
  const scan = new Scan(log, tree, limits, options);
  for (const path of paths) await scan.visit(path, depth, options.shallow);
  await scan.finish();
}

/** A file tool's checkpoint includes folders that scans skip, unless the tool only moves them. */
function scanOptionsFor({ scan, moves, sparesPrivate }: ChangeIntent): Pick<ScanOptions, 'everything' | 'private'> {
  const ends = new Set(moves.flatMap(({ from, to }) => [from, to]));
  return { everything: (folder) => !scan && !isWithinAny(folder, ends), private: !sparesPrivate };
}

/** Saves the present state of all that a change may touch, and journals it. */
export async function beginChange(store: OpenStore, given: ChangeIntent, signal?: AbortSignal): Promise<void> {
  const { log, tree } = store;
  const intent = { ...given, paths: rootsOf(tree, given) };
  const options = { ...scanOptionsFor(intent), strict: true, signal };
  if (intent.scan && !intent.late) await scanVault(store, options, 'baseline');
  await scanPaths(store, intent.paths, options, () => 'small');
  // A rename loses nothing, so a video is not copied to be moved.
  const moved = new Set(intent.moves.map(({ from }) => from));
  const atRisk = intent.paths
    .flatMap((root) => [root, ...log.index.under(root)])
    .filter((path) => !isWithinAny(path, moved) && (options.private || !log.index.isPrivate(path)));
  await ensureSaved(store, atRisk, options);
  tree.requireRoom(intent.writes?.map(({ size }) => size) ?? []);
  signal?.throwIfAborted();
  await log.use((open) => open.commit({ type: 'begin', intent, trash: intent.scan ? null : tree.names(TRASH) }));
}

/** Saves what an undo is about to overwrite or delete, and journals it. */
export async function beginUndo(store: OpenStore, intent: UndoIntent): Promise<void> {
  const atRisk = intent.deltas.filter(({ before, after }) => before.kind === 'file' && !sameContent(before, after));
  if (!intent.cleared)
    await ensureSaved(
      store,
      atRisk.map(({ from, path }) => from ?? path),
      { strict: true, private: true },
    );
  store.tree.requireRoom(
    intent.deltas.flatMap(({ before, after }) =>
      after.kind === 'file' && !sameContent(before, after) ? [after.size] : [],
    ),
  );
  await store.log.use((open) => open.commit({ type: 'begin', intent, trash: null }));
}

/** Ensures that the store holds the content of each of these files. They must have just been scanned. */
async function ensureSaved(store: OpenStore, paths: string[], options: ScanOptions): Promise<void> {
  const { log, limits } = store;
  const files = (): { path: string; hash: string | null; size: number }[] =>
    paths.flatMap((path) => {
      const entry = log.index.entries.get(path);
      return entry?.kind === 'file' ? [{ path, hash: entry.hash, size: entry.size }] : [];
    });
  const unsaved = (): ReturnType<typeof files> => files().filter(({ hash }) => !hash || !log.index.blobs.has(hash));
  await checkBlobs(
    log,
    files().flatMap(({ hash }) => hash ?? []),
  );
  const missing = unsaved();
  if (missing.length === 0) return;
  if (missing.reduce((sum, { size }) => sum + size, 0) > limits.namedBytes) {
    throw new Error(`The files to be changed exceed the ${limits.namedBytes / 1e9} GB that one checkpoint can hold.`);
  }
  await scanPaths(
    store,
    missing.map(({ path }) => path),
    options,
    () => 'all',
  );
  const [unread] = unsaved();
  if (unread) throw new Error(`${unread.path} could not be read for the checkpoint.`);
}

/** The roots to watch: each path as given and as spelled on disk, or else its topmost missing ancestor. */
function rootsOf(tree: VaultTree, { paths, scan }: ChangeIntent): string[] {
  const spelled = paths.flatMap((path) => [path, tree.spelling(path), ...(scan ? [tree.spelling(path, true)] : [])]);
  const roots = new Set(spelled.map((path) => highestMissing(tree, path)));
  return [...roots].filter((root) => !scan || isOutside(root) || tree.reaches(root));
}

function highestMissing(tree: VaultTree, path: string): string {
  const folder = folderOf(path);
  return folder === '' || tree.lstat(tree.absolute(folder)) ? path : highestMissing(tree, folder);
}

/** Rescans what the pending change covers, and returns the differences. */
export async function observe(store: OpenStore, intent: ChangeIntent, trash: string[] | null): Promise<PathChange[]> {
  const { log, tree } = store;
  const options = { ...scanOptionsFor(intent), strict: false };
  // Only changes of case or normalisation: a path that now goes through a symlink leads to files never scanned.
  const respelled = intent.paths.flatMap((path) =>
    [tree.spelling(path)].filter((now) => foldPath(now) === foldPath(path)),
  );
  const roots = new Set([...intent.paths, ...respelled].filter((root) => !intent.scan || isOutside(root)));
  if (intent.scan) await scanVault(store, options, 'baseline');
  await scanPaths(store, roots, options, () => 'small');
  const changes = await differences(store, (path) =>
    intent.scan && !isOutside(path) ? tree.reaches(path) : isWithinAny(path, roots),
  );
  if (intent.scan) return changes;

  const earlier = new Set(trash);
  const trashed = (tree.names(TRASH) ?? []).filter((name) => !earlier.has(name)).map((name) => `${TRASH}/${name}`);
  const fresh = trash ? trashed : [TRASH];
  await scanPaths(store, fresh, options, () => 'small');
  const copies = fresh
    .flatMap((root) => [root, ...log.index.under(root)])
    .filter((path) => log.index.entries.has(path) && !isWithinAny(path, roots));
  return [
    ...changes,
    ...copies.map((path) => ({ path, before: stateOf(null), after: stateOf(log.index.entries.get(path)) })),
  ];
}

function differences({ log }: OpenStore, covers: (path: string) => boolean): Promise<PathChange[]> {
  return log.read(async ({ index: { pending, entries } }) => {
    const changes: PathChange[] = [];
    for (const [path, entry] of pending?.earlier ?? []) {
      if (shouldYield()) await yieldToUi();
      const [before, after] = [stateOf(entry), stateOf(entries.get(path))];
      if (pending && !sameState(before, after) && covers(path) && !wasUnlisted(path, pending))
        changes.push({ path, before, after });
    }
    return pending
      ? [...changes, ...unscannedMoves(pending, entries).filter(({ path }) => covers(folderOf(path)))]
      : [];
  });
}

/** Both ends of each move of something that scans skip, such as `node_modules` in a folder that was moved. */
function unscannedMoves({ earlier }: PendingOperation, entries: Map<string, Entry>): PathChange[] {
  const placesIn = (entryAt: (folder: string) => Entry | undefined): Map<string, string> =>
    new Map(
      [...earlier.keys()].flatMap((folder) => {
        const entry = entryAt(folder);
        const unscanned = Object.entries((entry?.kind === 'folder' && entry.unscanned) || {});
        return unscanned.map(([name, node]) => [node, `${folder}/${name}`]);
      }),
    );
  const now = placesIn((folder) => entries.get(folder));
  return [...placesIn((folder) => earlier.get(folder))].flatMap(([node, from]) => {
    const to = now.get(node) ?? from;
    if (to === from) return [];
    return [
      { path: from, before: opaqueFolderState(node), after: ABSENT },
      { path: to, before: ABSENT, after: opaqueFolderState(node) },
    ];
  });
}

/** The contents of a folder that was unreadable before are not new. */
function wasUnlisted(path: string, pending: PendingOperation): boolean {
  const folder = pending.earlier.get(folderOf(path));
  return path !== '' && ((folder?.kind === 'folder' && folder.unlisted) || wasUnlisted(folderOf(path), pending));
}
