import * as z from 'zod/mini';
import { locateAgain, locateAsked, needsConsent, notFound, refusedCall } from '../files/access';
import { splitTarget } from '../markdown/link-syntax';
import { asObsidianSpells, extensionOf } from '../paths';
import { messageOf } from '../platform/errors';
import { defineTool, described, optionalText } from '../tools/define';
import type { Tool, ToolOutput } from '../tools/tool';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import type { Query } from './query';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 1000;
const ROWS_WHEN_READ = 20;

const input = z.object({
  base: optionalText('YAML as in a .base file.'),
  path: optionalText('Or a saved .base file.'),
  view: z.optional(z.string()),
  this: optionalText('The note that embeds the base.'),
  tasks: z.optional(
    described(z.boolean(), 'Rows are tasks, with task.open, .text, .due, .scheduled, .completion, .priority, .tags.'),
  ),
  count: optionalText('Count the values of this instead of listing rows: "file.tags" gives the most used tags.'),
  offset: z.optional(z.int().check(z.gte(0))),
  limit: z.optional(
    described(z.int().check(z.gte(0)), `Rows to show, ${DEFAULT_LIMIT} by default; 0 for totals only.`),
  ),
});

const run = async (vault: Vault, query: Query, signal: AbortSignal): Promise<ToolOutput> =>
  (await import('./query')).runQuery(vault, query, signal);

/** A file that the call names, checked again now that it runs. */
async function present(vault: Vault, { asked, place }: { asked: string; place: Place }): Promise<string> {
  if (needsConsent(place)) throw new Error(`query covers only the files that Obsidian shows, and not ${place.path}.`);
  if ((await locateAgain(vault, asked, place)).kind !== 'file') throw await notFound(vault, place);
  return asObsidianSpells(place.path);
}

const yamlAt = async (vault: Vault, path: string): Promise<string> => new TextDecoder().decode(await vault.read(path));

export const queryTool = (vault: Vault): Tool =>
  defineTool({
    name: 'query',
    description:
      "Filters, sorts, groups and sums notes by their properties, or tasks, in Obsidian's Bases language. The user " +
      'sees the result as a table. For example, base:\n' +
      'filters: file.hasTag("book") && rating >= 9 && last > today() - "1y"\n' +
      'views: [{order: [author, pages], sort: [{property: rating, direction: DESC}], groupBy: {property: status}, ' +
      'summaries: {pages: Sum}}]\n' +
      'A link is matched by author.contains(link("Name")). The obsidian-bases skill has the whole language.',
    parallel: true,
    input,
    async prepare({ base, path: target = '', offset = 0, limit = DEFAULT_LIMIT, ...request }, { signal }) {
      const { tasks, count } = request;
      if (base && target) throw new Error('Give either base or path, not both.');
      if (!(base || target || tasks || count)) throw new Error('Give base, such as "filters: rating >= 9", or path.');
      // An embed names the view after the path.
      const { path, subpath } = target.endsWith('.base') ? { path: target, subpath: '' } : splitTarget(target);
      if (path && extensionOf(path) !== 'base')
        throw new Error(
          'path must be a .base file. For a base in a code block, give its YAML as base and the note as this.',
        );
      const view = request.view || subpath.slice(1) || undefined;
      const locate = async (asked = ''): Promise<{ asked: string; place: Place } | undefined> =>
        asked ? { asked, place: await locateAsked(vault, asked) } : undefined;
      const [saved, self] = await Promise.all([locate(path), locate(request.this)]);
      const places = [saved, self].flatMap((each) => each?.place ?? []);
      const effects = places.map((place) => ({ kind: 'read' as const, place }));
      const summary = [count, saved?.place.path ?? base?.slice(0, 200).toWellFormed().replace(/\s+/g, ' ').trim(), view]
        .filter(Boolean)
        .join(' · ');
      if (places.some(isSealed)) return refusedCall(summary, effects);
      return {
        summary,
        effects,
        async run() {
          const query = {
            path: saved && (await present(vault, saved)),
            self: self && (await present(vault, self)),
            yaml: saved ? await yamlAt(vault, saved.place.path) : (base ?? ''),
          };
          return run(vault, { ...query, view, tasks, count, offset, limit: Math.min(limit, MAX_LIMIT) }, signal);
        },
      };
    },
  });

/** Makes `read` follow the text of a base with the first rows of its first view. */
export function withBaseResults(vault: Vault, read: Tool): Tool {
  return {
    ...read,
    async prepare(input, context) {
      const prepared = await read.prepare(input, context);
      const [effect] = prepared.effects;
      const place = effect?.kind === 'read' ? effect.place : undefined;
      if (!place || extensionOf(place.path) !== 'base' || needsConsent(place)) return prepared;
      return {
        ...prepared,
        async run(running) {
          const output = await prepared.run(running);
          const query = { path: asObsidianSpells(place.path), yaml: await yamlAt(vault, place.path) };
          const adding = (text: string): ToolOutput['content'] => [
            ...output.content,
            { type: 'text', text: `\n${text}` },
          ];
          try {
            const {
              content,
              saw = [],
              table,
              privacy,
            } = await run(vault, { ...query, offset: 0, limit: ROWS_WHEN_READ }, context.signal);
            const results = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
            return {
              ...output,
              content: adding(`Its results:\n${results}`),
              saw: [...saw, ...(output.saw ?? [])],
              table,
              privacy,
            };
          } catch (error) {
            context.signal.throwIfAborted();
            return { ...output, content: adding(`[It could not be run. ${messageOf(error)}]`) };
          }
        },
      };
    },
  };
}
