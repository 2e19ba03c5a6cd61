/** Infers an MCP call's effects from its input. The server may have others. */
import { addedContent } from '../files/plan-write';
import { extensionOf } from '../paths';
import type { Effect } from '../permissions/effects';
import { distinctBy } from '../platform/collections';
import type { CallContext } from '../tools/tool';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { fetchEffect, webAddress, type AddressDeps } from '../web/fetch-effect';

const MAX_STRINGS = 5000;
const PLACE_KEY = /path|file|dir|folder|source|dest|target|^(from|to|src|dst|cwd)$/i;
const ADDRESS_KEY = /ur[li]s?$/i;
const ADDRESSES = /https?:\/\/[^\s<>"'`]*[^\s<>"'`.,;:!?)\]]/gi;

interface Field {
  key: string;
  text: string;
}

/** Every string, with the name of the nearest property. A property's own name can be a path too. */
function fieldsOf(value: unknown, key = ''): Field[] {
  if (typeof value === 'string') return [{ key, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, key));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => [
    ...(/[/.]/.test(name) ? [{ key, text: name }] : []),
    ...fieldsOf(item, name),
  ]);
}

/** Servers trim a path and take its quotes off, and some take it as a file: address. */
function pathIn(text: string): string {
  const bare = text.trim().replace(/^["']|["']$/g, '');
  return /^file:/i.test(bare) ? decodeURIComponent(new URL(bare).pathname).replace(/^\/(?=[a-z]:)/i, '') : bare;
}

export async function placesIn(vault: Vault, { key, text }: Field): Promise<Place[]> {
  if (text.length > 4096 || /[\n\0]|^https?:/i.test(text.trim())) return [];
  const path = pathIn(text);
  const place = await vault.locate(path);
  // Servers made for Obsidian name a note without its extension.
  const note = place.kind === 'absent' && extensionOf(path) !== 'md' ? await vault.locate(`${path}.md`) : null;
  if (note?.kind === 'file') return [note];
  const isSpelledAsPath = /[/\\]|\.(md|canvas|base)$/i.test(path) && place.zone !== 'outside';
  const isThere = place.kind !== 'absent' && /[^./\\~]/.test(path);
  return PLACE_KEY.test(key) || isSpelledAsPath || isThere ? [place] : [];
}

/** A server can reach everything in a folder, so the folder gets the strictest zone of its contents. */
async function withStrictestZone(vault: Vault, place: Place, readOnly: boolean): Promise<Place> {
  if (place.kind !== 'folder' || place.zone === 'outside') return place;
  if (place.path !== '') return { ...place, zone: await vault.strictestZone(place) };
  // The root holds our own folder too, but refusing it for that would rule out every server that works on the vault.
  if ((await vault.privatePaths()).length > 0) return { ...place, zone: 'private' };
  return readOnly ? place : { ...place, zone: 'protected' };
}

function addressesIn({ key, text }: Field, isNoteText: boolean): string[] {
  const whole = text.trim();
  if (webAddress(whole) && (ADDRESS_KEY.test(key) || !/\s/.test(whole))) return [whole];
  if (ADDRESS_KEY.test(key) && !/^[\w+.-]+:\/\//.test(whole) && /^[^/]+[.:]/.test(whole)) return [`https://${whole}`];
  // A link that is written into a note is not requested; one that would load by itself is judged as part of the write.
  return isNoteText ? [] : (text.match(ADDRESSES) ?? []);
}

export async function inputEffects(
  deps: AddressDeps,
  input: object,
  { readOnly, isRemote }: { readOnly: boolean; isRemote: boolean },
  context: CallContext,
): Promise<{ effects: Effect[]; named: string[] }> {
  const { vault } = deps;
  const fields = fieldsOf(input);
  if (fields.length > MAX_STRINGS)
    throw new Error(`The input holds more than ${MAX_STRINGS} strings. Split it over several calls.`);
  // A string that is not a valid path is ignored, unless its field is meant for a path: then the call fails.
  const found = await Promise.all(
    fields.map((field) =>
      placesIn(vault, field).catch((error: Error) => (PLACE_KEY.test(field.key) ? Promise.reject(error) : [])),
    ),
  );
  // To a server on another machine, an empty path or a dot is the root of something else.
  const named = found.flat().filter(({ path }) => !isRemote || path !== '');
  const distinct = distinctBy(named, ({ path }) => path);
  const places = await Promise.all(distinct.map((place) => withStrictestZone(vault, place, readOnly)));
  const isNote = ({ path, zone }: Place): boolean => zone !== 'outside' && /^(md|canvas)$/.test(extensionOf(path));
  const text = fields.map((field) => field.text).join('\n\n');

  const onPlaces = places.map(async (place): Promise<Effect> => {
    if (readOnly) return { kind: 'read', place };
    const adds = isNote(place) ? await addedContent(vault, null, { path: place.path, text }) : undefined;
    return { kind: 'write', place, ...(adds && { adds }) };
  });
  const writesNote = !readOnly && places.some(isNote);
  const addresses = new Set(
    fields.flatMap((field) => addressesIn(field, writesNote)).filter((address) => webAddress(address)),
  );
  const onAddresses = [...addresses].map((address) => fetchEffect(deps, address, context));
  return {
    effects: [...(await Promise.all(onPlaces)), ...(await Promise.all(onAddresses))],
    named: places
      .filter(({ path, kind, zone }) => path !== '' && (zone !== 'outside' || kind !== 'folder'))
      .map(({ path }) => path),
  };
}
