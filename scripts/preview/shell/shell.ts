/** What surrounds the plugin in a browser: the theme, the file list, the palette and the ribbon's buttons. */
import type { Command } from 'obsidian';
import type { App } from '../obsidian/app';
import { iconButton } from '../obsidian/icons';
import { getLanguage } from '../obsidian/platform';
import { FuzzySuggestModal } from '../obsidian/suggest';
import { FileExplorer } from './file-explorer';
import { showHoverPreview } from './hover-preview';

class CommandPalette extends FuzzySuggestModal<Command> {
  getItems(): Command[] {
    return this.app.commands.listCommands();
  }
  getItemText({ name }: Command): string {
    return name;
  }
  onChooseItem({ id }: Command): void {
    this.app.commands.executeCommandById(id);
  }
}

function setTheme(app: App, isDark: boolean): void {
  document.body.toggleClass('theme-dark', isDark);
  document.body.toggleClass('theme-light', !isDark);
  app.workspace.trigger('css-change');
}

function addCommands(app: App): void {
  const { workspace } = app;
  const commands = [
    {
      id: 'command-palette:open',
      name: 'Open command palette',
      icon: 'terminal',
      key: 'p',
      callback: () => new CommandPalette(app).open(),
    },
    {
      id: 'app:open-settings',
      name: 'Open Obsidian settings',
      icon: 'settings',
      key: ',',
      callback: () => app.setting.open(),
    },
    {
      id: 'theme:toggle-light-dark',
      name: 'Toggle light/dark theme',
      icon: 'sun-moon',
      callback: () => setTheme(app, !app.isDarkMode()),
    },
    {
      id: 'app:toggle-left-sidebar',
      name: 'Toggle left sidebar',
      icon: 'panel-left',
      callback: () => workspace.leftSplit.toggle(),
    },
    { id: 'app:toggle-right-sidebar', name: 'Toggle right sidebar', callback: () => workspace.rightSplit.toggle() },
    { id: 'editor:save-file', name: 'Save current file', key: 's', callback: () => workspace.activeEditor?.save() },
    {
      id: 'markdown:toggle-preview',
      name: 'Toggle reading view',
      icon: 'book-open',
      key: 'e',
      callback: () => workspace.activeEditor?.toggleMode(),
    },
    { id: 'preview:reload-plugin', name: 'Reload the plugin', callback: () => app.plugins.reload() },
  ];
  for (const { key, ...command } of commands) {
    app.commands.addCommand(command);
    if (command.icon)
      iconButton(workspace.ribbonEl, 'side-dock-ribbon-action', command.icon, command.name, command.callback);
    if (key) app.scope.register(['Mod'], key, () => !app.commands.executeCommandById(command.id));
  }
}

export function buildShell(app: App): void {
  const { workspace } = app;
  document.documentElement.lang = getLanguage();
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  prefersDark.addEventListener('change', () => setTheme(app, prefersDark.matches));
  setTheme(app, prefersDark.matches);
  addCommands(app);
  workspace.on('hover-link', (link: Parameters<typeof showHoverPreview>[1]) => showHoverPreview(app, link));
  workspace.viewCreators.set('file-explorer', (leaf) => new FileExplorer(leaf));
  workspace.onLayoutReady(() => workspace.getLeftLeaf().setViewState({ type: 'file-explorer' }));
  // Typing that still waits for its save would be lost with the page.
  window.addEventListener('beforeunload', () => void workspace.activeEditor?.save());
}
