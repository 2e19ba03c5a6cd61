import { type Plugin, TFile } from 'obsidian';
import { noteChangesText } from '../../i18n/undo';
import { showErrors } from '../base/show-errors';
import type { ChatInputs } from '../composer/chat-inputs';
import type { LazyServices } from '../services';

export function registerNoteChanges(plugin: Plugin, services: LazyServices, inputs: () => Promise<ChatInputs>): void {
  const { workspace } = plugin.app;
  const show = async (file: TFile): Promise<void> => {
    const [{ showNoteChanges }, ready, opened] = await Promise.all([import('./NoteChanges'), services(), inputs()]);
    await showNoteChanges(ready, opened, file);
  };
  plugin.addCommand({
    id: 'note-changes',
    name: noteChangesText.command(),
    checkCallback(checking) {
      const file = workspace.getActiveFile();
      if (file && !checking) showErrors(show(file));
      return file !== null;
    },
  });
  plugin.registerEvent(
    workspace.on('file-menu', (menu, file) => {
      if (!(file instanceof TFile)) return;
      menu.addItem((item) =>
        item
          .setTitle(noteChangesText.command())
          .setIcon('history')
          .onClick(() => showErrors(show(file))),
      );
    }),
  );
}
