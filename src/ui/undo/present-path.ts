import { useFollowedPath } from '../base/followed-path';
import { type ChangedFile, progressOf } from './changed-files';

/** Where a changed file is now, if it is anywhere. Another file may have taken the path that it left. */
export function usePresentPath({ path, kind, changes }: ChangedFile): string | undefined {
  const followed = useFollowedPath(path, kind === 'deleted' ? undefined : changes.at(-1)?.at);
  return followed ?? (kind === 'deleted' && progressOf(changes) === 'all' ? path : undefined);
}
