import { useLayoutEffect } from 'preact/hooks';
import { isAbsolute, isWithin } from '../../paths';
import { unlessTrashed } from '../../vault/place';
import { useServices } from '../context';
import { useLoaded, useRevision } from './hooks';

/** Where the file that was at `path` at that time is now. Null if it is gone, and undefined until that is known. */
export function useFollowedPath(path: string, time: number | undefined): string | null | undefined {
  const { vault } = useServices();
  const [renames, onRename] = useRevision();
  const now = useLoaded(
    async () => (time === undefined || isAbsolute(path) ? null : vault.follow(path, time)),
    [path, time, renames],
  );
  const present = now && unlessTrashed(now);
  // A rename by another program shows as a deletion.
  useLayoutEffect(
    () =>
      vault.watch((event) => {
        const left = event.kind === 'renamed' ? event.from : event.kind === 'deleted' && event.path;
        const mayBeBack = !present && event.path === path;
        if (mayBeBack || (left && isWithin(present ?? path, left))) onRename();
      }),
    [present, path],
  );
  return present;
}
