import type { Block, Message, UserPart } from '../model/message';
import { clipped } from '../text/clipped';

/** No one result or attachment is allowed to crowd out the conversation. */
const PART_CHARS = 2000;

type Part = Block | UserPart;

export const partsOf = ({ content }: Message): Part[] =>
  content.flatMap((part): Part | Part[] => (part.type === 'result' ? part.content : part));

/** The conversation as plain text within `maxChars`, for when it cannot be sent as it is. */
export function transcript(messages: readonly Message[], maxChars: number): string {
  // An earlier summary is all that is left of what it replaced.
  const clip = (text: string): string => (text.startsWith('<earlier_conversation>') ? text : clipped(text, PART_CHARS));
  const describe = (part: Part): string[] => {
    if (part.type === 'call') return [`${part.name} ${JSON.stringify(part.input)}`];
    return part.type === 'text' ? [part.text] : [];
  };
  const whole = messages
    .map((message) => `[${message.role}]\n${partsOf(message).flatMap(describe).map(clip).join('\n')}`)
    .join('\n\n');
  const fitted =
    whole.length > maxChars ? `${whole.slice(0, maxChars / 4)}\n[…]\n${whole.slice(-0.75 * maxChars)}` : whole;
  return fitted.toWellFormed();
}
