import type { Change, FileDiff } from '../diff/changes';
import type { Block } from '../model/message';
import type { StopReason, Usage } from '../model/model';
import type { AllowedBy, Answer, Card, Mode } from '../permissions/approval';
import type { Found } from '../search/search';
import type { FileSeen, ToolOutput } from '../tools/tool';
import type { Restored } from '../undo/undo-state';
import type { Draft } from './draft';
import type { CallOutcome, Notice, TurnEnd } from './view';

/** When a block began to stream and, once the next one has, for how long. */
export interface BlockTime {
  startedAt: number;
  durationMs?: number;
}

/** `command` is the id of the message whose `/command` it expands. `map` marks the map of the vault. */
export type BriefedPart = ToolOutput & { command?: string; map?: true };

/** A new type of event needs a new format. Older versions ignore new fields and new kinds of notice. */
export type EventBody =
  /** Starts a turn, unless it is `steering`: typed while the agent worked. `sentText` lacks the private names. */
  | { type: 'user-message'; id: string; draft: Draft; steering?: boolean; sentText?: string }
  /** The messages that now wait for the agent. */
  | { type: 'queue-changed'; queued: readonly Draft[] }
  /**
   * What the app tells the model beside the user's words: mode, date, attached notes, learnings, undone changes.
   * Written only just before a request, so that the prefix that earlier signatures cover never changes.
   */
  | { type: 'briefed'; parts: BriefedPart[]; mode: Mode; learnings: string[] }
  /** `setup` is that of the request; see `ModelRequest`. A reply that broke off has no `stop`. See `destinationOf`. */
  | {
      type: 'assistant-message';
      id: string;
      setup: string;
      destination?: string;
      content: Block[];
      times: BlockTime[];
      stop?: StopReason;
    }
  /** One for each request that began to be answered, also where the reply broke off or was thrown away. Without `cost`, the list price holds. */
  | { type: 'tokens-used'; model: string; usage: Usage; contextTokens?: number; cost?: number }
  | { type: 'tool-prepared'; callId: string; summary: string; label?: string; diffs?: FileDiff[] }
  | { type: 'approval-requested'; callIds: string[]; card: Card['kind'] }
  | { type: 'approval-answered'; callIds: string[]; answer: Answer }
  | { type: 'tool-started'; callId: string; allowedBy: AllowedBy; leftOut?: string[] }
  | { type: 'tool-finished'; callId: string; outcome: CallOutcome; output: ToolOutput }
  /** An event of the sub-run that answers a call. The chat's model is told only the call's result. */
  | { type: 'sub-run'; callId: string; event: ChatEvent }
  | { type: 'files-changed'; turnId: string; callId?: string; changes: Change[] }
  | { type: 'files-restored'; restored: Restored[] }
  /** The answer from search alone, when no model is configured. */
  | { type: 'passages-found'; found: Found; saw?: FileSeen[] }
  | { type: 'notice'; notice: Notice }
  /** The API refused the earlier thinking, or what came before it has changed, so it is never sent again. */
  | { type: 'thinking-dropped' }
  /** For the model, the summary replaces all before it but the messages that it has yet to answer. With `leavesOutFrom`, the id of a turn, it was made for privacy and lacks the replies from there on. */
  | { type: 'compacted'; summary: string; destination?: string; leavesOutFrom?: string }
  | { type: 'turn-ended'; end: TurnEnd }
  /** Retry. With `afresh` the turn is asked again; otherwise it goes on. */
  | { type: 'turn-resumed'; afresh?: boolean };

/** `revisedAt` is set once something private has been taken out of it. */
export type ChatEvent = EventBody & { at: number; revisedAt?: number };

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

export const eventsOf = <Type extends ChatEvent['type']>(events: readonly ChatEvent[], type: Type): EventOf<Type>[] =>
  events.filter((event): event is EventOf<Type> => event.type === type);

export const noticesOf = <Kind extends Notice['kind']>(
  events: readonly ChatEvent[],
  kind: Kind,
): Extract<Notice, { kind: Kind }>[] =>
  eventsOf(events, 'notice').flatMap(({ notice }) =>
    notice.kind === kind ? (notice as Extract<Notice, { kind: Kind }>) : [],
  );

export const startsTurn = (event: ChatEvent): event is EventOf<'user-message'> =>
  event.type === 'user-message' && !event.steering;

export const indexOfTurn = (events: readonly ChatEvent[], id: string | undefined): number =>
  events.findIndex((event) => startsTurn(event) && event.id === id);

/** The events after the last one of a type; all of them when there is none. */
export const since = (events: readonly ChatEvent[], type: ChatEvent['type']): readonly ChatEvent[] =>
  events.slice(events.findLastIndex((event) => event.type === type) + 1);

export const currentTurn = (events: readonly ChatEvent[]): readonly ChatEvent[] =>
  events.slice(Math.max(0, events.findLastIndex(startsTurn)));

/** The events with those of sub-runs among them, for what counts whoever did it. */
export const withSubRuns = (events: readonly ChatEvent[]): ChatEvent[] =>
  events.map((event) => (event.type === 'sub-run' ? event.event : event));

/** These outlast a rewind or Retry, because the changes are still on disk. */
export const isFileEvent = ({ type }: ChatEvent): boolean => type === 'files-changed' || type === 'files-restored';

/** Each turn's events by its id, in order. Those before the first turn have the id `''`. */
export function byTurn(events: readonly ChatEvent[]): Map<string, ChatEvent[]> {
  let turn: ChatEvent[] = [];
  const turns = new Map([['', turn]]);
  for (const event of events) {
    if (startsTurn(event)) turns.set(event.id, (turn = turns.get(event.id) ?? []));
    turn.push(event);
  }
  return turns;
}
