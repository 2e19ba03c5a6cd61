/** Lists the files that can instruct the agent or run code, with their current versions. */
import { asVaultPath, isWithin, nameOf } from '../paths';
import { type Files } from '../vault/disk';
import type { Vault } from '../vault/vault';
import { type PlantedDisk } from './planted';
import { FOLDER, type Versions } from './record';

export interface PlantedDeps {
  system: { files: Files; planted: PlantedDisk };
  vault: Vault;
}

/** Created at any time by Obsidian, sync clients and editors, and never read as instructions. */
const MADE_BY_OTHERS = /^\.(trash$|st(folder|versions)$|_|~|#|nfs|fuse_hidden|consilience)|^\..*\.(icloud|tmp|sw.)$/;
/** The parts of a repository that name programs for git to run. */
const GIT_SETTINGS = ['config', 'config.worktree', 'commondir', 'hooks', 'info/attributes'];

/** The versions of the instructions, commands, skills, learnings, templates and scripts. */
export async function guardedVersions({ system, vault }: PlantedDeps): Promise<Versions> {
  // Obsidian and its plugins write in their own folder all the time.
  const names = (await vault.guardedNames()).filter((name) => !isWithin(name, vault.configDir));
  const resolved = await system.files.resolve(names.map(asVaultPath));
  const roots = resolved.flatMap(({ path, outside, symlink }, at) => [
    ...(outside || symlink ? names.slice(at, at + 1) : []),
    ...(outside || path === '' ? [] : [path]),
  ]);
  return system.planted.versions([...new Set(roots)]);
}

/** The versions of these dot files and folders. For `.git`, those of its settings and hooks. */
export async function versionsAt({ system }: PlantedDeps, paths: string[]): Promise<Versions> {
  const resolved = await system.files.resolve(paths.map(asVaultPath));
  const isFolder = (_: string, at: number): boolean => resolved[at]?.kind === 'folder' && !resolved[at].symlink;
  const folders = paths.filter(isFolder);
  const isGit = (path: string): boolean => nameOf(path) === '.git';
  const files = await system.planted.versions([
    ...paths.filter((path, at) => !isFolder(path, at)),
    ...folders.filter(isGit).flatMap((path) => GIT_SETTINGS.map((name) => `${path}/${name}`)),
  ]);
  return Object.fromEntries([
    ...Object.entries(files).filter(([path]) => !/(^|\/)\.git\/hooks\/[^/]*\.sample$/.test(path)),
    ...folders.filter((path) => !isGit(path)).map((path): [string, string] => [path, FOLDER]),
  ]);
}

export async function dotNameVersions(deps: PlantedDeps): Promise<Versions> {
  const isWatched = (path: string): boolean =>
    nameOf(path).startsWith('.') && !MADE_BY_OTHERS.test(nameOf(path)) && path !== deps.vault.configDir;
  return versionsAt(deps, (await deps.system.files.dotNamesAndLinks()).filter(isWatched));
}
