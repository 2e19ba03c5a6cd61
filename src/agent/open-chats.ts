import type { ChatFiles } from '../chat/chat-files';
import type { Chat, Chats, ChatSummary } from '../chat/chats';
import { changesIn, cutBefore } from '../chat/history';
import { ChatLog } from '../chat/log';
import type { Change } from '../diff/changes';
import { Listeners } from '../platform/listeners';
import type { Recovery } from '../undo/checkpoints';
import { AgentChat, type ChatRegistry } from './chat';
import { findMissing, logMissing, logRestored } from './chat-changes';
import type { AgentDeps } from './turn';

const MAX_TITLE_LENGTH = 200;

/** Keeps one instance of each chat that is shown or working, so that each log has one writer. */
export class OpenChats implements Chats {
  /** The chats in memory, each with the number of views that show it. */
  private readonly viewCounts = new Map<AgentChat, number>();
  private readonly loading = new Map<string, Promise<AgentChat>>();
  private readonly waiting = new Set<AgentChat>();
  private readonly activity = new Listeners<[Chat]>();
  private readonly unreviewed = new Listeners<[string, Change[]]>();

  private readonly registry: ChatRegistry = {
    fork: async (origin, turnId) => {
      const events = cutBefore(origin.events, turnId);
      const log = new ChatLog(this.files, crypto.randomUUID());
      await this.deps.checkpoints.share(
        changesIn(events).map(({ id }) => id),
        log.id,
      );
      log.forkFrom(origin, events);
      return this.retain(this.register(log));
    },
    onActivity: (chat) => {
      this.activity.emit(chat);
      this.dropIfUnused(chat);
    },
    onMerged: ({ log }) =>
      void findMissing(log, this.deps.checkpoints).then((found) => log.unfinished ?? logMissing(log, found)),
    onUnreviewed: (chatId, changes) => this.unreviewed.emit(chatId, changes),
    onCardWaiting: async (chat, waiting) => {
      this.waiting[waiting ? 'add' : 'delete'](chat);
      const tools = new Set([...this.viewCounts.keys()].flatMap(({ turn }) => turn?.tools ?? []));
      await Promise.all([...tools].map(async (tool) => tool.onCardWaiting?.(this.waiting.size > 0)));
    },
    onRestored: (restored) => {
      for (const { log } of this.viewCounts.keys()) logRestored(log, restored);
    },
  };

  constructor(
    private readonly files: ChatFiles,
    private readonly deps: AgentDeps,
  ) {}

  readonly onActivity = this.activity.subscribe;
  readonly onUnreviewed = this.unreviewed.subscribe;

  create(): Chat {
    const chat = this.retain(this.register(new ChatLog(this.files, crypto.randomUUID())));
    chat.setMode(this.deps.settings.get().startMode);
    return chat;
  }

  async open(id: string): Promise<AgentChat> {
    const chat = this.retain(this.find(id) ?? (await this.load(id)));
    await chat.log.refresh();
    return chat;
  }

  release(chat: Chat): void {
    const open = this.find(chat.id);
    if (!open) return;
    this.viewCounts.set(open, Math.max(0, (this.viewCounts.get(open) ?? 0) - 1));
    this.dropIfUnused(open);
  }

  active(): readonly Chat[] {
    return [...this.viewCounts.keys()];
  }

  async list(query?: string): Promise<ChatSummary[]> {
    await Promise.all([...this.viewCounts.keys()].map(({ log }) => log.saved()));
    const stored = await this.files.list(query);
    // On a full disk a chat may have no file yet, and the list is the only way back to it.
    const unsaved = [...this.viewCounts.keys()]
      .filter(({ id, log }) => !query && log.problem?.kind === 'unsaved' && !stored.some((chat) => chat.id === id))
      .map(({ id, log }) => ({ id, title: log.header.title, updatedAt: log.events.at(-1)?.at ?? Date.now() }));
    return [...unsaved, ...stored];
  }

  rename(id: string, title: string): Promise<void> {
    const shortened = [...title.trim()].slice(0, MAX_TITLE_LENGTH).join('');
    return this.update(id, ({ log }) => log.rename(shortened));
  }

  async delete(id: string): Promise<void> {
    const chat = this.find(id);
    if (chat) {
      await chat.stop();
      await chat.log.close();
      this.viewCounts.delete(chat);
    }
    // Sync names a conflicted copy after its original. Opening the copy makes it an owner of the checkpoints too.
    for (const copy of await this.files.list())
      if (copy.id !== id && copy.id.includes(id)) await this.update(copy.id, () => {}).catch(() => {});
    await this.files.remove(id);
    this.deps.settings.connections.setChoice(id, undefined);
    await this.deps.checkpoints.forget(id);
  }

  async discard(id: string): Promise<boolean> {
    const chat = this.find(id);
    if (chat && this.viewCounts.get(chat) !== 0) return false;
    await this.delete(id);
    return true;
  }

  /** Brings a chat's log up to date with what a crash had left on disk, so that it shows and can be undone. */
  recover({ chatId, work, outcome, changes }: Recovery): Promise<void> {
    return this.update(chatId, (chat) => {
      logMissing(chat.log, changes);
      chat.log.append({ type: 'notice', notice: { kind: 'recovered', work, outcome } });
    });
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.viewCounts.keys()].map((chat) => chat.abortTurn().then(() => chat.log.close())));
  }

  private async update(id: string, change: (chat: AgentChat) => void): Promise<void> {
    const chat = await this.open(id);
    change(chat);
    await chat.log.saved();
    this.release(chat);
  }

  private find(id: string): AgentChat | undefined {
    return [...this.viewCounts.keys()].find((chat) => chat.id === id);
  }

  private load(id: string): Promise<AgentChat> {
    const loading = this.loading.get(id) ?? this.read(id).finally(() => this.loading.delete(id));
    this.loading.set(id, loading);
    return loading;
  }

  private async read(id: string): Promise<AgentChat> {
    const log = await ChatLog.load(this.files, id);
    const missing = await findMissing(log, this.deps.checkpoints);
    // The file may be a copy of another chat's, which can be deleted.
    const changeIds = changesIn(log.events).map((change) => change.id);
    await this.deps.checkpoints.share(changeIds, id).catch(() => {});
    const chat = this.register(log);
    logMissing(log, missing);
    return chat;
  }

  private register(log: ChatLog): AgentChat {
    const chat = new AgentChat(log, this.deps, this.registry);
    this.viewCounts.set(chat, 0);
    return chat;
  }

  private retain(chat: AgentChat): AgentChat {
    this.viewCounts.set(chat, (this.viewCounts.get(chat) ?? 0) + 1);
    return chat;
  }

  /** A chat with unsaved events stays in memory. */
  private dropIfUnused(chat: AgentChat): void {
    void chat
      .named()
      .then(() => chat.log.saved())
      .then(() => {
        const { running, problem } = chat.view();
        if (this.viewCounts.get(chat) === 0 && !running && problem?.kind !== 'unsaved') {
          this.viewCounts.delete(chat);
        }
      });
  }
}
