import type {
  ResponseCreateParamsStreaming as Params,
  ResponseInputContent as Part,
  ResponseInputItem as Item,
  ResponseOutputMessage,
} from 'openai/resources/responses/responses';
import { effortFor, type ModelCapabilities } from '../catalogue';
import { type Block, dataUrl, isSubstantial, lastSetupChange, type Result, type UserPart } from '../message';
import type { ModelRequest } from '../model';
import { functionsOf, outputLimit, resultText } from './parts';

function partOf(part: Exclude<UserPart, Result>): Part {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image')
    return { type: 'input_image', image_url: dataUrl(part.mediaType, part.base64), detail: 'auto' };
  return { type: 'input_file', filename: part.name, file_data: dataUrl('application/pdf', part.base64) };
}

function resultItem(result: Result): Item {
  const text = resultText(result);
  const images = result.content.filter(({ type }) => type === 'image').map(partOf);
  const output = images.length > 0 ? [partOf({ type: 'text', text }), ...images] : text;
  return { type: 'function_call_output', call_id: result.callId, output };
}

function userItems(content: readonly UserPart[]): Item[] {
  const parts = content.flatMap((part) => (part.type !== 'result' && isSubstantial(part) ? partOf(part) : []));
  return [
    ...content.flatMap((part) => (part.type === 'result' ? resultItem(part) : [])),
    ...(parts.length > 0 ? [{ type: 'message', role: 'user', content: parts } as const] : []),
  ];
}

/** An item's id ties it to the reasoning before it, so another model's reply goes back with neither. */
function replyItems(blocks: readonly Block[], isOwn: boolean): Item[] {
  // Reasoning is refused unless something follows it.
  return blocks.slice(0, blocks.findLastIndex(isSubstantial) + 1).flatMap((block): Item[] => {
    const item = isOwn ? (block.payload?.responses as object | undefined) : undefined;
    if (block.type === 'call') {
      const { id, name, input } = block;
      return [{ ...item, type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }];
    }
    if (block.type !== 'text') return item ? [item as Item] : [];
    if (item)
      return [
        { ...(item as ResponseOutputMessage), content: [{ type: 'output_text', text: block.text, annotations: [] }] },
      ];
    return isSubstantial(block) ? [{ type: 'message', role: 'assistant', content: block.text }] : [];
  });
}

export function responsesParams(request: ModelRequest, capabilities: ModelCapabilities): Params {
  const { model, system, messages, setup } = request;
  const [functions, effort] = [functionsOf(request), effortFor(capabilities, request.effort)];
  const lastChange = lastSetupChange(messages, setup);
  return {
    model,
    stream: true,
    // The chat is kept here, and not on the server.
    store: false,
    max_output_tokens: outputLimit(request, capabilities),
    ...(effort && { reasoning: { effort, summary: 'auto' }, include: ['reasoning.encrypted_content'] }),
    // Strict mode cannot describe an input with optional fields or free keys.
    ...(functions.length > 0 && { tools: functions.map((each) => ({ type: 'function', ...each, strict: false })) }),
    ...(system.trim() && { instructions: system }),
    input: messages.flatMap(({ role, content }, at) =>
      role === 'user' ? userItems(content) : replyItems(content, at > lastChange),
    ),
  };
}
