import type { BetaToolUnion, MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { type ModelTraits, traitsOf } from '../catalogue';
import type { Effort, Message, ModelRequest, ToolSpec } from '../model';

type Params = MessageCreateParamsBase & { messages: Message[] };

const CACHED = { cache_control: { type: 'ephemeral' } } as const;

const WEB_SEARCH: BetaToolUnion = {
  type: 'web_search_20260318',
  name: 'web_search',
  // Otherwise searches run inside code execution, where the thread cannot show them.
  allowed_callers: ['direct'],
  max_uses: 10,
};

const MIN_BUDGET = 1024;
const BUDGETS: Record<Effort, number> = { low: MIN_BUDGET, medium: 4096, high: 12_000, xhigh: 24_000, max: 32_000 };

export function paramsOf(request: ModelRequest): Params {
  const traits = traitsOf(request.model);
  const maxTokens = Math.min(request.maxTokens, traits.maxOutput);
  const messages = [...request.messages];
  const cached = traits.promptCache ? CACHED : {};
  return {
    model: request.model,
    max_tokens: maxTokens,
    stream: true,
    ...thinkingOf(traits, request.effort, maxTokens),
    ...toolsOf(traits, request),
    ...(request.system.trim() && { system: [{ type: 'text', text: request.system, ...cached }] }),
    messages: traits.promptCache ? markPreviousRequest(messages) : messages,
    ...cached,
  };
}

function thinkingOf({ thinking }: ModelTraits, effort: Effort, maxTokens: number): Partial<Params> {
  if (thinking === 'adaptive')
    return { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort } };
  // Thinking counts towards the limit, so half is kept for the answer.
  const budget = Math.min(BUDGETS[effort], Math.floor(maxTokens / 2));
  return thinking === 'budget' && budget >= MIN_BUDGET ? { thinking: { type: 'enabled', budget_tokens: budget } } : {};
}

function toolsOf(traits: ModelTraits, { tools: specs, webSearch, textOnly }: ModelRequest): Partial<Params> {
  const tools = specs.filter(({ toolset }) => !toolset || traits.computer).map(declare);
  if (webSearch && traits.webSearch) tools.push(WEB_SEARCH);
  // Local servers may ignore `tool_choice`, and have no cache to lose when the tools are left out.
  if (tools.length === 0 || (textOnly && !traits.promptCache)) return {};
  return { tools, ...(textOnly && { tool_choice: { type: 'none' } }) };
}

function declare({ name, description, schema, toolset }: ToolSpec): BetaToolUnion {
  if (toolset) return { type: 'computer_toolset_20260801' };
  return { name, description, input_schema: { ...schema, type: 'object' } };
}

/**
 * The automatic breakpoint looks back only twenty blocks, fewer than one step of parallel calls can add. A breakpoint
 * where the previous request ended, just before the last reply, finds that request's entry however much came since.
 */
function markPreviousRequest(messages: Message[]): Message[] {
  const at = messages.findLastIndex(({ role }) => role === 'assistant') - 1;
  const message = messages[at];
  if (!message) return messages;
  const blocks = message.content;
  const last = blocks.findLastIndex((block) =>
    block.type === 'text' ? block.text.trim() : !block.type.endsWith('thinking'),
  );
  const content = blocks.map((block, i) => (i === last ? { ...block, ...CACHED } : block));
  return messages.with(at, { ...message, content });
}
