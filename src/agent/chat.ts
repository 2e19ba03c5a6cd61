import { rewoundAtStart } from '../chat/change-views';
import type { Chat, Seen } from '../chat/chats';
import type { Draft } from '../chat/draft';
import { byTurn, eventsOf } from '../chat/events';
import { changesSince, seenIn, tokensInContext } from '../chat/history';
import type { ChatLog } from '../chat/log';
import { discardsApproval, isPlanning, wasPlanned } from '../chat/plan-mode';
import { asOneDraft, dated } from '../chat/retry';
import { totalSpending, withLive, type Live } from '../chat/thread';
import type { ChatView } from '../chat/view';
import type { FileVersions } from '../diff/changes';
import { traitsOf } from '../model/catalogue';
import type { Answer, Mode } from '../permissions/approval';
import { Listeners } from '../platform/listeners';
import type { ConflictChoices, UndoPlan, UndoResult } from '../undo/checkpoints';
import type { Restored } from '../undo/undo-state';
import { Desk } from './approval-queue';
import { changesByCall, proposedVersions } from './chat-changes';
import { runTurn } from './loop';
import { likelyAudience } from './setup';
import type { AgentDeps, Turn, TurnHost } from './turn';

/** What a chat needs from the set of all chats. */
export interface Siblings {
  fork(origin: ChatLog, turnId: string): Promise<Chat>;
  onActivity(chat: AgentChat): void;
  onMerged(chat: AgentChat): void;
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
  /** A chat opens in Ask, or in Plan if it was left there. */
  private mode: Mode = 'ask';
  private modeBeforePlan: Mode = 'ask';
  private queued: readonly Draft[] = [];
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
    log.onChange = () => {
      this.cached = {};
      this.redraw();
    };
    log.onMerged = () => {
      if (this.work) return;
      this.takeUpLog();
      siblings.onMerged(this);
    };
    this.takeUpLog();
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

  saved(): Promise<void> {
    return this.log.saved();
  }

  async warmUp(): Promise<void> {
    const { log, deps } = this;
    await log.refresh();
    if (!this.work) await deps.model.warmUp(log.messages(likelyAudience(deps.settings.get(), log.events)));
  }

  send(draft: Draft): void {
    const { log } = this;
    if (log.problem?.kind === 'newer') throw new Error('This chat was saved by a newer version and is read-only.');
    if (this.work) return this.setQueue([...this.queued, dated(draft, Date.now())]);
    // Asked for first, so that the request waits for what sync has brought but not for this message to be saved.
    const refreshed = log.refresh();
    if (log.header.title === '') log.rename(titleFor(draft));
    log.append({ type: 'user-message', id: crypto.randomUUID(), draft });
    this.start(refreshed);
  }

  unqueue(draft: Draft): void {
    this.setQueue(this.queued.filter((each) => each !== draft));
  }

  async stop(): Promise<Draft[]> {
    // The log keeps the queue for as long as stopping takes, in case the app ends meanwhile.
    await this.halt();
    const unsent = [...this.queued];
    this.setQueue([]);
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
    else this.recordPlan();
    this.redraw();
  }

  async retry(): Promise<void> {
    const { log } = this;
    const shown = log.turns.at(-1)?.id;
    await log.refresh();
    const last = log.turns.at(-1);
    if (!last?.end || last.id !== shown) return;
    const afresh = last.end.kind === 'done' || last.end.kind === 'stopped';
    if (afresh && discardsApproval(log.events, last.id)) this.setMode('plan');
    log.append({ type: 'turn-resumed', ...(afresh && { afresh }) });
    this.start();
  }

  async rewind(turnId: string): Promise<Draft> {
    const { log } = this;
    await this.halt();
    const said = asOneDraft(byTurn(log.events).get(turnId) ?? []);
    const backToPlan = discardsApproval(log.events, turnId);
    log.cutBefore(turnId);
    if (backToPlan) this.setMode('plan');
    this.recordPlan();
    this.setQueue(this.queued);
    return said;
  }

  async fork(turnId: string): Promise<Chat> {
    const planning = this.mode === 'plan' || wasPlanned(this.log.events, turnId);
    const fork = await this.siblings.fork(this.log, turnId);
    fork.setMode(planning ? 'plan' : 'ask');
    return fork;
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

  async versions(callId: string, path: string): Promise<FileVersions | null> {
    const ids = changesByCall(this.log, callId);
    if (ids.length > 0) return this.deps.checkpoints.versions(ids, path);
    return proposedVersions(this.turn?.proposed.get(callId) ?? [], path);
  }

  /** Stops the turn and waits for it to end. Queued messages stay queued. */
  async halt(): Promise<void> {
    this.work?.stop.abort();
    await this.work?.done;
  }

  /** Goes on from where the log was left, here or on another device. */
  private takeUpLog(): void {
    const { log } = this;
    if (this.queued.length === 0) this.queued = eventsOf(log.events, 'queue-changed').at(-1)?.queued ?? [];
    if (isPlanning(log.events)) this.setMode('plan');
    // Obsidian went away during this turn. No tool is ever run again from the log.
    if (log.unfinished) log.append({ type: 'turn-ended', end: { kind: 'interrupted' } }, log.events.at(-1)?.at);
  }

  /** A chat that never had a message is not stored. */
  private recordPlan(): void {
    const { log, mode } = this;
    const isStored = log.header.title !== '' || log.events.length > 0;
    if (isStored && isPlanning(log.events) !== (mode === 'plan'))
      log.append({ type: 'notice', notice: { kind: 'mode', mode, quiet: true } });
  }

  private start(ready = Promise.resolve()): void {
    const stop = new AbortController();
    const work: NonNullable<AgentChat['work']> = { stop, done: Promise.resolve() };
    this.work = work;
    this.recordPlan();
    const ended = ready.then(() => runTurn(this.host(stop), this.deps, (turn) => (work.turn = turn)));
    work.done = ended.then(async (end) => {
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
        stop.signal.throwIfAborted();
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
