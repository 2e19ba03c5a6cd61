import { rewoundAtStart } from '../chat/change-views';
import type { Chat } from '../chat/chats';
import type { Draft } from '../chat/draft';
import { byTurn, eventsOf } from '../chat/events';
import { changesSince, ranWithoutCard, tokensInContext } from '../chat/history';
import { readingsBefore } from '../chat/readings';
import type { Reading } from '../citations/anchor';
import type { ChatLog } from '../chat/log';
import { discardsApproval, isPlanning, wasPlanned } from '../chat/plan-mode';
import { asOneDraft, withPathTimes } from '../chat/retry';
import { totalSpending, waitingIn, withLive, type LiveState } from '../chat/thread';
import type { ChatView, Spending } from '../chat/view';
import type { Change, FileVersions } from '../diff/changes';
import { capabilitiesOf } from '../model/catalogue';
import { isSetUp, type Target } from '../model/connection';
import type { Answer, Mode } from '../permissions/approval';
import { Listeners } from '../platform/listeners';
import type { ModelChoice } from '../settings/connection-store';
import { targetOf } from '../settings/connections';
import type { ConflictChoices, UndoPlan, UndoResult } from '../undo/checkpoints';
import type { Restored } from '../undo/undo-state';
import { ApprovalQueue } from './approval-queue';
import { changesByCall, proposedVersions } from './chat-changes';
import { logLateChanges } from './late-changes';
import { runTurn } from './loop';
import { makeTitle, titleFor } from './title';
import type { AgentDeps, Turn, TurnHost } from './turn';

/** What a chat needs from `OpenChats`. */
export interface ChatRegistry {
  fork(origin: ChatLog, turnId: string): Promise<Chat>;
  onActivity(chat: AgentChat): void;
  onMerged(chat: AgentChat): void;
  onUnreviewed(chatId: string, changes: Change[]): void;
  onCardWaiting(chat: AgentChat, waiting: boolean): Promise<void>;
  /** A fork and its origin share changes, so an undo in one shows in the other. */
  onRestored(restored: Restored[]): void;
}

export class AgentChat implements Chat {
  private readonly listeners = new Listeners();
  private readonly live: LiveState = { reply: null, progress: new Map(), subRuns: new Map() };
  private readonly approvals: ApprovalQueue;
  /** A stored chat opens in Ask, or in Plan if it was left there. */
  private mode: Mode = 'ask';
  private modeBeforePlan: Mode = 'ask';
  /** Undefined until the chat has chosen a model or used one; it then follows the settings. */
  private choice: ModelChoice | undefined;
  private queued: readonly Draft[] = [];
  private running: { stop: AbortController; done: Promise<void>; turn?: Turn } | null = null;
  /** Stays once it is over, so that a server that makes no titles is not asked after every turn. */
  private naming?: { stop: AbortController; done: Promise<void> };
  private cached: {
    view?: ChatView;
    rewound?: ChatView['rewound'];
    totals?: Spending;
  } = {};

  constructor(
    readonly log: ChatLog,
    private readonly deps: AgentDeps,
    private readonly registry: ChatRegistry,
  ) {
    this.choice = deps.settings.connections.choiceOf(log.id);
    this.approvals = new ApprovalQueue(
      (waiting) => registry.onCardWaiting(this, waiting),
      () => this.reportActivity(),
    );
    log.onChange = () => {
      this.cached = {};
      this.redraw();
    };
    log.onAppend = (event) => {
      if (event.type === 'files-changed' && ranWithoutCard(log.events, event.callId))
        registry.onUnreviewed(this.id, event.changes);
    };
    log.onMerged = () => {
      if (this.running) return;
      this.resumeFromLog();
      registry.onMerged(this);
    };
    this.resumeFromLog();
  }

  get id(): string {
    return this.log.id;
  }

  /** The turn that is running, once it has its tools. */
  get turn(): Turn | undefined {
    return this.running?.turn;
  }

  readonly subscribe = this.listeners.subscribe;

  view(): ChatView {
    const { log } = this;
    const { model = '', connection } = this.target() ?? {};
    return (this.cached.view ??= {
      id: log.id,
      title: log.header.title,
      origin: log.header.origin,
      mode: this.mode,
      turns: withLive(log.turns, this.live),
      rewound: (this.cached.rewound ??= rewoundAtStart(log.events)),
      running: this.running !== null,
      question: this.approvals.question,
      waiting: waitingIn(this.live),
      queued: this.queued,
      context: {
        used: tokensInContext(log.events),
        limit: capabilitiesOf(model, connection).contextWindow,
      },
      ...(this.cached.totals ??= totalSpending(log.turns)),
      problem: log.problem,
    });
  }

  readings(replyId?: string, until?: 'turn-end'): readonly Reading[] {
    return readingsBefore(this.log.eventsBehind(replyId), replyId, until);
  }

  saved(): Promise<void> {
    return this.log.saved();
  }

  refresh(): Promise<void> {
    return this.log.refresh();
  }

  send(draft: Draft): void {
    const { log } = this;
    if (log.problem?.kind === 'newer') throw new Error('This chat was saved by a newer version and is read-only.');
    if (!this.running && this.queued.length === 0) return this.begin(draft);
    // What a failed turn left in the queue was written first, so it goes first.
    this.setQueue([...this.queued, withPathTimes(draft, Date.now())]);
    if (!this.running) this.beginWithQueued();
  }

  private beginWithQueued(): void {
    const [next, ...rest] = this.queued;
    if (next) this.begin(next);
    this.setQueue(rest);
  }

  private begin(draft: Draft): void {
    const { log } = this;
    // Queued before the save, so that the request waits for synced changes but not for the disk.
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
    await this.abortTurn();
    const unsent = [...this.queued];
    this.setQueue([]);
    return unsent;
  }

  answer(questionId: string, answer: Answer): void {
    this.approvals.answer(questionId, answer);
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    if (mode === 'plan') this.modeBeforePlan = this.mode;
    this.mode = mode;
    if (this.running) this.log.append({ type: 'notice', notice: { kind: 'mode', mode } });
    else this.logPlanMode();
    this.redraw();
  }

  target(): Target | undefined {
    return targetOf(this.deps.settings, this.choice);
  }

  choose(change: Partial<ModelChoice>): void {
    const { connections } = this.deps.settings;
    this.choice = { connection: connections.preferred().id, ...this.choice, ...change };
    if (this.log.events.length > 0) connections.setChoice(this.id, this.choice);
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
    await this.abortTurn();
    const draft = asOneDraft(byTurn(log.events).get(turnId) ?? []);
    const backToPlan = discardsApproval(log.events, turnId);
    log.cutBefore(turnId);
    if (backToPlan) this.setMode('plan');
    this.logPlanMode();
    this.setQueue(this.queued);
    return draft;
  }

  async fork(turnId: string): Promise<Chat> {
    const planning = this.mode === 'plan' || wasPlanned(this.log.events, turnId);
    const fork = await this.registry.fork(this.log, turnId);
    // It gets no more freedom than both a new chat and this one have.
    const editsFreely = this.mode !== 'ask' && this.deps.settings.get().startMode === 'auto-edit';
    if (this.choice) fork.choose(this.choice);
    fork.setMode(planning ? 'plan' : editsFreely ? 'auto-edit' : 'ask');
    return fork;
  }

  changesSince(turnId: string): string[] {
    return changesSince(this.log.events, turnId);
  }

  async undo(plan: UndoPlan, choices: ConflictChoices, signal?: AbortSignal): Promise<UndoResult> {
    await this.abortTurn();
    const result = await this.deps.checkpoints.undo(this.id, plan, choices, signal);
    if (result.kind === 'done') this.registry.onRestored(result.restored);
    await this.log.saved();
    return result;
  }

  async revertPassage(changeId: string, index: number): Promise<boolean> {
    const restored = await this.deps.checkpoints.revertPassage(this.id, changeId, index);
    if (restored) this.registry.onRestored(restored);
    await this.log.saved();
    return restored !== null;
  }

  async versions(callId: string, path: string): Promise<FileVersions | null> {
    const ids = changesByCall(this.log, callId);
    if (ids.length > 0) return this.deps.checkpoints.versions(ids, path);
    return proposedVersions(this.turn?.proposed.get(callId) ?? [], path);
  }

  /** Stops the turn and waits for it to end. Queued messages stay queued. */
  async abortTurn(): Promise<void> {
    this.running?.stop.abort();
    this.naming?.stop.abort();
    await this.running?.done;
  }

  /** Settles once no title is awaited. */
  async named(): Promise<void> {
    await this.naming?.done;
  }

  /** Without a title the chat keeps its first words, so a failure is not worth a message. */
  private name(): void {
    if (this.naming) return;
    const stop = new AbortController();
    const done = makeTitle(this.log, this.deps, () => this.target(), stop.signal).catch(() => {
      if (stop.signal.aborted) this.naming = undefined;
    });
    this.naming = { stop, done };
  }

  /** Restores the queue and Plan mode from the log, which another device may have written. */
  private resumeFromLog(): void {
    const { log } = this;
    if (this.queued.length === 0) this.queued = eventsOf(log.events, 'queue-changed').at(-1)?.queued ?? [];
    if (isPlanning(log.events)) this.setMode('plan');
    // Obsidian closed or crashed during this turn. No tool is ever run again from the log.
    if (log.unfinished) log.append({ type: 'turn-ended', end: { kind: 'interrupted' } }, log.events.at(-1)?.at);
  }

  /** A chat that never had a message is not stored. */
  private logPlanMode(): void {
    const { log, mode } = this;
    const isStored = log.header.title !== '' || log.events.length > 0;
    if (isStored && isPlanning(log.events) !== (mode === 'plan'))
      log.append({ type: 'notice', notice: { kind: 'mode', mode, quiet: true } });
  }

  private start(ready = Promise.resolve()): void {
    // A local server answers one request at a time.
    this.naming?.stop.abort();
    const stop = new AbortController();
    const running: NonNullable<AgentChat['running']> = { stop, done: Promise.resolve() };
    this.running = running;
    // From now on the chat stays with this connection, whichever new chats use.
    if (this.choice ?? isSetUp(this.deps.settings.connections.preferred())) this.choose({});
    this.logPlanMode();
    const ended = ready.then(() => runTurn(this.host(stop), this.deps, (turn) => (running.turn = turn)));
    running.done = ended.then(async (end) => {
      if (running.turn) await logLateChanges(running.turn);
      await Promise.allSettled(running.turn?.tools.map(async (tool) => tool.onTurnEnd?.(this.id)) ?? []);
      this.running = null;
      this.log.append({ type: 'turn-ended', end });
      const [next] = this.queued;
      const isDone = end.kind === 'done' && !stop.signal.aborted;
      if (isDone && !next) this.name();
      if (!next || !isDone) return this.reportActivity();
      this.beginWithQueued();
    });
    this.reportActivity();
  }

  private host(stop: AbortController): TurnHost {
    const { log, live } = this;
    return {
      id: log.turns.at(-1)?.id ?? '',
      log,
      live,
      signal: stop.signal,
      mode: () => this.mode,
      chosenTarget: () => this.target(),
      ask: async (question, callIds) => {
        log.append({ type: 'approval-requested', callIds, card: question.card.kind });
        const answer = await this.approvals.ask(question, stop.signal);
        log.append({ type: 'approval-answered', callIds, answer });
        if (question.card.kind === 'plan' && answer.choice === 'always') this.setMode('auto-edit');
        return answer;
      },
      amend: (question) => {
        this.approvals.amend(question);
        this.redraw();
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

  private reportActivity(): void {
    this.redraw();
    this.registry.onActivity(this);
  }
}
