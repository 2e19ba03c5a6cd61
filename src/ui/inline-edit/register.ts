import type { Editor, MarkdownFileInfo, Plugin } from 'obsidian';
import { inlineEdit } from '../../i18n/inline-edit';
import { showErrors } from '../base/show-errors';
import type { LazyServices } from '../services';
import { inlineEditExtension } from './target';

const ICON = 'wand-2';

export function registerInlineEdit(plugin: Plugin, services: LazyServices): void {
  const start = async (editor: Editor, info: MarkdownFileInfo): Promise<void> => {
    const [{ startEdit }, ready] = await Promise.all([import('./start'), services()]);
    // Read only now, because the editor may have moved on to another note.
    if (info.file) await startEdit(ready, editor, info.file);
  };
  plugin.registerEditorExtension(inlineEditExtension);
  plugin.addCommand({
    id: 'edit-selection',
    name: inlineEdit.command(),
    icon: ICON,
    editorCallback: (editor, info) => showErrors(start(editor, info)),
  });
  plugin.registerEvent(
    plugin.app.workspace.on('editor-menu', (menu, editor, info) => {
      if (!editor.somethingSelected()) return;
      menu.addItem((item) =>
        item
          .setSection('selection')
          .setTitle(inlineEdit.menu())
          .setIcon(ICON)
          .onClick(() => showErrors(start(editor, info))),
      );
    }),
  );
}
