import * as z from 'zod/mini';
import { filterFields, withDays } from '../../files/filter-input';
import { filterRemarks } from '../../files/filter-remarks';
import { defineTool, described } from '../../tools/define';
import type { Tool } from '../../tools/tool';
import { compileFilter, needsMetadata } from '../../vault/note-filter';
import type { Vault } from '../../vault/vault';
import type { Found, Search } from '../search';
import { withChangedSources } from './changed-sources';
import { foundOutput, partialNotice } from './found-text';

const MAX_QUERY_LENGTH = 2000;
const MAX_LIMIT = 30;
const MAX_PHRASINGS = 5;
const MAX_EXCLUDED = 50;

const text = z.string().check(z.trim(), z.minLength(1), z.maxLength(MAX_QUERY_LENGTH));

const input = z.object({
  query: z.optional(
    described(text, 'A question, a title or keywords. In a short one, "quoted words" must stand together.'),
  ),
  also: z.optional(
    described(
      z.array(text).check(z.maxLength(MAX_PHRASINGS)),
      'The query in other words and in the other language, as the note may put it.',
    ),
  ),
  like: z.optional(described(text, 'A path: finds notes like it. Needs no query.')),
  exclude: z.optional(
    described(z.array(text).check(z.maxLength(MAX_EXCLUDED)), 'Paths to leave out, such as the open draft.'),
  ),
  limit: z.optional(
    described(z.int().check(z.minimum(1), z.maximum(MAX_LIMIT)), 'How many files to return. 10 by default.'),
  ),
  ...filterFields,
});

function header({ hits, like, phrases, respelled = [], absent = [], partial }: Found, isFiltered: boolean): string[] {
  const advice = `Try other words${isFiltered ? ', fewer filters' : ''}, the notes' other language, or grep for part of a word.`;
  const none =
    phrases === 'absent'
      ? 'No note holds the quoted words together. Try without the quotation marks.'
      : like
        ? 'No note is like it.'
        : `Nothing matches. ${advice}`;
  return [
    hits.length > 0
      ? `Found ${hits.length} ${hits.length === 1 ? 'file' : 'files'}, best first. These are excerpts: read a file for the rest.`
      : none,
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
  return [
    `Not fully searched, as some or all of their text could not be read (scanned, encrypted, damaged, too large or not UTF-8): ${named}.`,
  ];
}

export const searchTool = (search: Search, vault: Vault): Tool =>
  defineTool({
    name: 'search',
    description:
      "Searches the user's notes, canvases and PDF, Word, Excel, PowerPoint and EPUB files, and follows links and " +
      'mentions from the best matches. Use it first for any question that the notes may answer. Put dates, folders ' +
      'and tags in the filters, not in the query. Each passage comes under the link that cites it.',
    parallel: true,
    input,
    prepare({ query = '', also, like, exclude, limit, ...filter }, { signal }) {
      if (!query && !like) throw new Error('Invalid input: give "query" or "like".');
      // Called for its errors, which say how to correct a filter.
      compileFilter(filter);
      return {
        summary: [query, ...(also ?? []), like].filter(Boolean).join(' · '),
        effects: [],
        async run() {
          const options = { filter: await withDays(vault, filter), also, like, exclude, limit };
          const found = await withChangedSources(vault, await search.find(query, signal, options));
          const notes = needsMetadata(filter) ? (await vault.notes(signal)).notes : [];
          const remarks = await filterRemarks(vault, notes, options.filter, signal);
          return foundOutput(found, header(found, Object.keys(filter).length > 0), [...footer(found), ...remarks]);
        },
      };
    },
  });
