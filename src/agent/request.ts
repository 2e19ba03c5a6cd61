import type { BlockTime } from '../chat/events';
import type { ReplyView } from '../chat/items';
import type { ChatLog } from '../chat/log';
import type { Audience } from '../chat/messages';
import { ModelError, type Block, type ModelRequest, type OnProgress, type Reply, type Usage } from '../model/model';
import { untilAborted } from '../platform/abort';
import { type Turn } from './turn';
import { withholdPrivate } from './withhold';

const RETRIES = 4;
const FIRST_DELAY_MS = 500;
/** When the server asks for a longer wait than this, the user is told instead of kept waiting. */
const LONGEST_DELAY_MS = 120_000;

function pause(ms: number, signal: AbortSignal): Promise<unknown> {
  const timeout = AbortSignal.timeout(ms);
  return untilAborted(new Promise((resolve) => timeout.addEventListener('abort', resolve)), signal);
}

/**
 * The one way by which a chat reaches the model. Each attempt is built afresh, once what is private has been withheld.
 * It shows each retry in the thread, and logs what each attempt cost.
 */
export async function withRetries(
  turn: Turn,
  build: () => ModelRequest,
  onProgress: (blocks: readonly Block[]) => void = () => {},
): Promise<Reply> {
  const { log, signal, deps } = turn;
  for (let attempt = 1; ; attempt++) {
    await untilAborted(withholdPrivate(turn), signal);
    const request = build();
    let soFar: Usage | undefined;
    const watch: OnProgress = (blocks, usage) => {
      soFar = usage;
      onProgress(blocks);
    };
    try {
      const reply = await deps.model.stream(request, watch, signal);
      log.append({ type: 'tokens-used', model: request.model, usage: reply.usage, contextTokens: reply.contextTokens });
      return reply;
    } catch (error) {
      // A reply that was stopped or broke off is billed too.
      if (soFar) log.append({ type: 'tokens-used', model: request.model, usage: soFar });
      if (signal.aborted || !(error instanceof ModelError) || !error.retryable || attempt > RETRIES) throw error;
      const delayMs = error.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempt - 1);
      if (delayMs > LONGEST_DELAY_MS) throw error;
      onProgress([]);
      log.append({ type: 'notice', notice: { kind: 'retry', failure: error.failure, attempt, delayMs } });
      await pause(delayMs, signal);
    }
  }
}

/** A block lasts until the next one begins. */
function timed(times: readonly BlockTime[], count: number, now: number): readonly BlockTime[] {
  if (count <= times.length) return times.slice(0, count);
  const begun = Array.from({ length: count - times.length }, () => ({ startedAt: now }));
  return [...times, ...begun].map((time, index) => (index < count - 1 ? ended(time, now) : time));
}

const ended = (time: BlockTime, now: number): BlockTime => ({ durationMs: now - time.startedAt, ...time });

/** Some servers repeat a call's id, within a reply or in each one. Results, chips and changes are found by that id. */
function uniqueCallIds(log: ChatLog): (blocks: readonly Block[]) => Block[] {
  const chosen = new Map<string, string>();
  return (blocks) =>
    blocks.map((block, index) => {
      if (block.type !== 'tool_use') return block;
      const key = `${index} ${block.id}`;
      if (!chosen.has(key)) {
        const isTaken = !block.id || [...chosen.values()].includes(block.id) || log.hasCall(block.id);
        chosen.set(key, isTaken ? `call_${crypto.randomUUID().replaceAll('-', '')}` : block.id);
      }
      return { ...block, id: chosen.get(key) ?? block.id };
    });
}

export interface Streamed extends Reply {
  /** Logs the reply, or the part of it that is worth keeping. Without this call it is thrown away. */
  keep(part?: 'text'): void;
}

/** Streams a reply into the thread. When it is stopped or fails, the text that the user has seen is kept. */
export async function streamReply(turn: Turn, build: () => ModelRequest, { setup }: Audience): Promise<Streamed> {
  const { live, log } = turn;
  let view: ReplyView = { id: crypto.randomUUID(), blocks: [], times: [] };
  const withOwnIds = uniqueCallIds(log);
  const see = (blocks: readonly Block[]): void => {
    view = { id: view.id, blocks: withOwnIds(blocks), times: timed(view.times, blocks.length, Date.now()) };
  };
  const keep = (wanted: (block: Block, index: number) => boolean, stop?: Reply['stop']): void => {
    const blocks = view.blocks.filter(wanted);
    const times = view.times.filter((_, index) => wanted(view.blocks[index] as Block, index));
    if (blocks.length === 0 && !stop) return;
    log.append({
      type: 'assistant-message',
      id: view.id,
      setup,
      blocks,
      stop,
      times: times.map((t) => ended(t, Date.now())),
    });
  };
  // All but the last block are whole; a call is never kept, because it will not run.
  const isSaid = (block: Block, index: number): boolean =>
    block.type === 'text' || (block.type !== 'tool_use' && index < view.blocks.length - 1);

  try {
    const reply = await withRetries(turn, build, (blocks) => {
      see(blocks);
      live.reply = view;
      log.partial.update({ id: view.id, turnId: turn.id, setup, blocks: view.blocks });
      turn.redraw();
    });
    see(reply.blocks);
    return { ...reply, blocks: [...view.blocks], keep: (part) => keep(part ? isSaid : () => true, reply.stop) };
  } catch (error) {
    // A tool call may stand between signed thinking blocks, so a broken-off reply keeps no thinking.
    keep((block, index) => isSaid(block, index) && !block.type.endsWith('thinking'));
    throw error;
  } finally {
    live.reply = null;
  }
}
