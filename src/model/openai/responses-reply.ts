import type { Response, ResponseOutputItem as Item, ResponseStreamEvent } from 'openai/resources/responses/responses';
import type { Block } from '../message';
import type { Reply, StopReason } from '../model';
import { reportedFailure } from './exchange';
import { appendText, inputOf, type ReplyBuilder, usageOf } from './parts';

const INCOMPLETE: Record<string, StopReason> = { max_output_tokens: 'output-limit', content_filter: 'refused' };

const joined = (parts: readonly object[] | null | undefined, separator: string): string =>
  (parts ?? []).flatMap((part) => ('text' in part ? (part.text as string) : [])).join(separator);

function blockOf(item: Item): Block {
  if (item.type === 'message') return { type: 'text', text: joined(item.content, '') };
  if (item.type === 'reasoning')
    return { type: 'thinking', text: joined(item.summary, '\n\n') || joined(item.content, '') };
  return item.type === 'function_call'
    ? { type: 'call', id: item.call_id, name: item.name, input: {} }
    : { type: 'opaque' };
}

/** The payload is the item, less what the block itself holds. */
function finished(item: Item): Block {
  const block = blockOf(item);
  if (item.type === 'function_call')
    return {
      ...block,
      input: inputOf(item.arguments),
      payload: { responses: { ...item, arguments: undefined } },
    } as Block;
  return { ...block, payload: { responses: item.type === 'message' ? { ...item, content: undefined } : item } };
}

/** A server that does not stream sends the `Response` alone. */
type Event = ResponseStreamEvent | (Response & { type?: undefined });

export class ResponsesReply implements ReplyBuilder<Event> {
  readonly blocks: Block[] = [];
  usage = usageOf({});
  /** Only a finished item is whole: its encrypted reasoning and its arguments can be missing before. */
  private readonly done: Item[] = [];
  private response?: Response;

  constructor(private readonly limits: { output: number; total: number }) {}

  add(event: Event): void {
    switch (event.type) {
      case 'response.output_item.added':
        return void this.blocks.push(blockOf(event.item));
      case 'response.output_text.delta':
        return appendText(this.blocks, 'text', event.delta);
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        return appendText(this.blocks, 'thinking', event.delta);
      case 'response.reasoning_summary_part.added':
        return appendText(this.blocks, 'thinking', event.summary_index > 0 ? '\n\n' : '');
      case 'response.output_item.done':
        return void this.done.push(event.item);
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return this.end(event.response);
      case 'error':
        throw reportedFailure(event);
      case undefined:
        return this.end(event);
    }
  }

  finish(): Reply | undefined {
    const { response, usage } = this;
    if (!response) return undefined;
    const items = (response.output?.length ?? 0) > this.done.length ? response.output : this.done;
    // The item that was cut off may never have been reported done.
    const blocks = [...items.map(finished), ...this.blocks.slice(items.length)];
    const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
    const refusal = parts.find((part) => part.type === 'refusal')?.refusal;
    if (refusal) return { blocks, stop: 'refused', stopDetail: refusal, usage };
    if (response.status !== 'incomplete') return { blocks, stop: this.limitReached() ?? 'done', usage };
    const reason = response.incomplete_details?.reason ?? 'max_output_tokens';
    return {
      blocks,
      stop: INCOMPLETE[reason] ?? 'unusable',
      stopDetail: reason in INCOMPLETE ? undefined : reason,
      usage,
    };
  }

  /** llama-server calls a reply completed also when it has cut it off. */
  private limitReached(): StopReason | undefined {
    const { input, cacheRead, output } = this.usage;
    if (output === this.limits.output) return 'output-limit';
    return input + cacheRead + output === this.limits.total ? 'context-full' : undefined;
  }

  private end(response: Response): void {
    if (response.status === 'failed') throw reportedFailure(response.error);
    const { input_tokens: input, output_tokens: output, input_tokens_details: details } = response.usage ?? {};
    this.usage = usageOf({ input, output, details });
    this.response = response;
  }
}
