/** What is stored about planted files, and the decisions made from it. */
import { isAbsolute, isWithin, zoneKey } from '../paths';
import { tryOr } from '../platform/errors';
import type { PlantedFile, WatchScope } from './planted';

/** The version of each watched file, by path. */
export type Versions = Record<string, string>;

/** A process that is running, or whose end was never recorded. */
export interface WatchedRun extends WatchScope {
  before: Versions;
}

/** Kept after its file is deleted, because Redo or the trash can bring the file back. */
export interface SuspectFile {
  /** With `at`, this identifies the file: see `Vault.follow`. Empty once only the content counts. */
  path: string;
  at: number;
  /** The content hash, which identifies it under any name. Absent if the vault already had that content. */
  version?: string;
  /** The earlier version, which needs no acceptance if it is restored. */
  trusted?: string;
}

export interface ActiveNote extends Pick<SuspectFile, 'path' | 'at'> {
  added: string[];
}

export interface PlantedRecord {
  runs: WatchedRun[];
  suspects: SuspectFile[];
  notes: ActiveNote[];
  /** The suspects of other devices that the user has accepted on this one, as `toShared` gives them. */
  accepted: string[];
}

/** The version of a dot-folder: only its creation is watched, not its contents. */
export const FOLDER = 'folder';

export const matches = ({ path, version, trusted }: SuspectFile, file: PlantedFile): boolean =>
  file.version === version || (zoneKey(file.path) === zoneKey(path) && file.version !== trusted);

export const isGoneOrRestored = ({ path, trusted }: SuspectFile, now: Versions): boolean =>
  path === '' || (trusted !== undefined && now[path] === trusted);

/** The files added or changed since the run began, outside `except`. */
export function changedDuring({ before, except }: WatchedRun, now: Versions): PlantedFile[] {
  const exempt = except.map(zoneKey);
  return Object.entries(now)
    .filter(([path, version]) => before[path] !== version && !exempt.some((place) => isWithin(zoneKey(path), place)))
    .map(([path, version]) => ({ path, version }));
}

/** `earlier` must have their present paths. */
export function suspectsFrom(run: WatchedRun, files: PlantedFile[], earlier: SuspectFile[], at: number): SuspectFile[] {
  const known = new Set([FOLDER, ...Object.values(run.before)]);
  return files.map(({ path, version }) => {
    const before = run.before[path];
    const wasPlanted = before !== undefined && earlier.some((suspect) => matches(suspect, { path, version: before }));
    const trusted = wasPlanted ? earlier.find((suspect) => suspect.path === path)?.trusted : before;
    return { path, at, version: known.has(version) ? undefined : version, trusted };
  });
}

/** For other devices. The version finds the file under any name, and the path finds it after an edit. */
export const toShared = ({ path, version = '', trusted = '' }: SuspectFile): string =>
  [path, version, trusted].map((part) => encodeURIComponent(part.toWellFormed())).join(',');

export function fromShared(item: string): SuspectFile {
  const [path = '', version, trusted] = item.split(',').map((part) => tryOr('', () => decodeURIComponent(part)));
  const isInVault = !isAbsolute(path) && !path.includes('\0') && !path.split(/[\\/]/).includes('..');
  return { path: isInVault ? path : '', at: 0, version: version || undefined, trusted: trusted || undefined };
}
