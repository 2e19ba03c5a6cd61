import { yieldToUi } from '../platform/yield-to-ui';
import type { ChatFiles } from './chat-files';
import { currentTurn, eventsOf, startsTurn, withSubRuns, type ChatEvent, type EventBody } from './events';
import { CHAT_FORMAT, type ChatHeader } from './header';
import { cutBefore, holdsCall } from './history';
import { LogFile } from './log-file';
import type { ParsedLog } from './log-format';
import { mergeLogs, startsWith } from './merge-logs';
import { PartialReply } from './partial-reply';
import { isRetry, isRetryComplete, withoutOldReplies } from './retry';
import { toThread } from './thread';
import type { ChatView, TurnView } from './view';

const EVENTS_PER_STEP = 1000;
/** The header has to stay short enough for the list of chats. */
const CUT_TURNS_IN_HEADER = 30;

/** What running a turn needs of a log. */
export type TurnLog = Readonly<Pick<ChatLog, 'id' | 'events' | 'turns' | 'hasCall' | 'append' | 'revise' | 'saved'>> & {
  readonly partial: Pick<PartialReply, 'update'>;
};

/** A chat's events in memory. Appending never waits for the disk. */
export class ChatLog {
  header: ChatHeader = { format: CHAT_FORMAT, title: '' };
  turns: readonly TurnView[] = [];
  onChange: () => void = () => {};
  onAppend: (event: ChatEvent) => void = () => {};
  /** Events from another device have been merged. */
  onMerged: () => void = () => {};
  readonly partial: PartialReply;
  private all: ChatEvent[] = [];
  /** While the last turn is being asked again: `all` less that turn's old replies. */
  private retrying: ChatEvent[] | null = null;
  private readonly cutTurns = new Set<string>();
  private readonly file: LogFile;

  constructor(
    files: ChatFiles,
    readonly id: string,
  ) {
    this.file = new LogFile(files, id, {
      contents: () => ({ header: this.header, events: this.all }),
      merge: (found, earlier) => this.merge(found, earlier),
      onProblem: () => this.onChange(),
    });
    this.partial = new PartialReply(files, id, (write) => void this.file.enqueue(write));
  }

  static async load(files: ChatFiles, id: string): Promise<ChatLog> {
    const log = new ChatLog(files, id);
    const [exists, partial] = await Promise.all([log.file.read((found) => log.fill(found)), log.partial.read()]);
    if (!exists) throw new Error('This chat no longer exists.');
    const isLogged = log.all.some((event) => event.type === 'assistant-message' && event.id === partial?.message.id);
    if (partial && partial.turnId === log.unfinished && !isLogged) log.append(partial.message, partial.message.at);
    else log.endPartial();
    return log;
  }

  /** The events that the agent uses. The thread also shows the replies that a Retry has yet to replace. */
  get events(): readonly ChatEvent[] {
    return this.retrying ?? this.all;
  }

  /** The events that a reply on screen was written from: for one that a Retry has yet to replace, the old ones. */
  eventsBehind(replyId: string | undefined): readonly ChatEvent[] {
    const holdsIt = (events: readonly ChatEvent[]): boolean =>
      eventsOf(withSubRuns(currentTurn(events)), 'assistant-message').some(({ id }) => id === replyId);
    return this.retrying && holdsIt(this.all) && !holdsIt(this.retrying) ? this.all : this.events;
  }

  /** The id of the last turn, unless it has ended. */
  get unfinished(): string | undefined {
    const last = this.turns.at(-1);
    return last?.end ? undefined : last?.id;
  }

  get problem(): ChatView['problem'] {
    return this.file.problem;
  }

  hasCall(id: string): boolean {
    return holdsCall(this.all, id);
  }

  append(body: EventBody, at = Date.now()): void {
    const event: ChatEvent = { ...body, at };
    const abandonsRetry = this.retrying !== null && startsTurn(event);
    // The old replies count again, and the thinking of that Retry was signed without them.
    if (abandonsRetry) this.append({ type: 'thinking-dropped' }, at);
    this.all.push(event);
    this.retrying?.push(event);
    this.turns = toThread(this.all, this.all.length - 1, this.turns);
    if (abandonsRetry || isRetry(event)) this.findRetry();
    if (event.type === 'turn-ended' && this.retrying && isRetryComplete(currentTurn(this.all))) this.set(this.retrying);
    this.changed();
    this.onAppend(event);
    if (event.type === 'assistant-message' || event.type === 'turn-ended') this.endPartial();
  }

  /** Replaces events in place, each by its revision. */
  revise(revisions: ReadonlyMap<ChatEvent, ChatEvent>): void {
    const revisedAt = Date.now();
    this.set(
      this.all.map((event) => {
        const revision = revisions.get(event);
        return revision ? { ...revision, revisedAt } : event;
      }),
    );
    this.changed();
  }

  /** Discards the turn and all after it. Their text is removed from the file. */
  cutBefore(turnId: string): void {
    const events = cutBefore(this.all, turnId);
    const cut = this.turns.slice(this.turns.findIndex(({ id }) => id === turnId));
    this.header = this.withCutTurns(
      this.header,
      cut.map(({ id }) => id),
    );
    this.set(events);
    this.changed();
  }

  rename(title: string): void {
    this.header = { ...this.header, title };
    this.changed();
  }

  /** Fills a new log with all that came before a turn of another. */
  forkFrom(origin: ChatLog, events: ChatEvent[]): void {
    const { title } = origin.header;
    this.header = { ...this.header, title, origin: { id: origin.id, title } };
    this.set(events);
    this.changed();
  }

  refresh(): Promise<void> {
    return this.file.refresh();
  }

  saved(): Promise<void> {
    return this.file.saved();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async fill({ header, events }: ParsedLog): Promise<void> {
    this.header = header ?? this.header;
    for (const id of header?.cut ?? []) this.cutTurns.add(id);
    for (let from = 0; from < events.length; from += EVENTS_PER_STEP) {
      this.all.push(...events.slice(from, from + EVENTS_PER_STEP));
      this.turns = toThread(this.all, from, this.turns);
      await yieldToUi();
    }
    this.findRetry();
  }

  private merge({ header, events, problem }: ParsedLog, earlier: ChatHeader | undefined): void {
    if (problem === 'newer') return;
    const title = header && this.header.title === earlier?.title ? header.title : this.header.title;
    this.header = this.withCutTurns({ ...this.header, ...header, title }, header?.cut ?? []);
    const merged = mergeLogs(this.all, events, this.cutTurns, this.unfinished);
    if (merged.length !== this.all.length || !startsWith(merged, this.all)) {
      // A thinking signature covers all earlier messages.
      const isReordered = !this.all.every((event, at) => event.type !== 'briefed' || merged[at] === event);
      this.set(merged);
      if (isReordered || !startsWith(merged, events)) this.append({ type: 'thinking-dropped' });
      this.onMerged();
    }
    this.onChange();
  }

  private withCutTurns(header: ChatHeader, ids: readonly string[]): ChatHeader {
    for (const id of ids) this.cutTurns.add(id);
    const cut = [...this.cutTurns].slice(-CUT_TURNS_IN_HEADER);
    return cut.every((id) => header.cut?.includes(id)) ? header : { ...header, cut };
  }

  private set(events: ChatEvent[]): void {
    [this.all, this.turns] = [events, toThread(events)];
    this.findRetry();
  }

  private findRetry(): void {
    const turn = currentTurn(this.all);
    const kept = withoutOldReplies(turn);
    this.retrying = kept.length < turn.length ? [...this.all.slice(0, -turn.length), ...kept] : null;
  }

  private endPartial(): void {
    this.partial.end(() => this.problem?.kind !== 'unsaved');
  }

  private changed(): void {
    this.file.save();
    this.onChange();
  }
}
