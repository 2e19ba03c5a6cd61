import type { CompletionUsage } from 'openai/resources/completions';
import type { Block, Call } from '../message';
import type { Reply, StopReason } from '../model';
import { appendText, inputOf, type ReplyBuilder, usageOf } from './parts';

/** One of OpenRouter's `reasoning_details`. */
type Detail = Record<string, unknown>;

/** What a reply's first block keeps for the next request. A call's block keeps its own `extra_content`. */
export interface ChatPayload {
  /** The field in which the reasoning came, and goes back. */
  field?: 'reasoning' | 'reasoning_content';
  reasoning_details?: Detail[];
  /** Gemini's signature. */
  extra_content?: unknown;
}

interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  extra_content?: unknown;
}

interface Piece {
  text?: string;
  thinking?: Piece[];
}

/** Wider than the package's type, which describes OpenAI alone. */
interface Delta {
  content?: string | Piece[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallDelta[] | null;
  extra_content?: unknown;
}

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[];
  usage?: (CompletionUsage & { cost?: number; prompt_cache_hit_tokens?: number }) | null;
}

const STOP_REASONS: Record<string, StopReason> = {
  stop: 'done',
  eos: 'done',
  tool_calls: 'calls',
  function_call: 'calls',
  length: 'output-limit',
  model_length: 'context-full',
  content_filter: 'refused',
};

interface OpenCall {
  block: Call;
  index?: number;
  json: string;
  extra?: unknown;
}

export class ChatReply implements ReplyBuilder<Chunk> {
  readonly blocks: Block[] = [];
  usage = usageOf({});
  private readonly calls: OpenCall[] = [];
  private readonly payload: ChatPayload = {};
  private cost?: number;
  private reason?: string;
  private refusal = '';

  add({ choices, usage }: Chunk): void {
    if (usage) {
      const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage;
      const details = { cached_tokens: usage.prompt_cache_hit_tokens, ...usage.prompt_tokens_details };
      this.usage = usageOf({ input, output, total, details });
      this.cost = usage.cost;
    }
    const [choice] = choices ?? [];
    this.reason = choice?.finish_reason || this.reason;
    this.addDelta(choice?.delta ?? choice?.message ?? {});
  }

  finish(): Reply | undefined {
    const { reason, refusal, usage, cost } = this;
    if (!reason) return undefined;
    const blocks = this.blocks.map((block): Block => {
      const call = this.calls.find((each) => each.block === block);
      if (!call) return block;
      return {
        ...call.block,
        input: inputOf(call.json),
        ...(call.extra !== undefined && { payload: { chatCall: call.extra } }),
      };
    });
    const [first] = blocks;
    if (first && Object.keys(this.payload).length > 0)
      blocks[0] = { ...first, payload: { ...first.payload, chat: this.payload } };
    const stop = refusal ? 'refused' : (STOP_REASONS[reason] ?? 'unusable');
    return { blocks, stop, stopDetail: stop === 'unusable' ? reason : refusal || undefined, usage, cost };
  }

  private addDelta(delta: Delta): void {
    const { content, reasoning, reasoning_content: reasoningContent } = delta;
    if (reasoningContent || reasoning) this.payload.field = reasoningContent ? 'reasoning_content' : 'reasoning';
    this.append('thinking', reasoningContent || reasoning);
    for (const detail of delta.reasoning_details ?? []) this.addDetail(detail);
    for (const piece of typeof content === 'string' ? [{ text: content }] : (content ?? [])) {
      for (const { text } of piece.thinking ?? []) this.append('thinking', text);
      this.append('text', piece.text);
    }
    for (const call of delta.tool_calls ?? []) this.addCall(call);
    this.refusal += delta.refusal ?? '';
    if (delta.extra_content) this.payload.extra_content = delta.extra_content;
  }

  private append(type: 'text' | 'thinking', text: string | null | undefined): void {
    if (text) appendText(this.blocks, type, text);
  }

  /** Text and summaries come in fragments, and a signature after its text. Encrypted reasoning comes whole. */
  private addDetail(detail: Detail): void {
    if (this.blocks.length === 0) this.blocks.push({ type: 'thinking', text: '' });
    const details = (this.payload.reasoning_details ??= []);
    const last = details.at(-1);
    if (!last || last.type !== detail.type || last.index !== detail.index || 'data' in detail) {
      details.push({ ...detail });
      return;
    }
    for (const [field, value] of Object.entries(detail)) {
      const isFragment = (field === 'text' || field === 'summary') && typeof value === 'string';
      last[field] = isFragment ? ((last[field] as string | null) ?? '') + value : value || last[field];
    }
  }

  private addCall(delta: CallDelta): void {
    const { name, arguments: json } = delta.function ?? {};
    let call = this.continuedBy(delta);
    if (!call) {
      call = { block: { type: 'call', id: delta.id ?? '', name: '', input: {} }, index: delta.index, json: '' };
      this.calls.push(call);
      this.blocks.push(call.block);
    }
    call.block.name ||= name ?? '';
    call.json += typeof json === 'string' ? json : json ? JSON.stringify(json) : '';
    call.extra = delta.extra_content ?? call.extra;
  }

  /** Servers leave out the index or the id, or give every call the same one. */
  private continuedBy({ index, id, function: called }: CallDelta): OpenCall | undefined {
    const call = this.calls.findLast(
      (each) => (index === undefined || each.index === index) && (!id || !each.block.id || each.block.id === id),
    );
    const isWhole = call?.json.trim() && called?.name && called.arguments && typeof inputOf(call.json) !== 'string';
    return isWhole ? undefined : call;
  }
}
