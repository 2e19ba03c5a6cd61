import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { tryOr } from '../../platform/errors';
import type { Pattern } from '../../vault/disk';
import { requiredLiterals } from './literals';

const MAX_WRITTEN_REPEATS = 100;

/**
 * Finds the lines that `pattern.test` would accept, and gives for each an offset at its first match. The text must
 * end with a line break.
 */
export function lineFinder(pattern: RegExp): (text: string) => number[] {
  const tree = parse(pattern);
  const matcher = tree ? new RegExp(withoutLeadingRepeats(tree), pattern.flags) : pattern;
  const literals = tree ? requiredLiterals(tree, pattern.flags) : [];
  const rarest = literals[0] && new RegExp(literals[0], `${pattern.flags}g`);

  /** The start of the next line that may match, or the end of the text. */
  function nextLine(text: string, from: number): number {
    if (!rarest) return from;
    rarest.lastIndex = from;
    const at = rarest.exec(text)?.index ?? text.length;
    return at && text.lastIndexOf('\n', at - 1) + 1;
  }

  return (text) => {
    const hits: number[] = [];
    for (let start = nextLine(text, 0); start < text.length;) {
      const end = text.indexOf('\n', start);
      const line = text.slice(start, end);
      const column = literals.every((literal) => literal.test(line)) ? line.search(matcher) : -1;
      if (column >= 0) hits.push(start + column);
      start = nextLine(text, end + 1);
    }
    return hits;
  };
}

/** The rarest plain text that any match holds, if there is one. */
export function literalOf({ source, flags }: Pattern): Pattern | undefined {
  const tree = parse(new RegExp(source, flags));
  const literal = tree && requiredLiterals(tree, flags)[0];
  return literal && { source: literal.source, flags };
}

/** Nothing for syntax after ES2024, in which a group can have flags of its own. */
function parse({ source, unicode }: RegExp): AST.Pattern | undefined {
  return tryOr(undefined, () =>
    new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, { unicode }),
  );
}

/**
 * `.*word` accepts the same lines as `word`, and `\w+@` as `\w@`, but they take quadratic time. The required repeats
 * are written out, which lets V8 test the text after them first.
 */
function withoutLeadingRepeats({ alternatives }: AST.Pattern): string {
  const trimmed = alternatives.map(({ raw, elements: [first] }) =>
    first?.type === 'Quantifier' && first.element.type.startsWith('Character') && first.min <= MAX_WRITTEN_REPEATS
      ? `(?:${first.element.raw})`.repeat(first.min) + raw.slice(first.raw.length)
      : raw,
  );
  return trimmed.join('|');
}
