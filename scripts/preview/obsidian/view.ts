import type { App } from './app';
import { Component, debounce } from './events';
import type { TFile } from './file-tree';
import type { Scope } from './keymap';
import type { WorkspaceLeaf } from './leaf';
import type { Menu } from './menu';

export type State = Record<string, unknown>;

export abstract class View extends Component {
  readonly app: App;
  readonly containerEl = createDiv('workspace-leaf-content');
  icon = 'file';
  navigation = false;
  scope: Scope | null = null;

  constructor(readonly leaf: WorkspaceLeaf) {
    super();
    this.app = leaf.app;
    // As in Obsidian, this runs before a subclass has set its fields.
    this.containerEl.setAttr('data-type', this.getViewType());
  }

  abstract getViewType(): string;
  abstract getDisplayText(): string;

  /** These two are Obsidian's own and undocumented: a subclass that reuses either name breaks there too. */
  async open(parent: HTMLElement): Promise<void> {
    parent.append(this.containerEl);
    this.load();
    await this.onOpen();
  }

  async close(): Promise<void> {
    this.containerEl.remove();
    this.unload();
    await this.onClose();
  }

  async onOpen(): Promise<void> {}
  async onClose(): Promise<void> {}
  getIcon(): string {
    return this.icon;
  }
  getState(): State {
    return {};
  }

  setState(state: State, result: { history: boolean }): Promise<void>;
  async setState(): Promise<void> {}

  getEphemeralState(): State {
    return {};
  }

  setEphemeralState(state: State): void;
  setEphemeralState(): void {}

  onResize(): void {}

  onPaneMenu(menu: Menu, source: string): void;
  onPaneMenu(): void {}
}

export abstract class ItemView extends View {
  readonly headerEl = this.containerEl.createDiv('view-header');
  readonly titleEl = this.headerEl.createDiv('view-header-title');
  readonly contentEl = this.containerEl.createDiv('view-content');
}

export class EmptyView extends ItemView {
  override navigation = true;

  getViewType(): string {
    return 'empty';
  }
  getDisplayText(): string {
    return 'New tab';
  }

  override onload(): void {
    this.contentEl.createDiv({ cls: 'empty-state', text: 'No file is open' });
  }
}

export interface SavedView {
  type: string;
  state?: State;
  title?: string;
  icon?: string;
}

/** Holds a tab's place until it is shown. It answers to the real view's type without being one. */
export class DeferredView extends View {
  constructor(
    leaf: WorkspaceLeaf,
    private readonly saved: SavedView | undefined,
  ) {
    super(leaf);
  }

  getViewType(): string {
    return this.saved?.type ?? 'empty';
  }
  getDisplayText(): string {
    return this.saved?.title ?? this.getViewType();
  }
  override getIcon(): string {
    return this.saved?.icon ?? this.icon;
  }
  override getState(): State {
    return this.saved?.state ?? {};
  }
}

export abstract class FileView extends ItemView {
  override navigation = true;
  file: TFile | null = null;

  getDisplayText(): string {
    return this.file?.basename ?? 'No file';
  }
  override getState(): State {
    return { file: this.file?.path };
  }

  override onload(): void {
    const { vault } = this.app;
    this.registerEvent(vault.on('rename', (file: TFile) => file === this.file && this.leaf.updateHeader()));
    this.registerEvent(
      vault.on('delete', (file: TFile) => {
        if (file !== this.file) return;
        this.file = null;
        this.leaf.detach();
      }),
    );
  }

  override async setState(state: State): Promise<void> {
    const file = this.app.vault.getFileByPath(String(state.file));
    if (file === this.file) return;
    if (this.file) await this.onUnloadFile(this.file);
    this.file = file;
    if (file) await this.onLoadFile(file);
  }

  override async onClose(): Promise<void> {
    if (this.file) await this.onUnloadFile(this.file);
  }

  onLoadFile(file: TFile): Promise<void>;
  async onLoadFile(): Promise<void> {}

  onUnloadFile(file: TFile): Promise<void>;
  async onUnloadFile(): Promise<void> {}
}

const SAVE_DELAY_MS = 2000;

export abstract class TextFileView extends FileView {
  /** The view's text when it last agreed with the disk. */
  data = '';
  readonly requestSave = debounce(() => this.save(), SAVE_DELAY_MS);

  abstract getViewData(): string;
  abstract setViewData(data: string, clear: boolean): void;

  override onload(): void {
    super.onload();
    this.registerEvent(this.app.vault.on('modify', (file: TFile) => file === this.file && this.follow(file)));
  }

  override async onLoadFile(file: TFile): Promise<void> {
    this.show(await this.app.vault.read(file), true);
  }

  override onUnloadFile(): Promise<void> {
    return this.save();
  }

  async save(): Promise<void> {
    this.requestSave.cancel();
    if (!this.file || this.getViewData() === this.data) return;
    this.data = this.getViewData();
    await this.app.vault.modify(this.file, this.data);
  }

  /** Obsidian tries to merge unsaved typing with a change on disk. Here it is lost, so that nothing relies on that. */
  private async follow(file: TFile): Promise<void> {
    const known = this.data;
    const text = await this.app.vault.read(file).catch(() => known);
    if (file === this.file && known === this.data && text !== known) this.show(text, false);
  }

  private show(text: string, clear: boolean): void {
    this.setViewData(text, clear);
    this.data = this.getViewData();
  }
}
