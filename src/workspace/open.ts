import * as z from 'zod/mini';
import { locateAgain, locateAsked, needsConsent, notFound, refusedCall } from '../files/access';
import { splitTarget } from '../markdown/link-syntax';
import { CITED_LINES } from '../markdown/reply-links';
import { subpathFinder, subpathParts } from '../markdown/sections';
import { asObsidianSpells, extensionOf } from '../paths';
import type { Planted } from '../planted/planted';
import { decodeText } from '../text/file-text';
import { defineTool, described } from '../tools/define';
import type { Location } from '../tools/sources';
import { textOutput, type Tool } from '../tools/tool';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import type { Workspace } from './workspace';

export interface OpenDeps {
  planted: Pick<Planted, 'among'>;
  vault: Vault;
  workspace: Workspace;
}

export async function assertOpenable({ vault, planted }: OpenDeps, place: Place): Promise<void> {
  if (needsConsent(place)) throw new Error('Obsidian opens only the files that it shows in the vault.');
  if (place.kind === 'absent') throw await notFound(vault, place);
  if (place.kind === 'folder') throw new Error(`${place.path || 'That'} is a folder. Name a file.`);
  // Opening a note runs its code and loads its embeds.
  if ((await planted.among([place.path])).length > 0)
    throw new Error(`${place.path} holds something that the user has yet to accept above the composer.`);
}

async function locationOf(vault: Vault, { path }: Place, subpath: string): Promise<Location> {
  const [, first, last = first] = new RegExp(`^${CITED_LINES.source}$`).exec(subpath) ?? [];
  if (first) return { path: asObsidianSpells(path), lines: [Number(first), Number(last)] };
  const parts = extensionOf(path) === 'md' ? subpathParts(subpath) : [];
  if (parts.length > 0 && subpathFinder(decodeText(await vault.read(path)))(parts).includes(-1))
    throw new Error('The note has no such heading or block.');
  return { path: asObsidianSpells(path), ...(subpath && { subpath }) };
}

export const openTool = (deps: OpenDeps): Tool =>
  defineTool({
    name: 'open',
    onDemand: 'Shows the user a file or passage, when they ask: "a.md", "a.md#Heading", "a.md#L3-L9".',
    description: 'Shows the user a file in a tab, at a heading, block, page or lines. You are not given its text.',
    input: z.object({ path: described(z.string().check(z.minLength(1)), 'As in a citation, without brackets.') }),
    async prepare({ path: target }) {
      const { vault, workspace } = deps;
      const { path, subpath } = splitTarget(target);
      const asked = extensionOf(path) ? path : `${path}.md`;
      const place = await locateAsked(vault, asked);
      if (isSealed(place)) return refusedCall(target, [{ kind: 'read', place }]);
      await assertOpenable(deps, place);
      return {
        summary: place.path + subpath,
        effects: [{ kind: 'read', place }],
        async run() {
          const location = await locationOf(vault, await locateAgain(vault, asked, place), subpath);
          if (!(await workspace.show(location))) throw new Error('Obsidian does not list that file.');
          return textOutput(`Opened ${place.path}.`);
        },
      };
    },
  });
