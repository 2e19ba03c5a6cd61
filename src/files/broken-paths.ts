/** Paths in HTML, bases and queries that a move breaks, since only links are rewritten. */
import type { LinkSpelling } from '../markdown/link-spelling';
import { pathsInBase, pathsInHtml } from '../markdown/link-syntax';
import { pathsInQueries } from '../markdown/query-paths';
import { extensionOf, foldPath } from '../paths';
import { yieldToUi } from '../platform/yield-to-ui';
import type { Vault } from '../vault/vault';

/** Enough to find the notes worth reading: an attribute that holds no web address, or an embedded base or query. */
const MAY_REFER = String.raw`\b(src|href|poster|data)\s*=\s*["'](?!\w+:|#)|(\x60{3}|~{3})\s*(base|dataview|dataviewjs|tasks)\b`;
const EMBEDDED_BASE = /^[ \t>]*(`{3,}|~{3,})[ \t]*base\b[^]*?^[ \t>]*\1/gm;

async function notesThatMayRefer(vault: Vault, paths: string[], signal: AbortSignal): Promise<string[]> {
  const notes: string[] = [];
  for (;;) {
    const query = {
      source: MAY_REFER,
      flags: 'i',
      offset: notes.length,
      limit: paths.length,
      context: 0,
      filesOnly: true,
    };
    const { files, total } = await vault.grep(paths, query, signal);
    notes.push(...files.map(({ path }) => path));
    if (files.length === 0 || notes.length >= total.files) return notes;
  }
}

/** A file that only leaves a folder is meant to drop out of a search for it, so that alone breaks nothing. */
function partBreaker(paths: string[], moved: (path: string) => string): (part: string) => boolean {
  const known = new Map<string, boolean>();
  const breaks = (part: string): boolean => {
    const [wanted, folder] = [foldPath(part), part.replace(/^\/|\/$/g, '')];
    const holds = (path: string): boolean => foldPath(path).includes(wanted);
    const found = paths.filter(holds);
    const kept = found.map(moved).filter(holds);
    return kept.length < found.length && (kept.length === 0 || moved(folder) !== folder);
  };
  // Daily notes repeat one query by the thousand.
  return (part) => known.get(part) ?? known.set(part, breaks(part)).get(part) === true;
}

/**
 * One line for each file that is not private and holds such references. `moved` gives the new path of any file or
 * folder. Nothing has moved yet.
 */
export async function findBrokenPaths(
  vault: Vault,
  moved: (path: string) => string,
  spelling: LinkSpelling,
  signal: AbortSignal,
): Promise<string[]> {
  const paths = (await vault.files()).map(({ path }) => path);
  const ofType = (extension: string): string[] => paths.filter((path) => extensionOf(path) === extension);
  const notes = await notesThatMayRefer(vault, ofType('md'), signal);
  const breaksPart = partBreaker(paths, moved);
  const moves = (path: string): boolean => moved(path) !== path;
  const lines: string[] = [];
  for (const path of [...notes, ...ofType('base')]) {
    await yieldToUi();
    signal.throwIfAborted();
    const text = new TextDecoder().decode(await vault.read(path).catch(() => undefined));
    const bases = extensionOf(path) === 'base' ? [text] : (text.match(EMBEDDED_BASE) ?? []);
    const breaksLink = (written: string): boolean => {
      const target = vault.links.resolve(written, path);
      return target !== null && spelling.respell(written, path, target) !== written;
    };
    const breaks = (written: string): boolean => {
      const mayBeFolder = extensionOf(written) === '' || vault.links.resolve(written, path) === null;
      return (mayBeFolder && moves(written)) || breaksLink(written);
    };
    const queried = pathsInQueries(text);
    const broken = new Set([
      ...[...pathsInHtml(text), ...bases.flatMap(pathsInBase)].filter(breaks),
      ...queried.links.filter(breaksLink),
      ...queried.paths.filter((written) => moves(written) || moves(`${written}.md`)),
      ...queried.parts.filter(breaksPart),
    ]);
    if (broken.size > 0)
      lines.push(`${moved(path)}: ${[...broken].slice(0, 5).join(', ')}${broken.size > 5 ? ', …' : ''}`);
  }
  return lines;
}
