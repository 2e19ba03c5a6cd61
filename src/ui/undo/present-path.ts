import { useLayoutEffect } from 'preact/hooks';
import { isAbsolute, isWithin } from '../../paths';
import { TRASH } from '../../vault/place';
import { useLoaded, useRevision } from '../base/hooks';
import { useServices } from '../context';
import type { ChangedFile } from './changed-files';

/** Where a changed file is now. For one that is gone, where its last change left it. */
export function usePresentPath({ path, kind, changes }: ChangedFile): string {
  const { vault } = useServices();
  const [renames, countRename] = useRevision();
  const at = changes.at(-1)?.at;
  const now = useLoaded(
    async () => (at === undefined || kind === 'deleted' || isAbsolute(path) ? null : vault.follow(path, at)),
    [path, at, renames],
  );
  const present = now && !isWithin(now, TRASH) ? now : path;
  // A rename by another program shows as a deletion.
  useLayoutEffect(
    () =>
      vault.watch((event) => {
        const left = event.kind === 'renamed' ? event.from : event.kind === 'deleted' && event.path;
        if (left && isWithin(present, left)) countRename();
      }),
    [present],
  );
  return present;
}
