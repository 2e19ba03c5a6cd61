import type { AST } from '@eslint-community/regexpp';
import type { Step, Steps } from './steps';

/** All that `^`, `$` and `\b` ask of the character on one side. */
type Side = 'edge' | 'word' | 'other';

interface State {
  steps: Step[];
  before: Side;
}

/** No power of two, or the table's columns would crowd each other out of the processor's cache. */
const MAX_STATES = 4000;
const [UNKNOWN, START, MATCHED] = [0, 1, -1];

/**
 * Finds matching lines with one look at each character (a lazily built DFA), where RegExp would try again from every
 * position: it takes a hundred times as long over `.*word`. Characters that the pattern cannot tell apart share a
 * column of the table, which holds the next state for each state.
 */
export class Automaton {
  /** Whether every line that it has found does match. */
  exact: boolean;
  private table = new Int16Array(MAX_STATES);
  /** Where each character's column starts. The first column stays `UNKNOWN`, for those not met yet. */
  private readonly columns = new Int32Array(0x110000);
  private readonly columnsByKind = new Map<string, number>();
  private readonly states: State[] = [];
  private readonly statesByKey = new Map<string, number>();
  private readonly word: RegExp;

  constructor(
    private readonly graph: Steps,
    flags: string,
  ) {
    this.exact = graph.exact;
    this.word = new RegExp('\\w', flags);
    this.states[START] = { steps: [], before: 'edge' };
  }

  /** Where the first match between two line starts ends, or -1. */
  find(text: string, from: number, to: number): number {
    const { columns } = this;
    let { table } = this;
    let state = START;
    for (let at = from; at < to; at++) {
      let next = table[(columns[text.charCodeAt(at)] as number) + state] as number;
      if (next <= UNKNOWN) {
        if (next === MATCHED) return at;
        const code = (this.word.unicode ? text.codePointAt(at) : text.charCodeAt(at)) as number;
        if (code > 0xffff) at++;
        next = this.advance(state, code);
        if (next === MATCHED) return at;
        ({ table } = this);
      }
      state = next;
    }
    return -1;
  }

  private advance(state: number, code: number): number {
    const cell = (this.columns[code] || this.columnOf(code)) + state;
    return (this.table[cell] ||= this.successor(this.states[state] as State, String.fromCodePoint(code)));
  }

  private columnOf(code: number): number {
    const character = String.fromCodePoint(code);
    const kind = [character === '\n', this.sideOf(character), ...this.graph.sets.map((set) => set.test(character))];
    const key = kind.join();
    const column = this.columnsByKind.get(key) ?? (this.columnsByKind.size + 1) * MAX_STATES;
    this.columnsByKind.set(key, column);
    if (column >= this.table.length) {
      const table = new Int16Array(2 * column);
      table.set(this.table);
      this.table = table;
    }
    // What may be the first half of a character has to be looked at each time.
    if (!this.word.unicode || code < 0xd800 || code > 0xdbff) this.columns[code] = column;
    return column;
  }

  private sideOf(character: string): Side {
    return '\n\r\u2028\u2029'.includes(character) ? 'edge' : this.word.test(character) ? 'word' : 'other';
  }

  private successor({ steps, before }: State, character: string): number {
    const after = this.sideOf(character);
    // A match may also start here.
    const reached = new Set([this.graph.first, ...steps]);
    const onward = new Set<Step>();
    for (const step of reached) {
      if (step.kind === 'match') return MATCHED;
      if (step.kind === 'fork') for (const way of step.ways) reached.add(way);
      else if (step.kind === 'boundary' && holds(step.boundary, before, after)) reached.add(step.next);
      else if (step.kind === 'character' && step.set.test(character)) onward.add(step.next);
    }
    return character === '\n' ? START : this.numberOf({ steps: [...onward], before: after });
  }

  private numberOf(state: State): number {
    const key = [state.before, ...state.steps.map(({ id }) => id).sort()].join();
    const number = this.statesByKey.get(key) ?? this.states.length;
    if (number === MAX_STATES) {
      this.exact = false;
      return MATCHED;
    }
    this.statesByKey.set(key, number);
    this.states[number] ??= state;
    return number;
  }
}

function holds(boundary: AST.BoundaryAssertion, before: Side, after: Side): boolean {
  if (boundary.kind !== 'word') return (boundary.kind === 'start' ? before : after) === 'edge';
  return ((before === 'word') !== (after === 'word')) !== boundary.negate;
}
