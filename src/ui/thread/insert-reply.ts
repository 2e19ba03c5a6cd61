import type { Editor } from 'obsidian';
import { withOwnFootnotes } from '../../markdown/moved-text';

/** Where the reply that was last inserted ends. */
const insertedUpTo = new WeakMap<Editor, number>();

/** Leaves the cursor after the text, so that the next reply follows it, as a paragraph of its own. */
export function insertAtCursor(editor: Editor, reply: string): void {
  const cursor = editor.getCursor('to');
  const start = editor.posToOffset(cursor);
  const note = editor.getValue();
  const line = note.split('\n')[cursor.line] ?? '';
  // A table, a list or a code block is none if it shares a line with other text.
  const breakFrom = (beside: string): string => (reply.trim().includes('\n') && beside.trim() ? '\n\n' : '');
  const lead = insertedUpTo.get(editor) === start ? '\n\n' : breakFrom(line.slice(0, cursor.ch));
  const text = lead + withOwnFootnotes(reply, note);
  editor.replaceRange(text + breakFrom(line.slice(cursor.ch)), cursor);
  editor.setCursor(editor.offsetToPos(start + text.length));
  insertedUpTo.set(editor, start + text.length);
}
