import type { App, WorkspaceLeaf } from 'obsidian';
import { ChatLeafView } from './chat-view';
import type { PaneState } from './pane-state';
import { CHAT_VIEW } from './view-type';

/** Background tabs hold placeholders, which are left out. */
export const chatViews = ({ workspace }: App): ChatLeafView[] =>
  workspace
    .getLeavesOfType(CHAT_VIEW)
    .map((leaf) => leaf.view)
    .filter((view) => view instanceof ChatLeafView);

/** The pane that a command means: the focused one, else one that is showing. */
const currentView = (app: App): ChatLeafView | undefined =>
  app.workspace.getActiveViewOfType(ChatLeafView) ?? chatViews(app).find((view) => view.containerEl.isShown());

async function reveal({ workspace }: App, leaf: WorkspaceLeaf): Promise<PaneState> {
  await workspace.revealLeaf(leaf);
  workspace.setActiveLeaf(leaf, { focus: true });
  if (!(leaf.view instanceof ChatLeafView)) throw new Error('The chat pane did not open.');
  const pane = await leaf.view.ready();
  pane.focus();
  return pane;
}

/** Shows a pane, making one in the right sidebar if there is none. With `chatId`, the pane shows that chat. */
export async function openPane(app: App, chatId?: string): Promise<PaneState> {
  const { workspace } = app;
  const view = chatViews(app).find(({ pane }) => pane && pane.chat.id === chatId) ?? currentView(app);
  let leaf = view?.leaf ?? workspace.getLeavesOfType(CHAT_VIEW)[0];
  if (!leaf) {
    leaf = workspace.getRightLeaf(false) ?? workspace.getLeaf('tab');
    await leaf.setViewState({ type: CHAT_VIEW, active: true });
  }
  const pane = await reveal(app, leaf);
  if (chatId && pane.chat.id !== chatId) await pane.openChat(chatId);
  return pane;
}

/** Shows the current chat in a further pane. */
export async function openPaneIn(app: App, where: 'tab' | 'window'): Promise<PaneState> {
  const state = currentView(app)?.getState();
  const leaf = app.workspace.getLeaf(where);
  await leaf.setViewState({ type: CHAT_VIEW, state, active: true });
  return reveal(app, leaf);
}
