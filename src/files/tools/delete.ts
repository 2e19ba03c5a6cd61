import * as z from 'zod/mini';
import { pathsAfter } from '../../markdown/moved-paths';
import { asObsidianSpells, isAbsolute, isWithin } from '../../paths';
import type { Effect } from '../../permissions/effects';
import { mapYielding } from '../../platform/yield-to-ui';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Tool } from '../../tools/tool';
import { isSealed, type Place, TRASH } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { locateAsked, assertVaultEntry, plural, prepareWithConsent, shortList, refusedCall } from '../access';
import { filesUnder, visitLinks } from '../link-sources';

export const deleteTool = (vault: Vault): Tool =>
  defineTool({
    name: 'delete',
    description:
      "Moves a file, or a folder with all that is in it, to the vault's .trash folder. Links to it are not changed; " +
      'the result names the notes that hold them. To rename or relocate something, use move.',
    input: z.object({ path: described(z.string().check(z.minLength(1)), 'Relative to the vault.') }),
    async prepare({ path: asked }, { signal }) {
      const place = await locateAsked(vault, asked);
      const { path } = place;
      if (isAbsolute(place.path) || (path === '' && !isSealed(place))) await assertVaultEntry(vault, place, asked);
      const whole = { ...place, zone: await vault.strictestZone(place) };
      const effects: Effect[] = [{ kind: 'delete', place: whole }];
      if (isSealed(whole)) return refusedCall(path, effects);
      return prepareWithConsent([place], path, effects, async () => {
        await assertVaultEntry(vault, place, asked);
        if (isWithin(path, TRASH)) throw new Error(`${path} is already in the trash, which only the user empties.`);
        const linking = await notesLinkingTo(vault, place, signal);
        const before = place.kind === 'file' ? await vault.read(path) : null;
        const broken =
          linking.length > 0 ? `\nThis broke links in ${plural(linking.length, 'file')}:\n${shortList(linking)}` : '';
        return {
          summary: path,
          effects,
          edits: [{ kind: 'delete', path, before, ...(!before && { contents: await filesIn(vault, path) }) }],
          run: () => Promise.resolve(textOutput(`Moved ${path} to the trash.${broken}`)),
        };
      });
    },
  });

/** From the disk, as Obsidian does not list every type of file. */
async function filesIn(vault: Vault, folder: string): Promise<string[]> {
  const found = await mapYielding(await vault.children(folder), async ({ path, kind, symlink }) =>
    kind === 'folder' && !symlink ? filesIn(vault, path) : [path],
  );
  return found.flat().sort();
}

async function notesLinkingTo(vault: Vault, place: Place, signal: AbortSignal): Promise<string[]> {
  const gone = new Set(filesUnder(vault, [place]));
  if (gone.size === 0) return [];
  const linking: string[] = [];
  const root = asObsidianSpells(place.path);
  const pathAfter = pathsAfter(
    () => vault.links.targets(),
    (path) => (isWithin(path, root) ? null : path),
  );
  for (const source of await vault.links.sources([...gone], signal, [root, ...gone])) {
    if (gone.has(source.path) || isSealed(source.place) || isAbsolute(source.place.path)) continue;
    let count = 0;
    const counted = (written: string, target: string): string => {
      if (gone.has(target)) count++;
      return written;
    };
    await visitLinks(vault, source, counted, { path: pathAfter, onBroken: () => void count++ });
    if (count > 0) linking.push(`${source.path} (${plural(count, 'link')})`);
  }
  return linking.sort();
}
