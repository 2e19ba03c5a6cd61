import { type App, type Editor, MarkdownView, normalizePath, type TFile } from 'obsidian';

/** The vault file that the user was last in. While the pane has focus, that is not the active view. */
export function currentFile({ workspace, vault }: App): TFile | null {
  const file = workspace.getActiveFile();
  // A file from outside the vault can be open too.
  return file && vault.getFileByPath(file.path) === file ? file : null;
}

/** The editor of `currentFile`, unless it is in reading view. */
export function currentEditor(app: App): Editor | null {
  const file = currentFile(app);
  const view = [app.workspace.getMostRecentLeaf(), ...app.workspace.getLeavesOfType('markdown')]
    .map((leaf) => leaf?.view)
    .find((candidate) => candidate instanceof MarkdownView && candidate.file === file);
  return view instanceof MarkdownView && view.getMode() === 'source' ? view.editor : null;
}

const MAX_NAME_LENGTH = 60;

/** Without what a file system or a link would choke on. */
function noteName(title: string): string {
  const plain = title.replace(/[\p{Cc}\\/:*?"<>|#^[\]\s]+/gu, ' ');
  return (
    [...plain]
      .slice(0, MAX_NAME_LENGTH)
      .join('')
      .replace(/^[. ]+|[. ]+$/g, '') || 'Consilience'
  );
}

/** Creates a note where Obsidian puts new ones, never over another, and opens it. */
export async function createNote(app: App, title: string, text: string): Promise<void> {
  const folder = app.fileManager.getNewFileParent(currentFile(app)?.path ?? '');
  const taken = new Set(folder.children.map(({ name }) => name.toLowerCase()));
  const stem = noteName(title);
  let name = `${stem}.md`;
  for (let copy = 1; taken.has(name.toLowerCase()); copy++) name = `${stem} ${copy}.md`;
  const file = await app.vault.create(normalizePath(`${folder.path}/${name}`), text);
  await app.workspace.getLeaf('tab').openFile(file);
}
