import type { BetaToolUnion, MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { type ModelCapabilities, capabilitiesOf, effortFor } from '../catalogue';
import type { Effort, ModelRequest, ToolSpec } from '../model';
import { type ApiMessage, toApiMessages } from './messages';

type Params = MessageCreateParamsBase & { messages: ApiMessage[] };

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
  const capabilities = capabilitiesOf(request.model);
  const maxTokens = Math.min(request.maxTokens, capabilities.maxOutput);
  const messages = toApiMessages(request.messages, request.setup, {
    native: capabilities.native,
    webSearch: capabilities.webSearch && request.webSearch,
    computer: capabilities.computer && request.tools.some(({ toolset }) => toolset === 'computer'),
  });
  const cached = capabilities.promptCache ? CACHED : {};
  return {
    model: request.model,
    max_tokens: maxTokens,
    stream: true,
    ...thinkingOf(capabilities, request.effort, maxTokens),
    ...toolsOf(capabilities, request),
    ...(request.system.trim() && { system: [{ type: 'text', text: request.system, ...cached }] }),
    messages: capabilities.promptCache ? markPreviousRequest(messages) : messages,
    ...cached,
  };
}

function thinkingOf(capabilities: ModelCapabilities, effort: Effort, maxTokens: number): Partial<Params> {
  const { thinking } = capabilities;
  if (thinking === 'adaptive')
    return {
      thinking: { type: 'adaptive', display: 'summarized' },
      output_config: { effort: effortFor(capabilities, effort) },
    };
  // Thinking counts towards the limit, so half is kept for the answer.
  const budget = Math.min(BUDGETS[effort], Math.floor(maxTokens / 2));
  return thinking === 'budget' && budget >= MIN_BUDGET ? { thinking: { type: 'enabled', budget_tokens: budget } } : {};
}

function toolsOf(
  capabilities: ModelCapabilities,
  { tools: specs, webSearch, textOnly }: ModelRequest,
): Partial<Params> {
  const tools = specs.filter(({ toolset }) => !toolset || capabilities.computer).map(declare);
  if (webSearch && capabilities.webSearch) tools.push(WEB_SEARCH);
  // Local servers may ignore `tool_choice`, and have no cache to lose when the tools are left out.
  if (tools.length === 0 || (textOnly && !capabilities.promptCache)) return {};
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
function markPreviousRequest(messages: ApiMessage[]): ApiMessage[] {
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
