import { byPath, isWithin, movedPath } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import { TRASH } from '../vault/place';
import { nodeOf } from './plan/lineage';
import { parentsOf } from './plan/tracks';
import {
  ABSENT,
  type ChangeIntent,
  type Delta,
  isOutside,
  type PathChange,
  type PathState,
  sameContent,
} from './store';

const only = (state: PathState, folders: boolean): PathState =>
  (state.kind === 'folder') === folders ? state : ABSENT;

/** Files and folders are told apart, so a file that became a folder is one deletion and one creation. */
function ofKind(changes: PathChange[], folders: boolean): PathChange[] {
  return changes
    .map(({ path, before, after }) => ({ path, before: only(before, folders), after: only(after, folders) }))
    .filter(({ before, after }) => before.kind !== 'absent' || after.kind !== 'absent');
}

/** Turns the observed differences into deltas: detects moves, and hides parent folders and trash copies. */
export function toDeltas(intent: ChangeIntent, observed: PathChange[]): Delta[] {
  const changes = observed.toSorted(byPath);
  const files = ofKind(changes, false);
  const deltas = [
    ...joinMoves(files, intent.scan ? inferMoves(files) : declaredMoves(files, intent)),
    ...ofKind(changes, true),
  ]
    // Ids are deterministic, so two windows that recover the same call agree on them.
    .map((change): Delta => ({
      ...change,
      id: `${intent.id}:${change.before.kind}-${change.after.kind}:${change.path}`,
    }));

  const parents = parentsOf(deltas);
  for (const delta of deltas) {
    const kinds = [delta.before.kind, delta.after.kind];
    if (kinds.includes('folder') && kinds.includes('absent') && parents.has(delta.path)) delta.hidden = true;
  }
  const named = new Set(intent.paths);
  return intent.scan ? deltas : hideTrashCopies(deltas, (path) => isWithin(path, TRASH) && !isWithinAny(path, named));
}

/** By destination, the change at the path that the file came from. */
type Moves = Map<string, PathChange>;

function declaredMoves(files: PathChange[], { moves }: ChangeIntent): Moves {
  const arrived = new Set(files.filter(({ after }) => after.kind !== 'absent').map(({ path }) => path));
  const pairs = files
    .filter(({ before }) => before.kind !== 'absent')
    .map((source) => [pathAfter(source.path, moves), source] as const);
  return new Map(pairs.filter(([to, source]) => to !== source.path && arrived.has(to)));
}

export const pathAfter = (path: string, moves: ChangeIntent['moves']): string =>
  moves.reduce((at, { from, to }) => movedPath(at, from, to), path);

const contentKey = (state: PathState): string | undefined =>
  state.kind === 'symlink' ? `>${state.target}` : (state.kind === 'file' && state.size > 0 && state.hash) || undefined;

/** Pairs each target with a source whose earlier state has the same key as the target's later state. */
function pair<T extends PathChange>(sources: T[], targets: T[], keys: (typeof nodeOf)[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const unpaired = new Set(sources);
  for (const keyOf of keys) {
    const byKey = new Map<string | undefined, T[]>();
    for (const source of [...unpaired].reverse()) {
      const key = keyOf(source.before);
      if (key && !byKey.get(key)?.push(source)) byKey.set(key, [source]);
    }
    for (const target of targets) {
      const source = !pairs.has(target) && byKey.get(keyOf(target.after))?.pop();
      if (source && unpaired.delete(source)) pairs.set(target, source);
    }
  }
  return pairs;
}

/** A file moved if it is gone from its path, or was replaced there by another moved file, as in a swap. */
function inferMoves(files: PathChange[]): Moves {
  const inside = files.filter(({ path }) => !isOutside(path));
  const replaced = inside.filter(({ before, after }) => nodeOf(before) !== nodeOf(after));
  const byNode = pair(replaced, replaced, [nodeOf]);
  // An editor that keeps a backup renames the file and writes a new one. That is an edit, not a move.
  const moved = [...byNode].filter(([, source]) => source.after.kind === 'absent' || byNode.has(source));
  const [sources, targets] = [new Set(moved.map(([, source]) => source)), new Set(moved.map(([target]) => target))];
  const byContent = pair(
    inside.filter((change) => change.after.kind === 'absent' && !sources.has(change)),
    inside.filter((change) => change.before.kind === 'absent' && !targets.has(change)),
    [contentKey],
  );
  return new Map([...moved, ...byContent].map(([target, source]) => [target.path, source]));
}

function joinMoves(files: PathChange[], moves: Moves): (PathChange & { from?: string })[] {
  const left = new Set(moves.values());
  return files.flatMap((change) => {
    const { path } = change;
    const source = moves.get(path);
    const rest = { path, before: left.has(change) ? ABSENT : change.before, after: source ? ABSENT : change.after };
    return [
      ...(rest.before.kind === 'absent' && sameContent(rest.before, rest.after) ? [] : [rest]),
      ...(source ? [{ path, from: source.path, before: source.before, after: change.after }] : []),
    ];
  });
}

/** Links each trash copy to its deletion, so that undo removes it. Other new files in the trash are the user's. */
function hideTrashCopies(deltas: Delta[], inTrash: (path: string) => boolean): Delta[] {
  const copies = new Set(deltas.filter(({ path, hidden }) => !hidden && inTrash(path)));
  const deletions = deltas.filter(({ after, hidden }) => !hidden && after.kind === 'absent');
  const originals = pair(deletions, [...copies], [nodeOf, contentKey]);
  const emptyFolders = deletions.filter(({ before }) => before.kind === 'folder');
  return deltas.flatMap((delta) => {
    if (!copies.has(delta)) return [delta];
    if (delta.after.kind === 'folder') return [{ ...delta, hidden: true, accompanies: emptyFolders.shift()?.id }];
    const original = originals.get(delta);
    return original ? [{ ...delta, hidden: true, accompanies: original.id }] : [];
  });
}
