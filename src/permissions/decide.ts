/** The whole permission matrix, as one pure function. docs/reference/permissions.md states it as a table. */
import { isWithin } from '../paths';
import type { Place } from '../vault/place';
import type { AllowedBy, AskReason, DenyReason, Mode } from './approval';
import type { CommandEffect, Effect, FetchEffect } from './effects';

export interface PermissionState {
  mode: Mode;
  /** Saved scopes in which edits are always allowed. */
  editRules: readonly string[];
  /** Keys that "always allow this turn" has granted. */
  grants: ReadonlySet<string>;
  /** When the chat last read web content. */
  web: 'never' | 'earlier-turn' | 'this-turn';
}

/** Needs an ordinary approval card, unless turn grants cover all of `keys`. With no keys, it always asks. */
export interface Ask {
  kind: 'ask';
  effect: Effect;
  reason: AskReason;
  keys: string[];
}

/** Needs approval in every mode, whatever rules and grants exist. */
export interface Guard {
  kind: 'guard';
  guard: 'fetch' | 'learn';
  effect: Effect;
}

type Denial = { kind: 'deny'; reason: DenyReason };
type Requirement = Denial | Guard | Ask;

/** A call may run once every guard and ask has been answered; `by` says what allowed it when there are none. */
export type Decision = Denial | { kind: 'proceed'; guards: Guard[]; asks: Ask[]; by: AllowedBy };

const deny = (reason: DenyReason): Requirement[] => [{ kind: 'deny', reason }];
const ask = (effect: Effect, reason: AskReason, ...keys: string[]): Requirement[] => [
  { kind: 'ask', effect, reason, keys },
];

function denyIfSealed({ zone }: Place): Requirement[] | null {
  return zone === 'ours' || zone === 'private' ? deny(zone) : null;
}

function checkRead(effect: Effect, place: Place, { mode }: PermissionState): Requirement[] {
  const reason = place.zone === 'outside' ? 'outside' : place.hidden ? 'hidden' : null;
  return denyIfSealed(place) ?? (reason && mode !== 'full-access' ? ask(effect, reason, `read ${place.path}`) : []);
}

/** Applies to a write, a deletion, and both ends of a move. */
function checkChange(effect: Effect, place: Place, { mode }: PermissionState): Requirement[] {
  const refusal = denyIfSealed(place) ?? (mode === 'plan' ? deny('plan-mode') : null);
  if (refusal) return refusal;
  if (place.zone === 'protected') return ask(effect, 'protected');
  if (mode === 'full-access') return [];
  if (place.zone === 'outside') return ask(effect, 'outside', `change ${place.path}`);
  return mode === 'ask' || effect.kind === 'delete' ? ask(effect, 'mode', effect.kind) : [];
}

/** Only the learn tool marks its notes as unverified, so other tools must still ask in later turns. */
function checkLearningsWrite(effect: Effect, place: Place, { web }: PermissionState): Requirement[] {
  if (place.zone !== 'learnings' || web === 'never') return [];
  return web === 'this-turn' ? [{ kind: 'guard', guard: 'learn', effect }] : ask(effect, 'learnings');
}

/** Unchecked text could leak notes, but so could a fetch, which Full access allows after the turn that read the web. */
function checkActiveContent(effect: Extract<Effect, { kind: 'write' }>, { mode, web }: PermissionState): Requirement[] {
  const isExempt = effect.adds === 'unchecked-text' && mode === 'full-access' && web !== 'this-turn';
  return effect.adds && !isExempt ? ask(effect, effect.adds) : [];
}

const ruleFor = ({ path }: Place, editRules: readonly string[]): string | undefined =>
  editRules.find((rule) => rule !== '' && isWithin(path, rule));

/** Auto-edit and edit rules do not cover overwriting a note that the model has not read. In Ask mode the card warns. */
function checkUnreadOverwrite(
  effect: Extract<Effect, { kind: 'write' }>,
  { mode, editRules }: PermissionState,
): Requirement[] {
  if (!effect.dropsUnread) return [];
  const unasked = mode === 'auto-edit' || (mode === 'ask' && ruleFor(effect.place, editRules) !== undefined);
  return unasked ? ask(effect, 'unread') : [];
}

const checkUnsaved = (effect: Effect & { unsaved?: string[] }): Requirement[] =>
  effect.unsaved ? ask(effect, 'irreversible', ...effect.unsaved.map((path) => `unsaved ${path}`)) : [];

function checkCommand(effect: CommandEffect, { mode }: PermissionState): Requirement[] {
  const { labels, grantKeys, sandboxed, established, mayReadPrivate, undoable } = effect;
  const readOnly = labels.every((label) => label === 'read-only');
  const keys = grantKeys.map((key) => `command ${key}`);
  if (mode === 'plan' && !readOnly) return deny('plan-mode');
  if (mayReadPrivate) return ask(effect, 'may-read-private', `unsandboxed ${effect.command}`);
  if (mode === 'ask' || labels.includes('elevated')) return ask(effect, 'mode', ...keys);
  if (mode === 'full-access') {
    if (labels.includes('destructive') && !undoable) return ask(effect, 'irreversible', ...keys);
    return checkUnsaved(effect);
  }
  return readOnly && (sandboxed || established) ? [] : ask(effect, 'mode', ...keys);
}

function checkFetch(effect: FetchEffect, { mode, web }: PermissionState): Requirement[] {
  const local = effect.local ? ask(effect, 'local-address', `local ${effect.host}`) : [];
  if (web === 'this-turn') return [{ kind: 'guard', guard: 'fetch', effect }, ...local];
  if (effect.userSupplied || effect.redirect || mode === 'full-access') return local;
  return [...ask(effect, 'composed-address', `fetch ${effect.host}`), ...local];
}

function checkEffect(effect: Effect, state: PermissionState): Requirement[] {
  const { mode, web } = state;
  const unlessFullAccess = (requirements: Requirement[]): Requirement[] => (mode === 'full-access' ? [] : requirements);
  switch (effect.kind) {
    case 'read':
      return checkRead(effect, effect.place, state);
    case 'read-history':
      return unlessFullAccess(ask(effect, 'history', 'history'));
    case 'write':
      return [
        ...checkChange(effect, effect.place, state),
        ...checkLearningsWrite(effect, effect.place, state),
        ...checkActiveContent(effect, state),
        ...checkUnreadOverwrite(effect, state),
      ];
    case 'move':
      return [
        ...checkChange(effect, effect.from, state),
        ...checkChange(effect, effect.to, state),
        ...checkLearningsWrite(effect, effect.to, state),
      ];
    case 'delete':
      return checkChange(effect, effect.place, state);
    case 'no-change':
      return mode === 'plan' ? deny('plan-mode') : [];
    case 'command':
      return checkCommand(effect, state);
    case 'fetch':
      return checkFetch(effect, state);
    case 'learn':
      if (mode === 'plan') return deny('plan-mode');
      return web === 'this-turn' ? [{ kind: 'guard', guard: 'learn', effect }] : [];
    case 'mcp':
      if (mode === 'plan' && !effect.readOnly) return deny('plan-mode');
      return mode === 'full-access' ? checkUnsaved(effect) : ask(effect, 'mode', `mcp ${effect.server}/${effect.tool}`);
    case 'palette':
      return mode === 'plan' ? deny('plan-mode') : ask(effect, 'mode');
    case 'screen':
      if (!effect.acts) return unlessFullAccess(ask(effect, 'mode', 'screen look'));
      // Its card speaks of both, while that of a screenshot says nothing of the mouse and keyboard.
      return mode === 'plan' ? deny('plan-mode') : unlessFullAccess(ask(effect, 'mode', 'screen look', 'screen act'));
    case 'takeover':
      return ask(effect, 'mode');
    case 'plan':
      return mode === 'plan' ? ask(effect, 'mode') : deny('not-planning');
  }
}

/** An ordinary edit of a note: the only request that a saved rule can approve. */
export const isPlainEdit = (requirement: Ask): requirement is Ask & { effect: Extract<Effect, { kind: 'write' }> } =>
  requirement.effect.kind === 'write' && requirement.reason === 'mode';

function preapprovedBy(requirement: Ask, { editRules, grants }: PermissionState): AllowedBy | null {
  if (isPlainEdit(requirement)) {
    const scope = ruleFor(requirement.effect.place, editRules);
    return scope === undefined ? null : { by: 'rule', scope };
  }
  return requirement.keys.length > 0 && requirement.keys.every((key) => grants.has(key)) ? { by: 'turn-grant' } : null;
}

/** The strictest effect wins. Rules and grants never override a denial or a guard. */
export function decide(effects: readonly Effect[], state: PermissionState): Decision {
  const requirements = effects.flatMap((effect) => checkEffect(effect, state));
  const denial = requirements.find((requirement) => requirement.kind === 'deny');
  if (denial) return denial;

  // A command's or an MCP tool's card covers the notes that it names, and a move's the links that it rewrites.
  const mainKind = (['command', 'mcp', 'move'] as const).find((kind) => effects.some((effect) => effect.kind === kind));
  const raised = requirements
    .filter((requirement) => requirement.kind === 'ask')
    .filter(({ effect, reason }) => !mainKind || reason !== 'mode' || effect.kind === mainKind);
  const preapprovals = raised.map((requirement) => preapprovedBy(requirement, state));
  return {
    kind: 'proceed',
    guards: requirements.filter((requirement) => requirement.kind === 'guard'),
    asks: raised.filter((_, index) => !preapprovals[index]),
    by: preapprovals.find((preapproval) => preapproval !== null) ?? { by: 'mode', mode: state.mode },
  };
}
