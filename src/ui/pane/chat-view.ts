import { ItemView, Scope, type ViewStateResult, type WorkspaceLeaf } from 'obsidian';
import { showErrors } from '../base/show-errors';
import type { ChatInputs } from '../composer/chat-inputs';
import type { LazyServices } from '../services';
import type { PaneState } from './pane-state';
import { CHAT_VIEW, CHAT_ICON } from './view-type';

/** The pane's place in the workspace. All else is loaded once the layout is ready. */
export class ChatLeafView extends ItemView {
  /** Null until loaded. */
  pane: PaneState | null = null;
  private loading: Promise<PaneState> | null = null;
  private savedChatId: string | null = null;
  private closed = false;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: LazyServices,
    private readonly inputs: () => Promise<ChatInputs>,
  ) {
    super(leaf);
    // Overrides Obsidian's Escape, which would move the focus to a note, even during IME conversion.
    this.scope = new Scope(this.app.scope);
    this.scope.register([], 'Escape', () => true);
  }

  override getViewType(): string {
    return CHAT_VIEW;
  }

  override getDisplayText(): string {
    return 'Consilience';
  }

  override getIcon(): string {
    return CHAT_ICON;
  }

  override getState(): Record<string, unknown> {
    return { chatId: this.pane?.chat.id ?? this.savedChatId };
  }

  override async setState(state: unknown, result: ViewStateResult): Promise<void> {
    const { chatId } = (state ?? {}) as { chatId?: unknown };
    if (typeof chatId === 'string') {
      this.savedChatId = chatId;
      if (this.loading)
        showErrors(this.loading.then((pane) => (pane.chat.id === chatId ? undefined : pane.restore(chatId))));
    }
    await super.setState(state, result);
  }

  override onOpen(): Promise<void> {
    this.contentEl.addClass('csl-view');
    showErrors(this.ready());
    return Promise.resolve();
  }

  override onClose(): Promise<void> {
    this.closed = true;
    return Promise.resolve();
  }

  ready(): Promise<PaneState> {
    return (this.loading ??= this.start());
  }

  private async start(): Promise<PaneState> {
    await new Promise<void>((resolve) => this.app.workspace.onLayoutReady(resolve));
    const [{ mountPane }, { PaneState }, services, inputs] = await Promise.all([
      import('./Pane'),
      import('./pane-state'),
      this.services(),
      this.inputs(),
    ]);
    const pane = await PaneState.open(services, inputs, this.savedChatId);
    if (this.closed) {
      pane.close();
      return pane;
    }
    this.pane = pane;
    let unmount = mountPane(this.contentEl, services, pane);
    // Observers and frame callbacks belong to the window that made them.
    const stopFollowing = this.containerEl.onWindowMigrated(() => {
      unmount();
      unmount = mountPane(this.contentEl, services, pane);
    });
    const saveLayout = (): void => void this.app.workspace.requestSaveLayout();
    pane.shownChanged.subscribe(saveLayout);
    pane.sent.subscribe(saveLayout);
    this.register(() => {
      stopFollowing();
      unmount();
      pane.close();
    });
    return pane;
  }
}
