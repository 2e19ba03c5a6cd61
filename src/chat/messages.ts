import type {
  BetaContentBlockParam as Param,
  BetaImageBlockParam,
  BetaTextBlockParam,
  BetaToolResultBlockParam,
  BetaToolUseBlock,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Block, Message } from '../model/model';
import type { Content } from '../tools/tool';
import type { Attachment } from './draft';
import { startsTurn, type ChatEvent, type EventOf } from './events';

/** What the request that these messages go into can carry. */
export interface Audience {
  setup: string;
  native: boolean;
  webSearch: boolean;
  computer: boolean;
  pdfs: boolean;
}

const UNANSWERED =
  'Interrupted before a result was recorded. It may or may not have taken effect; check before you repeat it.';

/** Failures that the request's own content can cause, and would cause again. */
const REJECTIONS = new Set(['too-large', 'context-full', 'invalid-request']);

const text = (value: string): BetaTextBlockParam => ({ type: 'text', text: value });

function contentParams(content: readonly Content[]): (BetaTextBlockParam | BetaImageBlockParam)[] {
  return content.flatMap((part): (BetaTextBlockParam | BetaImageBlockParam)[] => {
    if (part.type === 'text') return part.text.trim() === '' ? [] : [text(part.text)];
    return [{ type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.base64 } }];
  });
}

/** Whatever comes from the vault is left to the briefing, which checks it for privacy. */
function attachmentParams(attachment: Attachment, { pdfs }: Audience): Param[] {
  if (attachment.kind === 'image') return contentParams([{ type: 'image', ...attachment }]);
  if (attachment.kind === 'text') {
    return [text(`<attached_file name=${JSON.stringify(attachment.name)}>\n${attachment.text}\n</attached_file>`)];
  }
  if (attachment.kind !== 'pdf' || !pdfs) return [];
  const source = { type: 'base64', media_type: 'application/pdf', data: attachment.base64 } as const;
  return [{ type: 'document', title: attachment.name, source }];
}

function resultParam(
  call: BetaToolUseBlock,
  finished: EventOf<'tool-finished'> | undefined,
  { computer, native }: Audience,
): BetaToolResultBlockParam {
  const failed = finished?.outcome.kind !== 'ran';
  const content = contentParams(finished?.output.content ?? [{ type: 'text', text: UNANSWERED }]).filter(
    (part) => !failed || part.type === 'text',
  );
  // Some servers ignore the flag, and the model must not take a refusal for a success.
  if (failed && !native) content.unshift(text('The call failed.\n'));
  return {
    type: 'tool_result',
    tool_use_id: call.id,
    content: content.length > 0 ? content : [text('(no output)')],
    ...(failed && { is_error: true }),
    ...(call.toolset_name && computer && { toolset_name: call.toolset_name }),
  };
}

const isThinking = ({ type }: Block): boolean => type === 'thinking' || type === 'redacted_thinking';

/** Other servers may know only the oldest kinds of block, and only their first fields. */
function plain(block: Block): Param[] {
  if (block.type === 'text') return [text(block.text)];
  if (block.type === 'tool_use') return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input }];
  return block.type === 'thinking' && block.thinking ? [block] : [];
}

/** A block as this audience accepts it, which is unchanged unless the model or the tools have changed. */
function replayed(block: Block, { native, webSearch, computer }: Audience): Block[] {
  if (!native) return plain(block) as Block[];
  // A local server may have stood in for this model, and Claude refuses thinking that it did not sign.
  if (block.type === 'compaction' || (block.type === 'thinking' && !block.signature)) return [];
  if (!webSearch && (block.type === 'server_tool_use' || block.type === 'web_search_tool_result')) return [];
  if (!webSearch && block.type === 'text') return [{ ...block, citations: null }];
  if (!computer && block.type === 'tool_use' && block.toolset_name) return [{ ...block, toolset_name: undefined }];
  return [block];
}

/** The API takes no blank text and no message that ends in thinking. Blanks before thinking are signed, and stay. */
function tidied(blocks: readonly Block[]): Block[] {
  const isBlank = (block: Block): boolean => block.type === 'text' && block.text.trim() === '';
  const said = blocks.slice(0, blocks.findLastIndex((block) => !isThinking(block) && !isBlank(block)) + 1);
  const lastThinking = said.findLastIndex(isThinking);
  return said.filter(
    (block, index) => !isBlank(block) || (index < lastThinking && block.type === 'text' && block.text !== ''),
  );
}

/** Ids of the server tool calls that have no result. */
export function openServerCalls(blocks: readonly (Block | Param)[]): Set<string> {
  const open = new Set<string>();
  for (const block of blocks) {
    if (block.type === 'server_tool_use') open.add(block.id);
    else if ('tool_use_id' in block) open.delete(block.tool_use_id);
  }
  return open;
}

/** One reply with the results of its calls, and what was said to the model before it. */
interface Exchange {
  said: Param[];
  blocks: Block[];
  results: Map<string, EventOf<'tool-finished'>>;
}

/** A signature binds the setup and all earlier messages, so only the latest unbroken run of thinking is valid. */
export const breaksThinking = (event: ChatEvent, { setup }: Audience): boolean =>
  event.type === 'thinking-dropped' || (event.type === 'assistant-message' && event.setup !== setup);

function toExchanges(events: readonly ChatEvent[], audience: Audience): Exchange[] {
  const lastBreak = events.findLastIndex((event) => breaksThinking(event, audience));
  let exchanges: Exchange[] = [];
  let said: Param[] = [];
  /** How much of `said` is from earlier turns, and how much has been briefed. */
  let [carried, briefed] = [0, 0];
  let rejected = false;

  for (const [index, event] of events.entries()) {
    if (startsTurn(event)) {
      if (rejected) said = said.filter(({ type }) => type === 'text');
      carried = briefed = said.length;
    }
    switch (event.type) {
      case 'user-message':
        said.push(...event.draft.attachments.flatMap((attachment) => attachmentParams(attachment, audience)));
        said.push(
          text(event.draft.text.trim() === '' ? '(The user sent no text.)' : (event.sentText ?? event.draft.text)),
        );
        break;
      case 'briefed':
        // Context goes before the question that it belongs to.
        said.splice(briefed, 0, ...event.parts.flatMap(({ content }) => contentParams(content)));
        briefed = said.length;
        break;
      case 'assistant-message': {
        const blocks = event.blocks.filter((block) => index > lastBreak || !isThinking(block));
        exchanges.push({ said, blocks: blocks.flatMap((block) => replayed(block, audience)), results: new Map() });
        [said, carried, briefed] = [[], 0, 0];
        break;
      }
      case 'tool-finished':
        exchanges.at(-1)?.results.set(event.callId, event);
        break;
      case 'passages-found':
        said = said.slice(0, carried);
        break;
      case 'compacted':
        exchanges = [];
        said = [text(`<earlier_conversation>\n${event.summary}\n</earlier_conversation>`), ...said.slice(carried)];
        briefed += 1 - carried;
        carried = 1;
        break;
      case 'turn-ended':
        rejected = event.end.kind === 'failed' && REJECTIONS.has(event.end.failure);
        break;
    }
  }
  return [...exchanges, { said, blocks: [], results: new Map() }];
}

/** The messages of the next request. For a longer log and the same audience, the earlier ones stay the same. */
export function toMessages(events: readonly ChatEvent[], audience: Audience): Message[] {
  const exchanges = toExchanges(events, audience);
  const open = openServerCalls(exchanges.flatMap(({ blocks }) => blocks));
  const lastSaid = exchanges.findLastIndex(({ said }) => said.length > 0);
  const messages: Message[] = [];
  const add = (role: Message['role'], content: Param[]): void => {
    const last = messages.at(-1);
    if (role === 'user' && last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  };

  for (const [index, { said, blocks, results }] of exchanges.entries()) {
    // Only tool results may follow an unfinished web search, so once anything else has, the search is left out.
    const abandoned = (block: Block): boolean =>
      block.type === 'server_tool_use' && open.has(block.id) && index < lastSaid;
    const reply = tidied(blocks.filter((block) => !abandoned(block)));
    const calls = reply.filter((block) => block.type === 'tool_use');
    add('user', said);
    add('assistant', reply);
    add(
      'user',
      calls.map((call) => resultParam(call, results.get(call.id), audience)),
    );
  }
  return messages;
}
