import type { FetchedOutput, ToolOutput } from '../tools/tool';
import { costOf } from '../model/catalogue';
import type { SourceGraph } from '../tools/sources';
import { changeViews, withRewound, withUndoStates } from './change-views';
import { startsTurn, type ChatEvent, type EventOf } from './events';
import { undoStatesIn } from './history';
import { updateCall, withReply, withStreamingReply, withWorkStopped, type ReplyView } from './items';
import type { CallView, Notice, Spending, ThreadItem, TurnEnd, TurnView, Waiting } from './view';

/** What is on screen but not yet in the log. */
export interface LiveState {
  reply: ReplyView | null;
  /** Output so far, by call id. */
  progress: Map<string, string>;
  waiting?: Waiting;
  /** Those that are running, by call id. */
  subRuns: Map<string, LiveState>;
}

export const waitingIn = (live: LiveState): Waiting | undefined =>
  [live, ...live.subRuns.values()].find(({ waiting }) => waiting)?.waiting;

const NOTHING_SPENT: Spending = {
  usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, webSearches: 0 },
  cost: 0,
  unpriced: false,
};

export function totalSpending(all: readonly Spending[]): Spending {
  return all.reduce(
    ({ usage, cost, unpriced }, next) => ({
      usage: {
        input: usage.input + next.usage.input,
        output: usage.output + next.usage.output,
        cacheRead: usage.cacheRead + next.usage.cacheRead,
        cacheWrite: usage.cacheWrite + next.usage.cacheWrite,
        webSearches: usage.webSearches + next.usage.webSearches,
      },
      cost: cost + next.cost,
      unpriced: unpriced || next.unpriced,
    }),
    NOTHING_SPENT,
  );
}

/** A node that any search matched directly counts as direct. */
function mergedGraph(earlier: SourceGraph | null, later: SourceGraph | undefined): SourceGraph | null {
  if (!later || later.nodes.length === 0) return earlier;
  if (!earlier) return later;
  const nodes = new Map(earlier.nodes.map((node) => [node.id, node]));
  for (const node of later.nodes) {
    const known = nodes.get(node.id);
    if (!known || (known.why.match === 'related' && node.why.match === 'direct')) nodes.set(node.id, node);
  }
  const edges = new Map([...earlier.edges, ...later.edges].map((edge) => [JSON.stringify(edge), edge]));
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

function withResult(turn: TurnView, { callId, outcome, output, at }: EventOf<'tool-finished'>): TurnView {
  if (output.checklist) {
    // The checklist stands in for its calls, and moves down to where the work is.
    const others = turn.items.filter(
      (item) => item.kind !== 'checklist' && !(item.kind === 'call' && item.call.id === callId),
    );
    return { ...turn, items: [...others, { kind: 'checklist', key: 'checklist', items: output.checklist }] };
  }
  const items = updateCall(turn.items, callId, ({ startedAt }) => ({
    state: 'finished',
    outcome,
    output,
    durationMs: startedAt === undefined ? undefined : at - startedAt,
  }));
  return { ...turn, items, graph: mergedGraph(turn.graph, output.graph) };
}

const withEnd = (turn: TurnView, end: TurnEnd): TurnView => ({ ...turn, end, items: withWorkStopped(turn.items) });

const isFetched = (output: ToolOutput): output is FetchedOutput => 'fetched' in output;

function briefingItems({ parts, learnings, at }: EventOf<'briefed'>, key: string): ThreadItem[] {
  const commands = parts.flatMap((part, index): ThreadItem[] => {
    if (isFetched(part)) return [{ kind: 'fetched', key: `${key}-${index}`, output: part }];
    const [command, first] = [part.command, part.content[0]];
    if (!command || first?.type !== 'text') return [];
    const prompt = first.text.replace(/^<command>\n|\n<\/command>$/g, '');
    return [{ kind: 'notice', key: `${key}-${command}`, notice: { kind: 'command', prompt } }];
  });
  return learnings.length > 0 ? [...commands, { kind: 'learnings', key, paths: learnings, at }] : commands;
}

/** What a sub-run spends and finds counts as the turn's. */
function withSubRunEvent(turn: TurnView, { callId, event }: EventOf<'sub-run'>, key: string): TurnView {
  const items = updateCall(turn.items, callId, ({ subRun }) => ({
    subRun: startsTurn(event) ? newTurn(event) : subRun && applyEvent(subRun, event, key),
  }));
  const graph = mergedGraph(turn.graph, event.type === 'tool-finished' ? event.output.graph : undefined);
  return { ...(event.type === 'tokens-used' ? applyEvent(turn, event, key) : turn), items, graph };
}

function applyEvent(turn: TurnView, event: ChatEvent, key: string): TurnView {
  const add = (item: ThreadItem): TurnView => ({ ...turn, items: [...turn.items, item] });
  const notify = (notice: Notice): TurnView => add({ kind: 'notice', key, notice });
  const update = (ids: string[], change: (call: CallView) => Partial<CallView>): TurnView => ({
    ...turn,
    items: ids.reduce((items, id) => updateCall(items, id, change), turn.items),
  });

  switch (event.type) {
    case 'user-message':
      return add({ kind: 'steering', key, draft: event.draft });
    case 'briefed':
      return {
        ...turn,
        items: [...turn.items, ...briefingItems(event, key)],
        graph: event.parts.reduce((graph, part) => mergedGraph(graph, part.graph), turn.graph),
      };
    case 'assistant-message':
      return { ...turn, items: withReply(turn.items, event) };
    case 'tokens-used': {
      const cost = event.cost ?? costOf(event.model, event.usage);
      return { ...turn, ...totalSpending([turn, { usage: event.usage, cost: cost ?? 0, unpriced: cost === null }]) };
    }
    case 'tool-prepared':
      return update([event.callId], () => ({ summary: event.summary, label: event.label, diffs: event.diffs }));
    case 'approval-requested':
      return update(event.callIds, () => ({ state: 'asking' }));
    case 'approval-answered':
      // A call that the mode let start, such as a fetch, can come to need a card while it runs.
      return update(event.callIds, ({ startedAt }) =>
        startedAt === undefined
          ? { state: 'queued' }
          : { state: 'running', ...(event.answer.choice !== 'deny' && { allowedBy: { by: 'user' } }) },
      );
    case 'tool-started': {
      const { allowedBy, leftOut, at } = event;
      return update([event.callId], () => ({ state: 'running', startedAt: at, allowedBy, leftOut }));
    }
    case 'tool-finished':
      return withResult(turn, event);
    case 'sub-run':
      return withSubRunEvent(turn, event, key);
    case 'passages-found':
      return {
        ...add({ kind: 'passages', key, found: event.found, saw: event.saw, at: event.at }),
        graph: mergedGraph(null, event.found.graph),
      };
    case 'notice':
      return 'quiet' in event.notice ? turn : notify(event.notice);
    case 'compacted':
      return notify({
        kind: 'compacted',
        summary: event.summary,
        ...('leavesOutFrom' in event && { forPrivacy: true }),
      });
    case 'turn-ended':
      return withEnd(turn, event.end);
    case 'turn-resumed': {
      const replaces = event.afresh && turn.items.some(({ kind }) => kind !== 'steering' && kind !== 'notice');
      return { ...(replaces ? notify({ kind: 'retried' }) : turn), end: undefined };
    }
    case 'files-changed':
    case 'files-restored':
    case 'thinking-dropped':
    case 'queue-changed':
      return turn;
  }
}

function newTurn({ id, at, draft }: EventOf<'user-message'>): TurnView {
  return { id, draft, startedAt: at, items: [], graph: null, changes: [], workedMs: 0, ...NOTHING_SPENT };
}

/**
 * Whether a card was waiting just before the event at `index`. Meanwhile the user can only type and switch modes, and
 * sub-runs go on.
 */
function isCardWaiting(events: readonly ChatEvent[], index: number): boolean {
  const type = events[index - 1]?.type;
  return type === 'queue-changed' || type === 'notice' || type === 'sub-run'
    ? isCardWaiting(events, index - 1)
    : type === 'approval-requested';
}

/**
 * The thread for `events`, given the one for the first `from` of them. Turns that the new events leave alone keep
 * their identity, so the cost of an event, and of redrawing after it, does not grow with the chat.
 */
export function toThread(events: readonly ChatEvent[], from = 0, earlier: readonly TurnView[] = []): TurnView[] {
  const turns = [...earlier];
  const fresh = events.slice(from);
  for (const [offset, event] of fresh.entries()) {
    if (startsTurn(event)) {
      // Sync can bring a turn that is still running on another device.
      const before = turns.at(-1);
      if (before && !before.end) turns[turns.length - 1] = withEnd(before, { kind: 'interrupted' });
      turns.push(newTurn(event));
      continue;
    }
    const index =
      event.type === 'files-changed' ? turns.findLastIndex(({ id }) => id === event.turnId) : turns.length - 1;
    const last = turns.at(-1);
    if (event.type === 'files-changed' && index < 0 && last) {
      turns[turns.length - 1] = { ...last, rewound: withRewound(last.rewound, event) };
    }
    const turn = turns[index];
    if (!turn) continue;
    // Time spent waiting for the user, or with the turn over, is not work.
    const worked = !turn.end && !isCardWaiting(events, from + offset);
    const workedMs = turn.workedMs + (worked ? event.at - (events[from + offset - 1]?.at ?? event.at) : 0);
    const changes = event.type === 'files-changed' ? [...turn.changes, ...changeViews(event)] : turn.changes;
    turns[index] = { ...applyEvent(turn, event, `event-${from + offset}`), workedMs, changes };
  }
  if (!fresh.some(({ type }) => type === 'files-restored')) return turns;
  const states = undoStatesIn(events);
  return turns.map((turn) => withUndoStates(turn, states));
}

function turnWithLive(turn: TurnView, { reply, progress, subRuns }: LiveState): TurnView {
  let items = reply ? withStreamingReply(turn.items, reply) : turn.items;
  for (const [callId, text] of progress) items = updateCall(items, callId, () => ({ progress: text }));
  for (const [callId, live] of subRuns)
    items = updateCall(items, callId, ({ subRun }) => ({ subRun: subRun && turnWithLive(subRun, live) }));
  return items === turn.items ? turn : { ...turn, items };
}

export function withLive(turns: readonly TurnView[], live: LiveState): readonly TurnView[] {
  const turn = turns.at(-1);
  const shown = turn && turnWithLive(turn, live);
  return !shown || shown === turn ? turns : turns.with(-1, shown);
}
