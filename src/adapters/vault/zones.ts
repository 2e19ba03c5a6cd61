import { isAbsolute, isWithin, OWN_FOLDER, zoneKey, type Place, type Zone } from '../../core/place';
import type { Resolved } from '../../core/system/files';

/** Each folder is a `zoneKey`, and is listed both as configured and as it really lies. */
export interface ZoneRules {
  ours: string[];
  private: string[];
  protected: string[];
  learnings: string[];
  /** The protected places and the learnings folder as they are configured, which are no keys. */
  guardedNames: string[];
  /** Obsidian's "Excluded files": the start of a path, or a pattern. */
  excluded: (string | RegExp)[];
}

export const STRICTEST_FIRST: readonly Zone[] = ['ours', 'private', 'outside', 'protected', 'learnings', 'notes'];

const hasDotName = (path: string): boolean => /(^|\/)\./.test(path);

export function placeOf(resolved: Resolved, rules: ZoneRules): Place {
  const { path, kind, outside, aliases, symlink } = resolved;
  const zone = zoneOf(resolved, rules);
  // Where a link leads would itself be a private name.
  const shown = zone === 'private' ? (aliases[0] ?? path) : path;
  return {
    path: shown,
    zone,
    kind,
    hidden: outside ? zone === 'protected' : hasDotName(path),
    ...(symlink && { symlink }),
  };
}

/** A rule that covers any spelling on the way covers the place. */
function zoneOf({ path, kind, outside, aliases, deviceData, marked }: Resolved, rules: ZoneRules): Zone {
  const keys = [path, ...aliases].map(zoneKey);
  const under = (folders: string[]): boolean => folders.some((folder) => keys.some((key) => isWithin(key, folder)));
  const excludes = (filter: string | RegExp): boolean =>
    [path, ...aliases]
      .filter((spelling) => spelling !== '' && !isAbsolute(spelling))
      .flatMap((spelling) => (kind === 'file' ? [spelling] : [spelling, `${spelling}/`]))
      .some((spelling) =>
        typeof filter === 'string' ? zoneKey(spelling).startsWith(filter) : filter.test(spelling.normalize('NFC')),
      );

  if (deviceData || under(rules.ours) || keys.some((key) => `/${key}/`.includes(`/${OWN_FOLDER}/`))) return 'ours';
  if (marked || under(rules.private) || rules.excluded.some(excludes)) return 'private';
  // A configuration folder that several vaults share through a symlink still runs code in this one.
  if (under(rules.protected) || keys.some((key) => !isAbsolute(key) && hasDotName(key))) return 'protected';
  if (outside) return 'outside';
  return under(rules.learnings) ? 'learnings' : 'notes';
}
