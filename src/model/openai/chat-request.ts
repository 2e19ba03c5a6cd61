import type {
  ChatCompletionContentPart as Part,
  ChatCompletionCreateParamsStreaming as Params,
  ChatCompletionMessageParam as ChatMessage,
} from 'openai/resources/chat/completions';
import { effortFor, type ModelCapabilities } from '../catalogue';
import { type Block, dataUrl, isSubstantial, lastSetupChange, type Result, textOf, type UserPart } from '../message';
import type { ModelRequest } from '../model';
import type { ProviderId } from '../providers';
import type { ChatPayload } from './chat-reply';
import { functionsOf, outputLimit, resultText } from './parts';

/** Gemini refuses a call without a signature, and takes this in place of one that it did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** What the server demands of every reply that goes back, whoever wrote it. */
interface Demands {
  signature: boolean;
  reasoningContent: boolean;
}

const payloadOf = (blocks: readonly Block[]): ChatPayload => blocks[0]?.payload?.chat ?? {};

function partOf(part: Exclude<UserPart, Result>): Part {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.type === 'image') return { type: 'image_url', image_url: { url: dataUrl(part.mediaType, part.base64) } };
  return { type: 'file', file: { filename: part.name, file_data: dataUrl('application/pdf', part.base64) } };
}

/** A result can hold only text, so its images follow in the user's message. */
function userMessages(content: readonly UserPart[]): ChatMessage[] {
  const results = content.filter((part) => part.type === 'result');
  const parts = content.filter(isSubstantial).flatMap((part): Part[] => {
    if (part.type !== 'result') return [partOf(part)];
    const images = part.content.filter(({ type }) => type === 'image').map(partOf);
    return images.length > 0 ? [{ type: 'text', text: `The result of call ${part.callId} goes on:` }, ...images] : [];
  });
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  // Not every server takes a list of parts.
  const said: ChatMessage = { role: 'user', content: texts.length === parts.length ? texts.join('\n\n') : parts };
  return [
    ...results.map((result): ChatMessage => ({
      role: 'tool',
      tool_call_id: result.callId,
      content: resultText(result),
    })),
    ...(parts.length > 0 ? [said] : []),
  ];
}

function assistantMessage(blocks: readonly Block[], isOwn: boolean, demands: Demands): ChatMessage {
  const { field, ...extras } = isOwn ? payloadOf(blocks) : {};
  const reasoning = blocks.map((block) => (block.type === 'thinking' ? block.text : '')).join('');
  const calls = blocks
    .flatMap((block) => (block.type === 'call' ? block : []))
    .map(({ id, name, input, payload }, at) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(input) },
      extra_content: (isOwn ? payload?.chatCall : undefined) ?? (demands.signature && at === 0 ? UNSIGNED : undefined),
    }));
  return {
    role: 'assistant',
    content: textOf(blocks),
    ...(demands.reasoningContent && { reasoning_content: '' }),
    ...(field && !extras.reasoning_details && { [field]: reasoning }),
    ...extras,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function chatMessages({ system, messages, setup, model }: ModelRequest, provider: ProviderId): ChatMessage[] {
  const lastChange = lastSetupChange(messages, setup);
  const demands = {
    signature: provider === 'gemini' || model.startsWith('gemini-'),
    reasoningContent:
      provider === 'deepseek' ||
      messages.some(
        (each, at) =>
          at > lastChange && each.role === 'assistant' && payloadOf(each.content).field === 'reasoning_content',
      ),
  };
  const converted: ChatMessage[] = system.trim() ? [{ role: 'system', content: system }] : [];
  // Many chat templates refuse two messages of the user's in a row.
  let input: UserPart[] = [];
  for (const [at, { role, content }] of messages.entries()) {
    if (role === 'user') input.push(...content);
    else if (textOf(content).trim() || content.some(({ type }) => type === 'call')) {
      converted.push(...userMessages(input), assistantMessage(content, at > lastChange, demands));
      input = [];
    }
  }
  return [...converted, ...userMessages(input)];
}

function reasoningOf(request: ModelRequest, capabilities: ModelCapabilities, provider: ProviderId): object {
  const effort = effortFor(capabilities, request.effort);
  if (!effort) return {};
  return provider === 'openrouter' ? { reasoning: { effort } } : { reasoning_effort: effort };
}

export function chatParams(request: ModelRequest, capabilities: ModelCapabilities, provider: ProviderId): Params {
  const functions = functionsOf(request);
  const isOpenAi = provider === 'openai' || /^(gpt-\d|o\d)/.test(request.model);
  return {
    model: request.model,
    stream: true,
    stream_options: { include_usage: true },
    [isOpenAi ? 'max_completion_tokens' : 'max_tokens']: outputLimit(request, capabilities),
    ...reasoningOf(request, capabilities, provider),
    ...(functions.length > 0 && { tools: functions.map((each) => ({ type: 'function', function: each })) }),
    messages: chatMessages(request, provider),
  };
}
