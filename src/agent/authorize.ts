import { currentTurn } from '../chat/events';
import { webSources } from '../chat/history';
import type { CallOutcome } from '../chat/view';
import type { AllowedBy, Answer, Card, DenyReason } from '../permissions/approval';
import { type CardPrompt, promptsFor } from '../permissions/cards';
import { decide, type Decision } from '../permissions/decide';
import type { Effect } from '../permissions/effects';
import { chatEvents, type Turn } from './turn';

const REFUSALS: Record<DenyReason, string> = {
  private:
    'Refused: this touches a note that the user keeps private. Private notes are closed to you by every tool. ' +
    'Do not try another way; if the task needs the note, tell the user.',
  ours: "Refused: this touches Consilience's own chats, settings or keys, which no tool may reach.",
  'plan-mode':
    'Refused: Plan mode is read-only. Keep exploring with tools that only read, then call propose_plan. ' +
    'You can make changes once the user has approved the plan.',
  'not-planning': 'Refused: propose_plan is for Plan mode only. Go ahead with the work, or ask in your reply.',
};

/** A call that did not run. The message is for the model. */
export class NotAllowed extends Error {
  constructor(
    readonly outcome: CallOutcome,
    message: string,
  ) {
    super(message);
  }

  static byCode(reason: DenyReason): NotAllowed {
    return new NotAllowed({ kind: 'refused', reason }, REFUSALS[reason]);
  }

  static byUser(card: Card['kind'], note: string | undefined): NotAllowed {
    const [what, next] =
      card === 'plan'
        ? ['The user wants to keep planning, so Plan mode stays on.', 'Ask what they would like to change.']
        : ['The user denied this, so it did not happen.', 'Do not attempt it another way; ask them if you are unsure.'];
    return new NotAllowed({ kind: 'denied', note }, `${what} ${note ? `They wrote: ${note}` : next}`);
  }
}

export function decideNow(turn: Turn, effects: readonly Effect[]): Decision {
  const events = chatEvents(turn);
  const read = (some: typeof events): boolean => webSources(some).length > 0;
  return decide(effects, {
    mode: turn.mode(),
    editRules: turn.deps.settings.get().editRules,
    grants: turn.grants,
    web: read(currentTurn(events)) ? 'this-turn' : read(events) ? 'earlier-turn' : 'never',
  });
}

export type Proceed = Extract<Decision, { kind: 'proceed' }>;

/** Throws a refusal. The user may switch to Plan mode while a card waits, or between the calls that it allowed. */
export function unlessRefused(turn: Turn, effects: readonly Effect[]): Proceed {
  const decision = decideNow(turn, effects);
  if (decision.kind === 'deny') throw NotAllowed.byCode(decision.reason);
  return decision;
}

export const needsUser = (decision: Decision): boolean =>
  decision.kind === 'proceed' && decision.guards.length + decision.asks.length > 0;

/** Throws unless the effects are allowed without a card. */
export function assertNeedsNoCard(turn: Turn, effects: readonly Effect[]): void {
  if (needsUser(unlessRefused(turn, effects))) throw new Error('It needs approval.');
}

/** Throws when the user denies it. */
export async function ask(turn: Turn, { keys: _, ...question }: CardPrompt, callIds: string[]): Promise<Answer> {
  const answer = await turn.ask(question, callIds);
  if (answer.choice === 'deny') throw NotAllowed.byUser(question.card.kind, answer.note?.trim() || undefined);
  return answer;
}

/** Remembers an "always". */
export async function grant(turn: Turn, { card, always, keys }: CardPrompt): Promise<void> {
  if (always === 'turn') for (const key of keys) turn.grants.add(key);
  if (always !== 'saved' || card.kind !== 'files') return;
  const { settings } = turn.deps;
  await settings.update({ editRules: [...new Set([...settings.get().editRules, ...card.scopes])] });
}

export const hostsRead = (turn: Turn): string[] => webSources(currentTurn(chatEvents(turn)));

/** For a call without edits. Shows the cards that it needs, and throws unless it may run. */
export async function authorize(turn: Turn, callId: string, effects: readonly Effect[]): Promise<AllowedBy> {
  const decision = unlessRefused(turn, effects);
  for (const prompt of promptsFor({ ...decision, effects, diffs: [] }, hostsRead(turn))) {
    const answer = await ask(turn, prompt, [callId]);
    if (prompt.card.kind === 'plan') turn.leavePlanMode();
    else unlessRefused(turn, effects);
    if (answer.choice === 'always') await grant(turn, prompt);
  }
  return needsUser(decision) ? { by: 'user' } : decision.by;
}
