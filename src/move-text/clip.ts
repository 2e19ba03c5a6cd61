import * as z from 'zod/mini';
import { prepareWithConsent } from '../files/access';
import { exactNameField } from '../files/new-names';
import { planWrite } from '../files/plan-write';
import { fileStemFor } from '../paths';
import { defineTool, described } from '../tools/define';
import { textOutput, type Tool } from '../tools/tool';
import { localDate } from '../vault/note-filter';
import type { Vault } from '../vault/vault';
import { webAddress } from '../web/fetch-effect';
import type { FetchedPages, Page } from '../web/pages';
import { assertNote, locateNewNote, pathField } from './notes';

/** The page chooses its title, so that must not be able to choose a folder, or a name that instructs the agent. */
function nameFor({ facts, url }: Page): string {
  const name = fileStemFor((facts.title ?? '').replace(/\p{C}/gu, ' '));
  return `${/^(agents|claude|skill)?$/i.test(name) ? new URL(url).hostname.replace(/[^\w.-]/g, '') : name}.md`;
}

/** With the properties that Obsidian's Web Clipper writes. */
async function noteOf({ facts: { title, author, published }, url, text }: Page): Promise<string> {
  const { changeProperties } = await import('../markdown/properties');
  const properties = Object.entries({ title, source: url, author, published, created: localDate(Date.now()) });
  const head = changeProperties('', { set: Object.fromEntries(properties.filter(([, value]) => value)) });
  return `${head}${text.trimEnd()}\n`;
}

export const clipTool = (vault: Vault, pages: FetchedPages): Tool =>
  defineTool({
    name: 'clip',
    onDemand: 'Saves a fetched page whole as a new note, with its source. Can follow fetch in the same reply.',
    description:
      'Saves the whole of a page that fetch has read in this chat as a new note, with title, source, author, ' +
      'published and created as properties. It sends no request. Add other properties with set_properties.',
    input: z.object({
      url: described(z.string().check(z.trim()), 'As given to fetch.'),
      path: z.optional(pathField('The new note, or a folder ending in "/" to name it after the page.')),
      exact_name: exactNameField,
    }),
    async prepare({ url, path: asked = '', exact_name }, { chatId }) {
      const page = pages.find(chatId, webAddress(url)?.href ?? url);
      if (!page) throw new Error('This page is not at hand. Fetch it first, then clip it.');
      if (!page.text.trim()) throw new Error('The page has no text to save.');
      const place = await locateNewNote(vault, /(^|\/)$/.test(asked) ? asked + nameFor(page) : asked);
      const { path } = place;
      return prepareWithConsent([place], path, [{ kind: 'write', place }], async () => {
        assertNote(place);
        if (place.kind !== 'absent') throw new Error(`${path} already exists. Give another path, or tell the user.`);
        const { effect, edit } = await planWrite(vault, place, null, await noteOf(page), exact_name);
        // The name can be the page's own words.
        const output = textOutput(`Saved the page (${page.text.length} characters) as ${path}, with its source.`, {
          web: page.hosts,
        });
        return { summary: path, effects: [effect], edits: [edit], run: () => Promise.resolve(output) };
      });
    },
  });
