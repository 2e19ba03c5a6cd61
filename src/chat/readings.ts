import type { Reading } from '../citations/anchor';
import { afterMove, readingsIn } from '../citations/readings';
import type { ChatEvent } from './events';
import { changesIn, outputsOf } from './history';

/** Every reply of a chat asks for those of all events before it. */
const known = new WeakMap<ChatEvent, Reading[]>();

function readingsAt(event: ChatEvent): Reading[] {
  const readings = known.get(event) ?? outputsOf(event).flatMap((output) => readingsIn(output, event.at));
  known.set(event, readings);
  return readings;
}

/** What the model had been given when it wrote a reply, oldest first. For one that is not in the log yet, all so far. */
export function readingsBefore(events: readonly ChatEvent[], replyId?: string): Reading[] {
  let readings: Reading[] = [];
  for (const event of events) {
    if (event.type === 'assistant-message' && event.id === replyId) break;
    readings.push(...readingsAt(event));
    for (const { from, path } of changesIn([event])) if (from) readings = afterMove(readings, from, path, event.at);
  }
  return readings;
}
