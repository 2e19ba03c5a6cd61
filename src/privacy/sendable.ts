import { isAbsolute } from '../paths';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';

/** Why something is kept from the model. A file that is `lost` may have been private. */
export type Unsendable = 'private' | 'lost';

const follow = (vault: Pick<Vault, 'follow'>, path: string, time: number): Promise<string | null> =>
  isAbsolute(path) || path === '' ? Promise.resolve(path) : vault.follow(path, time);

function judge(now: string | null, place: Place | undefined): Place | Unsendable {
  if (place && isSealed(place)) return 'private';
  return now === null || !place || place.kind === 'absent' ? 'lost' : place;
}

/** Where the file or folder that was at `path` at that time is now, if its name and text may be sent. */
export async function sendable(
  vault: Pick<Vault, 'follow' | 'locate'>,
  path: string,
  time: number,
): Promise<Place | Unsendable> {
  const now = await follow(vault, path, time);
  return judge(now, await vault.locate(now ?? path));
}

/** The paths that are not `sendable`, looked up in one batch. */
export async function unsendable(vault: Vault, paths: readonly string[], time: number): Promise<string[]> {
  if (paths.length === 0) return [];
  const now = await Promise.all(paths.map((path) => follow(vault, path, time)));
  const places = await vault.locateAll(paths.map((path, at) => now[at] ?? path));
  return paths.filter((_, at) => typeof judge(now[at] ?? null, places[at]) === 'string');
}
