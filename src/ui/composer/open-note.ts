import { type App, type Editor, type TAbstractFile, TFolder } from 'obsidian';
import type { Attachment } from '../../chat/draft';
import { currentEditor, currentFile } from '../base/notes';

export const attachmentFor = (file: TAbstractFile): Attachment => ({
  kind: file instanceof TFolder ? 'folder' : 'note',
  path: file.path,
  at: Date.now(),
});

export function selectionIn(editor: Editor, path: string): Extract<Attachment, { kind: 'selection' }> | null {
  const text = editor.getSelection();
  if (text.trim() === '') return null;
  const [from, to] = [editor.getCursor('from'), editor.getCursor('to')];
  // Selecting whole lines puts the end at the start of the next one.
  return { kind: 'selection', path, text, lines: [from.line + 1, to.ch === 0 ? to.line : to.line + 1] };
}

/** The open note and what is selected in it, at this moment. They get their time when they are sent or removed. */
export function openNoteAttachments(app: App): Attachment[] {
  const file = currentFile(app);
  if (!file) return [];
  const editor = currentEditor(app);
  const selection = editor && selectionIn(editor, file.path);
  return [{ kind: 'note', path: file.path, active: true }, ...(selection ? [selection] : [])];
}
