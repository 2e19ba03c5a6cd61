/** A backup or another vault can hold private notes, so the outside folders that a command reads are searched too. */
import { isAbsolute } from '../../paths';
import { outermostPaths } from '../../paths/ancestors';
import { isSealed } from '../../vault/place';
import type { CommandAnalysis, ShellDeps } from './analyze';
import { readsBroadly } from './effects';

const MAX_ENTRIES = 200_000;
const HOLDS_NO_NOTES = /^\/(proc|sys|dev)\/|\/(\.git|node_modules)$/;

/** Only for a command that was allowed: before that, these folders are not even listed. */
export async function privateOutside(
  { system, vault }: ShellDeps,
  analysis: CommandAnalysis,
  signal: AbortSignal,
): Promise<string[]> {
  if (analysis.privatePaths.length === 0 || !readsBroadly(analysis)) return [];
  const read = analysis.touches.filter(
    ({ mode, place }) => mode === 'read' && place.kind === 'folder' && isAbsolute(place.path),
  );
  const found: string[] = [];
  let entries = 0;
  for (let folders = outermostPaths(read.map(({ place }) => place.path)); folders.length > 0;) {
    signal.throwIfAborted();
    const listings = folders.map(async (folder) =>
      (await system.files.names(folder)).map((name) => `${folder.replace(/\/$/, '')}/${name}`),
    );
    const paths = (await Promise.all(listings)).flat().filter((path) => !HOLDS_NO_NOTES.test(path));
    if ((entries += paths.length) > MAX_ENTRIES)
      throw new Error(
        `Nothing was run. It would read over ${MAX_ENTRIES} files outside the vault, which are too many to check for ` +
          'private notes. Name a smaller folder.',
      );
    const places = (await vault.locateAll(paths)).filter(({ path, symlink }) => isAbsolute(path) && !symlink);
    found.push(...places.filter(({ zone }) => zone === 'private').map(({ path }) => path));
    folders = places.filter((place) => place.kind === 'folder' && !isSealed(place)).map(({ path }) => path);
  }
  return found;
}
