import { hasDotName, isAbsolute, isWithin, zoneKey } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import type { ResolvedPath } from '../vault/disk';
import { OWN_FOLDER, type Place, type Zone } from '../vault/place';

/** Folders are `zoneKey`s, listed both as configured and with symlinks resolved. */
export interface ZoneRules {
  ours: string[];
  private: string[];
  /** `keptPrivate` and `heldBack` of the settings. */
  kept: ReadonlySet<string>;
  held: ReadonlySet<string>;
  protected: string[];
  learnings: string[];
  /** The protected paths and the learnings folder as configured, not as keys. */
  guardedNames: string[];
  /** Obsidian's "Excluded files": the start of a path, or a pattern. */
  excluded: (string | RegExp)[];
}

export const STRICTEST_FIRST: readonly Zone[] = ['ours', 'private', 'outside', 'protected', 'learnings', 'notes'];

export function placeOf(resolved: ResolvedPath, rules: ZoneRules): Place {
  const { path, kind, outside, aliases, symlink } = resolved;
  const zone = zoneOf(resolved, rules);
  // A symlink's target would reveal a private name.
  const shown = zone === 'private' ? (aliases[0] ?? path) : path;
  return {
    path: shown,
    zone,
    kind,
    hidden: outside ? zone === 'protected' : hasDotName(path),
    ...(symlink && { symlink }),
  };
}

/** Sync tools and the trash keep old versions under a dot-folder, at the paths that they had. */
const withoutDotFolder = (path: string): string[] =>
  /^\.[^/]+\//.test(path) ? [path, path.replace(/^[^/]+\//, '')] : [path];

/** Whether a path is private by its location alone. */
export function isPrivateByPath(path: string, kind: Place['kind'], rules: ZoneRules): boolean {
  const excludes = (spelling: string): boolean =>
    rules.excluded.some((filter) =>
      typeof filter === 'string' ? zoneKey(spelling).startsWith(filter) : filter.test(spelling.normalize('NFC')),
    );
  return withoutDotFolder(path).some((spelling) => {
    const key = zoneKey(spelling);
    if (isWithinAny(key, rules.kept) || rules.private.some((folder) => isWithin(key, folder))) return true;
    return (
      spelling !== '' && !isAbsolute(spelling) && (excludes(spelling) || (kind !== 'file' && excludes(`${spelling}/`)))
    );
  });
}

/** A rule applies if it covers the path or any symlink on the way to it. */
function zoneOf({ path, kind, outside, aliases, deviceData, marked }: ResolvedPath, rules: ZoneRules): Zone {
  const spellings = [path, ...aliases];
  const keys = spellings.map(zoneKey);
  const under = (folders: string[]): boolean => folders.some((folder) => keys.some((key) => isWithin(key, folder)));

  if (deviceData || under(rules.ours) || keys.some((key) => `/${key}/`.includes(`/${OWN_FOLDER}/`))) return 'ours';
  if (marked || spellings.some((spelling) => isPrivateByPath(spelling, kind, rules))) return 'private';
  if (keys.some((key) => isWithinAny(key, rules.held))) return 'private';
  // A configuration folder that several vaults share through a symlink still runs code in this one.
  if (under(rules.protected) || keys.some((key) => !isAbsolute(key) && hasDotName(key))) return 'protected';
  if (outside) return 'outside';
  return under(rules.learnings) ? 'learnings' : 'notes';
}
