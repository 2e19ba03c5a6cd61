import type { ModelCapabilities } from '../model/catalogue';
import type { Block, Call, Content, Message, Result, UserPart } from '../model/message';
import type { Attachment } from './draft';
import { startsTurn, type ChatEvent, type EventOf } from './events';

const UNANSWERED =
  'Interrupted before a result was recorded. It may or may not have taken effect; check before you repeat it.';

/** Failures that the request's own content can cause, and would cause again. */
const REJECTIONS = new Set(['too-large', 'context-full', 'invalid-request']);

const text = (value: string): Content => ({ type: 'text', text: value });

/** Whatever comes from the vault is left to the briefing, which checks it for privacy. */
function attachmentParts(attachment: Attachment, pdfs: boolean): UserPart[] {
  if (attachment.kind === 'text') {
    return [text(`<attached_file name=${JSON.stringify(attachment.name)}>\n${attachment.text}\n</attached_file>`)];
  }
  if (attachment.kind === 'image') return [{ type: 'image', ...attachment }];
  return attachment.kind === 'pdf' && pdfs ? [{ type: 'pdf', ...attachment }] : [];
}

function resultOf({ id, toolset }: Call, finished: EventOf<'tool-finished'> | undefined): Result {
  const content = finished?.output.content ?? [text(UNANSWERED)];
  return { type: 'result', callId: id, toolset, content, failed: finished?.outcome.kind !== 'ran' };
}

const NO_IMAGE = text('[An image is left out here, because this model takes none.]');

function withoutImages(part: UserPart): UserPart {
  if (part.type !== 'result') return part.type === 'image' ? NO_IMAGE : part;
  return { ...part, content: part.content.map((each) => (each.type === 'image' ? NO_IMAGE : each)) };
}

/** One reply, with the input before it and the results of its calls. */
interface Step {
  input: UserPart[];
  reply: readonly Block[];
  setup?: string;
  results: Map<string, EventOf<'tool-finished'>>;
}

/** The messages of the next request. Every call has a result. A longer log begins with the same messages. */
export function toMessages(
  events: readonly ChatEvent[],
  { pdfs, images = true }: Pick<ModelCapabilities, 'pdfs'> & Partial<ModelCapabilities>,
): Message[] {
  const dropped = events.findLastIndex(({ type }) => type === 'thinking-dropped');
  let steps: Step[] = [];
  let input: UserPart[] = [];
  /** How much of `input` is from earlier turns, and how much has been briefed. */
  let [carried, briefed] = [0, 0];
  let rejected = false;

  for (const [index, event] of events.entries()) {
    if (startsTurn(event)) {
      if (rejected) input = input.filter(({ type }) => type === 'text');
      carried = briefed = input.length;
    }
    switch (event.type) {
      case 'user-message': {
        const { draft, sentText = draft.text } = event;
        input.push(...draft.attachments.flatMap((attachment) => attachmentParts(attachment, pdfs)));
        input.push(text(draft.text.trim() === '' ? '(The user sent no text.)' : sentText));
        break;
      }
      case 'briefed':
        // Context goes before the question that it belongs to.
        input.splice(briefed, 0, ...event.parts.flatMap(({ content }) => content));
        briefed = input.length;
        break;
      case 'assistant-message': {
        const reply = event.content.filter(({ type }) => index > dropped || type !== 'thinking');
        // Some APIs sign calls too, and without its setup nothing signed of a reply goes back.
        steps.push({ input, reply, setup: index > dropped ? event.setup : undefined, results: new Map() });
        [input, carried, briefed] = [[], 0, 0];
        break;
      }
      case 'tool-finished':
        steps.at(-1)?.results.set(event.callId, event);
        break;
      case 'passages-found':
        input = input.slice(0, carried);
        break;
      case 'compacted':
        steps = [];
        input = [text(`<earlier_conversation>\n${event.summary}\n</earlier_conversation>`), ...input.slice(carried)];
        briefed += 1 - carried;
        carried = 1;
        break;
      case 'turn-ended':
        rejected = event.end.kind === 'failed' && REJECTIONS.has(event.end.failure);
        break;
    }
  }

  const messages: Message[] = [];
  const addInput = (parts: UserPart[]): void => {
    const content = images ? parts : parts.map(withoutImages);
    const last = messages.at(-1);
    if (last?.role === 'user') last.content.push(...content);
    else if (content.length > 0) messages.push({ role: 'user', content });
  };
  for (const { input, reply, setup, results } of steps) {
    addInput(input);
    messages.push({ role: 'assistant', content: reply, setup });
    addInput(reply.filter((block) => block.type === 'call').map((call) => resultOf(call, results.get(call.id))));
  }
  addInput(input);
  return messages;
}
