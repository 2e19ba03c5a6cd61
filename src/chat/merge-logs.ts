/** Merges a chat in memory with its file after sync has changed it. Only a rewind or Retry removes events. */
import { byNumberedId } from '../platform/collections';
import { byTurn, isFileEvent, startsTurn, type ChatEvent } from './events';
import { changesIn } from './history';
import { isRetryComplete, withoutOldReplies } from './retry';

type Events = readonly ChatEvent[];

function identityOf(event: ChatEvent): string {
  if ('id' in event) return event.id;
  if (isFileEvent(event)) return `${event.type} ${changesIn([event])[0]?.id}`;
  const detail = event.type === 'notice' ? event.notice.kind : 'callId' in event ? event.callId : '';
  return `${event.type} ${event.at} ${detail}`;
}

/** The same event has the same key on every device. */
const keyed = (events: Events): Map<string, ChatEvent> => byNumberedId(events, identityOf);

const writtenAt = (event: ChatEvent): number => event.revisedAt ?? event.at;

export const startsWith = (events: Events, start: Events): boolean =>
  start.every((event, index) => {
    const other = events[index];
    return other && identityOf(other) === identityOf(event) && writtenAt(other) === writtenAt(event);
  });

/** Removes turns as a rewind does: their file events stay. */
function withoutTurns(events: Events, cut: ReadonlySet<string>): Events {
  const last = events.findLastIndex((event) => startsTurn(event) && cut.has(event.id));
  let isCut = false;
  return events.filter((event, index) => {
    if (startsTurn(event)) isCut = cut.has(event.id);
    return isCut ? isFileEvent(event) : event.type !== 'queue-changed' || index > last;
  });
}

function mergeTurn(ours: Events, theirs: Events): Events {
  const [own, other] = [keyed(ours), keyed(theirs)];
  const keys = [...new Set([...own.keys(), ...other.keys()])];
  const latest = (key: string): ChatEvent => {
    const [a, b] = [own.get(key), other.get(key)];
    return a && (!b || writtenAt(a) >= writtenAt(b)) ? a : (b as ChatEvent);
  };
  if (keys.length === other.size) return [...other.keys()].map(latest);
  if (keys.length === own.size) return keys.map(latest);
  return keys.map(latest).sort((a, b) => Number(startsTurn(b)) - Number(startsTurn(a)) || a.at - b.at);
}

/** `cut` holds the turns that were rewound on either side. The turn that is `running` here stays the last. */
export function mergeLogs(ours: Events, theirs: Events, cut: ReadonlySet<string>, running?: string): ChatEvent[] {
  const gone = new Set([...cut].filter((id) => id !== running));
  const [own, other] = [byTurn(withoutTurns(ours, gone)), byTurn(withoutTurns(theirs, gone))];
  const stored = [...other.keys()];
  const shared = stored.slice(0, stored.findLastIndex((id) => own.has(id)) + 1);
  const startOf = (id: string): number => (own.get(id) ?? other.get(id))?.[0]?.at ?? 0;
  const added = [...stored.slice(shared.length), ...[...own.keys()].filter((id) => !other.has(id))];
  const order = [...shared, ...added.sort((a, b) => startOf(a) - startOf(b))];
  order.sort((a, b) => Number(a === running) - Number(b === running));

  const merged = order.flatMap((id) => {
    const here = own.get(id) ?? [];
    // A device that opens a chat in mid-turn marks the turn as interrupted.
    const there = (other.get(id) ?? []).filter(
      (event) =>
        id !== running || event.type !== 'turn-ended' || here.some((each) => identityOf(each) === identityOf(event)),
    );
    const turn = mergeTurn(here, there);
    return isRetryComplete(turn) ? withoutOldReplies(turn) : turn;
  });
  // A rewind moves file events to the turn before, which may not be the same one on both sides.
  const seen = new Set<string>();
  return merged.filter((event) => !isFileEvent(event) || seen.size < seen.add(identityOf(event)).size);
}
