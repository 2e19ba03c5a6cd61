import { asVaultPath } from '../paths';
import { decodeText } from '../text/file-text';
import { unlessTrashed } from '../vault/place';
import type { Vault } from '../vault/vault';
import { withoutCutMarks, type Reading } from './anchor';
import { anchorIn } from './cited';
import { lineHash } from './fingerprint';

/** The share of its lines that a note must still have to count as the one that was removed. */
const SAME_NOTE = 0.8;

/** An undo, git or sync brings a removed note back as a new file, so only its text says that it is the same. */
async function isAt(vault: Pick<Vault, 'read'>, reading: Reading, path: string): Promise<boolean> {
  const [passage] = reading.passages;
  const around = passage && reading.fingerprint ? anchorIn(reading, passage).surroundings : undefined;
  if (!around) return false;
  const known = [...around.before, ...around.own, ...around.after];
  const now = new Set((await vault.read(path).then(decodeText, () => '')).split('\n').map(lineHash));
  return known.filter((hash) => now.has(hash)).length >= known.length * SAME_NOTE;
}

/** The one note that has its text, for a note that was renamed before this device first saw it. */
async function findByText(vault: Pick<Vault, 'read' | 'notesContaining'>, reading: Reading): Promise<string | null> {
  const lines = reading.passages.flatMap(({ text }) => text.split('\n').map((line) => withoutCutMarks(line).trim()));
  const longest = lines.reduce((best, line) => (line.length > best.length ? line : best), '');
  const found: string[] = [];
  for (const path of longest && reading.fingerprint ? await vault.notesContaining(longest) : []) {
    if (await isAt(vault, reading, path)) found.push(path);
    if (found.length > 1) return null;
  }
  return found[0] ?? null;
}

/** Where the file is now. Null when it is gone or in the trash, whatever else has taken its path. */
export async function presentPath(
  vault: Pick<Vault, 'follow' | 'locate' | 'read' | 'notesContaining'>,
  reading: Reading,
): Promise<string | null> {
  const now = unlessTrashed(await vault.follow(reading.path, reading.at));
  if (now === null) return (await isAt(vault, reading, reading.path)) ? reading.path : null;
  const leftUnseen = now === reading.path && (await vault.locate(asVaultPath(now))).kind === 'absent';
  return (leftUnseen && (await findByText(vault, reading))) || now;
}
