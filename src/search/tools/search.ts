import * as z from 'zod/mini';
import { filterFields, withDays } from '../../files/filter-input';
import { defineTool, described } from '../../tools/define';
import type { Tool } from '../../tools/tool';
import { compileFilter } from '../../vault/note-filter';
import type { Vault } from '../../vault/vault';
import type { Found, Search } from '../search';
import { foundOutput, partialNotice } from './found-text';

const MAX_QUERY_LENGTH = 2000;
const MAX_LIMIT = 30;

const input = z.object({
  query: described(
    z.string().check(z.trim(), z.minLength(1), z.maxLength(MAX_QUERY_LENGTH)),
    'A question, a title or some keywords, in the language of the notes. In a short query, "quoted words" must ' +
      'stand together in the note.',
  ),
  limit: z.optional(
    described(z.int().check(z.minimum(1), z.maximum(MAX_LIMIT)), 'How many files to return. 10 by default.'),
  ),
  ...filterFields,
});

function header({ hits, graph, phrases, respelled = [], absent = [], partial }: Found, isFiltered: boolean): string[] {
  const advice = `Try other words${isFiltered ? ', fewer filters' : ''}, the notes' other language, or grep for part of a word.`;
  const none =
    phrases === 'absent'
      ? 'No note holds the quoted words together. Try without the quotation marks.'
      : `Nothing matches. ${advice}`;
  const isPartialOnly = graph.nodes.every(
    ({ why }) => why.match !== 'direct' || (why.terms.length === 0 && !why.meaning),
  );
  return [
    hits.length > 0
      ? `Found ${hits.length} ${hits.length === 1 ? 'file' : 'files'}, best first. These are excerpts: read a file for the rest.`
      : none,
    ...(hits.length > 0 && isPartialOnly
      ? [`None holds a whole word of the query, so they may be unrelated. ${advice}`]
      : []),
    ...respelled.map(({ typed, as }) => `No note has "${typed}", so "${as}" was searched for instead.`),
    ...(hits.length > 0 && absent.length > 0 ? [`No note has ${absent.map((word) => `"${word}"`).join(', ')}.`] : []),
    ...(phrases === 'unchecked'
      ? ['Too many notes hold the quoted words to check them all. Use grep to find every one.']
      : []),
    ...partialNotice(partial),
  ];
}

function footer({ unreadable }: Found): string[] {
  if (!unreadable) return [];
  const more = unreadable.total - unreadable.paths.length;
  const named = `${unreadable.paths.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
  return [`Not fully searched, as some or all pages have no readable text (scanned, encrypted or damaged): ${named}.`];
}

export const searchTool = (search: Search, vault: Vault): Tool =>
  defineTool({
    name: 'search',
    description:
      "Searches the user's notes, canvases and PDFs, and follows links and mentions from the best matches to related " +
      'notes. Use it first for any question that the notes may answer. It matches words, not meanings: when it finds ' +
      'little, try synonyms or the other language. Put dates, folders and tags in the filters, not in the query. ' +
      'Each passage comes under the link that cites it.',
    parallel: true,
    input,
    prepare({ query, limit, ...filter }, { signal }) {
      // Called for its errors, which say how to correct a filter.
      compileFilter(filter);
      return {
        summary: query,
        effects: [],
        async run() {
          const found = await search.find(query, signal, { filter: await withDays(vault, filter), limit });
          return foundOutput(found, header(found, Object.keys(filter).length > 0), footer(found));
        },
      };
    },
  });
