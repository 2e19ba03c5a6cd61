/** Paths in HTML and bases that a move breaks, since only links are rewritten. */
import type { LinkSpelling } from '../markdown/link-spelling';
import { pathsInBase, pathsInHtml } from '../markdown/link-syntax';
import { extensionOf } from '../paths';
import { yieldToUi } from '../platform/yield-to-ui';
import type { Vault } from '../vault/vault';

/** Enough to find the notes worth reading: an attribute that holds no web address, or an embedded base. */
const MAY_REFER = String.raw`\b(src|href|poster|data)\s*=\s*["'](?!\w+:|#)|(\x60{3}|~{3})\s*base\b`;
const EMBEDDED_BASE = /^[ \t>]*(`{3,}|~{3,})[ \t]*base\b[^]*?^[ \t>]*\1/gm;
const MAX_NOTES = 1000;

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
  const query = { source: MAY_REFER, flags: 'i', offset: 0, limit: MAX_NOTES, context: 0, filesOnly: true };
  const notes = (await vault.grep(ofType('md'), query, signal)).files.map(({ path }) => path);
  const lines: string[] = [];
  for (const path of [...notes, ...ofType('base')]) {
    await yieldToUi();
    signal.throwIfAborted();
    const text = new TextDecoder().decode(await vault.read(path).catch(() => undefined));
    const bases = extensionOf(path) === 'base' ? [text] : (text.match(EMBEDDED_BASE) ?? []);
    const breaks = (written: string): boolean => {
      const target = vault.links.resolve(written, path);
      const mayBeFolder = target === null || extensionOf(written) === '';
      if (mayBeFolder && moved(written) !== written) return true;
      return target !== null && spelling.respell(written, path, target) !== written;
    };
    const broken = new Set([...pathsInHtml(text), ...bases.flatMap(pathsInBase)].filter(breaks));
    if (broken.size > 0)
      lines.push(`${moved(path)}: ${[...broken].slice(0, 5).join(', ')}${broken.size > 5 ? ', …' : ''}`);
  }
  return lines;
}
