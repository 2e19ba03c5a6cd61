/** The sandbox hides only the private notes that existed when it started, not those added or replaced later. */
import type { Change, FileVersions } from '../diff/changes';
import { isWithinAny } from '../paths/ancestors';
import type { SettingsStore } from '../settings/settings';
import { type Files } from '../vault/disk';
import type { Vault } from '../vault/vault';
import { textInBinary } from './binary-text';
import { PrivateNames } from './private-names';

export const HELD_BACK =
  '[The output is held back: a private note was added, moved or replaced during the call, so it could have been read. ' +
  'The call did run, and its changes remain. If it only read, run it again.]';

/** The paths outside `hidden` that a private note has left since that time. A list of private places shows none of these. */
export async function leftSince(vault: Vault, hidden: string[], time: number): Promise<string[]> {
  const covered = new Set(hidden);
  return (await vault.formerlyPrivate(time)).filter((path) => !isWithinAny(path, covered));
}

/** Call just before the process starts. Given what is private at its end, the result tells where a private note lay open. */
export async function watchHidden(
  { system: { files }, vault }: Pick<HoldBackDeps, 'system' | 'vault'>,
  hidden: string[],
): Promise<(now: string[]) => Promise<string[]>> {
  const before = await files.identify(hidden);
  const startedAt = Date.now();
  const known = new Map(hidden.map((path, at) => [path, before[at]]));
  return async (now) => {
    const after = await files.identify(now);
    const left = await leftSince(vault, hidden, startedAt);
    const reached = await Promise.all(left.map(async (path) => (await vault.follow(path, startedAt)) ?? path));
    return [...new Set([...now.filter((path, at) => known.get(path) !== after[at]), ...left, ...reached])];
  };
}

export interface HoldBackDeps {
  checkpoints: { versions(changeIds: string[], path: string): Promise<FileVersions | null> };
  settings: Pick<SettingsStore, 'get' | 'update'>;
  system: { files: Files };
  vault: Vault;
}

/** The private paths whose contents or names a process could see. */
export interface ExposedPrivate {
  texts: string[];
  names: string[];
}

const MAX_BYTES = 20 * 2 ** 20;

/**
 * Treats as private, until the user decides, the files into which the process put private names. If it could read a
 * private note, that is every file that it wrote, since it may have put the text there in any form.
 */
export async function holdBackCopies(
  deps: HoldBackDeps,
  changes: readonly Change[],
  seen: ExposedPrivate,
): Promise<void> {
  const { checkpoints, system, vault } = deps;
  if (seen.texts.length + seen.names.length === 0) return;
  const names = await PrivateNames.of(vault, seen.names);
  const count = (text = ''): number => names.count(text, 'outside-folders');
  const isSuspect = async ({ id, path }: Change): Promise<boolean> => {
    const [file] = await system.files.readTexts([path], MAX_BYTES);
    if (seen.texts.length > 0) return file?.text !== '';
    const now = count(file?.text ?? (await textInBinary(system.files, path)));
    return now > 0 && now > count((await checkpoints.versions([id], path))?.before);
  };
  const copies: string[] = [];
  for (const change of changes) if (change.kind !== 'deleted' && (await isSuspect(change))) copies.push(change.path);
  await holdBack(deps, copies);
}

/** Treats these files as private until the user decides. */
export async function holdBack(
  { settings, vault }: Pick<HoldBackDeps, 'settings' | 'vault'>,
  paths: readonly string[],
): Promise<void> {
  const copies: string[] = [];
  for (const path of paths) {
    const place = await vault.locate(path);
    if (place.kind === 'file' && !['private', 'outside'].includes(place.zone)) copies.push(place.path);
  }
  if (copies.length > 0) await settings.update({ heldBack: [...settings.get().heldBack, ...copies] });
}
