/** Between the API's content blocks and ours. Nothing is lost either way, because signatures cover every field. */
import type { BetaContentBlock, BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Block, Citation } from '../message';
import type { StopReason } from '../model';

export type ApiBlock = BetaContentBlock;

const STOP_REASONS: Record<string, StopReason> = {
  end_turn: 'done',
  stop_sequence: 'done',
  tool_use: 'calls',
  pause_turn: 'paused',
  max_tokens: 'output-limit',
  model_context_window_exceeded: 'context-full',
  refusal: 'refused',
};

export const fromApiStop = (reason: string): StopReason => STOP_REASONS[reason] ?? 'unusable';

function citationOf(citation: BetaTextCitation): Citation {
  const quote = citation.cited_text;
  if ('url' in citation) return { quote, url: citation.url, title: citation.title ?? citation.url };
  return { quote, title: ('document_title' in citation ? citation.document_title : citation.title) ?? '' };
}

/** Our block, with those of the API's fields that `toApiBlock` cannot take from it as its payload. */
function withPayload(block: Block, source: ApiBlock, ...known: string[]): Block {
  const rest = Object.entries(source).filter(([field]) => !known.includes(field));
  return rest.length > 0 ? { ...block, payload: { anthropic: Object.fromEntries(rest) } } : block;
}

export function fromApiBlock(block: ApiBlock): Block {
  switch (block.type) {
    case 'text': {
      const citations = block.citations?.map(citationOf);
      return withPayload({ type: 'text', text: block.text, ...(citations && { citations }) }, block, 'type', 'text');
    }
    case 'thinking':
      return withPayload({ type: 'thinking', text: block.thinking }, block, 'type', 'thinking');
    case 'redacted_thinking':
      return withPayload({ type: 'thinking', text: '' }, block);
    case 'tool_use': {
      const { id, name, input, toolset_name: toolset } = block;
      const call: Block = { type: 'call', id, name, input, ...(toolset && { toolset }) };
      return withPayload(call, block, 'type', 'id', 'name', 'input', 'toolset_name');
    }
    case 'server_tool_use': {
      const { query } = (block.input ?? {}) as { query?: unknown };
      const search: Block = { type: 'web-search', id: block.id, query: typeof query === 'string' ? query : '' };
      return withPayload(block.name === 'web_search' ? search : { type: 'opaque' }, block);
    }
    case 'web_search_tool_result': {
      const { content } = block;
      const outcome = Array.isArray(content)
        ? { results: content.map(({ title, url }) => ({ title, url })) }
        : { results: [], error: content.error_code };
      return withPayload({ type: 'web-results', searchId: block.tool_use_id, ...outcome }, block);
    }
    default:
      return withPayload({ type: 'opaque' }, block);
  }
}

/** Undefined for a block that only another API can take back. */
export function toApiBlock(block: Block): ApiBlock | undefined {
  const rest = block.payload?.anthropic as Partial<ApiBlock> | undefined;
  if (rest?.type) return rest as ApiBlock;
  if (block.type === 'text') return { type: 'text', text: block.text, ...rest } as ApiBlock;
  if (block.type === 'thinking' && block.payload && !rest) return undefined;
  if (block.type === 'thinking') return { type: 'thinking', thinking: block.text, ...rest } as ApiBlock;
  if (block.type !== 'call') return undefined;
  const { id, name, input, toolset } = block;
  return { type: 'tool_use', id, name, input, ...(toolset && { toolset_name: toolset }), ...rest } as ApiBlock;
}
