import * as z from 'zod/mini';
import { asVaultPath, isAbsolute, extensionOf, folderOf, isWithin, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { described } from '../tools/define';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';

const VISIBLE_TYPES =
  /^(md|canvas|base|pdf|avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|opus|wav|3gp|mkv|mov|mp4|ogv|webm)$/;
const ILLEGAL = /[*"\\<>:|?\p{Cc}\u200b\u202a-\u202e\u2066-\u2069\ufeff]/u;
const UNLINKABLE = /[#^[\]]/;
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MAX_NAME_BYTES = 255;

export const exactNameField = z.optional(
  described(z.boolean(), 'Set only after an error about the name, when the user does want that very name.'),
);

/** The same for names that a person would take for one: width, case, spacing, dashes, quotes and `.md` aside. */
export const looseNameKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(\.md)+$/, '')
    .replace(/(?<=\d)[\s_\p{Pd}]+(?=\d)/gu, '/')
    .replace(/[\s_\p{Pd}\p{Cf}'‘’“”]|\ufe0f/gu, '');

export const hasVisibleType = (path: string): boolean => VISIBLE_TYPES.test(extensionOf(path));

interface NewName {
  /** Does not exist yet. */
  place: Place;
  isFolder: boolean;
  /** Where it is being moved from: a problem that the old name had too is not reported. */
  from?: string;
}

/** Checks the names that a call would create. With `exact`, the model has seen the warning and wants them anyway. */
export async function checkNewNames(vault: Vault, names: readonly NewName[], exact: boolean): Promise<void> {
  await Promise.all(names.map(({ place }) => assertNotRootedByMistake(vault, place)));
  const inVault = names.filter(({ place }) => !isAbsolute(place.path));
  const parents = [...new Set(inVault.flatMap(({ place }) => ancestorsOf(place.path)))];
  const found = await vault.locateAll(parents.map(asVaultPath));
  const kinds = new Map(parents.map((path, at) => [path, found[at]?.kind]));
  const wanted = inVault.map((name) => ({ ...name, first: firstNewName(name.place.path, kinds) }));
  const keyOf = (path: string): string => looseNameKey(nameOf(path));
  const keys = new Set(wanted.map(({ first }) => keyOf(first)));
  const folders = [...new Set(wanted.map(({ first }) => folderOf(first)))];
  const alike = await Promise.all(folders.map((folder) => vault.children(folder, (name) => keys.has(keyOf(name)))));

  for (const name of wanted) {
    const { place, isFolder, from, first } = name;
    const fresh = place.path.slice(first.length - nameOf(first).length).split('/');
    const changed = from !== undefined && nameOf(from) === nameOf(place.path) ? fresh.slice(0, -1) : fresh;
    changed.forEach(assertLegal);
    if (exact) continue;
    // A note beside a folder of the same name is a common way to describe that folder.
    const kind = isFolder || first !== place.path ? 'folder' : 'file';
    const similar = alike[folders.indexOf(folderOf(first))]?.find(
      (other) => other.kind === kind && other.path !== from && keyOf(other.path) === keyOf(first),
    );
    const warning = similar
      ? `The ${kind} ${similar.path} already exists, and ${first} would nearly duplicate it. Use the existing one.`
      : warningAbout(name, changed, vault.configDir);
    if (warning)
      throw new Error(`${warning} If the user wants exactly this name, repeat the call with exact_name: true.`);
  }
}

/** `/Inbox/a.md` is how people write a path from the vault's root, and never means a new name at the disk's. */
async function assertNotRootedByMistake(vault: Vault, { path }: Place): Promise<void> {
  const top = /^(?:[a-z]:)?\/[^/]+/i.exec(path)?.[0];
  if (top && (await vault.locate(top)).kind === 'absent') {
    throw new Error(`${path} lies outside the vault. For a path in the vault, leave out the leading slash.`);
  }
}

/** The path down to its first name that does not exist. */
function firstNewName(path: string, kinds: Map<string, Place['kind'] | undefined>): string {
  const parent = folderOf(path);
  const kind = parent ? kinds.get(parent) : 'folder';
  if (kind === 'file') throw new Error(`${parent} is a file, so nothing can be put inside it.`);
  return kind === 'folder' ? path : firstNewName(parent, kinds);
}

/** The strictest system's rules, since a vault syncs between them. */
function assertLegal(name: string): void {
  const problem =
    (ILLEGAL.test(name) && 'cannot hold * " \\ < > : | ? or invisible control characters') ||
    (/^\s|[\s.]$/.test(name) && 'cannot start with a space, or end with a space or a dot') ||
    (RESERVED.test(name) && 'is reserved on Windows') ||
    (new TextEncoder().encode(name).length > MAX_NAME_BYTES && `is longer than ${MAX_NAME_BYTES} bytes`);
  if (problem) throw new Error(`The name ${JSON.stringify(name)} ${problem}. Choose another.`);
}

function warningAbout({ place, isFolder, from }: NewName, names: string[], configDir: string): string | undefined {
  const { path } = place;
  if (isWithin(path, configDir)) return undefined;
  if (names.some((name) => name.startsWith('.')))
    return `Obsidian would hide ${path}, as it does any name that starts with a dot.`;
  if (place.hidden) return undefined;
  if (names.some((name) => UNLINKABLE.test(name)))
    return `Links to ${path} would not work, as its name holds one of # ^ [ ]. Leave those out.`;
  if (isFolder || (from !== undefined && nameOf(from) === nameOf(path))) return undefined;
  if (/\.md\.md$/i.test(path)) return `${path} has its extension twice.`;
  const isScript = place.zone === 'protected' && extensionOf(path) === 'js';
  const keepsExtension = from !== undefined && extensionOf(from) === extensionOf(path);
  if (hasVisibleType(path) || isScript || keepsExtension) return undefined;
  return `Obsidian would hide ${path}, as it does not show files of that type. Did you mean ${path}.${(from && extensionOf(from)) || 'md'}?`;
}
