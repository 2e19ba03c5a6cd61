import SearchableMap from 'minisearch/SearchableMap';
import { isAbsolute, folderOf, nameOf } from '../paths';
import type { Effect } from '../permissions/effects';
import type { Prepared } from '../tools/tool';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { looseNameKey } from './new-names';

const MAX_SUGGESTIONS = 5;

/** Reports a sealed place by the requested path, since its spelling on disk would reveal that it exists. */
export const maskIfSealed = (place: Place, asked: string): Place =>
  isSealed(place) ? { path: asked, zone: place.zone, kind: 'absent', hidden: false } : place;

/** The place that a call names. */
export const locateAsked = async (vault: Vault, asked: string): Promise<Place> =>
  maskIfSealed(await vault.locate(asked), asked);

/** Reading it needs approval, so even an error must not reveal what is there before that. */
export const needsConsent = ({ zone, hidden }: Place): boolean => zone === 'outside' || hidden;

/** A call with effects that the gate always denies. Its `run` only fails. */
export const refusedCall = (summary: string, effects: Effect[]): Prepared => ({
  summary,
  effects,
  run: () => Promise.reject(new Error(`${summary} is off limits. Go on without it.`)),
});

/**
 * Runs `prepare`, which may look at `places`. If it fails or finds nothing to change, the call only reads them, and
 * where that needs consent the outcome is told only once the gate has allowed it.
 */
export async function prepareWithConsent(
  places: Place[],
  summary: string,
  effects: Effect[],
  prepare: () => Promise<Prepared>,
): Promise<Prepared> {
  if (places.some(isSealed)) return refusedCall(summary, effects);
  const reads = places.filter(needsConsent).map((place): Effect => ({ kind: 'read', place }));
  if (reads.length === 0) return prepare();
  const readOnly: Effect[] = [{ kind: 'no-change' }, ...reads];
  try {
    const prepared = await prepare();
    return { ...prepared, effects: prepared.edits?.length ? [...prepared.effects, ...reads] : readOnly };
  } catch (error) {
    return { summary, effects: readOnly, run: () => Promise.reject(error as Error) };
  }
}

/** While a call waits for approval, a note can become private or be replaced by a symlink. */
export async function locateAgain(vault: Vault, asked: string, approved: Place): Promise<Place> {
  const place = await vault.locate(asked);
  if (place.path === approved.path && place.zone === approved.zone) return place;
  throw new Error(`${asked} changed while this call was waiting. Try again.`);
}

/** The names within one or two typos of `wanted`, each with its edit distance. */
function withinTypos(wanted: string, names: string[]): Map<string, [unknown, number]> {
  const maxTypos = Math.min(2, Math.floor(wanted.length / 3.5));
  const candidates = names.filter((name) => Math.abs(name.length - wanted.length) <= maxTypos);
  return SearchableMap.from(candidates.map((name): [string, null] => [name, null])).fuzzyGet(wanted, maxTypos);
}

/** Suggestions come from `files()`, so they never name a private note. */
export async function notFound(vault: Vault, place: Place): Promise<Error> {
  if (needsConsent(place)) return new Error(`${place.path} does not exist.`);
  const wanted = looseNameKey(nameOf(place.path));
  const paths = [...(await vault.files()).map(({ path }) => path), ...(await vault.folders())];
  const keys = new Map(paths.map((path) => [path, looseNameKey(nameOf(path))]));
  const typos = withinTypos(wanted, [...keys.values()]);
  const distance = (path: string): number => {
    const key = keys.get(path) ?? '';
    if (key === wanted) return 0;
    const isNear =
      Math.min(key.length, wanted.length) > 1 && (key.includes(wanted) || (key.length > 3 && wanted.includes(key)));
    return isNear
      ? Math.abs(key.length - wanted.length) + Number(folderOf(path) !== folderOf(place.path))
      : (typos.get(key)?.[1] ?? Infinity);
  };
  const near = paths
    .map((path) => ({ path, distance: distance(path) }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SUGGESTIONS);
  const advice =
    near.length > 0 ? `Did you mean:\n${near.map(({ path }) => path).join('\n')}` : 'Find it with search or list.';
  return new Error(`${place.path} does not exist. ${advice}`);
}

/** For `move` and `delete`, which act on a name in the vault and not on what it leads to. */
export async function assertVaultEntry(vault: Vault, place: Place, asked: string): Promise<void> {
  if (isAbsolute(place.path))
    throw new Error(`${asked} leads outside the vault, to ${place.path}. Only shell can move or delete files there.`);
  if (place.symlink)
    throw new Error(
      `${asked} is a symlink to ${place.path}. Name that path to act on the file itself, or use shell for the link.`,
    );
  if (place.path === '') throw new Error('That is the whole vault. Name a file or folder in it.');
  if (place.kind === 'absent') throw await notFound(vault, place);
}

/** A list for the model that stays short however long the job. */
export const shortList = (lines: readonly string[], most = 30): string =>
  [...lines.slice(0, most), ...(lines.length > most ? [`… and ${lines.length - most} more`] : [])].join('\n');

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const unindexedRemark = (count: number): string | undefined =>
  count > 0
    ? `Obsidian has not yet indexed ${plural(count, 'note')}, whose tags and properties are missing here. Try again shortly.`
    : undefined;
