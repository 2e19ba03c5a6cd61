import { extensionOf, asObsidianSpells } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import type { Place } from '../vault/place';
import type { LinkSource, Vault } from '../vault/vault';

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
): Promise<{ before: string; after: string }> {
  const { rewriteCanvas, rewriteNote } = await import('../markdown/link-rewrites');
  const before = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  const retarget = {
    link(written: string): string {
      const target = vault.links.resolve(written, path);
      return target === null ? written : respell(written, target, false);
    },
    file: (written: string): string => respell(written, asObsidianSpells(written), true),
  };
  return {
    before,
    after: extensionOf(path) === 'canvas' ? rewriteCanvas(before, retarget) : rewriteNote(before, codeLines, retarget),
  };
}
