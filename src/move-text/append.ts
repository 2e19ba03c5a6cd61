import * as z from 'zod/mini';
import { notFound, prepareWithConsent } from '../files/access';
import { planWrite } from '../files/plan-write';
import { withAppended } from '../markdown/sections';
import { messageOf } from '../platform/errors';
import { defineTool, described } from '../tools/define';
import { textOutput, type Prepared, type Tool } from '../tools/tool';
import type { Vault } from '../vault/vault';
import { locateNote, pathField, readIfThere } from './notes';
import { dayField, periodicNote, templaterRemark, type NewNote } from './templates';

const input = z.object({
  path: z.optional(pathField('An existing note.')),
  day: dayField,
  heading: z.optional(
    described(z.string(), 'An existing heading, or Parent#Heading. Without it, the end of the note.'),
  ),
  text: z.string().check(z.regex(/\S/)),
});

async function wanted(vault: Vault, { path, day }: z.output<typeof input>): Promise<NewNote> {
  if (day && !path) return periodicNote(vault, day, 'daily');
  if (!path || day) throw new Error('Give either path or day.');
  const place = await locateNote(vault, path);
  return { place, start: async () => Promise.reject(await notFound(vault, place)) };
}

export const appendTool = (vault: Vault): Tool =>
  defineTool({
    name: 'append',
    onDemand: 'Adds text under a heading or at the end of a note, unread. With day ("today"), of that daily note.',
    description:
      "Adds text after a heading's own text, or at the end of a note, which need not be read first. It continues a " +
      'list or table, and otherwise starts a paragraph. A missing daily note is made from its template.',
    input,
    async prepare(request) {
      const note = await wanted(vault, request);
      const { place } = note;
      const { path } = place;
      return prepareWithConsent([place], path, [{ kind: 'write', place }], async (): Promise<Prepared> => {
        const before = await readIfThere(vault, place);
        const { text: start, template } = before ? { ...before, template: undefined } : await note.start();
        const sources = before ? [path] : template ? [template] : [];
        let text: string;
        try {
          text = withAppended(start, request.text, request.heading);
        } catch (error) {
          if (!request.day) throw error;
          // It lists the headings of a note that the call does not name.
          const output = textOutput(messageOf(error), { failed: true, sources });
          return { summary: path, effects: [{ kind: 'no-change' }], run: () => Promise.resolve(output) };
        }
        const { effect, edit } = await planWrite(vault, place, before, text, true);
        const result = before ? `Added to ${path}.` : `Created ${path} with the text.${templaterRemark(start)}`;
        const output = textOutput(result, { sources: [path] });
        return { summary: path, effects: [effect], edits: [edit], run: () => Promise.resolve(output) };
      });
    },
  });
