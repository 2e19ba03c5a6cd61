import type { FakeModel } from './models';
import { advance, type Position } from './prompt';
import type { ReceivedRequest } from './received';
import type { Citation, Content, Control, Part, SearchOutcome } from './script';
import { seal, signThinking } from './signatures';
import { type Block, type Json, newId } from './wire';

/** What is sent, in order: whole events, text still to be cut into deltas, and controls. */
export type Step =
  | { kind: 'event'; event: Json }
  | { kind: 'slices'; text: string; event: (slice: string) => Json }
  | { kind: 'recorded'; sse: string }
  | Control;

interface Context {
  request: ReceivedRequest;
  model: FakeModel;
  /** The prompt, and then the reply so far. */
  positions: Position[];
  index: number;
}

const event = (type: string, fields: Json = {}): Step => ({ kind: 'event', event: { type, ...fields } });
const CONTENT_KINDS = ['text', 'thinking', 'redacted-thinking', 'tool-use', 'search', 'search-results'];
const isContent = (part: Part): part is Content => CONTENT_KINDS.includes(part.kind);
const joined = (pieces: unknown[]) => pieces.filter((piece) => typeof piece === 'string').join('');

/** Turns a script into the finished message and the steps that stream it. */
export function compose(parts: Part[], request: ReceivedRequest, model: FakeModel, prompt: Position[]) {
  const positions = [...prompt];
  const content: Block[] = [];
  const steps: Step[] = [];
  let ending: Json | undefined;
  let overrides: Json = {};
  for (const part of parts) {
    if (part.kind === 'stop') ending = { stop_reason: part.reason, stop_details: part.details };
    else if (part.kind === 'usage') overrides = part.usage;
    else if (isContent(part)) {
      const index = content.length;
      const { block, empty, body = [] } = composeBlock(part, { request, model, positions, index });
      steps.push(event('content_block_start', { index, content_block: { ...block, ...empty } }), ...body);
      const cutOff =
        part.kind === 'tool-use' && part.broken && parts.some((p) => p.kind === 'stop' && p.reason === 'max_tokens');
      if (!cutOff) steps.push(event('content_block_stop', { index }));
      content.push(block);
      positions.push(advance(positions.at(-1)!, 'assistant', block));
    } else if (part.kind !== 'recorded' && part.kind !== 'http-error') steps.push(part);
  }

  const searches = content.filter(
    (block) => block.type === 'web_search_tool_result' && Array.isArray(block.content),
  ).length;
  const usage = {
    ...request.usage,
    output_tokens: positions.at(-1)!.tokens - prompt.at(-1)!.tokens,
    ...(searches > 0 && { server_tool_use: { web_search_requests: searches, web_fetch_requests: 0 } }),
    ...overrides,
  };
  const delta = { stop_reason: impliedStop(content), stop_sequence: null, stop_details: null, ...ending };
  const head = { id: newId('msg'), type: 'message', role: 'assistant', model: model.id };
  steps.push(event('message_delta', { delta, usage }), event('message_stop'));
  const opening = {
    ...head,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { ...request.usage, output_tokens: 1 },
  };
  const first = steps.findIndex(({ kind }) => kind === 'event' || kind === 'error-event' || kind === 'end-early');
  steps.splice(first, 0, event('message_start', { message: opening }), event('ping'));
  return { message: { ...head, content, ...delta, usage }, steps };
}

function impliedStop(content: Block[]) {
  if (content.some(({ type }) => type === 'tool_use')) return 'tool_use';
  return content.at(-1)?.type === 'server_tool_use' ? 'pause_turn' : 'end_turn';
}

/** The finished block, the fields that are empty when it starts, and what fills them. */
function composeBlock(part: Content, context: Context): { block: Block; empty?: Json; body?: Step[] } {
  const { request, model, positions, index } = context;
  const deltas = (type: string, field: string, text: string): Step => ({
    kind: 'slices',
    text,
    event: (slice) => ({ type: 'content_block_delta', index, delta: { type, [field]: slice } }),
  });
  const delta = (fields: Json) => event('content_block_delta', { index, delta: fields });
  const call = (block: Block, json: string) => ({
    block,
    empty: { input: {} },
    body: [deltas('input_json_delta', 'partial_json', json)],
  });
  switch (part.kind) {
    case 'text': {
      const citations: Json[] = [];
      const body = part.pieces.map((piece) => {
        if (typeof piece === 'string') return deltas('text_delta', 'text', piece);
        if (piece.kind !== 'cite-web') return piece;
        citations.push(citationOf(piece));
        return delta({ type: 'citations_delta', citation: citations.at(-1) });
      });
      const cited = citations.length > 0;
      return {
        block: { type: 'text', text: joined(part.pieces), ...(cited && { citations }) },
        empty: { text: '', ...(cited && { citations: [] }) },
        body,
      };
    }
    case 'thinking': {
      const shown = request.body.thinking?.display === 'summarized' || ['budget', 'local'].includes(model.thinking);
      const pieces = part.pieces.filter((piece) => shown || typeof piece !== 'string');
      const thinking = joined(pieces);
      const signature = signThinking(thinking, model, positions.at(-1)!);
      const body = pieces.map((piece) =>
        typeof piece === 'string' ? deltas('thinking_delta', 'thinking', piece) : piece,
      );
      return {
        block: { type: 'thinking', thinking, signature },
        empty: { thinking: '', signature: '' },
        body: [...body, delta({ type: 'signature_delta', signature })],
      };
    }
    case 'redacted-thinking':
      return { block: { type: 'redacted_thinking', data: signThinking('', model, positions.at(-1)!) } };
    case 'tool-use': {
      const { name, json, id = newId('toolu'), toolset, broken } = part;
      const input = broken ? {} : JSON.parse(json);
      return call({ type: 'tool_use', id, name, input, ...(toolset && { toolset_name: toolset }) }, json);
    }
    case 'search': {
      if (!request.toolNames.includes('web_search')) throw new Error('the request does not offer web_search');
      const input = { query: part.query };
      return call({ type: 'server_tool_use', id: newId('srvtoolu'), name: 'web_search', input }, JSON.stringify(input));
    }
    case 'search-results':
      return { block: searchResultBlock(part.outcome, positions) };
  }
}

function searchResultBlock(outcome: SearchOutcome, positions: Position[]): Block {
  const answered = new Set(positions.map(({ block }) => block.tool_use_id));
  const search = positions.find(({ block }) => block.type === 'server_tool_use' && !answered.has(block.id));
  if (!search) throw new Error('no search is waiting for results');
  const content =
    typeof outcome === 'string'
      ? { type: 'web_search_tool_result_error', error_code: outcome }
      : outcome.map(({ url, title }) => ({
          type: 'web_search_result',
          url,
          title,
          encrypted_content: seal(url),
          page_age: null,
        }));
  return { type: 'web_search_tool_result', tool_use_id: search.block.id, content };
}

function citationOf({ url, title, citedText }: Citation): Json {
  return { type: 'web_search_result_location', url, title, cited_text: citedText, encrypted_index: seal(url) };
}
