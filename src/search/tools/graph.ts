import * as z from 'zod/mini';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Tool, type ToolOutput } from '../../tools/tool';
import type { GraphAnswer, GraphQuestion, NotePair, Search } from '../search';
import { citation, foundOutput, partialNotice } from './found-text';

const MAX_NAME_LENGTH = 1000;
const MAX_WORDS = 6;

const name = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  z.optional(described(z.string().check(z.trim(), z.minLength(1), z.maxLength(MAX_NAME_LENGTH)), description));

const input = z.object({
  entity: name('A path, a title, an alias, a #tag, or the text of a link that has no note yet.'),
  to: name('A second entity: gives the shortest connection between the two.'),
  report: z.optional(
    described(
      z.enum(['broken_links', 'orphans', 'duplicates', 'missing_links']),
      'In place of an entity: links to no file, heading or block; notes with no links; near-duplicate notes; or notes that ought to be linked.',
    ),
  ),
  folder: name('Limits a report to the notes under this folder.'),
  offset: z.optional(described(z.int().check(z.minimum(0)), 'Where to continue a list that was cut off.')),
});

const REPORTS = {
  broken_links: 'broken-links',
  orphans: 'orphans',
  duplicates: 'duplicates',
  missing_links: 'missing-links',
} as const;

function questionOf({ entity, to, report, folder, offset = 0 }: z.output<typeof input>): GraphQuestion {
  if (report && !entity) return { kind: REPORTS[report], folder, offset };
  if (entity && !report) return to ? { kind: 'connection', entity, to } : { kind: 'neighbours', entity, offset };
  throw new Error('Give either "entity" or "report".');
}

const rest = (next: number, total: number): string[] =>
  next < total ? [`${total - next} more: ask again with offset ${next}.`] : [];

function pairLine({ from, to, why }: NotePair): string {
  if (why === 'mention') return `- ${citation(from)} names [[${to}]]`;
  const shared =
    'words' in why ? why.words.slice(0, MAX_WORDS).join(', ') : `${Math.floor(100 * why.overlap)}% of their text`;
  return `- ${citation(from)} and [[${to}]] share ${shared}`;
}

function outputOf(answer: GraphAnswer, offset: number): ToolOutput {
  const notices = partialNotice(answer.partial);
  if ('found' in answer && answer.isCut)
    notices.push(
      'Too many notes may mention the name to check them all. Links are complete; grep finds every mention.',
    );
  const list = (heading: string, items: string[], total: number): ToolOutput =>
    textOutput([`${heading}: ${total}.`, ...notices, ...items, ...rest(offset + items.length, total)].join('\n'));
  switch (answer.kind) {
    case 'neighbours': {
      const next = offset + answer.found.graph.nodes.length - 1;
      return foundOutput(answer.found, [`Neighbours: ${answer.total}.`, ...notices], rest(next, answer.total));
    }
    case 'connection': {
      const { nodes, edges } = answer.found.graph;
      const heading =
        nodes.length > 0 ? `Steps in the shortest connection: ${edges.length}.` : 'Nothing connects the two.';
      return foundOutput(answer.found, [heading, ...notices]);
    }
    case 'broken-links': {
      const items = answer.links.map(({ name: target, subpath, from, count }) => {
        const more = count > from.length ? ` and ${count - from.length} more` : '';
        const lack = subpath
          ? `[[${target}]] has no ${subpath.startsWith('#^') ? 'block' : 'heading'} "${subpath}"`
          : `No file "${target}"`;
        return `- ${lack}: linked from ${from.map(citation).join(', ')}${more}`;
      });
      return list('Link targets that do not exist', items, answer.total);
    }
    case 'orphans':
      return list(
        'Notes with no link to or from another file',
        answer.paths.map((path) => `- [[${path}]]`),
        answer.total,
      );
    case 'duplicates':
    case 'missing-links': {
      if (answer.isCut) notices.push('There were too many notes to check them all. Ask by folder for the rest.');
      const heading =
        answer.kind === 'duplicates' ? 'Pairs of near-duplicate notes' : 'Pairs of notes with no link between them';
      return list(heading, answer.pairs.map(pairLine), answer.total);
    }
    case 'ambiguous':
      throw new Error(
        `Several files are called "${answer.entity}". Ask again with one path: ${answer.candidates.join(', ')}`,
      );
    case 'unknown': {
      const advice =
        answer.candidates.length > 0 ? `These match its words: ${answer.candidates.join(', ')}` : 'Try search.';
      throw new Error(
        [`No note, tag or link that you may see is called "${answer.entity}". ${advice}`, ...notices].join('\n'),
      );
    }
  }
}

export const graphTool = (search: Search): Tool =>
  defineTool({
    name: 'graph',
    description:
      'Shows how the notes connect. For an entity: its links, backlinks, embeds, tags and plain-text mentions, each ' +
      'with the line that makes it. For two entities: the shortest connection, by links where there is one. Or a report on the vault.',
    parallel: true,
    input,
    prepare(given, { signal }) {
      const question = questionOf(given);
      return {
        summary: [given.entity ?? given.report, given.to].filter(Boolean).join(' → '),
        effects: [],
        run: async () => outputOf(await search.explore(question, signal), given.offset ?? 0),
      };
    },
  });
