import { currentTurn, eventsOf, type EventOf } from '../chat/events';
import { openServerCalls } from '../chat/messages';
import type { TurnEnd } from '../chat/view';
import { ModelError, type Message } from '../model/model';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import { brief } from './briefing';
import { compact, isNearlyFull } from './compaction';
import { runCalls } from './gate';
import { streamReply, type Streamed } from './request';
import { setupFor, type Setup } from './setup';
import { type AgentDeps, type Turn, type TurnHost } from './turn';
import { OutdatedPrompt } from './withhold';

/** Reserved output counts against rate limits, so a request asks for the model's full limit only when it needs to. */
const USUAL_MAX_TOKENS = 32_000;
/** Replies in a row that may end short of an answer or a call. */
const MAX_SETBACKS = 3;
const MAX_PAUSES = 10;

const CONTINUE = 'Your last reply was cut off. Carry on from exactly where it ended, without repeating anything.';
const SPLIT_UP =
  'Your last reply reached the output limit before its tool call was complete, so nothing ran. Do it in smaller parts.';

/** What the loop carries from one reply to the next. */
interface Course {
  maxTokens: number;
  setbacks: number;
  pauses: number;
  /** Said to the model before the next request. */
  nudge?: string;
  overflowed?: boolean;
}

const ON_COURSE: Course = { maxTokens: USUAL_MAX_TOKENS, setbacks: 0, pauses: 0 };

const unusable = (detail: string): TurnEnd => ({ kind: 'failed', failure: 'unusable-reply', detail });

function afterTruncation({ log }: Turn, reply: Streamed, course: Course): Course | TurnEnd {
  const hasText = reply.blocks.at(-1)?.type === 'text' && !reply.blocks.some(({ type }) => type === 'tool_use');
  const overflowed = reply.stop === 'model_context_window_exceeded';
  // Half a tool call parses, but must never run.
  if (hasText) reply.keep('text');
  if (course.setbacks >= MAX_SETBACKS) return unusable('The reply kept reaching the output limit.');
  log.append({ type: 'notice', notice: { kind: 'truncated' } });
  const nudge = hasText ? CONTINUE : course.maxTokens === Infinity ? SPLIT_UP : undefined;
  return { ...course, maxTokens: Infinity, setbacks: course.setbacks + 1, nudge, overflowed };
}

async function follow(turn: Turn, reply: Streamed, course: Course): Promise<Course | TurnEnd> {
  switch (reply.stop) {
    case 'tool_use': {
      const calls = reply.blocks.filter((block) => block.type === 'tool_use');
      reply.keep();
      await runCalls(turn, calls);
      return calls.length > 0 ? ON_COURSE : { kind: 'done' };
    }
    case 'end_turn':
    case 'stop_sequence':
      reply.keep();
      return { kind: 'done' };
    case 'pause_turn':
      reply.keep();
      return course.pauses < MAX_PAUSES
        ? { ...ON_COURSE, pauses: course.pauses + 1 }
        : unusable('The web search did not finish.');
    case 'max_tokens':
    case 'model_context_window_exceeded':
      return afterTruncation(turn, reply, course);
    case 'refusal':
      return { kind: 'refused', explanation: reply.refusal?.explanation ?? null };
    default:
      return unusable(`The reply ended with "${reply.stop}".`);
  }
}

const isOverflow = (error: unknown): boolean =>
  error instanceof ModelError && (error.failure === 'context-full' || error.failure === 'too-large');

/** A paused web search goes on only if nothing but tool results follows it. */
function isSearching({ log }: Turn): boolean {
  const last = currentTurn(log.events).findLast(
    (event): event is EventOf<'assistant-message'> => event.type === 'assistant-message',
  );
  return (last?.stop === 'pause_turn' || last?.stop === 'tool_use') && openServerCalls(last.blocks).size > 0;
}

async function send(turn: Turn, setup: Setup, { maxTokens, nudge }: Course, mayCompact: boolean): Promise<Streamed> {
  const paused = isSearching(turn);
  if (!paused) {
    turn.deliverQueued();
    // Before the briefing, which leaves out what the model still has.
    if (mayCompact && isNearlyFull(turn, setup)) await compact(turn, setup, true);
    await brief(turn, setup.audience, nudge);
  }
  const messages = (): Message[] => turn.log.messages(setup.audience);
  if (!paused && messages().at(-1)?.role === 'assistant') await brief(turn, setup.audience, CONTINUE);
  return streamReply(turn, () => ({ ...setup.request, maxTokens, messages: messages() }), setup.audience);
}

/** Mends, once each, the two rejections that are about the history and not about the message. */
async function nextReply(turn: Turn, setup: Setup, course: Course): Promise<Streamed> {
  const { log } = turn;
  if (course.overflowed) await compact(turn, setup, false);
  try {
    return await send(turn, setup, course, true);
  } catch (error) {
    // An earlier message that was too large itself has no reply, yet is history to be summarised.
    const hasHistory = log.turns.length > 1 || log.messages(setup.audience).length > 1;
    if (error instanceof ModelError && error.failure === 'thinking-mismatch') log.append({ type: 'thinking-dropped' });
    else if (isOverflow(error) && hasHistory) await compact(turn, setup, false);
    else throw error;
    return send(turn, setup, { ...course, nudge: undefined }, false);
  }
}

/** Returns a check that asks whether to go on each time the turn has used up the steps or the cost in settings. */
function budget(turn: Turn): () => Promise<boolean> {
  const spent = (): { steps: number; cost: number | null } => ({
    steps: eventsOf(currentTurn(turn.log.events), 'tokens-used').length,
    cost: turn.log.turns.at(-1)?.cost ?? null,
  });
  let agreed = spent();
  return async () => {
    const { pauseAfterSteps, pauseAfterCost } = turn.deps.settings.get();
    const now = spent();
    if (now.steps - agreed.steps < pauseAfterSteps && (now.cost ?? 0) - (agreed.cost ?? 0) < pauseAfterCost)
      return true;
    agreed = now;
    return (await turn.ask({ card: { kind: 'budget', ...now }, reasons: [] }, [])).choice !== 'deny';
  };
}

async function converse(turn: Turn): Promise<TurnEnd> {
  const setup = await setupFor(turn);
  const mayGoOn = budget(turn);
  for (let course = ON_COURSE; ;) {
    const next = await follow(turn, await nextReply(turn, setup, course), course);
    if ('kind' in next) return next;
    turn.signal.throwIfAborted();
    if (!(await mayGoOn())) return { kind: 'stopped' };
    course = next;
  }
}

async function answerFromSearch({ log, signal }: TurnHost, { knowledge }: AgentDeps): Promise<TurnEnd> {
  const query = log.turns.at(-1)?.draft.text ?? '';
  log.append({ type: 'passages-found', found: await untilAborted(knowledge.search(query, signal), signal) });
  return { kind: 'done' };
}

/** Works on the log's last turn until it is over. Never rejects. */
export async function runTurn(host: TurnHost, deps: AgentDeps, onEquipped: (turn: Turn) => void): Promise<TurnEnd> {
  try {
    const { apiKey, baseUrl } = deps.settings.connection();
    if (!apiKey && !baseUrl) return await answerFromSearch(host, deps);
    const turn: Turn = {
      ...host,
      equippedAt: Date.now(),
      ...(await untilAborted(deps.equip(host.signal), host.signal)),
      deps,
      grants: new Set(),
      proposed: new Map(),
    };
    onEquipped(turn);
    for (const text of turn.warnings) host.log.append({ type: 'notice', notice: { kind: 'warning', text } });
    return await converse(turn);
  } catch (error) {
    if (host.signal.aborted) return { kind: 'stopped' };
    if (error instanceof OutdatedPrompt) return runTurn(host, deps, onEquipped);
    return {
      kind: 'failed',
      failure: error instanceof ModelError ? error.failure : 'internal',
      detail: messageOf(error),
    };
  }
}
