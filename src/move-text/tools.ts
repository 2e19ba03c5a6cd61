/** The tools that move text without the model typing it again. */
import * as z from 'zod/mini';
import { refusedCall } from '../files/access';
import { plansEdits } from '../files/edit-tool';
import { exactNameField } from '../files/new-names';
import { defineTool, described, optionalText } from '../tools/define';
import type { Prepared, Tool } from '../tools/tool';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import type { FetchedPages } from '../web/pages';
import { appendTool } from './append';
import { clipTool } from './clip';
import { createTool } from './create';
import { assertNote, locateNewNote, locateNote, pathField } from './notes';

async function between(ends: [Place, Place], plan: (ends: [Place, Place]) => Promise<Prepared>): Promise<Prepared> {
  const [from, to] = ends;
  if (ends.some(isSealed))
    return refusedCall(
      `${from.path} → ${to.path}`,
      ends.map((place) => ({ kind: 'write', place })),
    );
  ends.forEach(assertNote);
  if (from.path === to.path) throw new Error('Those are the same note. To move text within a note, use edit.');
  return plan(ends);
}

const extractTool = (vault: Vault): Tool =>
  defineTool({
    name: 'extract',
    onDemand: 'Moves a section, or lines [first, last], to another or a new note, and mends links.',
    description:
      'Moves a section with its subsections, or lines that you have read, to a new note or the end of an existing ' +
      'one. Its footnotes go with it, and links to its headings and blocks are rewritten everywhere.',
    input: z.object({
      path: pathField('The note that the text leaves.'),
      heading: optionalText('The heading, or Parent#Heading.'),
      lines: z.optional(described(z.array(z.int()).check(z.length(2)), 'In place of heading: the first and last.')),
      to: pathField('The note that gets it. A new bare name goes where the vault puts new notes.'),
      leave: z.optional(described(z.enum(['link', 'embed', 'nothing']), 'What stays in its place: a link by default.')),
      exact_name: exactNameField,
    }),
    async prepare(request, context) {
      if ((request.heading === undefined) === !request.lines) throw new Error('Give either heading or lines.');
      return between([await locateNote(vault, request.path), await locateNewNote(vault, request.to)], async (ends) =>
        (await import('./plan-extract')).planExtract(vault, ends, request, context),
      );
    },
  });

const mergeTool = (vault: Vault): Tool =>
  defineTool({
    name: 'merge',
    onDemand:
      'Adds a note to the end of another with its properties, mends links, and trashes it. Neither need be read.',
    description:
      'Adds the text of a note to the end of another, joins their properties, rewrites every link to it, and moves ' +
      'it to the trash. Neither need be read first. For several notes, make several calls in one reply.',
    input: z.object({ path: pathField('The note that goes.'), into: pathField('The note that stays.') }),
    prepare: async ({ path, into }, { signal }) =>
      between([await locateNote(vault, path), await locateNote(vault, into)], async (ends) =>
        (await import('./plan-merge')).planMerge(vault, ends, signal),
      ),
  });

export const moveTextTools = (vault: Vault, pages: FetchedPages): Tool[] =>
  [appendTool, createTool, extractTool, mergeTool, (state: Vault) => clipTool(state, pages)].map((create) =>
    plansEdits(vault, create),
  );
