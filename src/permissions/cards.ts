/** Turns a decision into approval cards, and works out what "always" grants on each. */
import type { FileDiff } from '../diff/changes';
import { distinctBy } from '../platform/collections';
import { type Card, type Question, scopeOf } from './approval';
import { isPlainEdit, type Ask, type Guard } from './decide';
import type { Effect } from './effects';

export interface CardPrompt extends Omit<Question, 'id'> {
  /** Granted for the turn by "always". */
  keys: string[];
}

/** One call, or several file calls that share a card. */
interface CardRequest {
  effects: readonly Effect[];
  diffs: FileDiff[];
  guards: readonly Guard[];
  asks: readonly Ask[];
}

const unique = <T>(values: readonly T[]): T[] => [...new Set(values)];

const commandIn = (effects: readonly Effect[]): Extract<Effect, { kind: 'command' }> | undefined =>
  effects.find((effect) => effect.kind === 'command');

const mcpIn = (effects: readonly Effect[]): Extract<Effect, { kind: 'mcp' }> | undefined =>
  effects.find((effect) => effect.kind === 'mcp');

function guardCard({ effect }: Guard, { effects, diffs }: CardRequest, sources: string[]): Card {
  const command = commandIn(effects)?.command;
  if (effect.kind === 'fetch') return { kind: 'fetch-guard', host: effect.host, url: effect.url, command };
  if (effect.kind === 'learn') return { kind: 'learn-guard', title: effect.title, content: effect.content, sources };
  const title = effect.kind === 'move' ? effect.to.path : effect.kind === 'write' ? effect.place.path : '';
  const lines = diffs.find(({ path }) => path === title)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const added = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1));
  const input = JSON.stringify(mcpIn(effects)?.input, null, 2) as string | undefined;
  return { kind: 'learn-guard', title, content: command ?? input ?? added.join('\n'), sources };
}

function cardFor(effect: Effect, { asks }: CardRequest): Card {
  switch (effect.kind) {
    case 'command': {
      const { grantKeys: _, ...card } = effect;
      return card;
    }
    case 'read':
    case 'read-history':
    case 'no-change':
      return {
        kind: 'read',
        paths: asks.flatMap((ask) => (ask.effect.kind === 'read' ? [ask.effect.place.path] : [])),
      };
    case 'write':
    case 'move':
    case 'delete':
    case 'learn':
      throw new Error('A change to files is asked about with its edits.');
    case 'fetch':
      return { kind: 'fetch', url: effect.url ?? '' };
    case 'mcp':
      return { kind: 'mcp', server: effect.server, tool: effect.tool, input: effect.input, unsaved: effect.unsaved };
    case 'palette':
    case 'screen':
    case 'takeover':
    case 'plan':
      return effect;
  }
}

function promptOf(card: Card, asks: readonly Ask[]): CardPrompt {
  const saved = card.kind === 'files' && card.scopes.length > 0;
  const grantable = asks.length > 0 && asks.every((ask) => ask.keys.length > 0 && !isPlainEdit(ask));
  return {
    card,
    reasons: unique(asks.map(({ reason }) => reason)),
    always: saved ? 'saved' : grantable ? 'turn' : undefined,
    keys: asks.flatMap(({ keys }) => keys),
  };
}

/** `asks` are those of the changes that are ticked, so "always" covers nothing that the user left out. */
export function filesPrompt(
  asks: readonly Ask[],
  shown: Omit<Extract<Card, { kind: 'files' }>, 'kind' | 'scopes'>,
): CardPrompt {
  const scopes = asks.every(isPlainEdit) ? unique(asks.map((ask) => scopeOf(ask.effect.place.path))) : [];
  return promptOf({ kind: 'files', ...shown, scopes }, asks);
}

/** The card shows the call's most serious effect, even if a lesser one required it. */
const ordinaryPrompt = (request: CardRequest, first: Ask): CardPrompt =>
  promptOf(cardFor(commandIn(request.effects) ?? mcpIn(request.effects) ?? first.effect, request), request.asks);

/** Guards come first. `webSources` are the hosts read in this turn. */
export function promptsFor(request: CardRequest, webSources: string[]): CardPrompt[] {
  const cards = request.guards.map((guard) => guardCard(guard, request, webSources));
  const distinct = distinctBy(cards, JSON.stringify);
  // The fetch guard's card shows the whole address, so other reasons about that address go on it too.
  const guarded = (ask: Ask): boolean =>
    request.guards.some(({ guard, effect }) => guard === 'fetch' && effect === ask.effect);
  const reasons = unique(request.asks.filter(guarded).map(({ reason }) => reason));
  const asks = request.asks.filter((ask) => !guarded(ask));
  return [
    ...distinct.map((card) => ({ card, reasons: card.kind === 'fetch-guard' ? reasons : [], keys: [] })),
    ...(asks[0] ? [ordinaryPrompt({ ...request, asks }, asks[0])] : []),
  ];
}
