/** Finds the files that changes left, which the user or sync may since have renamed. */
import { isWithin } from '../../paths';
import { TRASH } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { ABSENT, type CheckpointStore, type Delta, isOutside, type Operation, type PathState } from '../store';
import { type FileLineage, timesOf } from './lineage';

export interface Located {
  path: string;
  state: PathState;
  /** The path of the file that is gone, where only its text suggests that this is the same one. */
  resembles?: string;
}

interface LocateDeps {
  store: Pick<CheckpointStore, 'snapshot' | 'find' | 'findLookalikes'>;
  vault: Pick<Vault, 'follow'>;
}

/** A file that is missing from its path is sought by its inode, then among the renames that were seen, then by its text. */
export async function locate(
  { store, vault }: LocateDeps,
  operations: Operation[],
  lineages: Map<Delta, FileLineage>,
): Promise<Map<Delta, Located>> {
  const times = timesOf(operations);
  const ends = [...lineages].flatMap(([delta, lineage]) =>
    'next' in lineage ? [] : [{ delta, ...lineage, since: times.get(lineage.last) ?? 0 }],
  );
  const places = new Map<Delta, Located>();
  const snapshots = await store.snapshot(ends.map(({ last }) => last.path));
  ends.forEach(({ delta, last, present }, at) => {
    const state = snapshots[at]?.state ?? ABSENT;
    places.set(delta, { path: last.path, state: present && state.kind !== 'folder' ? state : ABSENT });
  });

  let lost = ends.filter(({ delta, node }) => node && !delta.hidden && places.get(delta)?.state.kind === 'absent');
  const seek = async (find: () => Promise<(string | null)[]>, isGuess = false): Promise<void> => {
    if (lost.length === 0) return;
    const taken = new Set([...places.values()].flatMap(({ path, state }) => (state.kind === 'absent' ? [] : path)));
    const paths = await find();
    const leads = lost.flatMap((end, at) => (paths[at] ? { ...end, path: paths[at] } : []));
    const found = await store.snapshot(leads.map(({ path }) => path));
    const settled = new Set<Delta>();
    leads.forEach(({ delta, last, path }, at) => {
      const state = found[at]?.state;
      if (state?.kind !== 'file' || (isGuess && taken.has(path))) return;
      settled.add(delta);
      if (!isWithin(path, TRASH)) places.set(delta, { path, state, ...(isGuess && { resembles: last.path }) });
    });
    lost = lost.filter(({ delta }) => !settled.has(delta));
  };
  await seek(() => store.find(lost.map(({ node = '' }) => node)));
  // Where a recorded change has put another file at the path, the renames of that path are the other file's.
  lost = lost.filter(({ present, last }) => present && !isOutside(last.path));
  await seek(() => Promise.all(lost.map(({ last, since }) => vault.follow(last.path, since))));
  await seek(() => store.findLookalikes(lost.map(({ last, since }) => ({ ...last, since }))), true);
  return places;
}
