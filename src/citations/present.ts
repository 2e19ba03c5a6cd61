import { decodeText } from '../text/file-text';
import { unlessTrashed } from '../vault/place';
import type { Vault } from '../vault/vault';
import type { Reading } from './anchor';
import { anchorIn } from './cited';
import { lineHash } from './fingerprint';

/** The share of its lines that a note must still have to count as the one that was removed. */
const SAME_NOTE = 0.8;

/** An undo, git or sync brings a removed note back as a new file, so only its text says that it is the same. */
async function hasReturned(vault: Pick<Vault, 'read'>, reading: Reading): Promise<boolean> {
  const [passage] = reading.passages;
  const around = passage && reading.fingerprint ? anchorIn(reading, passage).surroundings : undefined;
  if (!around) return false;
  const known = [...around.before, ...around.own, ...around.after];
  const now = new Set((await vault.read(reading.path).then(decodeText, () => '')).split('\n').map(lineHash));
  return known.filter((hash) => now.has(hash)).length >= known.length * SAME_NOTE;
}

/** Where the file is now. Null when it is gone or in the trash, whatever else has taken its path. */
export async function presentPath(vault: Pick<Vault, 'follow' | 'read'>, reading: Reading): Promise<string | null> {
  const now = unlessTrashed(await vault.follow(reading.path, reading.at));
  return now ?? ((await hasReturned(vault, reading)) ? reading.path : null);
}
