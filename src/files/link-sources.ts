import type { FileEdit } from '../diff/changes';
import type { Rewrite } from '../markdown/link-rewrites';
import { asObsidianSpells, isAbsolute } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import type { Effect } from '../permissions/effects';
import { bytesOf, decodeText, textOf } from '../text/file-text';
import type { Place } from '../vault/place';
import type { LinkSource, Vault } from '../vault/vault';
import { shortList } from './access';
import { addedContent } from './plan-write';

/** Each file that Obsidian lists at or under one of the places. */
export function filesUnder(vault: Vault, places: readonly Place[]): string[] {
  const tops = new Set(places.map(({ path }) => asObsidianSpells(path)));
  return vault.links.targets().filter((path) => isWithinAny(path, tops));
}

/**
 * Calls `respell` for each link that leads somewhere, and gives the text before and after. `isPath` is set where the
 * link is a whole path and nothing else will do. Bytes that are not UTF-8 do not survive this.
 */
export async function visitLinks(
  vault: Vault,
  { path, bytes, codeLines }: LinkSource,
  respell: (written: string, target: string, isPath: boolean) => string,
  others: Partial<Rewrite> = {},
): Promise<{ before: string; after: string }> {
  const { rewriteLinks } = await import('../markdown/link-rewrites');
  const before = textOf(bytes) ?? decodeText(bytes);
  const retarget = {
    ...others,
    link(written: string): string {
      const target = vault.links.resolve(written, path);
      return target === null ? written : respell(written, target, false);
    },
    file: (written: string): string => respell(written, asObsidianSpells(written), true),
  };
  return { before, after: rewriteLinks(path, before, retarget, codeLines) };
}

/** One line for the model about the names in a file that break and were not rewritten. */
export const brokenLine = (path: string, names: ReadonlySet<string>): string =>
  `${path}: ${[...names].slice(0, 5).join(', ')}${names.size > 5 ? ', …' : ''}`;

export const brokenPathsReport = (lines: string[]): string | false =>
  lines.length > 0 &&
  `These paths in scripts, queries or bases were not rewritten, and no longer lead where they did. Mend them with edit, or tell the user:\n${shortList(lines)}`;

export const isWritable = ({ place, bytes, readOnly }: Omit<LinkSource, 'path' | 'codeLines'>): boolean =>
  !readOnly && !isAbsolute(place.path) && textOf(bytes) !== null;

/**
 * The write that gives a source its rewritten links, at the `path` that it has by then. Null if it cannot be written.
 * A private note gets no effect, as the model must not learn of it.
 */
export async function planRewrite(
  vault: Vault,
  source: Omit<LinkSource, 'codeLines'>,
  path: string,
  text: string,
): Promise<{ edit: FileEdit; effect?: Effect } | null> {
  const { place, bytes } = source;
  const before = textOf(bytes);
  if (before === null || !isWritable(source)) return null;
  const edit = { kind: 'write', path, before: bytes, after: bytesOf(text), follows: true } as const;
  if (place.zone === 'private') return { edit: { ...edit, private: true } };
  // A name is text too, and a link can stand inside a script.
  const adds = await addedContent(vault, { path: source.path, text: before }, { path, text });
  return { edit, effect: { kind: 'write', place, ...(adds && { adds }) } };
}
