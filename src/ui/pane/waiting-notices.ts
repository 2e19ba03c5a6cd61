import { type App, Notice } from 'obsidian';
import type { Chat, Chats } from '../../chat/chats';
import { paneText } from '../../i18n/pane';
import { showErrors } from '../base/show-errors';
import { chatViews, openPane } from './open-pane';

/** The notice covers the pane's buttons, so it times out. The history button keeps a badge. */
const NOTICE_MS = 15_000;

const isShowing = (app: App, chat: Chat): boolean =>
  chatViews(app).some(
    ({ pane, containerEl }) => pane?.chat === chat && pane.screen === 'chat' && containerEl.isShown(),
  );

/** Shows a notice for each chat that fails or begins to wait for an answer out of sight. Returns the function that stops it. */
export function announceWaitingChats(app: App, chats: Chats): () => void {
  const notices = new Map<string, Notice>();
  const unsubscribe = chats.onActivity((chat) => {
    notices.get(chat.id)?.hide();
    notices.delete(chat.id);
    const { question, title, turns, running } = chat.view();
    const failed = !running && turns.at(-1)?.end?.kind === 'failed';
    if (!(question || failed) || isShowing(app, chat)) return;
    const notice = new Notice(paneText[question ? 'needsAnswer' : 'turnFailed']({ title }), NOTICE_MS);
    notice.containerEl.addEventListener('click', () => showErrors(openPane(app, chat.id)));
    notices.set(chat.id, notice);
  });
  return () => {
    unsubscribe();
    for (const notice of notices.values()) notice.hide();
  };
}
