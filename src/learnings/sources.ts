import { parseWikiLink } from '../markdown/link-syntax';
import { asObsidianSpells, asVaultPath, extensionOf } from '../paths';
import { textOf } from '../text/file-text';
import { isSealed, unlessTrashed } from '../vault/place';
import type { Vault } from '../vault/vault';
import { evidenceStands, type SourceText } from './evidence';
import type { LearningNote } from './learning-note';

/** An entry of a learning's `sources`. `other` is an address, `chat`, or whatever the user wrote. */
export type Source =
  | { kind: 'other'; name: string }
  | { kind: 'gone'; name: string }
  | { kind: 'file'; name: string; path: string; isPrivate: boolean; text?: string };

const MAX_SOURCE_BYTES = 500_000;

/**
 * A link that was not updated when its note left would lead to a namesake, or to the learning itself. So the note that
 * had that very path on the day of saving is followed.
 */
async function pathOf(vault: Vault, name: string, from: string, saved = ''): Promise<string | null> {
  const linked = vault.links.resolve(name, from);
  if (linked === name || linked === `${name}.md`) return linked === from ? null : linked;
  const since = new Date(`${saved}T00:00`).getTime();
  for (const written of Number.isNaN(since) ? [] : [`${name}.md`, ...(extensionOf(name) ? [name] : [])]) {
    const now = await vault.follow(written, since);
    if (now !== written) return unlessTrashed(now);
  }
  return linked === from ? null : linked;
}

export async function readSource(vault: Vault, entry: string, from: string, saved?: string): Promise<Source> {
  const name = parseWikiLink(entry)?.path;
  if (name === undefined) return { kind: 'other', name: entry };
  const path = await pathOf(vault, name, from, saved);
  const place = path === null ? undefined : await vault.locate(asVaultPath(path));
  if (path === null || place?.kind === 'folder' || (place?.kind === 'absent' && !isSealed(place)) || !place)
    return { kind: 'gone', name };
  const isPrivate = isSealed(place) || place.zone === 'outside';
  const bytes = isPrivate || !/\.(md|txt)$/i.test(path) ? undefined : await vault.read(place.path);
  const text = bytes && bytes.length <= MAX_SOURCE_BYTES ? textOf(bytes) : null;
  return { kind: 'file', name, path, isPrivate, text: text ?? undefined };
}

export const readSources = (vault: Vault, { sources, saved }: LearningNote, from: string): Promise<Source[]> =>
  Promise.all(sources.map((entry) => readSource(vault, entry, from, saved)));

/** How a link in `sources` names the file. */
export const linkNameOf = (path: string): string => asObsidianSpells(path).replace(/\.md$/i, '');

/**
 * How `sources` changes when a learning is saved again with these links. A note is listed once, however it is spelled.
 * A link that a rename left behind is renewed, since it is followed only from the day of the last saving.
 * `read` holds what each of the `entries` leads to.
 */
export function sourceChanges(
  vault: Vault,
  entries: readonly string[],
  read: readonly Source[],
  from: string,
  links: readonly string[],
): { sources: string[]; formerSources: string[] } {
  const renewed = new Map<string, string>();
  const listed = new Set<string>();
  for (const [at, entry] of entries.entries()) {
    const source = read[at];
    if (source?.kind !== 'file' || source.isPrivate) continue;
    const name = linkNameOf(source.path);
    listed.add(`[[${name}]]`);
    const renamed = entry.replace(source.name, () => name);
    if (renamed !== entry && vault.links.resolve(source.name, from) !== source.path) renewed.set(entry, renamed);
  }
  return {
    sources: [...renewed.values(), ...links.filter((link) => !listed.has(link))],
    formerSources: [...renewed.keys()],
  };
}

export const textsOf = (sources: readonly Source[]): SourceText[] =>
  sources.flatMap((source) => (source.kind === 'file' && source.text !== undefined ? { text: source.text } : []));

/** Nothing is said where a source is private, since the answer would tell something of its text. */
export async function hasChangedSource({ evidence }: LearningNote, sources: readonly Source[]): Promise<boolean> {
  if (!evidence || sources.some((source) => source.kind === 'file' && source.isPrivate)) return false;
  const texts = textsOf(sources).map(({ text }) => text);
  return !(await evidenceStands(evidence, texts));
}
