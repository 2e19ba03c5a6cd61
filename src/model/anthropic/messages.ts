/** What the API accepts of a conversation. With the same setup, a longer one begins with the same messages. */
import type { BetaContentBlockParam as Param } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ModelCapabilities } from '../catalogue';
import {
  FAILED_CALL,
  isSubstantial,
  lastSetupChange,
  type Message,
  NO_OUTPUT,
  type Result,
  type UserPart,
} from '../message';
import { toApiBlock, type ApiBlock } from './blocks';

export interface ApiMessage {
  role: Message['role'];
  content: Param[];
}

/** What the model has and the request also offers. */
type Offered = Pick<ModelCapabilities, 'native' | 'webSearch' | 'computer'>;

const text = (value: string): Param => ({ type: 'text', text: value });

function resultParam({ callId, toolset, content, failed }: Result, offered: Offered): Param {
  const parts = userParams(failed ? content.filter(({ type }) => type === 'text') : content, offered);
  // Some servers ignore `is_error`.
  if (failed && !offered.native) parts.unshift(text(FAILED_CALL));
  return {
    type: 'tool_result',
    tool_use_id: callId,
    content: parts.length > 0 ? parts : [text(NO_OUTPUT)],
    ...(failed && { is_error: true }),
    ...(toolset && offered.computer && { toolset_name: toolset }),
  } as Param;
}

const userParams = (parts: readonly UserPart[], offered: Offered): Param[] =>
  parts.filter(isSubstantial).map((part) => {
    if (part.type === 'text') return text(part.text);
    if (part.type === 'result') return resultParam(part, offered);
    const source = { type: 'base64', data: part.base64 } as const;
    if (part.type === 'image') return { type: 'image', source: { ...source, media_type: part.mediaType } };
    return { type: 'document', title: part.name, source: { ...source, media_type: 'application/pdf' } };
  });

/** Other servers may know only the oldest kinds of block, and only their first fields. */
function basic(block: ApiBlock): Param[] {
  if (block.type === 'text') return [text(block.text)];
  if (block.type === 'tool_use') return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input }];
  return block.type === 'thinking' && block.thinking ? [block] : [];
}

/** A block goes back unchanged unless the model or the tools have changed. */
function replayed(block: ApiBlock | undefined, { native, webSearch, computer }: Offered): Param[] {
  if (!block) return [];
  if (!native) return basic(block);
  // Claude refuses thinking that it did not sign, such as a local model's.
  if (block.type === 'compaction' || (block.type === 'thinking' && !block.signature)) return [];
  if (!webSearch && (block.type === 'server_tool_use' || block.type === 'web_search_tool_result')) return [];
  if (!webSearch && block.type === 'text') return [{ ...block, citations: null }];
  if (!computer && block.type === 'tool_use' && block.toolset_name) return [{ ...block, toolset_name: undefined }];
  return [block];
}

/** The API takes no blank text and no message that ends in thinking. Blanks before thinking are signed, and stay. */
function tidied(blocks: readonly Param[]): Param[] {
  const isThinking = ({ type }: Param): boolean => type.endsWith('thinking');
  const isBlank = (block: Param): boolean => block.type === 'text' && block.text.trim() === '';
  const kept = blocks.slice(0, blocks.findLastIndex((block) => !isThinking(block) && !isBlank(block)) + 1);
  const lastThinking = kept.findLastIndex(isThinking);
  return kept.filter(
    (block, index) => !isBlank(block) || (index < lastThinking && block.type === 'text' && block.text !== ''),
  );
}

export function toApiMessages(messages: readonly Message[], setup: string | undefined, offered: Offered): ApiMessage[] {
  // A signature covers the setup and all earlier messages, so thinking is valid only since the setup last changed.
  const lastChange = lastSetupChange(messages, setup);
  const converted = messages.map(({ role, content }, index): ApiMessage => {
    if (role === 'user') return { role, content: userParams(content, offered) };
    const valid = content.filter(({ type }) => index > lastChange || type !== 'thinking');
    return { role, content: valid.flatMap((block) => replayed(toApiBlock(block), offered)) };
  });

  // Only tool results may follow an unfinished web search, so once anything else has, the search is left out.
  const answered = new Set<string>();
  for (const { content } of converted)
    for (const block of content) if ('tool_use_id' in block) answered.add(block.tool_use_id);
  const lastInput = converted.findLastIndex(
    ({ role, content }) => role === 'user' && content.some(({ type }) => type !== 'tool_result'),
  );

  const accepted: ApiMessage[] = [];
  for (const [index, { role, content }] of converted.entries()) {
    const isAbandoned = (block: Param): boolean =>
      block.type === 'server_tool_use' && !answered.has(block.id) && index < lastInput;
    const kept = role === 'user' ? content : tidied(content.filter((block) => !isAbandoned(block)));
    const last = accepted.at(-1);
    if (role === 'user' && last?.role === role) last.content.push(...kept);
    else if (kept.length > 0) accepted.push({ role, content: kept });
  }
  return accepted;
}
