import { debounce } from '../obsidian/events';
import { TFile, TFolder, type TAbstractFile } from '../obsidian/file-tree';
import { setIcon } from '../obsidian/icons';
import { Keymap } from '../obsidian/keymap';
import { Menu } from '../obsidian/menu';
import { ItemView } from '../obsidian/view';
import { askToRename } from './rename';

/** A folder of many thousand notes would make drawing the list a long task. */
const MAX_ROWS = 200;
const byName = new Intl.Collator(undefined, { numeric: true });

export class FileExplorer extends ItemView {
  override icon = 'folder-closed';
  private readonly expanded = new Set<TFolder>();

  getViewType(): string {
    return 'file-explorer';
  }
  getDisplayText(): string {
    return 'Files';
  }

  override onload(): void {
    const redraw = debounce(() => this.draw(), 50);
    for (const event of ['create', 'delete', 'rename']) this.registerEvent(this.app.vault.on(event, redraw));
    this.registerEvent(this.app.workspace.on('file-open', redraw));
    this.draw();
  }

  private draw(): void {
    this.contentEl.empty();
    this.drawFolder(this.app.vault.getRoot(), this.contentEl);
  }

  private drawFolder({ children }: TFolder, parent: HTMLElement): void {
    const shown = [TFolder, TFile].flatMap((kind) =>
      children
        .filter((child) => child instanceof kind)
        .slice(0, MAX_ROWS)
        .sort((a, b) => byName.compare(a.name, b.name)),
    );
    for (const child of shown) this.drawRow(child, parent);
    if (shown.length < children.length)
      parent.createDiv({ cls: 'tree-item-self', text: `${children.length - shown.length} more…` });
  }

  private drawRow(file: TAbstractFile, parent: HTMLElement): void {
    const { workspace, vault } = this.app;
    const row = parent.createDiv({ cls: 'tree-item-self', attr: { 'data-path': file.path, draggable: true } });
    row.createDiv({ cls: 'tree-item-inner', text: file instanceof TFile ? file.basename : file.name });
    row.oncontextmenu = (event) => this.showMenu(file, event);
    if (file instanceof TFile) {
      row.addClass('nav-file-title');
      row.toggleClass('is-active', file === workspace.getActiveFile());
      if (file.extension !== 'md') row.createDiv({ cls: 'nav-file-tag', text: file.extension });
      row.onclick = (event) => workspace.getLeaf(Keymap.isModEvent(event)).openFile(file, { active: true });
      const address = `obsidian://open?vault=${encodeURIComponent(vault.getName())}&file=${encodeURIComponent(file.path.replace(/\.md$/, ''))}`;
      row.ondragstart = (event) => event.dataTransfer?.setData('text/plain', address);
    } else if (file instanceof TFolder) {
      row.addClass('nav-folder-title');
      setIcon(row.createDiv('tree-item-icon'), this.expanded.has(file) ? 'chevron-down' : 'chevron-right');
      if (this.expanded.has(file)) this.drawFolder(file, parent.createDiv('tree-item-children'));
      row.onclick = () => {
        if (!this.expanded.delete(file)) this.expanded.add(file);
        this.draw();
      };
    }
  }

  private showMenu(file: TAbstractFile, event: MouseEvent): void {
    event.preventDefault();
    const { workspace } = this.app;
    const menu = new Menu();
    if (file instanceof TFile) {
      menu.addItem((item) =>
        item
          .setTitle('Open in new tab')
          .setIcon('file-plus')
          .onClick(() => workspace.getLeaf('tab').openFile(file)),
      );
    }
    menu.addItem((item) =>
      item
        .setTitle('Rename…')
        .setIcon('pencil')
        .onClick(() => askToRename(this.app, file)),
    );
    workspace.trigger('file-menu', menu, file, 'file-explorer-context-menu');
    menu.showAtMouseEvent(event);
  }
}
