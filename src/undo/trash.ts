/** A file that undo sends to the trash. Both functions return hidden deltas, by which a redo takes it out again. */
import { foldPath, nameOf } from '../paths';
import { TRASH } from '../vault/place';
import { ABSENT, type CheckpointStore, type Delta, type PathState, sameState } from './store';

/** The paths in the trash that are taken by the file's name and its numbered forms, and the next, which is free. */
async function placesFor(
  store: CheckpointStore,
  path: string,
): Promise<{ taken: string[]; free: string; isNew: boolean }> {
  const [trash] = await store.snapshot([TRASH]);
  const names = new Set(trash?.names?.map(foldPath));
  const taken: string[] = [];
  let name = nameOf(path);
  while (names.has(foldPath(name))) {
    taken.push(`${TRASH}/${name}`);
    name = nameOf(path).replace(/(\.[^.]*)?$/, ` ${taken.length + 1}$1`);
  }
  return { taken, free: `${TRASH}/${name}`, isNew: trash?.state.kind === 'absent' };
}

function added({ id }: Delta, path: string, after: PathState): Delta {
  const delta = { id: `${id.split(':', 2).join(':')}-trash:${path}`, path, before: ABSENT, after, hidden: true };
  return path === TRASH ? delta : { ...delta, accompanies: id };
}

export async function moveToTrash(
  store: CheckpointStore,
  delta: Delta,
  source: string,
  state: PathState,
): Promise<Delta[]> {
  const { free, isNew } = await placesFor(store, delta.path);
  await store.rename(source, free).catch(async (error: unknown) => {
    if ((error as { code?: string }).code !== 'EXDEV') throw error;
    // It lies on another disk. The copy is whole before the file goes.
    await store.put({ path: free, before: ABSENT, after: state });
    await store.put({ path: source, before: state, after: ABSENT });
  });
  const paths = isNew ? [free, TRASH] : [free];
  const snapshots = await store.snapshot(paths);
  return paths.map((path, at) => added(delta, path, snapshots[at]?.state ?? ABSENT));
}

/** For an undo that was killed after it had moved the file. */
export async function findInTrash(store: CheckpointStore, delta: Delta): Promise<Delta[]> {
  const { before } = delta;
  const { taken } = await placesFor(store, delta.path);
  const snapshots = await store.snapshot(taken);
  const isIt = (state: PathState): boolean =>
    state.kind === 'file' && before.kind === 'file' && state.node === before.node && sameState(state, before);
  return taken
    .flatMap((path, at) =>
      snapshots[at] && isIt(snapshots[at].state) ? [added(delta, path, snapshots[at].state)] : [],
    )
    .slice(-1);
}
