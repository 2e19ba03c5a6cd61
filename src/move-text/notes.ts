/** The notes that text is taken from or put into. */
import * as z from 'zod/mini';
import { assertVaultEntry, locateAsked, needsConsent } from '../files/access';
import { readForChange, type TextFile } from '../files/plan-write';
import { extensionOf, isAbsolute } from '../paths';
import { described } from '../tools/define';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';

export const pathField = (description: string): z.ZodMiniString<string> =>
  described(z.string().check(z.trim(), z.minLength(1)), description);

/** A path may leave out `.md`, as a link does. */
export async function locateNote(vault: Vault, asked: string): Promise<Place> {
  const isWhole = /\.(md|canvas|base|txt|json|csv|pdf|js)$/i.test(asked);
  const path = isWhole ? asked : `${asked}.md`;
  return locateAsked(vault, path);
}

/** A file in a dot-folder may name private notes, which only `read` takes out, so no text is moved out of one. */
export function assertNote(place: Place): void {
  if (needsConsent(place) || isAbsolute(place.path) || extensionOf(place.path) !== 'md')
    throw new Error('This works only on the Markdown notes that Obsidian shows. Use edit or write.');
}

export async function readNote(vault: Vault, place: Place): Promise<TextFile> {
  assertNote(place);
  await assertVaultEntry(vault, place, place.path);
  return readForChange(vault, place);
}

/** Null for a note that does not exist yet. */
export async function readIfThere(vault: Vault, place: Place): Promise<TextFile | null> {
  assertNote(place);
  return place.kind === 'absent' ? null : readNote(vault, place);
}

/** A bare name goes where the vault puts new notes, if that is a fixed folder. */
export async function locateNewNote(vault: Vault, asked: string): Promise<Place> {
  const place = await locateNote(vault, asked);
  if (asked.includes('/') || place.kind !== 'absent' || isSealed(place)) return place;
  const { newNoteFolder } = await vault.conventions();
  const inFolder = newNoteFolder ? await locateNote(vault, `${newNoteFolder}/${asked}`) : place;
  return inFolder.zone === 'notes' ? inFolder : place;
}
