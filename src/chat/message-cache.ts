import equal from 'fast-deep-equal';
import type { Message } from '../model/model';
import type { ChatEvent } from './events';
import { breaksThinking, openServerCalls, toMessages, type Audience } from './messages';

/** The messages for the first `count` events, of which `last` is the last. */
interface Prefix {
  count: number;
  last?: ChatEvent;
  audience?: Audience;
  messages: readonly Message[];
}

const NONE: Prefix = { count: 0, messages: [] };

/** Nothing that is said later joins these messages or takes a web search out of them. */
const isComplete = (messages: readonly Message[]): boolean =>
  messages.at(-1)?.role === 'assistant' && openServerCalls(messages.flatMap(({ content }) => content)).size === 0;

/** Gives what `toMessages` gives, but builds the messages of finished turns only once. */
export class MessageCache {
  private prefix = NONE;

  messages(events: readonly ChatEvent[], audience: Audience): Message[] {
    const reachesBack = (event: ChatEvent): boolean => event.type === 'compacted' || breaksThinking(event, audience);
    const { count, last, audience: builtFor } = this.prefix;
    if (events[count - 1] !== last || !equal(builtFor, audience) || events.slice(count).some(reachesBack)) {
      this.prefix = NONE;
    }
    const finished = events.findLastIndex((event) => event.type === 'turn-ended' && event.end.kind === 'done') + 1;
    if (finished > this.prefix.count && !events.slice(finished).some(reachesBack)) {
      const added = toMessages(events.slice(this.prefix.count, finished), audience);
      const messages = [...this.prefix.messages, ...added];
      if (isComplete(added)) this.prefix = { count: finished, last: events[finished - 1], audience, messages };
    }
    return [...this.prefix.messages, ...toMessages(events.slice(this.prefix.count), audience)];
  }
}
