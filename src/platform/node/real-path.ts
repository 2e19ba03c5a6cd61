import { lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, parse, resolve, sep } from 'node:path';
import { foldPath, asObsidianSpells } from '../../paths';
import { tryOr } from '../errors';
import type { StatCache } from './stat-cache';

interface RealPath {
  location: string;
  stats: Stats | undefined;
  /** The path as it stood before each symlink was followed. */
  aliases: string[];
  symlink: boolean;
}

/** Avoids reading the same folders again for each path. */
export interface LookupCache {
  /** The real folders met so far. Good for one batch of paths. */
  folders: Map<string, Stats>;
  /** The names in a folder, by `nameKey`. */
  spellings: StatCache<Map<string, string>>;
}

const MAX_LINKS = 40;
const WINDOWS = process.platform === 'win32';

export const isWithinOnDisk = (location: string, folder: string): boolean =>
  location === folder || location.startsWith(folder.endsWith(sep) ? folder : folder + sep);

export function namesIn(folder: string): string[] {
  return tryOr([], () => readdirSync(folder));
}

export function tryLstat(location: string): Stats | undefined {
  return tryOr(undefined, () => lstatSync(location, { throwIfNoEntry: false }));
}

/** Windows ignores trailing dots and spaces, and `name:stream` is part of the file `name`. */
const namesOf = (path: string): string[] =>
  WINDOWS
    ? path.split(/[\\/]/).map((name) => (name === '..' ? name : name.replace(/:.*/, '').replace(/[. ]+$/, '')))
    : path.split('/');

/**
 * Resolves a path segment by segment, like the OS, so that `..` after a symlink, a dangling link and a missing file all
 * resolve to where a write would go.
 */
export function realPath(root: string, given: string, lookups: LookupCache): RealPath {
  const path = normalizeInput(root, given);
  // Even a stat of a network path contacts its host. Drive letters are foreign outside Windows.
  const isForeign = WINDOWS ? /^[\\/]{2}/.test(path) && !isWithinOnDisk(resolve(path), root) : /^[a-z]:\//i.test(path);
  if (isForeign)
    return { location: WINDOWS ? resolve(path) : `/${path}`, stats: undefined, aliases: [], symlink: false };

  const start = isAbsolute(path) ? parse(path).root : '';
  const names = namesOf(path.slice(start.length));
  const found: RealPath = { location: start ? resolve(start) : root, stats: undefined, aliases: [], symlink: false };
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    if (name === '' || name === '.') continue;
    const parent = found.location;
    [found.location, found.stats] =
      name === '..' ? [dirname(parent), undefined] : resolveName(root, parent, name, lookups);
    if (!found.stats?.isSymbolicLink() || found.aliases.length === MAX_LINKS) continue;
    found.aliases.push(join(found.location, ...names));
    found.symlink ||= names.every((next) => next === '' || next === '.');
    const target = readlinkSync(found.location);
    const targetRoot = parse(target).root;
    names.unshift(...namesOf(target.slice(targetRoot.length)));
    [found.location, found.stats] = [targetRoot ? resolve(parent, targetRoot) : parent, undefined];
  }
  found.stats ??= tryLstat(found.location);
  return found;
}

function normalizeInput(root: string, given: string): string {
  const path = given.replace(/^~(?=$|[\\/])/, () => homedir());
  if (WINDOWS) return path.replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '');
  return path.includes('\\') && !tryLstat(resolve(root, path)) ? path.replaceAll('\\', '/') : path;
}

/** Vaults sync to file systems that ignore case and Unicode normalisation, so names are compared without either. */
const nameKey = (name: string): string => foldPath(asObsidianSpells(name));

function nameOnDisk(folder: string, name: string, spellings: LookupCache['spellings']): string | undefined {
  const stats = tryLstat(folder);
  const read = (): Map<string, string> =>
    new Map(
      namesIn(folder)
        .reverse()
        .map((other) => [nameKey(other), other]),
    );
  return stats && spellings.get(folder, stats, read).get(nameKey(name));
}

function resolveName(
  root: string,
  parent: string,
  name: string,
  { folders, spellings }: LookupCache,
): [string, Stats | undefined] {
  let location = join(parent, name);
  let stats = folders.get(location) ?? tryLstat(location);
  if (!stats && isWithinOnDisk(parent, root)) {
    location = join(parent, nameOnDisk(parent, name, spellings) ?? asObsidianSpells(name));
    stats = tryLstat(location);
  }
  if (!stats || stats.isSymbolicLink() || folders.has(location)) return [location, stats];
  // On file systems that ignore case or have short names, ask the OS for the stored name.
  if (process.platform !== 'linux') location = canonicalPath(location);
  if (stats.isDirectory()) folders.set(location, stats);
  return [location, stats];
}

export function canonicalPath(location: string): string {
  return tryOr(location, () => realpathSync.native(location));
}
