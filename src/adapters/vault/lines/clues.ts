/** Plain text that a line must hold to match a pattern. RegExp finds that quicker than anything else can. */
import type { AST } from '@eslint-community/regexpp';
import { escaped } from './steps';

/** One of these texts, as character codes. */
type Clue = number[][];

/** With more, the search for them is no longer quick. */
const MAX_TEXTS = 4;

/** Longer text is rarer. A lone letter or space is in nearly every line, so it is worth nothing. */
const worth = (clue: Clue): number =>
  Math.min(...clue.map((codes) => (/^[a-z ]$/i.test(String.fromCodePoint(...codes)) ? 0 : codes.length)));

/** The most telling first. */
export const cluesOf = (pattern: AST.Pattern, flags: string): RegExp[] =>
  inChoice(pattern.alternatives).map(
    (clue) => new RegExp(clue.map((codes) => codes.map(escaped).join('')).join('|'), flags),
  );

function inChoice(alternatives: AST.Alternative[]): Clue[] {
  const each = alternatives.map(({ elements }) => inSequence(elements));
  if (each.length === 1) return each.flat();
  const texts = each.flatMap(([best = [[]]]) => best);
  return worth(texts) > 0 && texts.length <= MAX_TEXTS ? [texts] : [];
}

function inSequence(elements: AST.Element[]): Clue[] {
  const runs: number[][] = [[]];
  const nested: Clue[] = [];
  for (const node of elements) {
    if (node.type === 'Character') {
      runs.at(-1)?.push(node.value);
      continue;
    }
    runs.push([]);
    if (node.type === 'Quantifier' && node.min > 0) nested.push(...inSequence([node.element]));
    if ('alternatives' in node && !('negate' in node && node.negate)) nested.push(...inChoice(node.alternatives));
  }
  return [...runs.map((run) => [run]), ...nested].filter((clue) => worth(clue) > 0).sort((a, b) => worth(b) - worth(a));
}
