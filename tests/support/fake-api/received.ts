import type { IncomingHttpHeaders } from 'node:http';
import type { InputUsage } from './cache';
import { type Block, type Body, blocksOf, type Json, withNested } from './wire';

export interface ToolResult {
  id: string;
  /** The name and input of the call that it answers. */
  name: string;
  input: unknown;
  isError: boolean;
  /** All of its text, that of search results included. */
  text: string;
  content: Block[];
}

const textOf = (blocks: Block[]) =>
  blocks
    .flatMap(withNested)
    .flatMap((block) => (block.type === 'text' ? block.text : []))
    .join('\n');

/** An accepted request. Requests share the messages that they have in common: do not change them. */
export class ReceivedRequest {
  constructor(
    readonly body: Body,
    readonly headers: IncomingHttpHeaders,
    /** `performance.now()` when its last byte arrived. */
    readonly receivedAt: number,
    /** The prompt's size and what the cache did with it. */
    readonly usage: InputUsage,
    /** Settles when the response is over, or the client has hung up. */
    readonly closed: Promise<void>,
    /** The body as it was sent. For the OpenAI-style APIs, `body` is its equivalent in the Messages API. */
    readonly sent: Json = body,
  ) {}

  /** The whole body as text, to check what did or did not reach the model. */
  get wire() {
    return JSON.stringify(this.sent);
  }

  get system() {
    return textOf(blocksOf(this.body.system));
  }

  get toolNames(): string[] {
    return (this.body.tools ?? []).map((tool) => tool.name ?? tool.type);
  }

  /** The text that follows the last reply, tool results aside. */
  get userText() {
    return textOf(this.newBlocks.filter(({ type }) => type === 'text'));
  }

  /** The results that follow the last reply. */
  get toolResults(): ToolResult[] {
    const calls = this.body.messages.flatMap(({ role, content }) => (role === 'assistant' ? blocksOf(content) : []));
    return this.newBlocks
      .filter(({ type }) => type === 'tool_result')
      .map(({ tool_use_id: id, is_error, content }) => {
        const { name, input } = calls.findLast((call) => call.id === id)!;
        return { id, name, input, isError: !!is_error, text: textOf(blocksOf(content)), content: blocksOf(content) };
      });
  }

  private get newBlocks() {
    const { messages } = this.body;
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
    return messages.slice(lastReply + 1).flatMap(({ content }) => blocksOf(content));
  }
}
