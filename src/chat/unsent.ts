import type { ChatEvent } from './events';

/** The events that no reply is known to have followed in a request. Changing them breaks no signature and no cache. */
export function unanswered(events: readonly ChatEvent[]): ChatEvent[] {
  const found: ChatEvent[] = [];
  let replies = 0;
  let isTail = true;
  // Sync, or giving up a Retry, can put a turn that was never answered before a reply. Both drop the thinking.
  let isReordered = false;
  for (let index = events.length - 1; index >= 0 && (replies < 2 || isReordered); index--) {
    const event = events[index] as ChatEvent;
    if (event.type === 'thinking-dropped') isReordered = true;
    else if (event.type === 'turn-ended') isTail ||= isReordered;
    else if (event.type === 'assistant-message') [replies, isTail] = [replies + 1, false];
    else if (isTail) found.push(event);
  }
  return found.reverse();
}
