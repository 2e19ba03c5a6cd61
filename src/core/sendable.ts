import { isAbsolute, isSealed, type Place } from './place';
import type { Vault } from './vault';

/** Why something is kept from the model. A file that is `lost` may have been private. */
export type Unsendable = 'private' | 'lost';

/** Where the file or folder that was at `path` at that time is now, if its name and text may be sent. */
export async function sendable(
  vault: Pick<Vault, 'follow' | 'locate'>,
  path: string,
  time: number,
): Promise<Place | Unsendable> {
  const now = isAbsolute(path) || path === '' ? path : await vault.follow(path, time);
  const place = await vault.locate(now ?? path);
  if (isSealed(place)) return 'private';
  return now === null || place.kind === 'absent' ? 'lost' : place;
}
