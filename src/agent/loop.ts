import { currentTurn, eventsOf, noticesOf } from '../chat/events';
import { toMessages } from '../chat/messages';
import type { TurnEnd } from '../chat/view';
import { fingerprinted } from '../citations/record';
import { capabilitiesOf, isSmall } from '../model/catalogue';
import { isSetUp } from '../model/connection';
import { servedIn } from '../model/failures';
import { isSubstantial, type Message } from '../model/message';
import { ModelError } from '../model/model';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import { withoutPrivateNames } from '../privacy/mentions';
import { hasModel } from '../settings/connections';
import { brief } from './briefing';
import { budgetCheck } from './budget';
import { compact, hasReply, isNearlyFull, tokensToSend } from './compaction';
import { runCalls } from './gate';
import { fittedTo, lacksTools, reportLean } from './lean';
import { withholdFromNewDestination } from './moved-chat';
import { streamReply, type StreamedReply } from './request';
import { askLocalServer, recordServed } from './served';
import { setupFor, type Setup } from './setup';
import { runSubRun } from './sub-run';
import { partsOf } from './transcript';
import type { AgentDeps, Turn, TurnHost } from './turn';
import { warnOnce } from './warnings';
import { OutdatedPrompt } from './withhold';

/** Reserved output counts against rate limits, so a request asks for the model's full limit only when it needs to. */
const DEFAULT_MAX_TOKENS = 32_000;
/** How many replies in a row may be cut off. */
const MAX_TRUNCATIONS = 3;
const MAX_PAUSES = 10;

const CONTINUE = 'Your last reply was cut off. Carry on from exactly where it ended, without repeating anything.';
const SPLIT_UP =
  'Your last reply reached the output limit before its tool call was complete, so nothing ran. Do it in smaller parts.';

/** What the loop carries from one reply to the next. */
interface LoopState {
  maxTokens: number;
  truncations: number;
  pauses: number;
  /** Said to the model before the next request. */
  instruction?: string;
  overflowed?: boolean;
}

const INITIAL_STATE: LoopState = { maxTokens: DEFAULT_MAX_TOKENS, truncations: 0, pauses: 0 };

const unusable = (detail: string): TurnEnd => ({ kind: 'failed', failure: 'unusable-reply', detail });

function afterTruncation({ log }: Turn, reply: StreamedReply, state: LoopState): LoopState | TurnEnd {
  const hasText = reply.blocks.at(-1)?.type === 'text' && !reply.blocks.some(({ type }) => type === 'call');
  const overflowed = reply.stop === 'context-full';
  // Half a tool call parses, but must never run.
  if (hasText) reply.keep('text');
  if (state.truncations >= MAX_TRUNCATIONS) return unusable('The reply kept reaching the output limit.');
  log.append({ type: 'notice', notice: { kind: 'truncated' } });
  const instruction = hasText ? CONTINUE : state.maxTokens === Infinity ? SPLIT_UP : undefined;
  return { ...state, maxTokens: Infinity, truncations: state.truncations + 1, instruction, overflowed };
}

async function handleReply(turn: Turn, reply: StreamedReply, state: LoopState): Promise<LoopState | TurnEnd> {
  switch (reply.stop) {
    case 'calls': {
      const calls = reply.blocks.filter((block) => block.type === 'call');
      reply.keep();
      await runCalls(turn, calls);
      return calls.length > 0 ? INITIAL_STATE : { kind: 'done' };
    }
    case 'done':
      reply.keep();
      return { kind: 'done' };
    case 'paused':
      reply.keep();
      return state.pauses < MAX_PAUSES
        ? { ...INITIAL_STATE, pauses: state.pauses + 1 }
        : unusable('The web search did not finish.');
    case 'output-limit':
    case 'context-full':
      return afterTruncation(turn, reply, state);
    case 'refused':
      return { kind: 'refused', explanation: reply.stopDetail ?? null };
    case 'unusable':
      return unusable(`The reply ended with "${reply.stopDetail}".`);
  }
}

const isOverflow = ({ failure }: ModelError): boolean => failure === 'context-full' || failure === 'too-large';

/** A paused web search goes on only if nothing but tool results follows it. */
function isSearching({ log }: Turn): boolean {
  const last = eventsOf(currentTurn(log.events), 'assistant-message').at(-1);
  if (last?.stop !== 'paused' && last?.stop !== 'calls') return false;
  const answered = last.content.flatMap((block) => (block.type === 'web-results' ? block.searchId : []));
  return last.content.some((block) => block.type === 'web-search' && !answered.includes(block.id));
}

/** Tells the user once in a turn, and only of images that the model would have been shown for the first time. */
function reportImagesLeftOut({ log }: Turn): void {
  const isTold = noticesOf(currentTurn(log.events), 'no-images').length > 0;
  const newest = toMessages(log.events, { pdfs: false }).slice(-1).flatMap(partsOf);
  if (!isTold && newest.some(({ type }) => type === 'image'))
    log.append({ type: 'notice', notice: { kind: 'no-images' } });
}

async function send(
  turn: Turn,
  setup: Setup,
  { maxTokens, instruction }: LoopState,
  mayCompact: boolean,
): Promise<StreamedReply> {
  const paused = isSearching(turn);
  if (!paused) {
    turn.deliverQueued();
    // Before the briefing, which leaves out what the model still has.
    await untilAborted(withholdFromNewDestination(turn), turn.signal);
    // A chat that comes from a larger model may not fit at all, and a small context has no room left for the summary.
    const fits = !isSmall(setup.capabilities) && tokensToSend(turn, setup) <= setup.capabilities.contextWindow;
    if (mayCompact && isNearlyFull(turn, setup)) await compact(turn, setup, fits);
    await brief(turn, setup.capabilities, instruction);
    if (lacksTools(turn)) throw new OutdatedPrompt();
  }
  const messages = (): Message[] => toMessages(turn.log.events, setup.capabilities);
  if (!setup.capabilities.images) reportImagesLeftOut(turn);
  const last = messages().findLast(({ content }) => content.some(isSubstantial));
  if (!paused && last?.role === 'assistant') await brief(turn, setup.capabilities, CONTINUE);
  return streamReply(turn, () => ({ ...setup.request, maxTokens, messages: messages() }), setup.request.setup);
}

/** Mends what the server has refused: the thinking signatures, the images, the tools or the size. Otherwise throws. */
async function recover(turn: Turn, setup: Setup, error: ModelError): Promise<void> {
  const { log, deps, target } = turn;
  if (error.failure === 'thinking-mismatch') return log.append({ type: 'thinking-dropped' });
  if (error.failure === 'no-images') return void (setup.capabilities = { ...setup.capabilities, images: false });
  const served = setup.capabilities.native ? undefined : servedIn(error);
  // An earlier message that was too large itself has no reply, yet is history to be summarised.
  const compacts = isOverflow(error) && (log.turns.length > 1 || hasReply(toMessages(log.events, setup.capabilities)));
  if (compacts) await compact(turn, { ...setup, capabilities: { ...setup.capabilities, ...served } }, false);
  if (served && recordServed(deps, target, served)) throw new OutdatedPrompt();
  if (!compacts) throw error;
}

/** Tries once more if the request is refused. */
async function nextReply(turn: Turn, setup: Setup, state: LoopState): Promise<StreamedReply> {
  if (state.overflowed) await compact(turn, setup, false);
  try {
    return await send(turn, setup, state, true);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    await recover(turn, setup, error);
    return send(turn, setup, { ...state, instruction: undefined }, false);
  }
}

async function runLoop(turn: Turn): Promise<TurnEnd> {
  const setup = await setupFor(turn);
  reportLean(turn, setup.capabilities);
  for (let state = INITIAL_STATE; ;) {
    const next = await handleReply(turn, await nextReply(turn, setup, state), state);
    if ('kind' in next) return next;
    turn.signal.throwIfAborted();
    if (!(await turn.mayContinue())) return { kind: 'stopped' };
    state = next;
  }
}

async function answerFromSearch({ log, signal }: TurnHost, { search, vault }: AgentDeps): Promise<TurnEnd> {
  // Search by meaning may send it to a server.
  const query = await withoutPrivateNames(vault, log.turns.at(-1)?.draft ?? { text: '' });
  const found = await untilAborted(search.find(query, signal), signal);
  const files = found.hits.map(({ path }) => ({ path }));
  const passages = found.hits.flatMap((hit) => hit.passages);
  log.append({ type: 'passages-found', found, saw: await fingerprinted(vault, files, passages) });
  return { kind: 'done' };
}

/** Runs the log's last turn to its end. Never rejects. */
export async function runTurn(
  host: TurnHost,
  deps: AgentDeps,
  onToolsLoaded: (turn: Turn) => void,
  grants = new Set<string>(),
  asked?: string,
): Promise<TurnEnd> {
  try {
    if (!host.parent && !hasModel(deps.settings)) return await answerFromSearch(host, deps);
    const chosen = host.chosenTarget();
    // Once for each model of a turn, so that what a refusal has shown since is not overwritten.
    const server = JSON.stringify([chosen?.connection.id, chosen?.model]);
    if (chosen && server !== asked) await askLocalServer(host, deps, chosen);
    asked = server;
    const target = host.chosenTarget();
    if (!target || !isSetUp(target.connection)) throw new ModelError('no-connection', '', false);
    const turn: Turn = {
      ...host,
      toolsLoadedAt: Date.now(),
      ...fittedTo(
        capabilitiesOf(target.model, target.connection),
        await untilAborted(deps.loadTools(host.signal), host.signal),
        host.log.events,
      ),
      deps,
      target,
      grants,
      proposed: new Map(),
      mayContinue: host.parent?.mayContinue ?? budgetCheck(host, deps.settings),
      subRun: (callId, question) => runSubRun(turn, callId, question, runTurn),
    };
    onToolsLoaded(turn);
    warnOnce(turn);
    return await runLoop(turn);
  } catch (error) {
    if (host.signal.aborted) return { kind: 'stopped' };
    if (error instanceof OutdatedPrompt) return runTurn(host, deps, onToolsLoaded, grants, asked);
    return {
      kind: 'failed',
      failure: error instanceof ModelError ? error.failure : 'internal',
      detail: messageOf(error),
    };
  }
}
