import { MarkdownView, type App, type TextFileView } from 'obsidian';
import { foldPath, asObsidianSpells } from '../../paths';

const key = (path: string): string => foldPath(asObsidianSpells(path));

/** Notes, canvases and other plugins' editors. A tab in the background holds only a placeholder. */
export function openEditors({ workspace }: App): TextFileView[] {
  const views: TextFileView[] = [];
  workspace.iterateAllLeaves(({ view }) => void ('getViewData' in view && views.push(view as TextFileView)));
  return views;
}

/** Editors save two seconds after the last key. Saves those that show one of `paths`, or all, and says if there were any. */
export async function saveEditors(app: App, paths?: readonly string[]): Promise<boolean> {
  const wanted = paths && new Set(paths.map(key));
  const views = openEditors(app).filter((editor) => {
    // Saving an untouched view could reformat its file. The flag is undocumented, so without it every view is saved.
    if ('dirty' in editor && editor.dirty === false) return false;
    return editor.file && (!wanted || wanted.has(key(editor.file.path)));
  });
  await Promise.all(views.map((view) => view.save()));
  return views.length > 0;
}

/** For a file or folder that is about to go: what is typed after its last save would be lost, so its tabs close first. */
export async function closeEditors(app: App, path: string): Promise<void> {
  const leaves = app.workspace
    .getLeavesOfType('markdown')
    .filter(({ view }) => view instanceof MarkdownView && `${key(view.file?.path ?? '')}/`.startsWith(`${key(path)}/`));
  const saved = saveEditors(app);
  for (const leaf of leaves) leaf.detach();
  await saved;
}

/** The tab in which the note is being edited: of several, the one that has the keyboard. The others follow the disk. */
export function editorOf(app: App, path: string): MarkdownView | undefined {
  const views = app.workspace
    .getLeavesOfType('markdown')
    .map(({ view }) => view)
    .filter((view) => view instanceof MarkdownView)
    // Reading view does not save what is done to its editor.
    .filter((view) => view.file?.path === asObsidianSpells(path) && view.getMode() === 'source');
  return views.find(({ editor }) => editor.hasFocus()) ?? views[0];
}
