/** What Chat Completions and Responses have in common. */
import { parseJson } from '../../text/json';
import type { ModelCapabilities } from '../catalogue';
import { type Block, FAILED_CALL, NO_OUTPUT, type Result, textsOf } from '../message';
import type { ModelRequest, Reply, ToolSpec, Usage } from '../model';

/** Assembles a reply from a stream's events. */
export interface ReplyBuilder<Event> {
  /** So far. They get their payloads and inputs only in `finish`. */
  readonly blocks: readonly Block[];
  readonly usage: Usage;
  add(event: Event): void;
  /** Undefined if the stream has not said that the reply is over. */
  finish(): Reply | undefined;
}

/** Adds streamed text to the last block, or starts a block of its type. */
export function appendText(blocks: Block[], type: 'text' | 'thinking', text: string): void {
  const last = blocks.at(-1);
  if (last?.type === type) blocks[blocks.length - 1] = { type, text: last.text + text };
  else blocks.push({ type, text });
}

/** Neither API has a mark for a call that failed. */
export function resultText({ content, failed }: Result): string {
  const text = textsOf(content).join('\n');
  return (failed ? FAILED_CALL : '') + (text.trim() ? text : NO_OUTPUT);
}

/** Malformed JSON stays text, so that the model is told and can try again. */
export const inputOf = (json: string): unknown => parseJson(json.trim() || '{}', json);

/** Some servers ignore `tool_choice`, so a request for text alone offers no tools. */
export const functionsOf = ({
  tools,
  textOnly,
}: ModelRequest): (Pick<ToolSpec, 'name' | 'description'> & { parameters: ToolSpec['schema'] })[] =>
  tools
    .filter(({ toolset }) => !toolset && !textOnly)
    .map(({ name, description, schema }) => ({
      name,
      description,
      parameters: { properties: {}, ...schema, type: 'object' },
    }));

export const outputLimit = ({ maxTokens }: ModelRequest, { maxOutput }: ModelCapabilities): number =>
  Math.min(maxTokens, maxOutput);

interface Counts {
  /** With the cached tokens. */
  input?: number;
  output?: number;
  total?: number;
  details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
}

export function usageOf({ input = 0, output = 0, total = 0, details }: Counts): Usage {
  const [cacheRead, cacheWrite] = [details?.cached_tokens ?? 0, details?.cache_write_tokens ?? 0];
  return {
    input: Math.max(0, input - cacheRead - cacheWrite),
    // Gemini counts its thinking in the total alone.
    output: Math.max(output, total - input),
    cacheRead,
    cacheWrite,
    webSearches: 0,
  };
}
