/** Where files and headings were at some time, against where an undo leaves them. */
import { type AnchorChanges, anchorChanges, subpathAfter } from '../../markdown/anchors';
import type { Retarget } from '../../markdown/link-rewrites';
import { LinkSpelling } from '../../markdown/link-spelling';
import { pathsAfter } from '../../markdown/moved-paths';
import { asObsidianSpells, extensionOf, foldPath, isAbsolute, isWithin } from '../../paths';
import { once } from '../../platform/once';
import { yieldToUi } from '../../platform/yield-to-ui';
import { TRASH } from '../../vault/place';
import type { Links, Vault } from '../../vault/vault';
import { type Delta, type Operation, type PathState, sameContent } from '../store';
import { type FolderChanges, folderChangesIn, withFolders } from './moved-folders';
import { arrives, exists, isHidden } from './preview';
import { type FileTrack, type PlanningStore, readText } from './tracks';

export interface LinkDeps {
  store: PlanningStore;
  vault: Pick<Vault, 'links' | 'follow'>;
}

/** Its paths are those of its time, as Obsidian spells them. */
export interface Layout {
  /** The files that end up at another path, and that path. */
  moves: Map<string, string>;
  /** The notes that end up with a heading renamed. */
  anchors: Map<string, AnchorChanges>;
  /** Takes the links of one file from that time to after the undo. */
  retarget(source: string): Required<Retarget>;
}

type Versions = [path: string, then: PathState, final: PathState];

async function renamedHeadings(store: PlanningStore, files: Versions[]): Promise<Layout['anchors']> {
  const anchors: Layout['anchors'] = new Map();
  for (const [path, then, final] of files) {
    if (extensionOf(path) !== 'md' || sameContent(then, final)) continue;
    await yieldToUi();
    const [before, after] = [await readText(store, then), await readText(store, final)];
    const changes = before !== null && after !== null ? anchorChanges(before, after) : null;
    if (changes && [...changes.values()].some(Boolean)) anchors.set(asObsidianSpells(path), changes);
  }
  return anchors;
}

/** `spelling` is made only if needed: indexing a large vault's names takes a while, and most undos need none. */
function layoutOf(
  { moves, anchors }: Omit<Layout, 'retarget'>,
  resolve: Links['resolve'],
  spelling: () => LinkSpelling,
  [files, folders]: [() => string[], FolderChanges],
): Layout {
  const path = pathsAfter(files, withFolders(moves, files, folders));
  const retarget = (source: string): Required<Retarget> => ({
    link(written) {
      const target = resolve(written, source);
      return (target !== null && spelling().respell(written, source, target)) || written;
    },
    file: (written) => moves.get(asObsidianSpells(written)) ?? written,
    path,
    subpath(subpath, link) {
      const changes = anchors.get(link === '' ? source : (resolve(link, source) ?? ''));
      return (changes && subpathAfter(subpath, changes)) ?? subpath;
    },
  });
  return { moves, anchors, retarget };
}

const movesAmong = (pairs: Iterable<[string, string]>): Map<string, string> =>
  new Map(
    [...pairs]
      .filter(([from, to]) => from !== to)
      .map(([from, to]) => [asObsidianSpells(from), asObsidianSpells(to)] as const),
  );

const remaining = (tracks: FileTrack[]): FileTrack[] =>
  tracks.filter((track) => !isHidden(track) && exists(track.undone.state));

/** The paths of the deleted files that come back. */
export const returning = (tracks: FileTrack[]): string[] =>
  remaining(tracks)
    .filter((track) => arrives(track) && !exists(track.now.state))
    .map(({ undone }) => asObsidianSpells(undone.path));

const lastStateOf = ({ now, deltas: [newest] }: FileTrack): PathState =>
  [now.state, newest?.after, newest?.before].find((state) => state && exists(state)) ?? now.state;

export async function presentLayout(
  { store, vault: { links } }: LinkDeps,
  tracks: FileTrack[],
  folders: FolderChanges,
): Promise<Layout> {
  // The links to a deleted file still name it as it last was, unless another has taken its path.
  const isFree = (path: string): boolean => links.resolve(path, '') !== asObsidianSpells(path);
  const isDeleted = (track: FileTrack): boolean =>
    !exists(track.now.state) && !('beside' in track) && isFree(track.now.path);
  const deleted = remaining(tracks).filter(isDeleted);
  const files = [...remaining(tracks).filter(({ now }) => exists(now.state)), ...deleted];
  const moves = movesAmong(files.map(({ now, undone }) => [now.path, undone.path]));
  const anchors = await renamedHeadings(
    store,
    files.map((track) => [track.now.path, lastStateOf(track), track.undone.state]),
  );
  const lastPaths = deleted.map(({ now }) => asObsidianSpells(now.path));
  const byFolded = new Map(lastPaths.map((path) => [foldPath(path), path]));
  const amongDeleted = new LinkSpelling(lastPaths, (path) => path);
  const restored = [...lastPaths, ...returning(tracks.filter((track) => !isDeleted(track)))];
  return layoutOf(
    { moves, anchors },
    (link, source) =>
      links.resolve(link, source) ?? byFolded.get(amongDeleted.unambiguousTarget(link, source) ?? '') ?? null,
    once(() => new LinkSpelling(links.targets(), (path) => moves.get(path) ?? path, restored)),
    [() => [...links.targets(), ...lastPaths], folders],
  );
}

interface Recorded {
  /** Before the first of the operations. */
  origin: string;
  /** After the last. */
  state: PathState;
  time: number;
}

/** The links to a deleted file name it as it was then. An undo may bring it back with an earlier name or heading. */
async function withReturnsAsMoves({ store, vault }: LinkDeps, operations: Operation[]): Promise<Operation[]> {
  const isReturn = ({ before, after, hidden, beside }: Delta): boolean =>
    !exists(before) && after.kind === 'file' && !hidden && !beside;
  const ids = operations.flatMap(({ deltas }) => deltas.filter(isReturn).flatMap(({ undoes = [] }) => undoes));
  if (ids.length === 0) return operations;
  const earlier = (await store.history(ids)).flatMap(({ deltas }) => deltas);
  const deletions = new Map(
    earlier.filter(({ before, after }) => exists(before) && !exists(after)).map((each) => [each.id, each]),
  );
  const asMove = (delta: Delta): Delta => {
    const deletion = isReturn(delta) ? delta.undoes?.map((id) => deletions.get(id)).find(Boolean) : undefined;
    if (!deletion) return delta;
    const isTaken =
      deletion.path !== delta.path && vault.links.resolve(deletion.path, '') === asObsidianSpells(deletion.path);
    return isTaken ? delta : { ...delta, from: deletion.path, before: deletion.before };
  };
  return operations.map((operation) => ({ ...operation, deltas: operation.deltas.map(asMove) }));
}

/** The files that the operations changed, by the path that each has now. */
async function recordedFiles(vault: LinkDeps['vault'], operations: Operation[]): Promise<Map<string, Recorded>> {
  const files = new Map<string, Recorded>();
  for (const { deltas, time } of operations) {
    const shown = deltas.filter(({ hidden, before }) => !hidden && before.kind === 'file');
    const origins = shown.map(({ path, from = path }) => files.get(from)?.origin ?? from);
    for (const { from } of shown) if (from !== undefined) files.delete(from);
    shown.forEach(({ path, after }, at) => files.set(path, { origin: origins[at] ?? path, state: after, time }));
  }
  // The user or sync may have renamed one since, or between two operations. The oldest origin is set last.
  const isMissing = (path: string): boolean =>
    !isAbsolute(path) && vault.links.resolve(path, '') !== asObsidianSpells(path);
  const missing = [...files].filter(([path, { state }]) => exists(state) && isMissing(path));
  missing.sort(([, a], [, b]) => b.time - a.time);
  const paths = await Promise.all(missing.map(([path, { time }]) => vault.follow(path, time)));
  missing.forEach(([path, file], at) => {
    const now = paths[at];
    if (!now || isWithin(now, TRASH)) return;
    files.delete(path);
    files.set(now, { ...(files.get(now) ?? file), origin: file.origin });
  });
  return files;
}

/** The layout just before the first of the operations, which go on to the newest. Null if the undo leads back to it. */
export async function pastLayout(
  { store, vault }: LinkDeps,
  tracks: FileTrack[],
  folders: FolderChanges,
  since: Operation[],
): Promise<Layout | null> {
  const operations = await withReturnsAsMoves({ store, vault }, since);
  const recorded = await recordedFiles(vault, operations);
  const finals = new Map<string, FileTrack['undone']>();
  for (const [path, { origin, state }] of recorded) if (exists(state)) finals.set(origin, { path, state });
  const originOf = ({ now, deltas }: FileTrack): string =>
    (recorded.get(now.path) ?? recorded.get(deltas[0]?.path ?? ''))?.origin ?? now.path;
  const undone = remaining(tracks).filter((track) => !('beside' in track));
  for (const track of tracks)
    if (!isHidden(track) && exists(track.now.state) && !exists(track.undone.state)) finals.delete(originOf(track));
  for (const track of undone) finals.set(originOf(track), track.undone);

  const moves = movesAmong([...finals].map(([origin, { path }]) => [origin, path]));
  // The links to a heading are mended by the operation that renames it.
  const versions = (operations[0]?.deltas ?? []).map(({ path, from = path, before }): Versions => {
    return [from, before, finals.get(from)?.state ?? before];
  });
  const anchors = await renamedHeadings(store, versions);
  if (moves.size + anchors.size === 0) return null;

  const targets = once(() => {
    const known = new Set([...recorded.keys(), ...undone.map(({ now }) => now.path)].map(asObsidianSpells));
    const paths = [
      ...vault.links.targets().filter((path) => !known.has(path)),
      ...[...finals.keys()].map(asObsidianSpells),
    ];
    return new Map(paths.map((path) => [foldPath(path), path]));
  });
  const spellingAfter = (moved: (path: string) => string): (() => LinkSpelling) =>
    once(() => new LinkSpelling([...targets().values()], moved));
  const then = spellingAfter((path) => path);
  return layoutOf(
    { moves, anchors },
    (link, source) => targets().get(then().unambiguousTarget(link, source) ?? '') ?? null,
    spellingAfter((path) => moves.get(path) ?? path),
    [() => [...targets().values()], folderChangesIn(operations, folders)],
  );
}
