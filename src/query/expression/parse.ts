/** The syntax of a Bases expression. It accepts what Obsidian accepts, so a query that runs here also runs there. */
import { messageOf } from '../../platform/errors';

/** `at` is an offset in the source. */
export type Node = { at: number } & (
  | { kind: 'literal'; value: null | boolean | number | string }
  | { kind: 'pattern'; source: string; flags: string }
  | { kind: 'list'; items: Node[] }
  | { kind: 'name'; name: string }
  | { kind: 'member'; of: Node; name: string }
  | { kind: 'index'; of: Node; index: Node }
  | { kind: 'call'; of?: Node; name: string; args: Node[] }
  | { kind: 'unary'; operator: string; operand: Node }
  | { kind: 'binary'; operator: string; left: Node; right: Node }
);

/** The expression is wrong whatever row it is applied to. */
export class ExpressionError extends Error {
  constructor(
    message: string,
    readonly at: number,
  ) {
    super(message);
  }
}

/** Keeps the recursion of parsing and evaluating within the stack. */
const MAX_LENGTH = 5000;
const MAX_DEPTH = 100;

/** The loosest first. */
const OPERATORS = [/\|\|/y, /&&/y, /[=!]=/y, /[<>]=?/y, /[+-]/y, /[*/%]/y];
const SPACE = /\s*/y;
const NAME = /[\p{L}\p{So}_$][\p{L}\p{M}\p{N}\p{So}_$]*/uy;
const NUMBER = /\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy;
const PATTERN = /\/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+\/[a-z]*/y;
const CONSTANTS = new Map([
  ['null', null],
  ['true', true],
  ['false', false],
]);
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** What people bring along from other query languages. */
const HINTS: [RegExp, string][] = [
  [/^=>/, 'In filter() and map() the item is called value: tags.filter(value != "a").'],
  [/^=/, 'Compare with == or !=.'],
  [/^(and|or)\b/i, 'Join conditions with && or ||.'],
  [/^(in|contains|like)\b/i, 'Write list.contains(item) or text.contains("part").'],
  [/^\?/, 'Write if(condition, then, otherwise).'],
  [/^#/, 'Write file.hasTag("name").'],
  [/^["']/, 'Check that every quote is closed.'],
  [/^\p{L}/u, 'Text needs quotes, and a property with a space in its name is note["its name"].'],
];

const unquoted = (text: string): string =>
  text
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, code: string | undefined, character: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[character] ?? character),
    );

class Parser {
  private at = 0;
  private depth = 0;

  constructor(private readonly source: string) {}

  whole(): Node {
    const node = this.binary();
    if (this.next() < this.source.length) throw this.unexpected('an operator or the end');
    return node;
  }

  private binary(level = 0): Node {
    const pattern = OPERATORS[level];
    if (!pattern) return this.unary();
    let left = this.binary(level + 1);
    for (;;) {
      const [at, operator] = [this.next(), this.take(pattern)];
      if (!operator) return left;
      left = { kind: 'binary', at, operator, left, right: this.binary(level + 1) };
    }
  }

  private unary(): Node {
    const [at, operator] = [this.next(), this.take(/[!-]/y)];
    if (++this.depth > MAX_DEPTH) throw new ExpressionError(`It is nested more than ${MAX_DEPTH} deep.`, at);
    const node: Node = operator ? { kind: 'unary', at, operator, operand: this.unary() } : this.postfix(this.primary());
    this.depth--;
    return node;
  }

  private postfix(of: Node): Node {
    const at = this.next();
    if (this.take(/\[/y)) {
      const index = this.binary();
      this.expect(/]/y, '"]"');
      const name = index.kind === 'literal' && typeof index.value === 'string' ? index.value : undefined;
      return this.postfix(name === undefined ? { kind: 'index', at, of, index } : { kind: 'member', at, of, name });
    }
    if (!this.take(/\./y)) return of;
    const member = { at: this.next(), of, name: this.expect(NAME, 'a name') };
    return this.postfix(
      this.take(/\(/y) ? { kind: 'call', ...member, args: this.items(')') } : { kind: 'member', ...member },
    );
  }

  private primary(): Node {
    const at = this.next();
    if (this.take(/\(/y)) {
      const inner = this.binary();
      this.expect(/\)/y, '")"');
      return inner;
    }
    if (this.take(/\[/y)) return { kind: 'list', at, items: this.items(']') };
    const text = this.take(STRING);
    if (text) return { kind: 'literal', at, value: unquoted(text) };
    const pattern = this.take(PATTERN);
    if (pattern) return patternNode(pattern, at);
    if (this.take(/\d{4}-\d\d-\d\d/y)) throw new ExpressionError('Write a date as date("2027-03-31").', at);
    const number = this.take(NUMBER);
    if (number && this.source[this.at] === '.') throw new ExpressionError(`Put ${number} in parentheses.`, at);
    if (number) return { kind: 'literal', at, value: Number(number) };
    const name = this.expect(NAME, 'a value');
    if (this.take(/\(/y)) return { kind: 'call', at, name, args: this.items(')') };
    const value = CONSTANTS.get(name);
    return value === undefined ? { kind: 'name', at, name } : { kind: 'literal', at, value };
  }

  private items(closing: ')' | ']'): Node[] {
    const end = closing === ')' ? /\)/y : /]/y;
    const items: Node[] = [];
    if (this.take(end)) return items;
    do items.push(this.binary());
    while (this.take(/,/y));
    this.expect(end, `"," or "${closing}"`);
    return items;
  }

  /** Skips spaces, and gives the offset of what follows. */
  private next(): number {
    SPACE.lastIndex = this.at;
    SPACE.test(this.source);
    return (this.at = SPACE.lastIndex);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.next();
    const text = pattern.exec(this.source)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }

  private expect(pattern: RegExp, what: string): string {
    const text = this.take(pattern);
    if (text === undefined) throw this.unexpected(what);
    return text;
  }

  private unexpected(what: string): ExpressionError {
    const rest = this.source.slice(this.next());
    const hint = HINTS.find(([start]) => start.test(rest))?.[1] ?? '';
    return new ExpressionError(`Expected ${what}${rest ? '' : ', but it ends there'}. ${hint}`.trim(), this.at);
  }
}

function patternNode(text: string, at: number): Node {
  const end = text.lastIndexOf('/');
  try {
    const { source, flags } = new RegExp(text.slice(1, end), text.slice(end + 1));
    return { kind: 'pattern', at, source, flags };
  } catch (error) {
    throw new ExpressionError(`${messageOf(error)}.`, at);
  }
}

export function parse(source: string): Node {
  if (source.length > MAX_LENGTH) throw new ExpressionError(`It is longer than ${MAX_LENGTH} characters.`, MAX_LENGTH);
  return new Parser(source).whole();
}
