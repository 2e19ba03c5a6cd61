import { isWithin } from '../../paths';
import { ancestorsOf } from '../../paths/ancestors';
import { TRASH } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import type { Delta, Operation } from '../store';
import { isFolderDelta, timesOf } from './lineage';
import type { PlanningStore } from './tracks';

/**
 * Gives what a path of a delta is called now, if the user or sync has since renamed a folder above it. Folders that a
 * recorded operation changed are not followed, since undoing that operation brings them back.
 */
export function followRenamedFolders(
  store: Pick<PlanningStore, 'snapshot'>,
  vault: Pick<Vault, 'follow'>,
  operations: Operation[],
): (path: string, delta: Delta) => Promise<string> {
  const times = timesOf(operations);
  const recorded = new Set([...times.keys()].filter(isFolderDelta).map(({ path }) => path));
  const known = new Map<string, string>();
  const nameNow = async (folder: string, time: number): Promise<string> => {
    const [found] = await store.snapshot([folder]);
    const now = found?.state.kind === 'absent' ? await vault.follow(folder, time) : null;
    return now === null || isWithin(now, TRASH) ? folder : now;
  };
  return async (path, delta) => {
    const [folder, time] = [ancestorsOf(path).find((each) => !recorded.has(each)), times.get(delta)];
    if (folder === undefined || time === undefined) return path;
    const key = `${time}:${folder}`;
    const now = known.get(key) ?? (await nameNow(folder, time));
    known.set(key, now);
    return now + path.slice(folder.length);
  };
}
