import { Notice } from 'obsidian';
import type { Chat } from '../../chat/chats';
import type { Attachment, Draft } from '../../chat/draft';
import { paneText } from '../../i18n/pane';
import type { Answer, Mode } from '../../permissions/approval';
import { Listeners } from '../../platform/listeners';
import { showErrors } from '../base/show-errors';
import type { ChatInput } from '../composer/chat-input';
import type { ChatInputs } from '../composer/chat-inputs';
import { isEmpty } from '../composer/drafts';
import type { Services } from '../services';

/**
 * Full access is left out, because merely passing through it would let waiting work run. Plan follows Ask, because
 * approving a plan returns to the mode before it.
 */
const NEXT_MODE: Record<Mode, Mode> = { ask: 'plan', plan: 'auto-edit', 'auto-edit': 'ask', 'full-access': 'ask' };

/** Null when the chat has been deleted, or never had a message. */
async function openWithInput({ chats }: Services, inputs: ChatInputs, id: string): Promise<Chat | null> {
  const chat = await chats.open(id).catch(() => null);
  if (chat) await inputs.load(id);
  return chat;
}

const startOf = (chat: Chat, turnId: string): number | undefined =>
  chat.view().turns.find(({ id }) => id === turnId)?.startedAt;

/** What one pane shows. It outlives the components, which are rebuilt when the pane changes window. */
export class PaneState {
  readonly shownChanged = new Listeners();
  /** The user has given the agent a message or an answer. */
  readonly sent = new Listeners();
  screen: 'chat' | 'history' = 'chat';
  input: ChatInput;
  /** Set until the composer, which may not be mounted yet, has taken the focus. */
  wantsFocus = false;
  /** What the chat was found by, until the thread has shown it. */
  wantsMatch?: string;
  /** Set while a fork is shown. True as long as it holds nothing that its origin lacks. */
  private isUnusedFork?: () => boolean;

  private constructor(
    private readonly services: Services,
    readonly inputs: ChatInputs,
    public chat: Chat,
    savedChatId: string | null,
  ) {
    this.input = inputs.hold(chat, savedChatId);
  }

  static async open(services: Services, inputs: ChatInputs, chatId: string | null): Promise<PaneState> {
    const chat = chatId ? await openWithInput(services, inputs, chatId) : null;
    return new PaneState(services, inputs, chat ?? services.chats.create(), chatId);
  }

  /** Takes over the caller's hold on `chat`. */
  replaceChat(chat: Chat): void {
    // From one new chat to the next, what was typed stays.
    const formerId = isEmpty(this.input.draft) ? null : this.chat.id;
    const unused = this.isUnusedFork?.() ? this.chat.id : undefined;
    this.isUnusedFork = undefined;
    this.close();
    if (unused) showErrors(this.discard(unused));
    this.chat = chat;
    this.input = this.inputs.hold(chat, formerId);
    this.shownChanged.emit();
  }

  private async discard(id: string): Promise<void> {
    if (await this.services.chats.discard(id)) await this.inputs.delete(id);
  }

  private show(chat: Chat): void {
    this.replaceChat(chat);
    this.focus();
  }

  newChat(): void {
    this.show(this.services.chats.create());
  }

  async openChat(id: string, query?: string): Promise<void> {
    const chat = await openWithInput(this.services, this.inputs, id);
    this.wantsMatch = chat ? query : undefined;
    if (chat) this.show(chat);
    else new Notice(paneText.couldNotOpen());
  }

  /** For a workspace that is being restored, whose chat may be gone. */
  async restore(id: string): Promise<void> {
    const chat = await openWithInput(this.services, this.inputs, id);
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
  }

  /** Puts a suggested message into the composer. */
  offer({ text }: Draft): void {
    this.input.prepend(text);
    this.focus();
  }

  attach(attachments: Attachment[]): void {
    this.input.attach(attachments);
    this.focus();
  }

  /** `open` is the open note and its selection, whether or not the message carries them. */
  send(message: Draft, open: Attachment[]): void {
    this.chat.send(message);
    this.inputs.keepUntilSaved(this.chat, this.input, message);
    this.input.markSent(open);
    this.sent.emit();
  }

  /** A note goes with a denial. After any other answer it is the user's next message. */
  answer(questionId: string, answer: Answer, { keepFocus = false } = {}): void {
    const { chat, input } = this;
    if (chat.view().question?.id !== questionId) return;
    const note = input.card?.note?.trim();
    const message = { text: note ?? '', attachments: [] };
    if (note && answer.choice !== 'deny') chat.send(message);
    input.closeCard('answered');
    chat.answer(questionId, note && answer.choice === 'deny' ? { ...answer, note } : answer);
    if (note) this.inputs.keepUntilSaved(chat, input, message);
    this.sent.emit();
    if (!keepFocus) this.focus();
  }

  stop(): Promise<void> {
    if (this.chat.view().queued.length > 0) this.focus();
    return this.inputs.stop(this.chat);
  }

  async rewind(turnId: string): Promise<void> {
    const { chat, input } = this;
    const sentAt = startOf(chat, turnId);
    await this.stop();
    input.takeBack([await chat.rewind(turnId)], sentAt);
    if (chat === this.chat) this.focus();
  }

  /** Shows a new chat with all that came before the turn, and the turn's message in the composer. */
  async fork(turnId: string, message: Draft): Promise<void> {
    const { chat, input } = this;
    this.show(await chat.fork(turnId));
    this.inputs.keepUntilForkSaved(this.chat, this.input);
    this.input.inheritRemovals(input);
    this.input.takeBack([message], startOf(chat, turnId));
    const [{ turns, title }, { draft }] = [this.chat.view(), this.input];
    this.isUnusedFork = () => {
      const now = this.chat.view();
      return now.turns === turns && now.title === title && (this.input.draft === draft || isEmpty(this.input.draft));
    };
  }

  cycleMode(): void {
    this.chat.setMode(NEXT_MODE[this.chat.view().mode]);
  }

  close(): void {
    this.inputs.release(this.input);
    this.services.chats.release(this.chat);
  }
}
