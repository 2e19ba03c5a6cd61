import type { Extension } from '@codemirror/state';
import type { HoverLinkSource, OpenViewState, PaneType, WorkspaceWindowInitData } from 'obsidian';
import type { App } from './app';
import { AttachmentView } from './attachment-view';
import { announceMigration } from './dom';
import { debounce, Events, isolated } from './events';
import type { TFile } from './file-tree';
import { WorkspaceLeaf } from './leaf';
import { MarkdownView } from './markdown-view';
import { parseLinktext } from './paths';
import { TabGroup, WorkspaceSidedock, WorkspaceWindow } from './tab-group';
import { EmptyView, FileView, type SavedView, type View } from './view';

export type ViewCreator = (leaf: WorkspaceLeaf) => View;

type SavedLayout = Record<'rootSplit' | 'rightSplit', (SavedView & { shown: boolean })[]>;

/** Kept on the device: the vault's own workspace.json belongs to the real Obsidian. */
const LAYOUT_KEY = 'preview-layout';

export class Workspace extends Events {
  readonly containerEl = document.body.createDiv('workspace');
  readonly ribbonEl = this.containerEl.createDiv('workspace-ribbon');
  readonly leftSplit = new WorkspaceSidedock(this.containerEl, 'left', 240);
  readonly rootSplit = new TabGroup(this.containerEl, 'mod-root');
  readonly rightSplit = new WorkspaceSidedock(this.containerEl, 'right', 440);
  readonly statusBarEl = this.containerEl.createDiv('status-bar');
  readonly editorExtensions: Extension[] = [];
  readonly hoverLinkSources = new Map<string, HoverLinkSource>();
  readonly viewCreators = new Map<string, ViewCreator>([
    ['empty', (leaf) => new EmptyView(leaf)],
    ['markdown', (leaf) => new MarkdownView(leaf)],
    ...['image', 'pdf', 'canvas'].map((type): [string, ViewCreator] => [
      type,
      (leaf) => new AttachmentView(leaf, type),
    ]),
  ]);
  layoutReady = false;
  private readonly windows: WorkspaceWindow[] = [];
  private readonly whenReady: (() => unknown)[] = [];
  /** Leaves that have been active, the latest first. */
  private readonly recent: WorkspaceLeaf[] = [];
  private announced: { leaf?: WorkspaceLeaf | null; file: TFile | null } = { file: null };
  private readonly announceSoon = debounce(() => this.announceActive());

  constructor(private readonly app: App) {
    super();
    window.addEventListener('resize', () => this.trigger('resize'));
    window.addEventListener('pagehide', () => this.windows.forEach(({ win }) => win.close()));
    this.on('css-change', () => this.windows.forEach((popout) => popout.copyStyles()));
    // Obsidian takes Escape in a sidebar as "back to the note", unless the view's own scope claims the key.
    app.scope.register([], 'Escape', (event) => {
      const leaf = this.getMostRecentLeaf();
      if (event.isComposing || this.activeLeaf?.view.navigation || !(leaf?.view instanceof FileView)) return;
      this.setActiveLeaf(leaf, { focus: true });
    });
  }

  get activeLeaf(): WorkspaceLeaf | null {
    return this.recent[0] ?? null;
  }

  /** Null while another kind of view has the focus. */
  get activeEditor(): MarkdownView | null {
    return this.getActiveViewOfType(MarkdownView);
  }

  onLayoutReady(callback: () => unknown): void {
    if (this.layoutReady) callback();
    else this.whenReady.push(callback);
  }

  /** Only the plugin's tabs come back, those in the background as deferred views. */
  async restoreLayout(): Promise<void> {
    const saved = this.app.loadLocalStorage(LAYOUT_KEY) as SavedLayout | null;
    this.setActiveLeaf(this.addLeaf(this.rootSplit));
    for (const name of ['rootSplit', 'rightSplit'] as const) {
      for (const view of saved?.[name] ?? []) {
        const leaf = this.addLeaf(this[name], view);
        if (view.shown) this[name].select(leaf);
      }
    }
    await this.loadShownLeaves();
    this.layoutReady = true;
    this.whenReady.splice(0).forEach(isolated);
  }

  requestSaveLayout(): void {
    const viewsIn = (group: TabGroup): SavedLayout['rootSplit'] =>
      group.children
        .filter(({ view }) => !(view instanceof FileView || view instanceof EmptyView))
        .map((leaf) => ({ ...leaf.getViewState(), shown: leaf === group.current }));
    if (!this.layoutReady) return;
    this.app.saveLocalStorage(LAYOUT_KEY, { rootSplit: viewsIn(this.rootSplit), rightSplit: viewsIn(this.rightSplit) });
  }

  layoutChanged(): void {
    this.requestSaveLayout();
    this.announceSoon();
    this.trigger('layout-change');
  }

  async loadShownLeaves(): Promise<void> {
    for (const popout of this.windows) popout.copyStyles();
    for (const group of this.groups()) await group.current?.loadIfDeferred();
  }

  async suspendOrphanedViews(): Promise<void> {
    for (const leaf of this.leaves()) if (!this.viewCreators.has(leaf.view.getViewType())) await leaf.defer();
  }

  iterateAllLeaves(visit: (leaf: WorkspaceLeaf) => unknown): void {
    this.leaves().forEach((leaf) => visit(leaf));
  }
  getLeavesOfType(type: string): WorkspaceLeaf[] {
    return this.leaves().filter(({ view }) => view.getViewType() === type);
  }
  detachLeavesOfType(type: string): void {
    this.getLeavesOfType(type).forEach((leaf) => leaf.detach());
  }
  getLeftLeaf(): WorkspaceLeaf {
    return this.addLeaf(this.leftSplit);
  }
  getRightLeaf(): WorkspaceLeaf {
    return this.addLeaf(this.rightSplit);
  }

  getActiveViewOfType<T extends View>(type: abstract new (...args: never[]) => T): T | null {
    const view = this.activeLeaf?.view;
    return view instanceof type ? view : null;
  }

  getMostRecentLeaf(root?: TabGroup): WorkspaceLeaf | null {
    const isWanted = ({ parent }: WorkspaceLeaf): boolean =>
      root ? parent === root : !(parent instanceof WorkspaceSidedock);
    return [...this.recent, ...this.leaves()].find(isWanted) ?? null;
  }

  getActiveFile(): TFile | null {
    const view = this.recent.find((leaf) => leaf.view.navigation)?.view;
    return view instanceof FileView ? view.file : null;
  }

  /** There are no split panes here; a split is another tab. */
  getLeaf(kind: PaneType | boolean = false): WorkspaceLeaf {
    if (kind === 'window') return this.openPopoutLeaf();
    const recent = this.getMostRecentLeaf();
    if (!kind && recent?.view.navigation) return recent;
    const leaf = this.addLeaf(this.rootSplit);
    this.setActiveLeaf(leaf);
    return leaf;
  }

  async revealLeaf(leaf: WorkspaceLeaf): Promise<void> {
    if (leaf.parent instanceof WorkspaceSidedock) leaf.parent.expand();
    leaf.parent.select(leaf);
    await leaf.loadIfDeferred();
    this.requestSaveLayout();
  }

  setActiveLeaf(leaf: WorkspaceLeaf, { focus = false } = {}): void {
    if (leaf !== this.activeLeaf || leaf !== leaf.parent.current) {
      this.activeLeaf?.containerEl.removeClass('mod-active');
      this.recent.remove(leaf);
      this.recent.unshift(leaf);
      leaf.containerEl.addClass('mod-active');
      leaf.parent.select(leaf);
      if (leaf.isDeferred) void leaf.loadIfDeferred();
      this.requestSaveLayout();
      this.announceSoon();
    }
    if (focus) leaf.setEphemeralState({ focus });
  }

  /** As in Obsidian, following a link to nothing creates the note. */
  async openLinkText(
    linktext: string,
    sourcePath: string,
    kind?: PaneType | boolean,
    options: OpenViewState = {},
  ): Promise<void> {
    const { path, subpath } = parseLinktext(linktext);
    const file =
      this.app.metadataCache.getFirstLinkpathDest(path, sourcePath) ??
      (await this.app.vault.create(path.replace(/(\.md)?$/, '.md'), ''));
    if (file)
      await this.getLeaf(kind).openFile(file, { active: true, ...options, eState: { subpath, ...options.eState } });
  }

  openPopoutLeaf(data?: WorkspaceWindowInitData): WorkspaceLeaf {
    return this.addLeaf(this.openWindow(data));
  }

  moveLeafToPopout(leaf: WorkspaceLeaf, data?: WorkspaceWindowInitData): WorkspaceWindow {
    const popout = this.openWindow(data);
    this.moveLeaf(leaf, popout);
    return popout;
  }

  /** What dragging a tab does. */
  moveLeaf(leaf: WorkspaceLeaf, group: TabGroup): void {
    const from = leaf.parent.win;
    leaf.parent.remove(leaf);
    group.add(leaf);
    if (group.win !== from) announceMigration(leaf.containerEl);
    if (leaf.view instanceof MarkdownView) leaf.view.editor.cm.setRoot(group.doc);
    this.setActiveLeaf(leaf);
    this.tidy();
  }

  onDetached(leaf: WorkspaceLeaf): void {
    const wasActive = leaf === this.activeLeaf;
    this.recent.remove(leaf);
    this.tidy();
    const next = leaf.parent.current ?? this.rootSplit.current;
    if (wasActive && next) this.setActiveLeaf(next);
  }

  updateOptions(): void {
    for (const { view } of this.leaves()) if (view instanceof MarkdownView) view.reconfigure();
  }

  private groups(): TabGroup[] {
    return [this.rootSplit, this.leftSplit, this.rightSplit, ...this.windows];
  }
  private leaves(): WorkspaceLeaf[] {
    return this.groups().flatMap((group) => group.children);
  }

  private addLeaf(group: TabGroup, saved?: SavedView): WorkspaceLeaf {
    return group.add(new WorkspaceLeaf(this.app, group, saved));
  }

  private openWindow(data?: WorkspaceWindowInitData): WorkspaceWindow {
    const popout = new WorkspaceWindow(data?.size);
    this.windows.push(popout);
    this.app.attend(popout.win);
    popout.win.addEventListener('pagehide', () => [...popout.children].forEach((leaf) => leaf.detach()));
    this.trigger('window-open', popout, popout.win);
    return popout;
  }

  private tidy(): void {
    if (this.rootSplit.children.length === 0) this.addLeaf(this.rootSplit);
    for (const popout of this.windows.filter(({ children }) => children.length === 0)) {
      this.windows.remove(popout);
      this.trigger('window-close', popout, popout.win);
      Object.assign(globalThis, { activeWindow: window, activeDocument: document });
      popout.win.close();
    }
    void this.loadShownLeaves();
    this.layoutChanged();
  }

  private announceActive(): void {
    const [before, leaf, file] = [this.announced, this.activeLeaf, this.getActiveFile()];
    this.announced = { leaf, file };
    if (leaf !== before.leaf || file !== before.file) this.trigger('active-leaf-change', leaf);
    if (file !== before.file) this.trigger('file-open', file);
  }
}
