import { currentTurn } from '../chat/events';
import { webSources } from '../chat/history';
import type { CallOutcome } from '../chat/view';
import type { FileDiff } from '../diff/changes';
import { type AllowedBy, type Card, type DenyReason, scopesToSave } from '../permissions/approval';
import { promptsFor } from '../permissions/cards';
import { decide, type Decision, type PermissionState } from '../permissions/decide';
import type { Effect } from '../permissions/effects';
import type { Turn } from './turn';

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

export interface PermissionRequest {
  callId: string;
  effects: readonly Effect[];
  diffs: FileDiff[];
}

export type Permission = { by: AllowedBy; leftOut: string[] } | NotAllowed;

function situationOf(turn: Turn): PermissionState {
  const { events } = turn.log;
  const read = (some: typeof events): boolean => webSources(some).length > 0;
  return {
    mode: turn.mode(),
    editRules: turn.deps.settings.get().editRules,
    grants: turn.grants,
    web: read(currentTurn(events)) ? 'this-turn' : read(events) ? 'earlier-turn' : 'never',
  };
}

/** The user may switch to Plan mode while a card waits, or between the calls that it allowed. */
export function assertStillAllowed(turn: Turn, effects: readonly Effect[]): void {
  const decision = decide(effects, situationOf(turn));
  if (decision.kind === 'deny' && decision.reason === 'plan-mode') throw NotAllowed.byCode(decision.reason);
}

type Proceed = Extract<Decision, { kind: 'proceed' }>;

const needsUser = (decision: Decision): boolean =>
  decision.kind === 'proceed' && decision.guards.length + decision.asks.length > 0;

/** Throws unless the effects are allowed without a card. */
export function assertNeedsNoCard(turn: Turn, effects: readonly Effect[]): void {
  const decision = decide(effects, situationOf(turn));
  if (decision.kind === 'deny') throw NotAllowed.byCode(decision.reason);
  if (needsUser(decision)) throw new Error('It needs approval.');
}

async function askUser(turn: Turn, requests: (PermissionRequest & Proceed)[]): Promise<Permission> {
  const request = {
    effects: requests.flatMap(({ effects }) => effects),
    diffs: requests.flatMap(({ diffs }) => diffs),
    guards: requests.flatMap(({ guards }) => guards),
    asks: requests.flatMap(({ asks }) => asks),
  };
  const callIds = requests.map(({ callId }) => callId);
  let leftOut: string[] = [];
  for (const { keys, ...question } of promptsFor(request, webSources(currentTurn(turn.log.events)))) {
    const { card, always } = question;
    const answer = await turn.ask(question, callIds);
    if (answer.choice === 'deny') return NotAllowed.byUser(card.kind, answer.note?.trim() || undefined);
    leftOut = answer.leftOut ?? leftOut;
    if (card.kind === 'plan') turn.leavePlanMode();
    if (answer.choice !== 'always') continue;
    if (always === 'turn') for (const key of keys) turn.grants.add(key);
    if (always === 'saved' && card.kind === 'files') {
      const { settings } = turn.deps;
      await settings.update({ editRules: [...new Set([...settings.get().editRules, ...scopesToSave(card, leftOut)])] });
    }
  }
  return { by: { by: 'user' }, leftOut };
}

/** Decides on each request, and puts all that need the user on one card. */
export async function authorize(turn: Turn, requests: readonly PermissionRequest[]): Promise<Permission[]> {
  const situation = situationOf(turn);
  const decided = requests.map((request) => ({ ...request, ...decide(request.effects, situation) }));
  const answered = await askUser(turn, decided.filter((each) => each.kind === 'proceed').filter(needsUser));
  return decided.map((each) => {
    if (each.kind === 'deny') return NotAllowed.byCode(each.reason);
    return needsUser(each) ? answered : { by: each.by, leftOut: [] };
  });
}
