import type { BlockTime } from '../conversation/events';
import type { ReplyView } from '../conversation/items';
import type { Audience } from '../conversation/messages';
import { untilAborted } from '../core/abort';
import { ModelError, type Block, type ModelRequest, type OnProgress, type Reply, type Usage } from '../core/model';
import { type Turn } from './turn';

const RETRIES = 4;
const FIRST_DELAY_MS = 500;
/** When the server asks for a longer wait than this, the user is told instead of kept waiting. */
const LONGEST_DELAY_MS = 120_000;

function pause(ms: number, signal: AbortSignal): Promise<unknown> {
  const timeout = AbortSignal.timeout(ms);
  return untilAborted(new Promise((resolve) => timeout.addEventListener('abort', resolve)), signal);
}

/** Sends a request, shows each retry in the thread, and logs what each attempt cost. */
export async function withRetries(
  turn: Turn,
  request: ModelRequest,
  onProgress: (blocks: readonly Block[]) => void = () => {},
): Promise<Reply> {
  const { log, signal, deps } = turn;
  for (let attempt = 1; ; attempt++) {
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

export interface Streamed extends Reply {
  /** Logs the reply, or the part of it that is worth keeping. Without this call it is thrown away. */
  keep(part?: 'text'): void;
}

/** Streams a reply into the thread. When it is stopped or fails, the text that the user has seen is kept. */
export async function streamReply(turn: Turn, request: ModelRequest, { setup }: Audience): Promise<Streamed> {
  const { live, log } = turn;
  let view: ReplyView = { id: crypto.randomUUID(), blocks: [], times: [] };
  const see = (blocks: readonly Block[]): void => {
    view = { id: view.id, blocks, times: timed(view.times, blocks.length, Date.now()) };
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
    const reply = await withRetries(turn, request, (blocks) => {
      see(blocks);
      live.reply = view;
      turn.redraw();
    });
    see(reply.blocks);
    return { ...reply, keep: (part) => keep(part ? isSaid : () => true, reply.stop) };
  } catch (error) {
    // A tool call may stand between signed thinking blocks, so a broken-off reply keeps no thinking.
    keep((block, index) => isSaid(block, index) && !block.type.endsWith('thinking'));
    throw error;
  } finally {
    live.reply = null;
  }
}
