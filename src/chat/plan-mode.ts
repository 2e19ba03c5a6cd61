/** Plan is the one mode that is read back from a log, because it only forbids. */
import { byTurn, eventsOf, type ChatEvent } from './events';

function modeIn(event: ChatEvent): string | undefined {
  if (event.type === 'briefed') return event.mode;
  return event.type === 'notice' && event.notice.kind === 'mode' ? event.notice.mode : undefined;
}

export function isPlanning(events: readonly ChatEvent[]): boolean {
  const last = events.findLast(modeIn);
  return last !== undefined && modeIn(last) === 'plan';
}

const planCalls = (events: readonly ChatEvent[]): string[] =>
  eventsOf(events, 'approval-requested').flatMap(({ card, callIds }) => (card === 'plan' ? callIds : []));

/** Whether the turn was sent in Plan, or came to a plan. */
export function wasPlanned(events: readonly ChatEvent[], turnId: string): boolean {
  const turn = byTurn(events).get(turnId) ?? [];
  const replied =
    turn.find(({ type }) => type === 'assistant-message') ?? turn.findLast(({ type }) => type === 'turn-ended');
  return isPlanning(replied ? events.slice(0, events.indexOf(replied)) : events) || planCalls(turn).length > 0;
}

/** Whether discarding the replies from this turn on also discards the approval that ended its Plan mode. */
export function discardsApproval(events: readonly ChatEvent[], turnId: string): boolean {
  const discarded = events.slice(events.findIndex((event) => event.type === 'user-message' && event.id === turnId));
  const plans = planCalls(discarded);
  const approved = eventsOf(discarded, 'approval-answered').some(
    ({ callIds, answer }) => answer.choice !== 'deny' && callIds.some((id) => plans.includes(id)),
  );
  return approved && wasPlanned(events, turnId);
}
