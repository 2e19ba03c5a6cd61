import * as z from 'zod/mini';
import { messageOf } from '../../platform/errors';
import { yieldToUi } from '../../platform/yield-to-ui';
import { versionOf } from '../../text/file-text';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Tool } from '../../tools/tool';
import type { Vault } from '../../vault/vault';
import { locateAsked, plural, prepareWithConsent } from '../access';
import { planWrite, readForChange, writeWarning } from '../plan-write';
import type { Replacement } from '../text-edit';

const replacement = z.object({
  old_text: described(z.string(), 'Text now in the file, copied exactly and without line numbers. It must occur once.'),
  new_text: described(z.string(), 'What replaces it; empty to delete it.'),
  replace_all: z.optional(described(z.boolean(), 'Replace every occurrence.')),
});

export const editTool = (vault: Vault): Tool =>
  defineTool({
    name: 'edit',
    description:
      'Replaces exact passages of a text file and leaves the rest as it is. The edits apply in order, each to the ' +
      'result of the one before, and either all succeed or none does. Put all changes to one file in one call. To ' +
      'insert or append, give a neighbouring line as old_text and repeat it in new_text. For properties, use ' +
      'set_properties.',
    input: z.object({
      path: described(z.string().check(z.minLength(1)), 'Relative to the vault.'),
      edits: z.array(replacement).check(z.minLength(1)),
    }),
    async prepare({ path: asked, edits }, context) {
      const place = await locateAsked(vault, asked);
      const { path } = place;
      return prepareWithConsent([place], path, [{ kind: 'write', place }], async () => {
        const before = await readForChange(vault, place);
        const text = await edited(before.text, edits, place.hidden);
        if (text === before.text)
          throw new Error(`These edits would leave ${path} as it is: new_text is the same as old_text.`);
        const { effect, edit } = await planWrite(vault, place, before, text);
        // The file is not marked as read, so a later `write` cannot overwrite changes that the model has not seen.
        const seen = context.versionSeen(path);
        const isBehind = seen !== undefined && seen !== (await versionOf(before.bytes));
        const version = isBehind ? seen : await versionOf(edit.after);
        const saw = [{ path, version, ...(!context.sawWhole(path) && { part: true }) }];
        const result = `Made ${plural(edits.length, 'edit')} to ${path}.${isBehind ? ' It has also changed in other ways since you read it.' : ''}`;
        return {
          summary: path,
          effects: [effect],
          edits: [edit],
          saw,
          run: async () => textOutput(result + (await writeWarning(vault, path, before.text, text)), { saw }),
        };
      });
    },
  });

async function edited(text: string, edits: readonly Replacement[], isHidden: boolean): Promise<string> {
  const { applyReplacement } = await import('../text-edit');
  for (const [index, edit] of edits.entries()) {
    await yieldToUi();
    try {
      text = applyReplacement(text, edit);
    } catch (cause) {
      const which = edits.length > 1 ? `Edit ${index + 1} of ${edits.length}: ` : '';
      // A file in a dot-folder may name private notes, which only `read` takes out.
      const why = isHidden ? messageOf(cause).replace(/ The nearest text is:.*/s, '') : messageOf(cause);
      throw new Error(`${which}${why}\nNothing was changed.`, { cause });
    }
  }
  return text;
}
