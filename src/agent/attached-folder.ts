import { asObsidianSpells, asVaultPath, byPath, extensionOf, isWithin } from '../paths';
import { isOpen, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';

const MAX_LISTED = 100;
/** The notes of a folder no larger than this cost less to send than another request to read them. */
const SMALL = { notes: 8, bytes: 24_000 };

/** The files under a folder, or else the latest of them, and the notes whose text is sent along. */
export async function filesOfFolder(
  vault: Vault,
  folder: Place,
): Promise<{ listed: string[]; total: number; opened: Place[] }> {
  const top = asObsidianSpells(folder.path);
  const all = (await vault.files()).filter(({ path }) => isWithin(path, top));
  const latest = all.sort((a, b) => b.mtime - a.mtime).slice(0, MAX_LISTED);
  // Only this sees a private mark that has been typed and not yet saved.
  const places = await vault.locateAll(latest.map(({ path }) => asVaultPath(path)));
  const files = latest
    .flatMap((file, at) => (places[at] && isOpen(places[at]) ? { ...file, place: places[at] } : []))
    .sort(byPath);
  const notes = files.filter(({ path }) => extensionOf(path) === 'md');
  const isSmall =
    all.length <= MAX_LISTED &&
    notes.length <= SMALL.notes &&
    notes.reduce((sum, { size }) => sum + size, 0) <= SMALL.bytes;
  return {
    listed: files.map(({ path }) => path),
    total: all.length - latest.length + files.length,
    opened: isSmall ? notes.map(({ place }) => place) : [],
  };
}
