/**
 * The privacy check of a chat's history when it goes to another destination. What one model has seen may have become
 * private since, and the next has not seen it. Any later reply may quote it, so the next model is given the turns before
 * it, and after that only the user's words. The thread keeps everything.
 */
import { type ChatEvent, type EventOf, eventsOf, indexOfTurn, startsTurn } from '../chat/events';
import { toMessages } from '../chat/messages';
import { unanswered } from '../chat/unsent';
import { destinationOf, FIRST_CONNECTION, type Target } from '../model/connection';
import { capabilitiesOf } from '../model/catalogue';
import { transcript } from './transcript';
import type { Turn } from './turn';
import { judgeAnswered, reportWithheld } from './withhold';

const LEFT_OUT =
  '[From here on your replies and the results of your calls are withheld: a note that they may quote has since become ' +
  'private or is gone. Changes that you made stand. These are the messages of the user, all answered but maybe the last.]';

const isByModel = (event: ChatEvent): event is EventOf<'assistant-message' | 'compacted'> =>
  event.type === 'assistant-message' || (event.type === 'compacted' && !event.leavesOutFrom);

/** These are still to be sent, and so meet the check of every request. */
const waitingBriefings = (events: readonly ChatEvent[]): Set<ChatEvent> =>
  new Set(eventsOf(unanswered(events), 'briefed'));

function hasMoved(events: readonly ChatEvent[], target: Target): boolean {
  const here = destinationOf(target);
  // Replies that name no destination are from the time of one connection.
  const unnamed = target.connection.id === FIRST_CONNECTION ? here : '';
  const isElsewhere = (event: ChatEvent): boolean => isByModel(event) && (event.destination ?? unnamed) !== here;
  const last = events.findLast((event) => isByModel(event) || event.type === 'thinking-dropped');
  // Sync can put another device's turns before our last reply, and then drops the thinking.
  return last?.type === 'thinking-dropped' ? events.some(isElsewhere) : last !== undefined && isElsewhere(last);
}

/** The events less those that an earlier move has already left out. */
function stillTold(events: readonly ChatEvent[]): ChatEvent[] {
  let told: ChatEvent[] = [];
  for (const event of events.slice(events.findIndex(startsTurn))) {
    const from = event.type === 'compacted' ? indexOfTurn(told, event.leavesOutFrom) : -1;
    if (from >= 0) {
      const waiting = waitingBriefings(told);
      told = told.filter((each, at) => at < from || each.type === 'user-message' || waiting.has(each));
    }
    told.push(event);
  }
  return told;
}

/** `events` from the turn at `from` on are told only by the user's words. */
function summaryOf(events: readonly ChatEvent[], from: number, { model, connection }: Target): string {
  const lastTurn = events.slice(events.findLastIndex(startsTurn));
  const stillToSend = new Set(lastTurn.slice(lastTurn.findLastIndex(({ type }) => type === 'assistant-message') + 1));
  const words = eventsOf(events.slice(from), 'user-message')
    .filter((message) => !stillToSend.has(message))
    .map(({ draft, sentText = draft.text }) => `[user]\n${sentText}`);
  const capabilities = capabilitiesOf(model, connection);
  const before = transcript(toMessages(events.slice(0, from), capabilities), capabilities.contextWindow / 2);
  return [before, LEFT_OUT, ...words].join('\n\n').trim();
}

export async function withholdFromNewDestination(turn: Turn): Promise<void> {
  const { log, target, signal } = turn;
  if (!hasMoved(log.events, target)) return;
  const waiting = waitingBriefings(log.events);
  const verdicts = await judgeAnswered(
    turn,
    stillTold(log.events).filter((event) => !waiting.has(event)),
  );
  signal.throwIfAborted();
  const revisions = new Map(
    verdicts.flatMap(({ event, revised }) => (revised === event ? [] : [[event, revised] as const])),
  );
  const firstPrivate = verdicts.findIndex(({ isPrivate }) => isPrivate);
  const turnId = verdicts
    .slice(0, firstPrivate + 1)
    .map(({ event }) => event)
    .findLast(startsTurn)?.id;
  if (revisions.size > 0) log.revise(revisions);
  if (turnId === undefined) return;

  reportWithheld(
    turn,
    verdicts.flatMap(({ withheld }) => withheld),
  );
  const told = stillTold(log.events);
  const from = indexOfTurn(told, turnId);
  if (told.slice(from).some(({ type }) => type === 'assistant-message' || type === 'compacted'))
    log.append({ type: 'compacted', summary: summaryOf(told, from, target), leavesOutFrom: turnId });
}
