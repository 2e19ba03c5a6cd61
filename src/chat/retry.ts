/** Retry asks again within the same turn. The old replies stay in the log until the new one is complete. */
import { distinctBy } from '../platform/collections';
import type { Draft } from './draft';
import { eventsOf, isFileEvent, type ChatEvent, type EventOf } from './events';

export const isRetry = (event: ChatEvent): boolean => event.type === 'turn-resumed' && event.afresh === true;

function asMessage(event: ChatEvent): EventOf<'user-message'>[] {
  if (event.type === 'user-message') return [event];
  const note = event.type === 'approval-answered' && 'note' in event.answer && event.answer.note?.trim();
  if (!note) return [];
  const { at, callIds } = event;
  const draft = { text: note, attachments: [] };
  return [{ type: 'user-message', id: `note-${at}-${callIds[0] ?? ''}`, draft, steering: true, at }];
}

/** All that the user said in these events. A note on a card becomes a message. */
const userMessagesIn = (events: readonly ChatEvent[]): EventOf<'user-message'>[] =>
  distinctBy(events.flatMap(asMessage), ({ id }) => id);

/** Gives each attachment the time at which its path held, so that it can be followed wherever the draft goes. */
export const withPathTimes = (draft: Draft, at: number): Draft => ({
  ...draft,
  attachments: draft.attachments.map((each) => ('path' in each ? { ...each, at: each.at ?? at } : each)),
});

/** All that the user said in a turn, as one message. */
export function asOneDraft(turn: readonly ChatEvent[]): Draft {
  const drafts = userMessagesIn(turn).map(({ draft, at }) => withPathTimes(draft, at));
  const mentions = drafts.flatMap((draft) => draft.mentions ?? []);
  return {
    ...drafts[0],
    text: drafts.flatMap(({ text }) => text || []).join('\n\n'),
    attachments: drafts.flatMap(({ attachments }) => attachments),
    ...(mentions.length > 0 && { mentions }),
  };
}

/** One turn's events, of which only the user's words and the file changes are left from before its last Retry. */
export function withoutOldReplies(turn: readonly ChatEvent[]): readonly ChatEvent[] {
  const retried = turn.findLastIndex(isRetry);
  const old = turn.slice(0, Math.max(0, retried));
  const [first, ...later] = userMessagesIn(old);
  if (!first) return turn;
  // The time until Retry is not work.
  const ended: ChatEvent = { type: 'turn-ended', end: { kind: 'stopped' }, at: first.at };
  const kept = old.filter((event) => isFileEvent(event) || event.type === 'queue-changed');
  return [first, ended, ...later, ...kept, ...turn.slice(retried)];
}

const isReply = (event: ChatEvent): boolean =>
  event.type === 'passages-found' ||
  (event.type === 'assistant-message' &&
    event.content.some((block) => block.type === 'call' || (block.type === 'text' && block.text.trim() !== '')));

/** Whether the turn was asked again and has a whole new reply. */
export function isRetryComplete(turn: readonly ChatEvent[]): boolean {
  const retried = turn.findLastIndex(isRetry);
  const attempt = retried < 0 ? [] : turn.slice(retried);
  return attempt.some(isReply) && eventsOf(attempt, 'turn-ended').some(({ end }) => end.kind === 'done');
}
