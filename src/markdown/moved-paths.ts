/** What becomes of the paths from the vault's root that a base or a query names, once files and folders have moved. */
import { foldPath } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { once } from '../platform/once';
import type { PathKind } from './named-paths';

/** Null for one that breaks, with nothing certain to put in its place. */
export type PathAfter = (written: string, kind: PathKind) => string | null;

/** `files` are those before the moves. `moved` takes a file or a folder, and gives null for a folder that is gone. */
export function pathsAfter(files: () => readonly string[], moved: (path: string) => string | null): PathAfter {
  const all = once(files);
  const spellings = once(
    () => new Map([...new Set(all().flatMap(ancestorsOf)), ...all()].map((path) => [foldPath(path), path])),
  );

  function whole(written: string, kind: PathKind): string | null {
    const [, root = '', asked = ''] = /^(\/?)(.*)$/s.exec(written) ?? [];
    const found = spellings().get(foldPath(asked));
    const note = found === undefined && kind === 'source' ? spellings().get(foldPath(`${asked}.md`)) : undefined;
    const path = found ?? note ?? asked;
    const now = moved(path);
    return now === path ? written : now && root + (note ? now.replace(/\.md$/, '') : now);
  }

  /** A file that only leaves a folder is meant to drop out of a search for it, so that alone breaks nothing. */
  function part(written: string): string | null {
    const [wanted, folder] = [foldPath(written), written.replace(/^\//, '')];
    const holds = (path: string | null): boolean => path !== null && foldPath(path).includes(wanted);
    const found = all().filter(holds);
    const kept = found.map(moved).filter(holds);
    return kept.length < found.length && (kept.length === 0 || moved(folder) !== folder) ? null : written;
  }

  // Daily notes repeat one query by the thousand.
  const parts = new Map<string, string | null>();
  return (written, kind) => {
    if (kind !== 'part') return whole(written, kind);
    if (!parts.has(written)) parts.set(written, part(written));
    return parts.get(written) ?? null;
  };
}
