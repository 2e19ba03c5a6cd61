/** What is private beyond the files that Obsidian shows: copies in dot-folders, and notes in git history. */
import { asVaultPath, folderOf, nameOf } from '../paths';
import { outermostPaths } from '../paths/ancestors';
import { type Files } from '../vault/disk';
import type { Vault } from '../vault/vault';
import { textInBinary } from './binary-text';
import { mayQuoteNotes, PrivateNames } from './private-names';

/** Paths are relative to the folder that was asked about. */
export interface GitHistory {
  /** The paths in any commit or in the index. */
  paths: string[];
  staged: string[];
  /** The paths that had the `private` property in some version. */
  marked: string[];
  /** The newest first. */
  renames: [from: string, to: string][];
}

export interface GitHistoryReader {
  /** Of the repository that a folder lies in; empty if there is none. Null when it could not be read in time. */
  gitHistory(folder: string): Promise<GitHistory | null>;
}

export interface PrivateCopiesDeps {
  system: { files: Files; shell?: GitHistoryReader };
  vault: Vault;
}

export const isInGit = (path: string): boolean => /(^|\/)\.git(\/|$)/.test(path);

/** Lists everything at or under these paths except git's own files, split by privacy. */
export async function listByPrivacy(
  { system, vault }: PrivateCopiesDeps,
  roots: string[],
): Promise<{ private: string[]; open: string[] }> {
  const outer = outermostPaths(roots).filter((path) => !isInGit(path));
  const inside = await Promise.all(outer.map((path) => system.files.walk(path).catch(notAFolder)));
  const paths = [...outer, ...inside.flat()].filter((path) => !isInGit(path));
  const places = await vault.locateAll(paths.map(asVaultPath));
  // Symlinks are skipped, since their targets are hidden separately.
  const own = paths.flatMap((path, at) => (places[at] && !places[at].symlink ? [{ ...places[at], path }] : []));
  return {
    private: outermostPaths(own.filter(({ zone }) => zone === 'private').map(({ path }) => path)),
    open: own.filter(({ zone, kind }) => zone === 'protected' && kind === 'file').map(({ path }) => path),
  };
}

/** After any other failure it is not known what has to be hidden. */
function notAFolder(error: Error & { code?: string }): string[] {
  if (error.code === 'ENOTDIR' || error.code === 'ENOENT') return [];
  throw new Error('A dot-folder could not be checked for private notes, so nothing was run.', { cause: error });
}

const MAX_DATA_BYTES = 100 * 2 ** 20;
const CODE = /\.([cm]?js|css|map|wasm|py[cio]?|so)$/i;

/** Those of these files in dot-folders that name one of the private notes. */
export async function dataNaming(
  { system, vault }: PrivateCopiesDeps,
  files: string[],
  privatePaths: string[],
): Promise<string[]> {
  const data = files.filter((path) => !CODE.test(path));
  if (privatePaths.length === 0 || data.length === 0) return [];
  const names = await PrivateNames.of(vault, privatePaths);
  const found: string[] = [];
  for (const path of data) {
    const [file] = await system.files.readTexts([path], MAX_DATA_BYTES);
    if (file ? names.namesNote(file.text) : names.holdsPath(await textInBinary(system.files, path))) found.push(path);
  }
  return found;
}

/** What a sandbox must hide from a process that gets the whole vault. A repository can only be hidden whole. */
export async function allPrivatePaths(deps: PrivateCopiesDeps): Promise<string[]> {
  const names = await deps.system.files.dotNamesAndLinks();
  const places = await deps.vault.locateAll(names.map(asVaultPath));
  const isWalked = (path: string, at: number): boolean =>
    nameOf(path).startsWith('.') && places[at]?.zone !== 'ours' && !places[at]?.symlink;
  const repositories = names.filter(isInGit).map(async (path) => {
    const held = await privateInHistory(deps, folderOf(path));
    return held?.length === 0 ? [] : [path];
  });
  const inDotFolders = await listByPrivacy(deps, names.filter(isWalked));
  const notes = [...(await deps.vault.privatePaths()), ...inDotFolders.private];
  const indexes = inDotFolders.open.filter((path) => mayQuoteNotes(deps.vault, path));
  const quoting = await dataNaming(deps, indexes, [...notes, ...(await deps.vault.formerlyPrivate())]);
  return outermostPaths([...notes, ...quoting, ...(await Promise.all(repositories)).flat()]);
}

/** The paths under which a repository holds a note that is or was private. Null when it could not be read. */
export async function privateInHistory(
  { system, vault }: PrivateCopiesDeps,
  repository: string,
): Promise<string[] | null> {
  const history = await system.shell?.gitHistory(repository);
  if (!history) return null;
  const inVault = (path: string): string => (repository ? `${repository}/${path}` : path);
  const places = await vault.locateAll(history.paths.map(inVault).map(asVaultPath));
  const found = new Set([...history.marked, ...history.paths.filter((_, at) => places[at]?.zone === 'private')]);

  // A note may have been marked after its last commit, and then deleted.
  const former = new Set(await vault.formerlyPrivate());
  history.paths.forEach((path, at) => places[at]?.kind === 'absent' && former.has(inVault(path)) && found.add(path));

  // Files that were moved without `git mv`.
  const staged = new Set(history.staged);
  for (const path of history.paths.filter((path, at) => staged.has(path) && places[at]?.kind === 'absent')) {
    const now = await vault.follow(inVault(path), 0);
    if (now !== null && (await vault.locate(asVaultPath(now))).zone === 'private') found.add(path);
  }
  // The newest come first, so this goes back along a chain of renames.
  for (const [from, to] of history.renames) if (found.has(to)) found.add(from);
  return [...found].map(inVault);
}

/** The folders that hold a repository. */
export const repositoriesAmong = (dotNames: string[]): string[] =>
  dotNames.filter((path) => nameOf(path) === '.git').map(folderOf);
