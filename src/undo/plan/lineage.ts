import { type Delta, type Operation, type PathState, sameContent } from '../store';

/** What later operations did to the file that a delta produced. */
export type FileLineage =
  /** The next delta on this file, which is being undone too. */
  | { next: Delta }
  /** `last` left it at its path. `present` is false when it was deleted, or another file has taken that path. */
  | { last: Delta; present: boolean; node?: string };

interface OperationIndex {
  byUndone: Map<string, Delta>;
  byNode: Map<string, Delta>;
  bySource: Map<string, Delta>;
  arrivals: Set<string>;
}

export const isFolderDelta = ({ before, after }: Delta): boolean => before.kind === 'folder' || after.kind === 'folder';

export const timesOf = (operations: Operation[]): Map<Delta, number> =>
  new Map(operations.flatMap(({ deltas, time }) => deltas.map((delta) => [delta, time])));

export const nodeOf = (state: PathState): string | undefined => (state.kind === 'file' ? state.node : undefined);

export function indexOperation({ deltas }: Operation): OperationIndex {
  const index: OperationIndex = { byUndone: new Map(), byNode: new Map(), bySource: new Map(), arrivals: new Set() };
  for (const delta of deltas) {
    if (isFolderDelta(delta)) continue;
    const node = nodeOf(delta.before);
    if (node) index.byNode.set(node, delta);
    if (delta.before.kind !== 'absent') index.bySource.set(delta.from ?? delta.path, delta);
    if (delta.after.kind !== 'absent') index.arrivals.add(delta.path);
    // An undo that changed nothing does not tell where the file is.
    const acted = !delta.beside && (delta.before.kind !== 'absent' || delta.after.kind !== 'absent');
    for (const id of acted ? (delta.undoes ?? []) : []) index.byUndone.set(id, delta);
  }
  return index;
}

/** Follows a file through later operations: by their undoing it, by its inode (the user may rename it), then by path. */
export function traceLineage(delta: Delta, later: OperationIndex[], selected: ReadonlySet<Delta>): FileLineage {
  const lineage = [delta.id];
  let [last, present] = [delta, delta.after.kind !== 'absent'];
  for (const { byUndone, byNode, bySource, arrivals } of later) {
    const undoing = byUndone.size > 0 ? lineage.findLast((id) => byUndone.has(id)) : undefined;
    const next: Delta | undefined =
      byUndone.get(undoing ?? '') ??
      byNode.get(nodeOf(last.after) ?? '') ??
      (present ? bySource.get(last.path) : undefined);
    if (next && selected.has(next)) {
      // A deleted file was restored over another one. Undoing that brings back the other, which has its own history.
      const replaced =
        !present &&
        next === byUndone.get(undoing ?? '') &&
        next.before.kind !== 'absent' &&
        !sameContent(next.before, next.after);
      return replaced ? { last, present } : { next };
    }
    if (next) {
      lineage.push(next.id);
      [last, present] = [next, next.after.kind !== 'absent'];
    } else if (arrivals.has(last.path)) present = false;
  }
  return { last, present, node: nodeOf(last.after) };
}
