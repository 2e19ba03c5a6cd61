/** Plain text that a line must hold to match a pattern. Lines without it are skipped, as in ripgrep. */
import type { AST } from '@eslint-community/regexpp';

/** Alternative texts, of which a line must hold one, as character codes. */
type Literal = number[][];

/** With more, the search for them is no longer quick. */
const MAX_TEXTS = 4;

/** The start of a long text is as rare, and keeps the search linear. */
const MAX_LENGTH = 64;

const escaped = (code: number): string =>
  code > 0xffff ? String.fromCodePoint(code) : `\\u${code.toString(16).padStart(4, '0')}`;

/** Longer text is rarer. A lone letter or space is in nearly every line, so it counts as 0. */
const rarity = (literal: Literal): number =>
  Math.min(...literal.map((codes) => (/^[a-z ]$/i.test(String.fromCodePoint(...codes)) ? 0 : codes.length)));

/** The rarest first. */
export const requiredLiterals = (pattern: AST.Pattern, flags: string): RegExp[] =>
  inChoice(pattern.alternatives).map(
    (literal) => new RegExp(literal.map((codes) => codes.slice(0, MAX_LENGTH).map(escaped).join('')).join('|'), flags),
  );

function inChoice(alternatives: AST.Alternative[]): Literal[] {
  const each = alternatives.map(({ elements }) => inSequence(elements));
  if (each.length === 1) return each.flat();
  const texts = each.flatMap(([best = [[]]]) => best);
  return rarity(texts) > 0 && texts.length <= MAX_TEXTS ? [texts] : [];
}

function inSequence(elements: AST.Element[]): Literal[] {
  const runs: number[][] = [[]];
  const nested: Literal[] = [];
  for (const node of elements) {
    if (node.type === 'Character') {
      runs.at(-1)?.push(node.value);
      continue;
    }
    runs.push([]);
    if (node.type === 'Quantifier' && node.min > 0) nested.push(...inSequence([node.element]));
    if ('alternatives' in node && !('negate' in node && node.negate)) nested.push(...inChoice(node.alternatives));
  }
  return [...runs.map((run) => [run]), ...nested]
    .filter((literal) => rarity(literal) > 0)
    .sort((a, b) => rarity(b) - rarity(a));
}
