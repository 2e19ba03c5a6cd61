import { rewoundAtStart } from '../conversation/change-views';
import { eventsOf } from '../conversation/events';
import { changesIn, changesSince, cutBefore, seenIn, tokensInContext } from '../conversation/history';
import type { ChatLog } from '../conversation/log';
import { totalSpending, withLive, type Live } from '../conversation/thread';
import type { Answer, Mode } from '../core/approval';
import type { Change, FileVersions, Restored } from '../core/changes';
import type { Chat, Seen } from '../core/chats';
import type { ConflictChoices, UndoPlan, UndoResult } from '../core/checkpoints';
import type { Draft } from '../core/draft';
import { Listeners } from '../core/listeners';
import { traitsOf } from '../core/models';
import type { ChatView } from '../core/thread';
import { Desk } from './desk';
import { runTurn } from './loop';
import { likelyAudience } from './setup';
import type { AgentDeps, Turn, TurnHost } from './turn';

/** What a chat needs from the set of all chats. */
export interface Siblings {
  fork(origin: ChatLog, turnId: string): Promise<Chat>;
  onActivity(chat: AgentChat): void;
  onCardWaiting(chat: AgentChat, waiting: boolean): Promise<void>;
  /** A fork and its origin share changes, so an undo in one shows in the other. */
  onRestored(restored: Restored[]): void;
}

const TITLE_LENGTH = 60;

function titleFor({ text, attachments }: Draft): string {
  const names = attachments.map((each) => ('path' in each ? each.path : 'name' in each ? each.name : each.tag));
  const line = (text.trim() || names.join(', ')).slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, ' ');
  const characters = [...line];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH).join('')}…` : line;
}

export class AgentChat implements Chat {
  private readonly listeners = new Listeners();
  private readonly live: Live = { reply: null, progress: new Map() };
  private readonly desk: Desk;
  /** Never read back from the log: every chat opens in Ask. */
  private mode: Mode = 'ask';
  private modeBeforePlan: Mode = 'ask';
  private queued: readonly Draft[];
  private work: { stop: AbortController; done: Promise<void>; turn?: Turn } | null = null;
  private cached: {
    view?: ChatView;
    seen?: Seen;
    stranded?: ChatView['stranded'];
    spent?: Pick<ChatView, 'usage' | 'cost'>;
  } = {};

  constructor(
    readonly log: ChatLog,
    private readonly deps: AgentDeps,
    private readonly siblings: Siblings,
  ) {
    this.desk = new Desk(
      (waiting) => siblings.onCardWaiting(this, waiting),
      () => this.announce(),
    );
    this.queued = eventsOf(log.events, 'queue-changed').at(-1)?.queued ?? [];
    log.onChange = () => {
      this.cached = {};
      this.redraw();
    };
    // Obsidian went away during this turn. No tool is ever run again from the log.
    if (log.turns.length > 0 && !log.turns.at(-1)?.end) {
      log.append({ type: 'turn-ended', end: { kind: 'interrupted' } }, log.events.at(-1)?.at);
    }
  }

  get id(): string {
    return this.log.id;
  }

  /** The turn that is running, once it has its tools. */
  get turn(): Turn | undefined {
    return this.work?.turn;
  }

  readonly subscribe = this.listeners.subscribe;

  view(): ChatView {
    const { log } = this;
    return (this.cached.view ??= {
      id: log.id,
      title: log.header.title,
      origin: log.header.origin,
      mode: this.mode,
      turns: withLive(log.turns, this.live),
      stranded: (this.cached.stranded ??= rewoundAtStart(log.events)),
      running: this.work !== null,
      question: this.desk.question,
      queued: this.queued,
      context: { used: tokensInContext(log.events), limit: traitsOf(this.deps.settings.get().model).contextWindow },
      ...(this.cached.spent ??= totalSpending(log.turns)),
      problem: log.problem,
    });
  }

  seen(): Seen {
    return (this.cached.seen ??= seenIn(this.log.events));
  }

  async warmUp(): Promise<void> {
    const { log, deps } = this;
    if (!this.work) await deps.model.warmUp(log.messages(likelyAudience(deps.settings.get(), log.events)));
  }

  send(draft: Draft): void {
    const { log } = this;
    if (log.problem?.kind === 'newer') throw new Error('This chat was saved by a newer version and is read-only.');
    if (this.work) return this.setQueue([...this.queued, draft]);
    if (log.header.title === '') log.rewrite({ header: { ...log.header, title: titleFor(draft) } });
    log.append({ type: 'user-message', id: crypto.randomUUID(), draft });
    this.start();
  }

  unqueue(draft: Draft): void {
    this.setQueue(this.queued.filter((each) => each !== draft));
  }

  async stop(): Promise<Draft[]> {
    const unsent = [...this.queued];
    this.setQueue([]);
    await this.halt();
    return unsent;
  }

  answer(questionId: string, answer: Answer): void {
    this.desk.answer(questionId, answer);
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    if (mode === 'plan') this.modeBeforePlan = this.mode;
    this.mode = mode;
    if (this.work) this.log.append({ type: 'notice', notice: { kind: 'mode', mode } });
    else this.redraw();
  }

  async retry(): Promise<void> {
    const last = this.log.turns.at(-1);
    if (!last?.end) return;
    if (last.end.kind === 'done' || last.end.kind === 'stopped') return this.send(await this.rewind(last.id));
    this.log.append({ type: 'turn-resumed' });
    this.start();
  }

  async rewind(turnId: string): Promise<Draft> {
    await this.halt();
    const draft = this.log.turns.find(({ id }) => id === turnId)?.draft;
    this.log.rewrite({ events: cutBefore(this.log.events, turnId) });
    this.setQueue(this.queued);
    return draft as Draft;
  }

  fork(turnId: string): Promise<Chat> {
    return this.siblings.fork(this.log, turnId);
  }

  changesSince(turnId: string): string[] {
    return changesSince(this.log.events, turnId);
  }

  async undo(plan: UndoPlan, choices: ConflictChoices): Promise<UndoResult> {
    await this.halt();
    const result = await this.deps.checkpoints.undo(this.id, plan, choices);
    if (result.kind === 'done') this.siblings.onRestored(result.restored);
    await this.log.saved();
    return result;
  }

  /** Logs those of the restores that concern this chat and that it does not know yet. */
  noteRestored(restores: readonly Restored[]): void {
    const known = new Set(changesIn(this.log.events).map(({ id }) => id));
    const restored = restores.filter(({ id }) => !known.has(id));
    if (!restored.some(({ undoes }) => undoes.some((id) => known.has(id)))) return;
    this.log.append({ type: 'files-restored', restored });
  }

  /** Logs what a crash kept out of the log. Only the last turn can have lost anything. */
  noteUnlogged(found: readonly (Change | Restored)[]): void {
    const known = new Set(changesIn(this.log.events).map(({ id }) => id));
    const changes = found.filter((change) => !('undoes' in change) && !known.has(change.id));
    const turnId = this.log.turns.at(-1)?.id ?? '';
    if (changes.length > 0) this.log.append({ type: 'files-changed', turnId, changes });
    this.noteRestored(found.filter((change) => 'undoes' in change));
  }

  async versions(callId: string, path: string): Promise<FileVersions | null> {
    const ids = eventsOf(this.log.events, 'files-changed')
      .filter((event) => event.callId === callId)
      .flatMap(({ changes }) => changes.map(({ id }) => id));
    if (ids.length > 0) return this.deps.checkpoints.versions(ids, path);
    const edit = this.turn?.proposed.get(callId)?.find((each) => each.kind !== 'move' && each.path === path);
    if (!edit || edit.kind === 'move' || (edit.kind === 'write' && edit.private)) return null;
    const text = (bytes: Uint8Array | null): string => new TextDecoder().decode(bytes ?? undefined);
    return { before: text(edit.before), after: text(edit.kind === 'write' ? edit.after : null) };
  }

  /** Stops the turn and waits for it to end. Queued messages stay queued. */
  async halt(): Promise<void> {
    this.work?.stop.abort();
    await this.work?.done;
  }

  private start(): void {
    const stop = new AbortController();
    const work: NonNullable<AgentChat['work']> = { stop, done: Promise.resolve() };
    this.work = work;
    work.done = runTurn(this.host(stop), this.deps, (turn) => (work.turn = turn)).then(async (end) => {
      await Promise.allSettled(work.turn?.tools.map(async (tool) => tool.onTurnEnd?.(this.id)) ?? []);
      this.work = null;
      this.log.append({ type: 'turn-ended', end });
      const [next, ...rest] = this.queued;
      if (!next || end.kind !== 'done' || stop.signal.aborted) return this.announce();
      this.send(next);
      this.setQueue(rest);
    });
    this.announce();
  }

  private host(stop: AbortController): TurnHost {
    const { log, live } = this;
    return {
      id: log.turns.at(-1)?.id ?? '',
      log,
      live,
      signal: stop.signal,
      mode: () => this.mode,
      ask: async (question, callIds) => {
        log.append({ type: 'approval-requested', callIds, card: question.card.kind });
        const answer = await this.desk.ask(question, stop.signal);
        log.append({ type: 'approval-answered', callIds, answer });
        return answer;
      },
      leavePlanMode: () => this.setMode(this.mode === 'plan' ? this.modeBeforePlan : this.mode),
      deliverQueued: () => {
        for (const draft of this.queued)
          log.append({ type: 'user-message', id: crypto.randomUUID(), draft, steering: true });
        this.setQueue([]);
      },
      redraw: () => this.redraw(),
      stop: () => stop.abort(),
    };
  }

  private setQueue(queued: readonly Draft[]): void {
    if (queued.length + this.queued.length === 0) return;
    this.queued = queued;
    this.log.append({ type: 'queue-changed', queued });
  }

  private redraw(): void {
    this.cached.view = undefined;
    this.listeners.emit();
  }

  private announce(): void {
    this.redraw();
    this.siblings.onActivity(this);
  }
}
