/** An open note is changed in its editor, where nothing can come between a key and the change. */
import type { App, MarkdownView } from 'obsidian';
import { asInEditor, wordEdits } from '../../diff/passages';
import { bytesOf, sameBytes, textOf } from '../../text/file-text';
import type { Files } from '../../vault/disk';
import { saveEditors } from '../../vault/obsidian/editors';
import { type FileWrite, writeOnDisk, writeThroughObsidian } from './write-file';

/** For how long an editor may take to save, or to show a change that was made on disk. */
const TRIES = 40;
const PAUSE_MS = 50;

function editorText(bytes: Uint8Array | null): string | undefined {
  const text = bytes && textOf(bytes);
  return text === null ? undefined : asInEditor(text);
}

/** `current` with the edit made in it. Null where what was typed since the edit was prepared overlaps it. */
async function withEdit({ path, before, after }: FileWrite, current: string): Promise<string | null> {
  const [old, next] = [editorText(before), editorText(after)];
  if (old === undefined || next === undefined) return null;
  if (current === old) return next;
  // Making a change is undoing its reverse.
  const parts = await (await import('../../merge/merge')).undoParts(path, next, old, current);
  return parts.every((part) => typeof part === 'string') ? parts.join('') : null;
}

export async function canMerge(edit: FileWrite, now: Uint8Array | null): Promise<boolean> {
  const current = editorText(now);
  return current !== undefined && (await withEdit(edit, current)) !== null;
}

/** Changes only the words that differ, which keeps the cursor, folds and the editor's undo. */
function setText(view: MarkdownView, text: string): void {
  const { editor } = view;
  const changes = wordEdits(editor.getValue(), text).map(({ start, end, text }) => ({
    from: editor.offsetToPos(start),
    to: editor.offsetToPos(end),
    text,
  }));
  editor.transaction({ changes });
  // Another plugin, or live preview, may filter a transaction.
  if (editor.getValue() !== text) view.setViewData(text, false);
}

/** Makes the edit beside whatever has been typed since it was prepared, and saves. False when the two overlap. */
export async function writeOpenNote(app: App, files: Files, view: MarkdownView, edit: FileWrite): Promise<boolean> {
  const { file, editor } = view;
  const { path } = edit;
  const isOpen = (): boolean => view.file === file && view.getMode() === 'source';

  /** Saves until the disk holds a text that the editor has just had, and returns those bytes. Null if it never does. */
  async function saved(save: () => Promise<unknown>): Promise<Uint8Array | null> {
    for (let tries = 0; tries < TRIES && isOpen(); tries++) {
      const text = editor.getValue();
      await save();
      const bytes = await files.read(path);
      const onDisk = editorText(bytes);
      if (onDisk === text || onDisk === editor.getValue()) return bytes;
      await new Promise((resolve) => window.setTimeout(resolve, PAUSE_MS));
    }
    return null;
  }

  async function change(): Promise<boolean> {
    let [current, text]: [string | null, string | null] = [null, null];
    while (isOpen() && current !== editor.getValue()) text = await withEdit(edit, (current = editor.getValue()));
    if (!isOpen() || current === null || text === null) return false;
    setText(view, text);
    try {
      const isSaved = (await saved(() => view.save())) !== null;
      // A note that is closed is saved on the way.
      if (!isSaved && isOpen()) throw new Error(`Obsidian did not save ${path}.`);
      return true;
    } catch (error) {
      const reverse = { path, before: bytesOf(text), after: bytesOf(current) };
      const shown = editor.getValue();
      const earlier = await withEdit(reverse, shown);
      if (isOpen() && earlier !== null && editor.getValue() === shown) setText(view, earlier);
      throw error;
    }
  }

  for (let tries = 0; tries < TRIES; tries++) {
    const before = await saved(() => saveEditors(app, [path]));
    if (!before) break;
    const text = await withEdit(edit, editor.getValue());
    if (text === null) return false;
    if (!(await writeThroughObsidian(files, { path, before, after: bytesOf(text) }, change))) continue;
    if (isOpen() && editor.getValue() === editorText(edit.after)) await keepExactBytes(app, files, view, edit);
    return true;
  }
  // The tab has moved on to another note, or does not follow the disk.
  return writeOnDisk(app, files, edit, file?.path);
}

/** Gives a note in which nothing was typed the line endings and the byte order mark that saving it has dropped. */
async function keepExactBytes(app: App, files: Files, view: MarkdownView, { path, after }: FileWrite): Promise<void> {
  const { file, editor } = view;
  const before = bytesOf(editor.getValue());
  if (!file || sameBytes(before, after)) return;
  // Until the editor has read the file again, a key that is not saved at once could be lost.
  const typing = app.workspace.on('editor-change', (changed) => {
    if (changed === editor) void Promise.resolve().then(() => view.save());
  });
  try {
    await writeOnDisk(app, files, { path, before, after }, file.path);
    await app.vault.read(file);
  } catch {
    // The edit itself is on disk, and must be reported as made.
  } finally {
    app.workspace.offref(typing);
  }
}
