import type { OpenViewState, ViewState } from 'obsidian';
import type { App } from './app';
import { viewTypeFor } from './attachment-view';
import { Events } from './events';
import type { TFile } from './file-tree';
import { iconButton, setIcon } from './icons';
import { Menu } from './menu';
import type { TabGroup } from './tab-group';
import { DeferredView, EmptyView, ItemView, type SavedView, type State, type View } from './view';

export class WorkspaceLeaf extends Events {
  readonly containerEl = createDiv('workspace-leaf');
  readonly tabHeaderEl = createDiv({ cls: 'workspace-tab-header', attr: { role: 'tab' } });
  view: View;
  hoverPopover = null;
  private lastChange: Promise<unknown> = Promise.resolve();
  private readonly resizes = new ResizeObserver(() => this.view.onResize());

  constructor(
    readonly app: App,
    public parent: TabGroup,
    saved?: SavedView,
  ) {
    super();
    this.view = saved ? new DeferredView(this, saved) : new EmptyView(this);
    void this.view.open(this.containerEl);
    this.resizes.observe(this.containerEl);
    for (const type of ['pointerdown', 'focusin']) {
      this.containerEl.addEventListener(type, () => app.workspace.setActiveLeaf(this), true);
    }
    this.tabHeaderEl.addEventListener('click', () => app.workspace.setActiveLeaf(this, { focus: true }));
    this.tabHeaderEl.addEventListener('contextmenu', (event) => this.showMenu(event));
    this.updateHeader();
  }

  get isDeferred(): boolean {
    return this.view instanceof DeferredView;
  }
  getRoot(): TabGroup {
    return this.parent;
  }
  getIcon(): string {
    return this.view.getIcon();
  }
  getDisplayText(): string {
    return this.view.getDisplayText();
  }
  getEphemeralState(): State {
    return this.view.getEphemeralState();
  }
  setEphemeralState(state: State): void {
    this.view.setEphemeralState(state);
  }

  getViewState(): SavedView {
    return {
      type: this.view.getViewType(),
      state: this.view.getState(),
      title: this.getDisplayText(),
      icon: this.getIcon(),
    };
  }

  /** A new view is opened first and given its state afterwards. */
  async setViewState({ type, state = {}, active }: ViewState, ephemeral?: State): Promise<void> {
    const { workspace } = this.app;
    await this.inTurn(() => this.show({ type, state }));
    if (active) workspace.setActiveLeaf(this, { focus: true });
    if (ephemeral) this.view.setEphemeralState(ephemeral);
    workspace.layoutChanged();
  }

  openFile(file: TFile, { state, eState = {}, active }: OpenViewState = {}): Promise<void> {
    active ??= this === this.app.workspace.activeLeaf;
    return this.setViewState({ type: viewTypeFor(file), state: { ...state, file: file.path }, active }, eState);
  }

  loadIfDeferred(): Promise<void> {
    return this.inTurn(async () => {
      if (this.isDeferred && this.app.workspace.viewCreators.has(this.view.getViewType()))
        await this.show(this.getViewState());
    });
  }

  /** Closes the view and keeps its place and state. */
  defer(): Promise<void> {
    return this.inTurn(() => this.replaceView(new DeferredView(this, this.getViewState())));
  }

  detach(): void {
    if (!this.parent.children.includes(this)) return;
    this.resizes.disconnect();
    void this.view.close();
    this.parent.remove(this);
    this.app.workspace.onDetached(this);
  }

  updateHeader(): void {
    const title = this.getDisplayText();
    if (this.view instanceof ItemView) this.view.titleEl.setText(title);
    this.tabHeaderEl.empty();
    this.tabHeaderEl.setAttrs({ 'aria-label': title, 'data-type': this.view.getViewType() });
    setIcon(this.tabHeaderEl.createDiv('workspace-tab-header-inner-icon'), this.getIcon());
    this.tabHeaderEl.createDiv({ cls: 'workspace-tab-header-inner-title', text: title });
    iconButton(this.tabHeaderEl, 'workspace-tab-header-inner-close-button', 'x', 'Close tab', (event) => {
      event.stopPropagation();
      this.detach();
    });
  }

  private async show(saved: SavedView): Promise<void> {
    if (this.isDeferred || saved.type !== this.view.getViewType()) {
      await this.replaceView(this.app.workspace.viewCreators.get(saved.type)?.(this) ?? new DeferredView(this, saved));
    }
    await this.view.setState(saved.state ?? {}, { history: false });
    this.updateHeader();
  }

  private async replaceView(view: View): Promise<void> {
    await this.view.close();
    this.view = view;
    await view.open(this.containerEl);
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const result = this.lastChange.then(change);
    this.lastChange = result.catch(() => {});
    return result;
  }

  private showMenu(event: MouseEvent): void {
    event.preventDefault();
    const { workspace } = this.app;
    const menu = new Menu()
      .addItem((item) =>
        item
          .setTitle('Close')
          .setIcon('x')
          .onClick(() => this.detach()),
      )
      .addItem((item) =>
        item
          .setTitle('Move to main area')
          .setIcon('panel-top')
          .onClick(() => workspace.moveLeaf(this, workspace.rootSplit)),
      )
      .addItem((item) =>
        item
          .setTitle('Move to new window')
          .setIcon('picture-in-picture')
          .onClick(() => workspace.moveLeafToPopout(this)),
      );
    this.view.onPaneMenu(menu, 'tab-header');
    menu.showAtMouseEvent(event);
  }
}
