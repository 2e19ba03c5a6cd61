/** Reading the paragraph at the cursor, and writing a link there. */
import type { App, Editor, EditorPosition } from 'obsidian';
import { frontMatterOf } from '../../markdown/front-matter';
import { currentEditor, currentFile } from '../base/notes';

const MAX_PARAGRAPH_LENGTH = 2000;
/** A heading or a list item is a paragraph of its own. */
const STARTS_PARAGRAPH = /^\s*(?:#{1,6}|[-*+]|\d+[.)])\s/;

/** `to` is where a selection ends. Null among the properties. */
function cursorInBody(editor: Editor): EditorPosition | null {
  const cursor = editor.getCursor('to');
  return editor.posToOffset(cursor) < (frontMatterOf(editor.getValue())?.body ?? 0) ? null : cursor;
}

export function paragraphAtCursor(editor: Editor): string {
  const cursor = cursorInBody(editor);
  if (!cursor) return '';
  const lines = editor.getValue().split('\n');
  const continues = (line: number): boolean =>
    [lines[line - 1], lines[line]].every((text) => /[^\s-]/.test(text ?? '')) &&
    !STARTS_PARAGRAPH.test(lines[line] ?? '');
  let [first, last] = [cursor.line, cursor.line];
  while (continues(first)) first--;
  while (continues(last + 1)) last++;
  return lines
    .slice(first, last + 1)
    .join('\n')
    .trim()
    .slice(0, MAX_PARAGRAPH_LENGTH)
    .toWellFormed();
}

/** What keeps a link apart from the text before it. After "!" it would be an embed, and "---" would no longer end the properties. */
const gapAfter = (text: string): string => (/(?:^|\n)---$/.test(text) ? '\n' : /[!-~]$/.test(text) ? ' ' : '');

/** After the cursor, or on a last line of its own if the cursor is among the properties. A selection is kept. */
export function insertLink(app: App, path: string): void {
  const [editor, source, target] = [currentEditor(app), currentFile(app), app.vault.getFileByPath(path)];
  if (!editor || !source || !target) return;
  const text = editor.getValue();
  const cursor = cursorInBody(editor);
  const offset = cursor ? editor.posToOffset(cursor) : text.length;
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const link = app.fileManager.generateMarkdownLink(target, source.path).replace(/^!/, '');
  const inserted = (!cursor && !before.endsWith('\n') ? '\n' : gapAfter(before)) + link;
  // A note opens with the cursor at its start, where a link would unmake a heading or a list item.
  const gap = cursor?.ch === 0 && /^./.test(after) ? '\n' : /^[\w(]/.test(after) ? ' ' : '';
  editor.replaceRange(inserted + gap, editor.offsetToPos(offset));
  editor.setCursor(editor.offsetToPos(offset + inserted.length));
  editor.focus();
}
