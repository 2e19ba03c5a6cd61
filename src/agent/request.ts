import { type BlockTime, currentTurn, noticesOf } from '../chat/events';
import type { ReplyView } from '../chat/items';
import type { TurnLog } from '../chat/log';
import type { Waiting } from '../chat/view';
import { capabilitiesOf, costAt } from '../model/catalogue';
import { destinationOf, hostOf } from '../model/connection';
import type { Block } from '../model/message';
import { ModelError, type ModelRequest, type OnProgress, type Reply, type Usage } from '../model/model';
import { silentCut, usageOfUnfinished } from '../model/token-estimate';
import { untilAborted } from '../platform/abort';
import { plainInput } from '../tools/plain-input';
import { withholdFromNewDestination } from './moved-chat';
import type { Turn, TurnHost } from './turn';
import { OutdatedPrompt, withholdPrivate } from './withhold';

const RETRIES = 4;
const FIRST_DELAY_MS = 500;
/** When the server asks for a longer wait than this, the user is told instead of kept waiting. */
const LONGEST_DELAY_MS = 120_000;

function sleep(ms: number, signal: AbortSignal): Promise<unknown> {
  const timeout = AbortSignal.timeout(ms);
  return untilAborted(new Promise((resolve) => timeout.addEventListener('abort', resolve)), signal);
}

/** One request. Undefined if the user, tired of waiting for it to begin, has asked for it to be sent again. */
async function attemptOnce(
  turn: Turn,
  request: ModelRequest,
  onProgress: (blocks: readonly Block[]) => void,
): Promise<Reply | undefined> {
  const { log, live, signal, deps, target } = turn;
  const logUsage = ({
    usage,
    contextTokens,
    cost = costAt(target, usage),
  }: Pick<Reply, 'usage' | 'contextTokens' | 'cost'>): void =>
    log.append({ type: 'tokens-used', model: request.model, usage, contextTokens, cost });
  const again = new AbortController();
  let soFar: { blocks: readonly Block[]; usage: Usage } | undefined;
  const watch: OnProgress = (blocks, usage) => {
    soFar = { blocks, usage };
    if (blocks.length > 0 && live.waiting) setWaiting(turn, undefined);
    onProgress(blocks);
  };
  setWaiting(turn, { since: Date.now(), host: hostOf(target.connection), retry: () => again.abort() });
  try {
    const reply = await deps.connect(target.connection).stream(request, watch, AbortSignal.any([signal, again.signal]));
    logUsage(reply);
    reportSilentCut(turn, request, reply.usage);
    return reply;
  } catch (error) {
    // A reply that was stopped or broke off is billed too.
    if (soFar) logUsage({ usage: usageOfUnfinished(soFar.usage, soFar.blocks) });
    if (signal.aborted || !again.signal.aborted) throw error;
    return undefined;
  } finally {
    setWaiting(turn, undefined);
  }
}

/** Tells the user once in a turn. */
function reportSilentCut({ log, target }: Turn, request: ModelRequest, usage: Usage): void {
  if (request.textOnly || capabilitiesOf(target.model, target.connection).native) return;
  const cut = silentCut(request, usage);
  if (cut && noticesOf(currentTurn(log.events), 'prompt-cut').length === 0)
    log.append({ type: 'notice', notice: { kind: 'prompt-cut', model: target.model, ...cut } });
}

export function setWaiting(turn: TurnHost, waiting: Waiting | undefined): void {
  turn.live.waiting = waiting;
  turn.redraw();
}

/**
 * Every request of a chat goes through here. Each attempt is rebuilt after the privacy check.
 * It shows each retry in the thread, and logs what each attempt cost.
 */
export async function withRetries(
  turn: Turn,
  build: () => ModelRequest,
  onProgress: (blocks: readonly Block[]) => void = () => {},
): Promise<Reply> {
  const { log, signal } = turn;
  for (let attempt = 1; ; attempt++) {
    await turn.deps.lateWrites?.settled();
    await untilAborted(withholdFromNewDestination(turn), signal);
    await untilAborted(withholdPrivate(turn), signal);
    // The pane shows the chosen target, so no request may go to an earlier one.
    if (JSON.stringify(turn.chosenTarget()) !== JSON.stringify(turn.target)) throw new OutdatedPrompt();
    try {
      const reply = await attemptOnce(turn, build(), onProgress);
      if (reply) return reply;
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || !error.retryable || attempt > RETRIES) throw error;
      const delayMs = error.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempt - 1);
      if (delayMs > LONGEST_DELAY_MS) throw error;
      onProgress([]);
      log.append({ type: 'notice', notice: { kind: 'retry', failure: error.failure, attempt, delayMs } });
      await sleep(delayMs, signal);
    }
  }
}

/** A block lasts until the next one begins. */
function withNewBlocks(times: readonly BlockTime[], count: number, now: number): readonly BlockTime[] {
  if (count <= times.length) return times.slice(0, count);
  const begun = Array.from({ length: count - times.length }, () => ({ startedAt: now }));
  return [...times, ...begun].map((time, index) => (index < count - 1 ? withDuration(time, now) : time));
}

const withDuration = (time: BlockTime, now: number): BlockTime => ({ durationMs: now - time.startedAt, ...time });

/** Some servers repeat a call's id, within a reply or in each one. Results, chips and changes are found by that id. */
function uniqueCallIds(log: TurnLog): (blocks: readonly Block[]) => Block[] {
  const chosen = new Map<string, string>();
  return (blocks) =>
    blocks.map((block, index) => {
      if (block.type !== 'call') return block;
      const key = `${index} ${block.id}`;
      if (!chosen.has(key)) {
        const isTaken = !block.id || [...chosen.values()].includes(block.id) || log.hasCall(block.id);
        chosen.set(key, isTaken ? `call_${crypto.randomUUID().replaceAll('-', '')}` : block.id);
      }
      return { ...block, id: chosen.get(key) ?? block.id };
    });
}

/** The plain input is what is logged, so that the chip, the card and the privacy check all see what runs. */
function withPlainInput({ tools }: Turn, block: Block): Block {
  if (block.type !== 'call') return block;
  const tool = tools.find(({ name, toolset }) => name === block.name && !toolset);
  return tool ? { ...block, input: plainInput(block.input, tool.schema, tool.name.startsWith('mcp__')) } : block;
}

export interface StreamedReply extends Reply {
  /** Logs the reply, or the part of it that is worth keeping. Without this call it is thrown away. */
  keep(part?: 'text'): void;
}

/** Streams a reply into the thread. When it is stopped or fails, the text that the user has seen is kept. */
export async function streamReply(turn: Turn, build: () => ModelRequest, setup: string): Promise<StreamedReply> {
  const { live, log } = turn;
  let view: ReplyView = { id: crypto.randomUUID(), content: [], times: [] };
  const destination = destinationOf(turn.target);
  const withUniqueIds = uniqueCallIds(log);
  const update = (blocks: readonly Block[]): void => {
    view = { id: view.id, content: withUniqueIds(blocks), times: withNewBlocks(view.times, blocks.length, Date.now()) };
  };
  const keep = (wanted: (block: Block, index: number) => boolean, stop?: Reply['stop']): void => {
    const content = view.content.filter(wanted);
    const times = view.times
      .map((time) => withDuration(time, Date.now()))
      .filter((_, at) => wanted(view.content[at] as Block, at));
    if (content.length > 0 || stop)
      log.append({ type: 'assistant-message', id: view.id, setup, destination, content, stop, times });
  };
  // All but the last block are whole; a call is never kept, because it will not run.
  const isKeepable = (block: Block, index: number): boolean =>
    block.type === 'text' || (block.type !== 'call' && index < view.content.length - 1);

  try {
    const reply = await withRetries(turn, build, (blocks) => {
      update(blocks);
      live.reply = view;
      log.partial.update({ id: view.id, turnId: turn.id, setup, destination, blocks: view.content });
      turn.redraw();
    });
    update(reply.blocks.map((block) => withPlainInput(turn, block)));
    return { ...reply, blocks: [...view.content], keep: (part) => keep(part ? isKeepable : () => true, reply.stop) };
  } catch (error) {
    // A tool call may stand between signed thinking blocks, so a broken-off reply keeps no thinking.
    keep((block, index) => isKeepable(block, index) && block.type !== 'thinking');
    throw error;
  } finally {
    live.reply = null;
  }
}
