import { type App, Notice } from 'obsidian';
import type { Answer, Mode } from '../../core/approval';
import type { Chat } from '../../core/chats';
import type { Attachment, Draft } from '../../core/draft';
import { Listeners } from '../../core/listeners';
import { paneText } from '../../i18n/pane';
import { distinct, EMPTY_DRAFT, mergeDrafts } from '../composer/drafts';
import { fetchDraft, loadDraft, saveDraft } from '../composer/stored-drafts';
import type { Services } from '../services';

/**
 * Full access is left out, because merely passing through it would let waiting work run. Plan follows Ask, because
 * approving a plan returns to the mode before it.
 */
const NEXT_MODE: Record<Mode, Mode> = { ask: 'plan', plan: 'auto-edit', 'auto-edit': 'ask', 'full-access': 'ask' };

const keepForLater = (app: App, { id }: Chat, unsent: Draft[]): void =>
  saveDraft(app, id, mergeDrafts([...unsent, loadDraft(app, id)]));

/** Stops a chat that no pane shows. Its queued messages become its draft. */
export const stopChat = async (app: App, chat: Chat): Promise<void> => keepForLater(app, chat, await chat.stop());

/** Null when the chat has been deleted, or never had a message. */
async function openWithDraft({ app, chats }: Services, id: string): Promise<Chat | null> {
  const [chat] = await Promise.all([chats.open(id).catch(() => null), fetchDraft(app, id)]);
  return chat;
}

/** What one pane shows and has typed. It outlives the components, which are rebuilt when the pane changes window. */
export class PaneState {
  readonly shownChanged = new Listeners();
  readonly draftChanged = new Listeners();
  /** The user has given the agent a message or an answer. */
  readonly sent = new Listeners();
  screen: 'chat' | 'history' = 'chat';
  draft: Draft;
  /** Set until the composer has taken focus, which it may not exist to do yet. */
  wantsFocus = false;
  /** The id under which the draft was last stored. */
  private draftId: string | null;

  constructor(
    private readonly services: Services,
    public chat: Chat,
  ) {
    this.draftId = this.storedId();
    this.draft = loadDraft(services.app, this.draftId);
  }

  static async open(services: Services, chatId: string | null): Promise<PaneState> {
    await fetchDraft(services.app, null);
    const chat = chatId ? await openWithDraft(services, chatId) : null;
    return new PaneState(services, chat ?? services.chats.create());
  }

  /** Null while the chat is empty, as it may then have no file to be found by. */
  private storedId(): string | null {
    return this.chat.view().turns.length > 0 ? this.chat.id : null;
  }

  /** Takes over the caller's hold on `chat`. */
  replaceChat(chat: Chat): void {
    const previous = this.chat;
    this.chat = chat;
    if (chat !== previous) {
      this.draftId = this.storedId();
      this.draft = loadDraft(this.services.app, this.draftId);
    }
    this.services.chats.release(previous);
    this.shownChanged.emit();
  }

  private show(chat: Chat): void {
    this.replaceChat(chat);
    this.focus();
  }

  newChat(): void {
    this.show(this.services.chats.create());
  }

  async openChat(id: string): Promise<void> {
    const chat = await openWithDraft(this.services, id);
    if (chat) this.show(chat);
    else new Notice(paneText.couldNotOpen());
  }

  /** For a workspace that is being restored, whose chat may be gone. */
  async restore(id: string): Promise<void> {
    const chat = await openWithDraft(this.services, id);
    if (chat) this.replaceChat(chat);
  }

  showHistory(): void {
    this.screen = 'history';
    this.shownChanged.emit();
  }

  focus(): void {
    this.screen = 'chat';
    this.wantsFocus = true;
    this.shownChanged.emit();
    this.draftChanged.emit();
  }

  setDraft(draft: Draft): void {
    const { app } = this.services;
    if (this.draftId !== this.storedId()) saveDraft(app, this.draftId, EMPTY_DRAFT);
    this.draftId = this.storedId();
    this.draft = draft;
    saveDraft(app, this.draftId, draft);
    this.draftChanged.emit();
  }

  /** Puts messages into the composer, ahead of whatever is typed there already. */
  offer(...drafts: Draft[]): void {
    this.setDraft(mergeDrafts([...drafts, this.draft]));
    this.focus();
  }

  attach(attachments: Attachment[]): void {
    this.setDraft({ ...this.draft, attachments: distinct([...this.draft.attachments, ...attachments]) });
    this.focus();
  }

  send(draft: Draft): void {
    this.chat.send(draft);
    this.setDraft(EMPTY_DRAFT);
    this.sent.emit();
  }

  answer(questionId: string, answer: Answer): void {
    this.chat.answer(questionId, answer);
    this.sent.emit();
    this.focus();
  }

  /** Queued messages that never reached the agent return to the composer. */
  async stop(): Promise<void> {
    const { chat } = this;
    const unsent = await chat.stop();
    if (chat !== this.chat) keepForLater(this.services.app, chat, unsent);
    else if (unsent.length > 0) this.offer(...unsent);
  }

  async rewind(turnId: string): Promise<void> {
    const { chat } = this;
    await this.stop();
    this.offer(await chat.rewind(turnId));
  }

  /** Shows a new chat with all that came before the turn, and the turn's message in the composer. */
  async fork(turnId: string, message: Draft): Promise<void> {
    this.show(await this.chat.fork(turnId));
    this.offer(message);
  }

  cycleMode(): void {
    this.chat.setMode(NEXT_MODE[this.chat.view().mode]);
  }

  close(): void {
    this.services.chats.release(this.chat);
  }
}
