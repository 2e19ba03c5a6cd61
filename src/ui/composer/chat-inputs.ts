import type { Chat } from '../../chat/chats';
import type { Draft } from '../../chat/draft';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { ChatInput } from './chat-input';
import { CurrentPaths } from './current-paths';
import { isEmpty } from './drafts';
import { loadNewChatIds, saveNewChatIds, StoredDraft } from './stored-drafts';

/** A fork, and a chat that was rewound to its start, have no turns either, but they have a title and a file. */
function isNew(chat: Chat): boolean {
  const { title, origin, turns } = chat.view();
  return title === '' && !origin && turns.length === 0;
}

/** After a failure, such as a full disk, that is when a later write succeeds. */
async function untilSaved(chat: Chat): Promise<void> {
  await chat.saved();
  if (chat.view().problem?.kind !== 'unsaved') return;
  await new Promise<void>((resolve) => {
    const unsubscribe = chat.subscribe(() => {
      if (chat.view().problem?.kind === 'unsaved') return;
      unsubscribe();
      resolve();
    });
  });
}

/** The one `ChatInput` of each chat, whichever panes show it. */
export class ChatInputs {
  readonly paths: CurrentPaths;
  private readonly byChat = new Map<string, ChatInput>();
  /**
   * The inputs of chats without a message, with the number of panes that show each. Such a chat is gone once it is
   * left, so the next new chat takes its input over.
   */
  private readonly ofNewChats = new Map<ChatInput, number>();
  /** The inputs of chats that have begun, but have no file yet. After a restart they are new. */
  private readonly withoutFile = new Set<ChatInput>();
  private readonly unsubscribe: () => void;

  private constructor(private readonly services: Services) {
    const { app, vault, chats } = services;
    this.paths = new CurrentPaths(app, vault, () => [...this.byChat.values()].flatMap(({ files }) => files));
    this.unsubscribe = chats.onActivity((chat) => {
      const input = this.byChat.get(chat.id);
      if (input?.card && input.card.questionId !== chat.view().question?.id) input.closeCard('unanswered');
    });
  }

  static async open(services: Services): Promise<ChatInputs> {
    const inputs = new ChatInputs(services);
    for (const id of loadNewChatIds(services.app)) inputs.ofNewChats.set(await inputs.load(id), 0);
    return inputs;
  }

  /** Comes before `hold` for any chat that may have a stored draft. */
  async load(chatId: string): Promise<ChatInput> {
    const known = this.byChat.get(chatId);
    if (known) return known;
    const stored = new StoredDraft(this.services.app, chatId);
    const loaded = new ChatInput(stored, this.paths, await stored.load());
    const input = this.byChat.get(chatId) ?? this.add(loaded);
    if (input.files.length > 0) this.paths.load();
    return input;
  }

  /** For a pane that shows the chat, until `release`. A new chat prefers the input that `formerId` had. */
  hold(chat: Chat, formerId?: string | null): ChatInput {
    const own = this.byChat.get(chat.id);
    if (!isNew(chat)) {
      if (own && this.ofNewChats.delete(own)) this.saveNewChats();
      return own ?? this.create(chat.id);
    }
    const input = own ?? this.takeOver(chat, formerId) ?? this.create(chat.id);
    if (!own) chat.subscribe(() => this.notePlan(chat, input));
    this.ofNewChats.set(input, (this.ofNewChats.get(input) ?? 0) + 1);
    this.saveNewChats();
    return input;
  }

  release(input: ChatInput): void {
    const panes = this.ofNewChats.get(input);
    if (panes) this.ofNewChats.set(input, panes - 1);
  }

  /** For a message that the chat has just been given. It stays stored here until the chat's file has it. */
  keepUntilSaved(chat: Chat, input: ChatInput, message: Draft): void {
    if (this.ofNewChats.delete(input)) this.withoutFile.add(input);
    const stored = input.storeUntil(untilSaved(chat), message);
    showErrors(stored.then(() => this.withoutFile.delete(input) && this.saveNewChats()));
  }

  /** For a chat that has just been forked. If it never gets its file, what was written in it turns up in a new chat. */
  keepUntilForkSaved(fork: Chat, input: ChatInput): void {
    this.withoutFile.add(input);
    this.saveNewChats();
    showErrors(untilSaved(fork).then(() => this.withoutFile.delete(input) && this.saveNewChats()));
  }

  /** Stops the agent. Queued messages return to the composer, and do so first, as stopping can take a while. */
  async stop(chat: Chat): Promise<void> {
    const input = this.byChat.get(chat.id) ?? (await this.load(chat.id));
    const { queued } = chat.view();
    input.takeBack(queued);
    input.takeBack((await chat.stop()).filter((message) => !queued.includes(message)));
  }

  async delete(chatId: string): Promise<void> {
    (await this.load(chatId)).clear();
    this.byChat.delete(chatId);
  }

  dispose(): void {
    this.unsubscribe();
    this.paths.dispose();
  }

  private takeOver(chat: Chat, formerId?: string | null): ChatInput | undefined {
    const free = [...this.ofNewChats].flatMap(([input, panes]) => (panes === 0 ? input : []));
    const input = free.find((one) => one.chatId === formerId) ?? free.find(({ draft }) => !isEmpty(draft)) ?? free[0];
    if (!input) return undefined;
    // An input that was left empty starts afresh, unless its pane is being restored.
    input.planning &&= input.chatId === formerId || !isEmpty(input.draft);
    if (input.planning) chat.setMode('plan');
    this.byChat.delete(input.chatId);
    input.moveTo(chat.id);
    return this.add(input);
  }

  private notePlan(chat: Chat, input: ChatInput): void {
    if (input.chatId === chat.id) input.planning = isNew(chat) && chat.view().mode === 'plan';
  }

  private create(chatId: string): ChatInput {
    return this.add(new ChatInput(new StoredDraft(this.services.app, chatId), this.paths));
  }

  private add(input: ChatInput): ChatInput {
    this.byChat.set(input.chatId, input);
    return input;
  }

  private saveNewChats(): void {
    saveNewChatIds(
      this.services.app,
      [...this.ofNewChats.keys(), ...this.withoutFile].map(({ chatId }) => chatId),
    );
  }
}
