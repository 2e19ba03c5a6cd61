import type { Step } from '../compose';
import { isControl } from '../script';
import { type Json, type Message, newId, rejectIf, rejectUnknownFields } from '../wire';
import {
  callBlock,
  checkFunction,
  type Dialect,
  type FakeProvider,
  joined,
  mediaBlock,
  resultBlock,
  sealed,
} from './dialect';

const FIELDS = ['model', 'messages', 'stream', 'stream_options', 'tools'];
const OWN_FIELDS: Record<FakeProvider, string[]> = {
  openai: ['max_completion_tokens', 'reasoning_effort'],
  gemini: ['max_tokens', 'reasoning_effort'],
  openrouter: ['max_tokens', 'reasoning'],
  deepseek: ['max_tokens'],
  ollama: ['max_tokens', 'reasoning_effort'],
  local: ['max_tokens', 'max_completion_tokens', 'reasoning_effort'],
};
/** The field that carries reasoning, in a reply and when that goes back. */
const REASONING: Partial<Record<FakeProvider, string>> = {
  openrouter: 'reasoning',
  deepseek: 'reasoning_content',
  ollama: 'reasoning',
  local: 'reasoning_content',
};
const FINISH_REASONS: Record<string, string> = {
  end_turn: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  refusal: 'content_filter',
};

function userBlock(part: Json, provider: FakeProvider, where: string) {
  if (part.type === 'text') return part;
  rejectIf(provider === 'deepseek', `${where}: unknown variant \`${part.type}\`, expected \`text\``);
  if (part.type === 'image_url') return mediaBlock('image', part.image_url?.url, where);
  rejectIf(part.type !== 'file' || !['openai', 'openrouter'].includes(provider), `${where}: invalid message format`);
  return mediaBlock('document', part.file?.file_data, where);
}

function assistantBlocks(message: Json, body: Json, provider: FakeProvider, where: string) {
  const { content, tool_calls: calls, reasoning_details: details = [] } = message;
  const own = [REASONING[provider] ?? [], provider === 'openrouter' ? 'reasoning_details' : []].flat();
  rejectUnknownFields(message, ['role', 'content', 'tool_calls', ...own], `${where}.`);
  rejectIf(typeof content !== 'string', `${where}: content must be a string`);
  rejectIf(calls ? calls.length === 0 : !content.trim(), `${where}: needs content or calls`);
  rejectIf(
    provider === 'deepseek' && body.tools && typeof message.reasoning_content !== 'string',
    `${where}: the reasoning_content must be passed back to the API`,
  );
  for (const { text, signature } of details)
    rejectIf(signature !== sealed(body.model, text), `${where}: invalid signature`);
  if (provider === 'gemini' && calls) {
    const signatures = [sealed(body.model, calls[0].function.name), 'skip_thought_signature_validator'];
    const signature = calls[0].extra_content?.google?.thought_signature;
    rejectIf(!signatures.includes(signature), `${where}: Function call is missing a valid thought_signature`);
  }
  return [
    ...(content ? [{ type: 'text', text: content }] : []),
    ...(calls ?? []).map((call: Json) => {
      rejectUnknownFields(
        call,
        ['id', 'type', 'function', ...(provider === 'gemini' ? ['extra_content'] : [])],
        `${where}.`,
      );
      return callBlock(call.id, call.function.name, call.function.arguments, where);
    }),
  ];
}

export const chat: Dialect = {
  read(body, provider) {
    rejectUnknownFields(body, [...FIELDS, ...OWN_FIELDS[provider]], '');
    rejectIf(!body.stream || !body.stream_options?.include_usage, 'The fake only streams, with usage');
    rejectIf(body.tools?.length === 0, 'tools: must not be empty');
    rejectIf(
      provider === 'openai' && body.tools && body.reasoning_effort,
      'Tools with reasoning_effort need /v1/responses',
    );
    const effort = body.reasoning_effort ?? body.reasoning?.effort ?? 'low';
    rejectIf(!['low', 'medium', 'high'].includes(effort), `Unsupported effort ${effort}`);
    for (const [at, tool] of (body.tools ?? []).entries()) {
      rejectUnknownFields(tool.function, ['name', 'description', 'parameters'], `tools.${at}.`);
      checkFunction(tool.function, `tools.${at}`);
    }
    const messages = body.messages.flatMap((message: Json, at: number): Message[] => {
      const { role, content } = message;
      const where = `messages.${at}`;
      if (role === 'system' && at === 0) return [];
      rejectIf(role !== 'tool' && role === body.messages[at - 1]?.role, `${where}: roles must alternate`);
      if (role === 'assistant') return [{ role, content: assistantBlocks(message, body, provider, where) }];
      if (role === 'tool') {
        rejectIf(typeof content !== 'string' || !content, `${where}: a result must be text`);
        return [{ role: 'user', content: [resultBlock(message.tool_call_id, [{ type: 'text', text: content }])] }];
      }
      rejectIf(role !== 'user' || content.length === 0, `${where}: unexpected or empty ${role} message`);
      const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
      return [{ role, content: parts.map((part: Json) => userBlock(part, provider, where)) }];
    });
    const system = body.messages[0]?.role === 'system' ? body.messages[0].content : undefined;
    return { model: body.model, system, tools: body.tools?.map((tool: Json) => tool.function), messages };
  },

  steps(parts, { model, inputTokens }, provider) {
    const chunk = (delta: Json, finish_reason: string | null = null) => ({
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta, finish_reason }],
    });
    const send = (event: Json): Step => ({ kind: 'event', event });
    const slices = (text: string, delta: (slice: string) => Json): Step => ({
      kind: 'slices',
      text,
      event: (slice) => chunk(delta(slice)),
    });
    const detail = (fields: Json) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const field = REASONING[provider];
    let calls = 0;
    const steps = parts.flatMap((part): Step[] => {
      if (isControl(part)) return [part];
      if (part.kind === 'text' || part.kind === 'thinking') {
        const isSigned = part.kind === 'thinking' && provider === 'openrouter';
        const name = part.kind === 'text' ? 'content' : field;
        const pieces = part.pieces.flatMap((piece): Step[] => {
          if (typeof piece !== 'string') return isControl(piece) ? [piece] : [];
          return name ? [slices(piece, (text) => ({ [name]: text, ...(isSigned && detail({ text })) }))] : [];
        });
        return isSigned ? [...pieces, send(chunk(detail({ signature: sealed(model, joined(part.pieces)) })))] : pieces;
      }
      if (part.kind !== 'tool-use') return [];
      const { name, json, id = newId('call') } = part;
      const index = calls++;
      if (provider === 'gemini') {
        const signed = index === 0 && { extra_content: { google: { thought_signature: sealed(model, name) } } };
        return [
          send(chunk({ tool_calls: [{ id, type: 'function', function: { name, arguments: json }, ...signed }] })),
        ];
      }
      return [
        send(chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] })),
        slices(json, (text) => ({ tool_calls: [{ index, function: { arguments: text } }] })),
      ];
    });
    const stop =
      parts.find((part) => part.kind === 'stop')?.reason ??
      (calls > 0 && provider !== 'gemini' ? 'tool_use' : 'end_turn');
    const usage = {
      prompt_tokens: inputTokens,
      completion_tokens: 10,
      ...parts.find((part) => part.kind === 'usage')?.usage,
    };
    return [
      ...steps,
      send(chunk({}, FINISH_REASONS[stop] ?? stop)),
      send({ choices: [], usage }),
      { kind: 'recorded', sse: 'data: [DONE]\n\n' },
    ];
  },
};
