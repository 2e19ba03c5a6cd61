import { isRecord } from '../platform/is-record';
import type { Block, Message } from './message';

/** What every API accepts as the id of a call. */
const PORTABLE_ID = /^[\w-]{1,40}$/;

/** A model may write calls that its own server, or the next one, would refuse to be shown again. */
export function withPortableCalls(messages: readonly Message[], setup: string | undefined): Message[] {
  const renamed = new Map<string, string>();
  const portable = (block: Block, isForeign: boolean): Block => {
    if (block.type !== 'call') return block;
    if (isForeign && !PORTABLE_ID.test(block.id)) renamed.set(block.id, `call_renamed_${renamed.size}`);
    return {
      ...block,
      id: renamed.get(block.id) ?? block.id,
      name: block.name.replace(/[^\w-]/g, '_') || 'unnamed',
      input: isRecord(block.input) ? block.input : {},
    };
  };
  return messages.map((message) => {
    if (message.role === 'assistant')
      return { ...message, content: message.content.map((block) => portable(block, message.setup !== setup)) };
    const content = message.content.map((part) =>
      part.type === 'result' ? { ...part, callId: renamed.get(part.callId) ?? part.callId } : part,
    );
    return { ...message, content };
  });
}
