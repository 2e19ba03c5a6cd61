import { folderOf } from '.';

/** The folders above a path, nearest first, less the root. */
export function ancestorsOf(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [] : [folder, ...ancestorsOf(folder)];
}

/** `isWithin` for many folders at once. */
export const isWithinAny = (path: string, folders: ReadonlySet<string>): boolean =>
  folders.has(path) || (path !== '' && isWithinAny(folderOf(path), folders));

/** Those that lie in no other of the paths, each once. */
export function outermostPaths(paths: Iterable<string>): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestorsOf(path).some((folder) => all.has(folder)));
}
