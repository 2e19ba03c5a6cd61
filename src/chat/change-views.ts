/** A chat's file changes as its cards show them. */
import type { Change } from '../diff/changes';
import type { RewoundTurn, UndoState } from '../undo/undo-state';
import { eventsOf, startsTurn, type ChatEvent, type EventOf } from './events';
import { undoStatesIn } from './history';

type View = Change & UndoState;

interface WithChanges {
  changes: View[];
  rewound?: RewoundTurn[];
}

export const changeViews = ({ changes, at }: EventOf<'files-changed'>): (View & { at: number })[] =>
  changes.map((change) => ({ ...change, at }));

export function withRewound(turns: RewoundTurn[] = [], event: EventOf<'files-changed'>): RewoundTurn[] {
  const [{ turnId }, changes] = [event, changeViews(event)];
  const last = turns.at(-1);
  return last?.id === turnId
    ? turns.with(-1, { id: turnId, changes: [...last.changes, ...changes] })
    : [...turns, { id: turnId, changes }];
}

/** Keeps the identity of all that has not changed, so that it is not drawn again. */
export function withUndoStates<Turn extends WithChanges>(turn: Turn, states: ReadonlyMap<string, UndoState>): Turn {
  const isCurrent = ({ id, undoneBy, kept }: View): boolean =>
    states.get(id)?.undoneBy === undoneBy && states.get(id)?.kept === kept;
  const rewound = turn.rewound?.map((each) => withUndoStates(each, states));
  if (turn.changes.every(isCurrent) && (rewound ?? []).every((each, at) => each === turn.rewound?.[at])) return turn;
  const changes = turn.changes.map((change) => {
    const { undoneBy, kept } = states.get(change.id) ?? {};
    return { ...change, undoneBy, kept };
  });
  return { ...turn, changes, ...(rewound && { rewound }) };
}

/** The rewound turns that came before every turn that is left. */
export function rewoundAtStart(events: readonly ChatEvent[]): RewoundTurn[] {
  const first = events.findIndex(startsTurn);
  const changed = eventsOf(first < 0 ? events : events.slice(0, first), 'files-changed');
  if (changed.length === 0) return [];
  const states = undoStatesIn(events);
  return changed.reduce<RewoundTurn[]>(withRewound, []).map((turn) => withUndoStates(turn, states));
}
