import { type Menu, type Plugin, type TAbstractFile, TFolder } from 'obsidian';
import type { Attachment } from '../chat/draft';
import { paneText } from '../i18n/pane';
import { once } from '../platform/once';
import { showErrors } from './base/show-errors';
import type { ChatInputs } from './composer/chat-inputs';
import { attachmentFor, selectionIn } from './composer/open-note';
import { registerDiffView } from './diff/diff-view';
import { registerNoteChanges } from './note-changes/register';
import { ChatLeafView } from './pane/chat-view';
import { openPane, openPaneIn } from './pane/open-pane';
import { CHAT_ICON, CHAT_VIEW } from './pane/view-type';
import { announceWaitingChats } from './pane/waiting-notices';
import { addAnswerCommands } from './review/answer-commands';
import { registerReviewView } from './review/review-view';
import type { LazyServices } from './services';

/** Registrations only: components and services are loaded when a pane first opens. */
export function registerPane(plugin: Plugin, services: LazyServices): void {
  const { app } = plugin;
  const start = async (): Promise<ChatInputs> => {
    const [ready, { ChatInputs }] = await Promise.all([services(), import('./composer/chat-inputs')]);
    const opened = await ChatInputs.open(ready);
    plugin.register(() => opened.dispose());
    plugin.register(announceWaitingChats(app, ready.chats));
    addAnswerCommands(plugin, ready.chats);
    return opened;
  };
  const inputs = once(start);
  plugin.registerView(CHAT_VIEW, (leaf) => new ChatLeafView(leaf, services, inputs));
  registerDiffView(plugin, services);
  registerReviewView(plugin, services);
  plugin.addRibbonIcon(CHAT_ICON, paneText.ribbon(), () => showErrors(openPane(app)));

  const command = (id: string, name: string, run: () => Promise<unknown>): void =>
    void plugin.addCommand({ id, name, callback: () => showErrors(run()) });
  command('open-chat', paneText.openChat(), () => openPane(app));
  command('new-chat', paneText.newChat(), async () => (await openPane(app)).newChat());
  command('show-history', paneText.showHistory(), async () => (await openPane(app)).showHistory());
  command('cycle-mode', paneText.cycleMode(), async () => (await openPane(app)).cycleMode());
  command('open-in-tab', paneText.openInTab(), () => openPaneIn(app, 'tab'));
  command('open-in-window', paneText.openInWindow(), () => openPaneIn(app, 'window'));
  command('stop', paneText.stopAll(), async () => {
    const [{ chats }, opened] = await Promise.all([services(), inputs()]);
    await Promise.all(chats.active().map((chat) => opened.stop(chat)));
  });
  registerMenus(plugin);
  registerNoteChanges(plugin, services, inputs);
}

function registerMenus(plugin: Plugin): void {
  const { app } = plugin;
  const addItem = (menu: Menu, attachments: Attachment[]): void => {
    const ask = async (): Promise<void> => (await openPane(app)).attach(attachments);
    menu.addItem((item) =>
      item
        .setTitle(paneText.ask())
        .setIcon(CHAT_ICON)
        .onClick(() => showErrors(ask())),
    );
  };
  const addFiles = (menu: Menu, files: TAbstractFile[]): void => {
    const inVault = files.filter((file) => app.vault.getAbstractFileByPath(file.path) === file);
    if (inVault.some((file) => !(file instanceof TFolder && file.isRoot()))) addItem(menu, inVault.map(attachmentFor));
  };
  plugin.registerEvent(app.workspace.on('file-menu', (menu, file) => addFiles(menu, [file])));
  plugin.registerEvent(app.workspace.on('files-menu', addFiles));
  plugin.registerEvent(
    app.workspace.on('editor-menu', (menu, editor, { file }) => {
      const selection = file && selectionIn(editor, file.path);
      if (selection) addItem(menu, [{ ...selection, at: Date.now() }]);
      else if (file) addFiles(menu, [file]);
    }),
  );
}
