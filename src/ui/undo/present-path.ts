import { useFollowedPath } from '../base/followed-path';
import type { ChangedFile } from './changed-files';

/** Where a changed file is now. For one that is gone, where its last change left it. */
export const usePresentPath = ({ path, kind, changes }: ChangedFile): string =>
  useFollowedPath(path, kind === 'deleted' ? undefined : changes.at(-1)?.at) ?? path;
