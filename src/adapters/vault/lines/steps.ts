/** A pattern as a graph of steps (Thompson's construction), which can be followed along all its ways at once. */
import type { AST } from '@eslint-community/regexpp';

export type Step = { id: number } & (
  | { kind: 'character'; set: RegExp; next: Step }
  | { kind: 'boundary'; boundary: AST.BoundaryAssertion; next: Step }
  | { kind: 'fork'; ways: Step[] }
  | { kind: 'match' }
);

export interface Steps {
  first: Step;
  /** Each matches one character. RegExp itself judges them, so case and Unicode mean what they mean there. */
  sets: RegExp[];
  /** Whether it matches no more than the pattern does. It never matches less. */
  exact: boolean;
}

/** Counted repeats are written out, so a short pattern can be a very large graph. */
const MAX_ELEMENTS = 5000;

export const escaped = (code: number): string =>
  code > 0xffff ? String.fromCodePoint(code) : `\\u${code.toString(16).padStart(4, '0')}`;

/** What a graph cannot express is taken to match. Throws a `RangeError` if there would be too many steps. */
export function stepsOf(pattern: AST.Pattern, flags: string): Steps {
  const sets = new Map<string, RegExp>();
  let [id, elements, exact] = [0, 0, true];

  const fork = (ways: Step[]): Step & { kind: 'fork' } => ({ id: ++id, kind: 'fork', ways });

  function character(source: string, next: Step): Step {
    const set = sets.get(source) ?? new RegExp(`^${source}$`, flags);
    sets.set(source, set);
    return { id: ++id, kind: 'character', set, next };
  }

  function loop(body: (again: Step) => Step, next: Step): Step {
    const again = fork([next]);
    again.ways.push(body(again));
    return again;
  }

  function repeat({ min, max, element: body }: AST.Quantifier, next: Step): Step {
    let step = max === Infinity ? loop((again) => element(body, again), next) : next;
    for (let count = min; count < max && max < Infinity; count++) step = fork([element(body, step), next]);
    for (let count = 0; count < min; count++) step = element(body, step);
    return step;
  }

  const choice = ({ alternatives }: { alternatives: AST.Alternative[] }, next: Step): Step =>
    fork(alternatives.map((way) => way.elements.reduceRight((rest, node) => element(node, rest), next)));

  function element(node: AST.Element, next: Step): Step {
    if (++elements > MAX_ELEMENTS) throw new RangeError('Too many steps.');
    switch (node.type) {
      case 'Character':
        return character(escaped(node.value), next);
      case 'Quantifier':
        return repeat(node, next);
      case 'Group':
      case 'CapturingGroup':
        return choice(node, next);
      case 'Backreference':
        exact = false;
        return loop((again) => character('[^]', again), next);
      case 'Assertion':
        if (!('alternatives' in node)) return { id: ++id, kind: 'boundary', boundary: node, next };
        exact = false;
        return next;
      default:
        return character(node.raw, next);
    }
  }

  const first = choice(pattern, { id: 0, kind: 'match' });
  return { first, sets: [...sets.values()], exact };
}
