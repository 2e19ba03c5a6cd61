import * as z from 'zod/mini';
import { versionOf } from '../../text/file-text';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Tool } from '../../tools/tool';
import type { Vault } from '../../vault/vault';
import { locateAsked, plural, prepareWithConsent } from '../access';
import { exactNameField, hasVisibleType } from '../new-names';
import { planWrite, readForChange, writeWarning } from '../plan-write';

/** Replacing an unread note no longer than this is only marked, as its diff shows at a glance what went. */
const SHORT_NOTE_LENGTH = 1000;

const lineCount = (text: string): string => plural(text ? text.replace(/\n$/, '').split('\n').length : 0, 'line');

export const writeTool = (vault: Vault): Tool =>
  defineTool({
    name: 'write',
    description:
      'Creates a file, with any missing folders, or replaces the whole of an existing one. Read a file before ' +
      'replacing it, and use edit to change only a part. A canvas or base is checked before it is written.',
    input: z.object({
      path: described(
        z.string().check(z.minLength(1)),
        'Relative to the vault, with the extension: "Projects/Plan.md".',
      ),
      content: described(z.string(), 'The complete text of the file.'),
      exact_name: exactNameField,
    }),
    async prepare({ path: asked, content, exact_name }, context) {
      const place = await locateAsked(vault, asked);
      const { path } = place;
      return prepareWithConsent([place], path, [{ kind: 'write', place }], async () => {
        const before = place.kind === 'absent' ? null : await readForChange(vault, place);
        const seen = context.versionSeen(path);
        if (before && seen !== undefined && seen !== (await versionOf(before.bytes))) {
          throw new Error(
            `${path} has changed since you last saw it, and replacing it would lose that change. Read it again first.`,
          );
        }
        const text = before ? (await import('../text-edit')).replaceWholeText(before.text, content) : content;
        const { effect, edit } = await planWrite(vault, place, before, text, exact_name);
        const saw = [{ path, version: await versionOf(edit.after) }];
        if (text === before?.text) {
          const output = textOutput(`${path} already has exactly this text.`, { saw });
          return { summary: path, effects: [{ kind: 'read', place }], run: () => Promise.resolve(output) };
        }
        const unread = before !== null && !context.sawWhole(path) && !text.includes(before.text.trim());
        const unseen = unread
          ? ' You had not read all of it: if you did not mean to discard its text, tell the user, who can undo this.'
          : '';
        const unshown =
          hasVisibleType(path) || place.zone === 'outside' || place.hidden
            ? ''
            : ' Obsidian lists it only with "Detect all file extensions" on.';
        const result = before
          ? `Replaced the ${lineCount(before.text)} of ${path} with ${lineCount(text)}.${unseen}`
          : `Created ${path} (${lineCount(text)}).${unshown}`;
        return {
          summary: path,
          effects: [unread && before.text.length > SHORT_NOTE_LENGTH ? { ...effect, dropsUnread: true } : effect],
          edits: [unread ? { ...edit, unread } : edit],
          saw,
          run: async () => textOutput(result + (await writeWarning(vault, path, before?.text ?? '', text)), { saw }),
        };
      });
    },
  });
