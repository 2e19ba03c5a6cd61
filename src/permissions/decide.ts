/** The whole permission matrix, as one pure function. docs/reference/permissions.md states it as a table. */
import { isWithin } from '../paths';
import type { Place } from '../vault/place';
import type { AllowedBy, AskReason, DenyReason, Mode } from './approval';
import type { CommandEffect, Effect, FetchEffect } from './effects';

export interface Situation {
  mode: Mode;
  /** Saved scopes in which edits are always allowed. */
  editRules: readonly string[];
  /** Keys that "always allow this turn" has granted. */
  grants: ReadonlySet<string>;
  /** When the chat last read web content. */
  web: 'never' | 'earlier-turn' | 'this-turn';
}

/** An ordinary card's concern. A turn grant lifts it when it holds all of `keys`; without keys, none can. */
export interface Ask {
  kind: 'ask';
  effect: Effect;
  reason: AskReason;
  keys: string[];
}

/** Nothing lifts a guard. */
export interface Guard {
  kind: 'guard';
  guard: 'fetch' | 'learn';
  effect: Effect;
}

type Denial = { kind: 'deny'; reason: DenyReason };
type Concern = Denial | Guard | Ask;

/** A call may run once every guard and ask has been answered; `by` says what allowed it when there are none. */
export type Decision = Denial | { kind: 'proceed'; guards: Guard[]; asks: Ask[]; by: AllowedBy };

const deny = (reason: DenyReason): Concern[] => [{ kind: 'deny', reason }];
const ask = (effect: Effect, reason: AskReason, ...keys: string[]): Concern[] => [
  { kind: 'ask', effect, reason, keys },
];

function offLimits({ zone }: Place): Concern[] | null {
  return zone === 'ours' || zone === 'private' ? deny(zone) : null;
}

function reading(effect: Effect, place: Place, { mode }: Situation): Concern[] {
  const reason = place.zone === 'outside' ? 'outside' : place.hidden ? 'hidden' : null;
  return offLimits(place) ?? (reason && mode !== 'full-access' ? ask(effect, reason, `read ${place.path}`) : []);
}

/** What any change at a place calls for, be it a write, either end of a move, or a deletion. */
function changing(effect: Effect, place: Place, { mode }: Situation): Concern[] {
  const refusal = offLimits(place) ?? (mode === 'plan' ? deny('plan-mode') : null);
  if (refusal) return refusal;
  if (place.zone === 'protected') return ask(effect, 'protected');
  if (mode === 'full-access') return [];
  if (place.zone === 'outside') return ask(effect, 'outside', `change ${place.path}`);
  return mode === 'ask' || effect.kind === 'delete' ? ask(effect, 'mode', effect.kind) : [];
}

/** Only the learn tool marks what it saves as unverified, so in later turns any other tool still has to ask. */
function enteringLearnings(effect: Effect, place: Place, { web }: Situation): Concern[] {
  if (place.zone !== 'learnings' || web === 'never') return [];
  return web === 'this-turn' ? [{ kind: 'guard', guard: 'learn', effect }] : ask(effect, 'learnings');
}

/** Text that cannot be checked might send notes out, which in a later turn Full access lets a plain fetch do too. */
function adding(effect: Extract<Effect, { kind: 'write' }>, { mode, web }: Situation): Concern[] {
  const moot = effect.adds === 'unchecked-text' && mode === 'full-access' && web !== 'this-turn';
  return effect.adds && !moot ? ask(effect, effect.adds) : [];
}

const ruleFor = ({ path }: Place, editRules: readonly string[]): string | undefined =>
  editRules.find((rule) => rule !== '' && isWithin(path, rule));

/** Leave to edit notes unasked is no leave to discard them unseen. Where a card appears anyway, it says so. */
function discarding(effect: Extract<Effect, { kind: 'write' }>, { mode, editRules }: Situation): Concern[] {
  if (!effect.dropsUnread) return [];
  const unasked = mode === 'auto-edit' || (mode === 'ask' && ruleFor(effect.place, editRules) !== undefined);
  return unasked ? ask(effect, 'unread') : [];
}

function running(effect: CommandEffect, { mode }: Situation): Concern[] {
  const { labels, grantKeys, sandboxed, established, mayReadPrivate, undoable } = effect;
  const readOnly = labels.every((label) => label === 'read-only');
  const keys = grantKeys.map((key) => `command ${key}`);
  if (mode === 'plan' && !readOnly) return deny('plan-mode');
  if (mayReadPrivate) return ask(effect, 'may-read-private', `unsandboxed ${effect.command}`);
  if (mode === 'ask' || labels.includes('elevated')) return ask(effect, 'mode', ...keys);
  if (mode === 'full-access') {
    if (labels.includes('destructive') && !undoable) return ask(effect, 'irreversible', ...keys);
    return effect.unsaved ? ask(effect, 'irreversible', ...effect.unsaved.map((path) => `unsaved ${path}`)) : [];
  }
  return readOnly && (sandboxed || established) ? [] : ask(effect, 'mode', ...keys);
}

function fetching(effect: FetchEffect, { mode, web }: Situation): Concern[] {
  const local = effect.local ? ask(effect, 'local-address', `local ${effect.host}`) : [];
  if (web === 'this-turn') return [{ kind: 'guard', guard: 'fetch', effect }, ...local];
  if (effect.vouched || effect.redirect || mode === 'full-access') return local;
  return [...ask(effect, 'composed-address', `fetch ${effect.host}`), ...local];
}

function concernsOf(effect: Effect, situation: Situation): Concern[] {
  const { mode, web } = situation;
  const unlessFullAccess = (concerns: Concern[]): Concern[] => (mode === 'full-access' ? [] : concerns);
  switch (effect.kind) {
    case 'read':
      return reading(effect, effect.place, situation);
    case 'read-history':
      return unlessFullAccess(ask(effect, 'history', 'history'));
    case 'write':
      return [
        ...changing(effect, effect.place, situation),
        ...enteringLearnings(effect, effect.place, situation),
        ...adding(effect, situation),
        ...discarding(effect, situation),
      ];
    case 'move':
      return [
        ...changing(effect, effect.from, situation),
        ...changing(effect, effect.to, situation),
        ...enteringLearnings(effect, effect.to, situation),
      ];
    case 'delete':
      return changing(effect, effect.place, situation);
    case 'no-change':
      return mode === 'plan' ? deny('plan-mode') : [];
    case 'command':
      return running(effect, situation);
    case 'fetch':
      return fetching(effect, situation);
    case 'learn':
      if (mode === 'plan') return deny('plan-mode');
      return web === 'this-turn' ? [{ kind: 'guard', guard: 'learn', effect }] : [];
    case 'mcp':
      if (mode === 'plan' && !effect.readOnly) return deny('plan-mode');
      return unlessFullAccess(ask(effect, 'mode', `mcp ${effect.server}/${effect.tool}`));
    case 'screen':
      return mode === 'plan' && effect.acts ? deny('plan-mode') : unlessFullAccess(ask(effect, 'mode', 'screen'));
    case 'takeover':
      return ask(effect, 'mode');
    case 'plan':
      return mode === 'plan' ? ask(effect, 'mode') : deny('not-planning');
  }
}

/** The everyday question about a note's text, which is the only one that a saved rule can answer. */
export const isPlainEdit = (concern: Ask): concern is Ask & { effect: Extract<Effect, { kind: 'write' }> } =>
  concern.effect.kind === 'write' && concern.reason === 'mode';

function liftedBy(concern: Ask, { editRules, grants }: Situation): AllowedBy | null {
  if (isPlainEdit(concern)) {
    const scope = ruleFor(concern.effect.place, editRules);
    return scope === undefined ? null : { by: 'rule', scope };
  }
  return concern.keys.length > 0 && concern.keys.every((key) => grants.has(key)) ? { by: 'turn-grant' } : null;
}

/** The strictest effect wins, whatever their order, and no rule or grant lifts a denial or a guard. */
export function decide(effects: readonly Effect[], situation: Situation): Decision {
  const concerns = effects.flatMap((effect) => concernsOf(effect, situation));
  const denial = concerns.find((concern) => concern.kind === 'deny');
  if (denial) return denial;

  // A command's or an MCP tool's card covers the notes that it names, and a move's the links that it rewrites.
  const carrier = (['command', 'mcp', 'move'] as const).find((kind) => effects.some((effect) => effect.kind === kind));
  const raised = concerns
    .filter((concern) => concern.kind === 'ask')
    .filter(({ effect, reason }) => !carrier || reason !== 'mode' || effect.kind === carrier);
  const lifts = raised.map((concern) => liftedBy(concern, situation));
  return {
    kind: 'proceed',
    guards: concerns.filter((concern) => concern.kind === 'guard'),
    asks: raised.filter((_, index) => !lifts[index]),
    by: lifts.find((lift) => lift !== null) ?? { by: 'mode', mode: situation.mode },
  };
}
