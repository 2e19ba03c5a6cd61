import * as z from 'zod/mini';
import { prepareWithConsent } from '../files/access';
import { exactNameField } from '../files/new-names';
import { planWrite } from '../files/plan-write';
import { versionOf } from '../text/file-text';
import { defineTool, described } from '../tools/define';
import { textOutput, type Tool } from '../tools/tool';
import type { Vault } from '../vault/vault';
import { assertNote, locateNewNote, pathField } from './notes';
import { dayField, fromTemplate, periodicNote, templaterRemark, type NewNote } from './templates';

/** A longer note is left for `read`. */
const MAX_QUOTED = 4000;

const input = z.object({
  path: z.optional(pathField('The new note. A bare name goes where the vault puts new notes.')),
  template: z.optional(pathField('Its path, or its title in the templates folder.')),
  day: dayField,
  weekly: z.optional(described(z.boolean(), 'The note of the week that holds day.')),
  exact_name: exactNameField,
});

async function wanted(vault: Vault, { path, template, day, weekly }: z.output<typeof input>): Promise<NewNote> {
  if (day && !path && !template) return periodicNote(vault, day, weekly ? 'weekly' : 'daily');
  if (path && template && !day) return fromTemplate(vault, await locateNewNote(vault, path), template);
  throw new Error('Give either path and template, or day.');
}

export const createTool = (vault: Vault): Tool =>
  defineTool({
    name: 'create',
    onDemand: 'Makes a note from a template, or the daily note of a day ("today").',
    description:
      "Makes a note from a template, or a daily or weekly note by the vault's settings, and shows its text. It fills " +
      '{{title}}, {{date}} and {{time}}, and never overwrites. Follow it with append or set_properties in the same reply.',
    input,
    async prepare(request, { maxCharacters = MAX_QUOTED }) {
      const note = await wanted(vault, request);
      const { place } = note;
      const { path } = place;
      return prepareWithConsent([place], path, [{ kind: 'write', place }], async () => {
        assertNote(place);
        if (place.kind !== 'absent') {
          const output = textOutput(`${path} already exists, and was left as it is.`, { failed: !request.day });
          return { summary: path, effects: [{ kind: 'no-change' }], run: () => Promise.resolve(output) };
        }
        const { text, template } = await note.start();
        const isExact = request.exact_name ?? request.day !== undefined;
        const { effect, edit } = await planWrite(vault, place, null, text, isExact);
        const isQuoted = text.length <= Math.min(maxCharacters, MAX_QUOTED);
        const saw = [{ path, ...(isQuoted && { version: await versionOf(edit.after) }) }];
        const quote = isQuoted && text ? ` Its text:\n${text}` : '';
        const output = textOutput(`Created ${path}.${quote}${templaterRemark(text)}`, {
          saw,
          sources: template ? [template] : [],
        });
        return { summary: path, effects: [effect], edits: [edit], saw, run: () => Promise.resolve(output) };
      });
    },
  });
