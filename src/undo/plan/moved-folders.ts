/** The journal has moves of files only. A folder has moved if it went, and all its files went to one that came. */
import { asObsidianSpells } from '../../paths';
import { ancestorsOf } from '../../paths/ancestors';
import { once } from '../../platform/once';
import type { Operation } from '../store';
import { arrives, leaves, type UndoPreview } from './preview';
import type { FileTrack } from './tracks';

export interface FolderChanges {
  removed: string[];
  made: string[];
}

/** Of an undo. A folder that it would remove stays if something is left in it. */
export const folderChangesOf = ({ folders, seen }: UndoPreview, files: FileTrack[]): FolderChanges => ({
  removed: folders.filter(leaves).map(({ now }) => now.path),
  made: [...new Set(files.filter(arrives).flatMap(({ undone }) => ancestorsOf(undone.path)))].filter(
    (path) => seen.get(path)?.state.kind !== 'folder',
  ),
});

/** Of the operations, and of the undo that follows them. */
export function folderChangesIn(operations: Operation[], { removed, made }: FolderChanges): FolderChanges {
  const deltas = operations.flatMap((operation) => operation.deltas);
  const turning = (from: string, to: string): string[] =>
    deltas.filter(({ before, after }) => before.kind === from && after.kind === to).map(({ path }) => path);
  return { removed: [...removed, ...turning('folder', 'absent')], made: [...made, ...turning('absent', 'folder')] };
}

/** Where a file or folder ends up, given the `files` before their moves. Null for a folder that is left without any. */
export function withFolders(
  moves: ReadonlyMap<string, string>,
  files: () => string[],
  changes: FolderChanges,
): (path: string) => string | null {
  const folders = once(() => {
    const [removed, made] = [changes.removed, changes.made].map((paths) => new Set(paths.map(asObsidianSpells)));
    const homes = new Map<string, string | null>();
    const filled = new Set<string>();
    for (const from of files()) {
      const to = moves.get(from) ?? from;
      for (const folder of ancestorsOf(to)) filled.add(folder);
      for (const folder of ancestorsOf(from).filter((each) => removed?.has(each))) {
        // A note may have been renamed as well.
        const home = ancestorsOf(to)[ancestorsOf(from).indexOf(folder)] ?? '';
        const agrees = !homes.has(folder) || homes.get(folder) === home;
        homes.set(folder, agrees && made?.has(home) ? home : null);
      }
    }
    return new Map([...homes].filter(([folder]) => !filled.has(folder)));
  });
  return (path) => moves.get(path) ?? (folders().has(path) ? (folders().get(path) ?? null) : path);
}
