import type { App } from 'obsidian';
import { asLiteralPath, asObsidianSpells } from '../../paths';
import { outermostPaths } from '../../paths/ancestors';
import type { Files } from '../../vault/disk';
import type { Place } from '../../vault/place';
import type { PlaceResolver } from './places';

export type Scan = Awaited<ReturnType<Files['scanPrivateNotes']>>;

/** Takes a scan of the disk, as a command would see it: sync may have added a note that Obsidian has not indexed yet. */
export async function privatePaths({ vault }: App, { marked, others }: Scan, places: PlaceResolver): Promise<string[]> {
  const isNew = (path: string): boolean =>
    !vault.getAbstractFileByPath(path) && !vault.getAbstractFileByPath(asObsidianSpells(path));
  const folders = vault.getAllFolders(false).map(({ path }) => path);
  const paths = new Set(marked);
  const byRule = ({ zone, path }: Place): boolean => zone === 'private' && !paths.has(path);
  // A link from a private folder does not make all of the folder that it leads to private.
  const isOwn = ({ kind, symlink }: Place): boolean => kind !== 'folder' || !symlink;
  const [inFolders, inNew, unlisted, listed] = await Promise.all([
    places.locate(folders.map(asLiteralPath)),
    places.locate(others.filter(isNew).map(asLiteralPath)),
    places.unlisted(),
    places.locateAllFiles(),
  ]);
  const found = [...inFolders, ...inNew.filter(isOwn), ...unlisted, ...listed.map(({ place }) => place)].filter(byRule);
  // A private symlink is reported under its own path, but its target is what must be hidden.
  for (const { path, kind } of await places.resolve(found.map(({ path }) => asLiteralPath(path))))
    if (kind !== 'absent') paths.add(path);
  return outermostPaths(paths).sort();
}
