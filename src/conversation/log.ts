import { CHAT_FORMAT, type ChatHeader } from '../core/chat-header';
import { messageOf } from '../core/errors';
import type { Message } from '../core/model';
import { breathe } from '../core/pace';
import type { ChatFiles } from '../core/system/chats';
import type { ChatView, TurnView } from '../core/thread';
import type { ChatEvent, EventBody } from './events';
import { parseLog, toLines } from './log-format';
import { MessageCache } from './message-cache';
import type { Audience } from './messages';
import { toThread } from './thread';

const EVENTS_PER_STEP = 1000;

/** A chat's events in memory, and the one writer of its file. Appending never waits for the disk. */
export class ChatLog {
  turns: readonly TurnView[] = [];
  problem: ChatView['problem'];
  onChange: () => void = () => {};
  private all: ChatEvent[] = [];
  /** How many events the file holds; null when it has to be written afresh. */
  private stored: number | null = null;
  private saving = Promise.resolve();
  private frozen = false;
  private readonly cache = new MessageCache();

  constructor(
    private readonly files: ChatFiles,
    readonly id: string,
    public header: ChatHeader = { format: CHAT_FORMAT, title: '' },
  ) {}

  static async load(files: ChatFiles, id: string): Promise<ChatLog> {
    const text = await files.read(id);
    if (text === null) throw new Error('This chat no longer exists.');
    const { header, events, problem, torn } = await parseLog(text);
    const log = new ChatLog(files, id, header ?? undefined);
    for (let from = 0; from < events.length; from += EVENTS_PER_STEP) {
      log.all.push(...events.slice(from, from + EVENTS_PER_STEP));
      log.turns = toThread(log.all, from, log.turns);
      await breathe();
    }
    log.stored = torn ? null : events.length;
    log.problem = problem && { kind: problem };
    log.frozen = problem === 'newer';
    return log;
  }

  get events(): readonly ChatEvent[] {
    return this.all;
  }

  /** What the next request says. */
  messages(audience: Audience): Message[] {
    return this.cache.messages(this.all, audience);
  }

  append(body: EventBody, at = Date.now()): void {
    this.all.push({ ...body, at });
    this.turns = toThread(this.all, this.all.length - 1, this.turns);
    this.changed();
  }

  /** The only departure from appending: what the user has discarded or renamed must really leave the file. */
  rewrite({ header = this.header, events }: { header?: ChatHeader; events?: ChatEvent[] }): void {
    this.header = header;
    if (events) [this.all, this.turns] = [events, toThread(events)];
    this.stored = null;
    this.changed();
  }

  /** Resolves once all that was appended so far is on disk, or has failed to get there. */
  saved(): Promise<void> {
    return this.saving;
  }

  /** Nothing is written from now on. */
  close(): Promise<void> {
    return this.saving.then(() => void (this.frozen = true));
  }

  private changed(): void {
    if (!this.frozen) this.saving = this.saving.then(() => this.save());
    this.onChange();
  }

  private async save(): Promise<void> {
    const { stored, all } = this;
    if (stored === all.length) return;
    this.stored = all.length;
    try {
      if (stored === null) await this.files.replace(this.id, toLines([this.header, ...all]));
      else await this.files.append(this.id, toLines(all.slice(stored)));
      if (this.problem?.kind !== 'unsaved') return;
      this.problem = undefined;
    } catch (error) {
      // A failed append may have left half a line.
      this.stored = null;
      this.problem = { kind: 'unsaved', detail: messageOf(error) };
    }
    this.onChange();
  }
}
