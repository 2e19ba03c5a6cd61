import type { Step } from '../compose';
import { isControl } from '../script';
import { type Json, type Message, newId, rejectIf, rejectUnknownFields } from '../wire';
import { callBlock, checkFunction, type Dialect, joined, mediaBlock, resultBlock, sealed } from './dialect';

const FIELDS = [
  'model',
  'input',
  'instructions',
  'stream',
  'store',
  'max_output_tokens',
  'tools',
  'reasoning',
  'include',
];
const INCOMPLETE: Record<string, string> = { max_tokens: 'max_output_tokens', refusal: 'content_filter' };

function inputBlocks(content: string | Json[], where: string): Json[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return content.map((part) => {
    if (part.type === 'input_text') return { type: 'text', text: part.text };
    if (part.type === 'input_image') return mediaBlock('image', part.image_url, where);
    rejectIf(part.type !== 'input_file' || !part.filename, `${where}: invalid part ${part.type}`);
    return mediaBlock('document', part.file_data, where);
  });
}

/** The id of an item that followed reasoning ends in that reasoning's id. */
function checkReasoning(input: Json[], at: number, model: string) {
  const { type, id = '', encrypted_content: encrypted, summary } = input[at]!;
  if (type === 'reasoning') {
    rejectIf(!Array.isArray(summary), `input.${at}: summary is required`);
    rejectIf(encrypted !== sealed(model, id), `The encrypted content for item ${id} could not be verified.`);
    rejectIf(
      !input[at + 1]?.id?.endsWith(id),
      `Item '${id}' of type 'reasoning' was provided without its required following item.`,
    );
  }
  const [, needed] = /_after_(.*)$/.exec(id) ?? [];
  rejectIf(
    needed && !input.some((item) => item.id === needed),
    `Item '${id}' was provided without its required 'reasoning' item.`,
  );
}

export const responses: Dialect = {
  read(body) {
    rejectUnknownFields(body, FIELDS, '');
    rejectIf(!body.stream, 'The fake only streams');
    rejectIf(body.store !== false, 'Without store: false the server would keep the notes');
    rejectIf(body.max_output_tokens < 16, 'max_output_tokens: the minimum is 16');
    rejectIf(body.reasoning && !/gpt-(5|oss)|^o\d/.test(body.model), "Unsupported parameter: 'reasoning.effort'");
    rejectIf(body.reasoning?.effort === 'max', "Unsupported value: 'max'");
    for (const [at, tool] of (body.tools ?? []).entries()) {
      checkFunction(tool, `tools.${at}`);
      rejectIf(
        tool.type !== 'function' || tool.strict !== false,
        `tools.${at}: the schema is not valid in strict mode`,
      );
    }
    const messages = body.input.flatMap((item: Json, at: number): Message[] => {
      const where = `input.${at}`;
      checkReasoning(body.input, at, body.model);
      if (item.type === 'reasoning') return [];
      if (item.type === 'function_call')
        return [{ role: 'assistant', content: [callBlock(item.call_id, item.name, item.arguments, where)] }];
      if (item.type === 'function_call_output')
        return [{ role: 'user', content: [resultBlock(item.call_id, inputBlocks(item.output, where))] }];
      rejectIf(item.type !== 'message', `${where}: unknown type ${item.type}`);
      if (item.role === 'user' || typeof item.content === 'string')
        return [{ role: item.role, content: inputBlocks(item.content, where) }];
      rejectIf(
        item.content.some(({ type }: Json) => type !== 'output_text'),
        `${where}: a reply holds output_text`,
      );
      rejectIf(!item.id || !item.status || !item.phase, `${where}: an item must go back whole`);
      return [{ role: 'assistant', content: item.content.map(({ text }: Json) => ({ type: 'text', text })) }];
    });
    return { model: body.model, system: body.instructions, tools: body.tools, messages };
  },

  steps(parts, { model, inputTokens }) {
    const send = (type: string, fields: Json): Step => ({
      kind: 'event',
      event: { type: `response.${type}`, ...fields },
    });
    const output: Json[] = [];
    const idFor = (prefix: string) => {
      const reasoning = output.findLast(({ type }) => type === 'reasoning');
      return newId(prefix) + (reasoning ? `_after_${reasoning.id}` : '');
    };
    const streamed = (item: Json, empty: Json, type: string, pieces: (string | { kind: string })[]): Step[] => {
      const output_index = output.push(item) - 1;
      const event = (delta: string) => ({ type: `response.${type}.delta`, output_index, delta });
      return [
        send('output_item.added', { output_index, item: { ...item, ...empty } }),
        ...pieces.flatMap((piece): Step[] =>
          typeof piece === 'string' ? [{ kind: 'slices', text: piece, event }] : isControl(piece) ? [piece] : [],
        ),
        send('output_item.done', { output_index, item }),
      ];
    };
    const steps = parts.flatMap((part): Step[] => {
      if (isControl(part)) return [part];
      if (part.kind === 'thinking') {
        const id = newId('rs');
        const summary = [{ type: 'summary_text', text: joined(part.pieces) }];
        const item = { type: 'reasoning', id, summary, encrypted_content: sealed(model, id) };
        return streamed(item, { summary: [], encrypted_content: 'partial' }, 'reasoning_summary_text', part.pieces);
      }
      if (part.kind === 'text') {
        const content = [{ type: 'output_text', text: joined(part.pieces), annotations: [] }];
        const item = {
          type: 'message',
          id: idFor('msg'),
          role: 'assistant',
          status: 'completed',
          phase: 'commentary',
          content,
        };
        return streamed(item, { content: [] }, 'output_text', part.pieces);
      }
      if (part.kind !== 'tool-use') return [];
      const { name, json, id: call_id = newId('call') } = part;
      const item = { type: 'function_call', id: idFor('fc'), status: 'completed', call_id, name, arguments: json };
      return streamed(item, { arguments: '' }, 'function_call_arguments', [json]);
    });
    const reason = INCOMPLETE[parts.find((part) => part.kind === 'stop')?.reason ?? ''];
    const status = reason ? 'incomplete' : 'completed';
    const usage = {
      input_tokens: inputTokens,
      output_tokens: 10,
      ...parts.find((part) => part.kind === 'usage')?.usage,
    };
    return [
      ...steps,
      send(status, { response: { status, output, usage, incomplete_details: reason ? { reason } : null } }),
    ];
  },
};
