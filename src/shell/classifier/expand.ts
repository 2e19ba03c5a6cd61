import { expandBraces, piecesOf, type Piece } from './braces';
import type { Findings } from './findings';
import { isPlainVariable, type Scope } from './scope';
import type { ArithmeticExpression, ParameterExpansionPart, ParsedScript, WordNode, WordPart } from './syntax';
import { ANY, BELOW, DIGITS, GLOB, GLOB_ONE, hasGlob, joinPath, isLiteral, isNumber, NAME, type Word } from './text';

/** What a process substitution becomes. */
export const PIPE_PATH = '/dev/fd/63';

/** Turns words into the arguments that they will become, visiting every command hidden in them. */
export class Expander {
  constructor(
    private readonly findings: Findings,
    private readonly scope: Scope,
    /** Reads a nested script, and returns the form of the lines that it prints. */
    private readonly substitute: (script: ParsedScript | undefined) => string,
  ) {}

  words(node: WordNode): Word[] {
    const pieces = piecesOf(node);
    const expanded = expandBraces(pieces);
    if (!expanded) this.findings.unknown('its braces could not be expanded');
    return (expanded ?? [pieces]).filter((choice) => choice.length > 0).map((choice) => this.word(choice));
  }

  /** For where the shell neither splits nor matches files: assignments, here-strings, `[[ ]]`. */
  text(node: { text: string; parts?: readonly WordPart[] }): string {
    const pieces = this.withHome(piecesOf(node));
    return pieces.map((piece) => this.value(piece, true)).join('');
  }

  quoted(parts: readonly WordPart[]): string {
    return parts
      .map((part) =>
        part.type === 'Literal' || part.type === 'BraceExpansion' ? this.plain(part) : this.value(part, true),
      )
      .join('');
  }

  private plain(part: Extract<WordPart, { type: 'Literal' | 'BraceExpansion' }>): string {
    return part.type === 'Literal' ? part.value : this.text(part);
  }

  private word(given: Piece[]): Word {
    const word: Word = { text: '' };
    for (const piece of this.withHome(given)) {
      const value = this.value(piece, false);
      word.text += value;
      if (typeof piece === 'string') continue;
      if (piece.type === 'Glob') word.many = true;
      const isBare = /Expansion$/.test(piece.type);
      const isList = piece.type === 'DoubleQuoted' && /\$(@|\{@|\{!?\w+\[@\])/.test(piece.text);
      const isUnsafe =
        value === '' || /[\s*?[]/.test(value) || hasGlob(value) || value.includes(BELOW) || value.includes(ANY);
      if (isList || (isBare && isUnsafe)) word.many = word.splits = true;
      else if (isBare && value.includes(DIGITS)) word.many = true;
    }
    // A bracket that the parser did not pair up is still a glob to bash.
    if (given.includes('[') && given.includes(']')) word.many = word.splits = true;
    if (given.some((piece) => (typeof piece === 'string' ? '*?'.includes(piece) : piece.type === 'Glob')))
      this.findings.globs.push(joinPath(this.scope.cwd, word.text));
    return word;
  }

  /** Bash also expands a tilde after the `=` of anything that looks like an assignment. */
  private withHome(pieces: Piece[]): Piece[] {
    const at = pieces.indexOf('~');
    if (at < 0) return pieces;
    const before = pieces.slice(0, at).map((piece) => (typeof piece === 'string' ? piece : ' '));
    if (!/^(\w+=)?$/.test(before.join(''))) return pieces;
    const next = pieces[at + 1] ?? '/';
    const value = next === '/' ? this.scope.get('HOME') : ANY;
    return [...pieces.slice(0, at), { type: 'Escaped', value }, ...pieces.slice(at + 1)];
  }

  private value(piece: Piece, isQuoted: boolean): string {
    if (typeof piece === 'string') return isQuoted ? piece : piece === '*' ? GLOB : piece === '?' ? GLOB_ONE : piece;
    switch (piece.type) {
      case 'Escaped':
      case 'SingleQuoted':
        return piece.value;
      case 'AnsiCQuoted':
        // Bash cuts the text at a NUL, and other escapes can spell bytes that are no text.
        return /\\([0-7cuU]|x)/.test(piece.text) && !/^[ -~\t\n\r\u3000-\u9fff]*$/.test(piece.value)
          ? ANY
          : piece.value;
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.quoted(piece.parts);
      case 'Glob':
        if (piece.parts) this.quoted(piece.parts);
        return isQuoted ? piece.text : piece.kind === 'star' ? GLOB : GLOB_ONE;
      case 'SimpleExpansion':
        return this.scope.get(piece.text.slice(1));
      case 'ParameterExpansion':
        return this.parameter(piece);
      case 'CommandExpansion':
        return this.substitute(piece.script);
      case 'ProcessSubstitution':
        this.substitute(piece.script);
        return PIPE_PATH;
      case 'ArithmeticExpansion':
        this.arithmetic(piece.expression);
        return DIGITS;
      case 'ExtendedGlob':
        this.quoted(piece.parts ?? []);
        this.findings.unknown('extended globs are off');
        return ANY;
    }
  }

  private parameter({ parameter, prefix, index, operation, text }: ParameterExpansionPart): string {
    if (prefix === '!' || !/^(\w+|[@*#?$!-])$/.test(parameter))
      this.findings.unknown(`${text} names a variable indirectly`);
    if (index && !/^[@*]$/.test(index.text)) this.number(this.text(index));
    const value = index ? ANY : this.scope.get(parameter);
    const result = operation ? this.operate(parameter, value, operation) : value;
    return prefix === '#' ? DIGITS : result;
  }

  private operate(name: string, value: string, operation: NonNullable<ParameterExpansionPart['operation']>): string {
    // Within double quotes, single quotes in an operand do not hide a substitution.
    const operand = (node: WordNode | undefined): string => {
      if (node && /'.*[`$]|[`$].*'/s.test(node.text)) this.findings.unknown('quotes inside ${…} are ambiguous');
      return node ? this.text(node) : '';
    };
    switch (operation.type) {
      case 'Default':
        this.conditionally(() => operand(operation.operand));
        if (operation.operator.endsWith('=')) this.assign(name, ANY);
        return value !== '' && !value.includes(ANY) && !operation.operator.endsWith('+') ? value : ANY;
      case 'Remove':
        return removed(value, operation.operator, operand(operation.operand));
      case 'Replace':
        [operation.pattern, operation.replacement].forEach(operand);
        return ANY;
      case 'Slice':
        for (const bound of [operation.offset, operation.length]) if (bound) this.number(operand(bound));
        return ANY;
      case 'CaseModification':
        operand(operation.operand);
        return ANY;
      default:
        this.findings.unknown('a ${…} expansion can run code');
        return ANY;
    }
  }

  private conditionally(act: () => void): void {
    const before = this.scope.copy();
    act();
    this.scope.merge(before);
  }

  assign(name: string, value: string): void {
    if (isPlainVariable(name)) this.scope.set(name, value);
    else this.findings.unknown(`it sets ${name}`);
  }

  /** Bash evaluates a variable's text as arithmetic, and an array index in that text can run a command. */
  number(given: string): void {
    const text = given.trim().replace(/^10#/, '');
    const value = /^[A-Za-z_]\w*$/.test(text) ? this.scope.get(text) : text;
    if (!isNumber(value)) this.findings.unknown('arithmetic on a value that is not known to be a number can run code');
  }

  arithmetic(node: ArithmeticExpression | undefined): void {
    switch (node?.type) {
      case 'ArithmeticBinary':
        if (node.operator !== '=') this.arithmetic(node.left);
        if (/^(&&|\|\|)$/.test(node.operator)) this.conditionally(() => this.arithmetic(node.right));
        else this.arithmetic(node.right);
        if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) this.count(node.left);
        return;
      case 'ArithmeticUnary':
        this.arithmetic(node.operand);
        if (node.operator.length === 2) this.count(node.operand);
        return;
      case 'ArithmeticTernary':
        for (const child of [node.test, node.consequent, node.alternate])
          this.conditionally(() => this.arithmetic(child));
        return;
      case 'ArithmeticGroup':
        return this.arithmetic(node.expression);
      case 'ArithmeticCommandExpansion':
        return this.number(this.substitute(node.script));
      case 'ArithmeticWord':
        if (node.parts) return this.number(this.quoted(node.parts));
        return this.number(node.value.replace(/\$(\w+|[?#])/g, (_, name: string) => this.scope.get(name)));
    }
  }

  private count(target: ArithmeticExpression): void {
    this.assign(target.type === 'ArithmeticWord' ? target.value : 'a computed name', DIGITS);
  }
}

/** Prefix and suffix removal, such as `${f%.txt}`, where the result is certain. */
function removed(value: string, operator: string, pattern: string): string {
  const isPlain = isLiteral(pattern) && !/[*?[\\]/.test(pattern);
  if (operator.startsWith('%') && isPlain && value.endsWith(pattern))
    return value.slice(0, value.length - pattern.length);
  if (operator.startsWith('#') && isPlain && value.startsWith(pattern))
    return isLiteral(value) ? value.slice(pattern.length) : ANY;
  if (operator === '%' && pattern === '.*' && /[^/.]\.\w+$/.test(value)) return value.replace(/\.\w+$/, '');
  if (operator === '%' && /^\.\w+$/.test(pattern) && value.endsWith(`/${BELOW}`)) return value;
  if (operator === '##' && pattern === '*/') return fileNameOf(value);
  return ANY;
}

/** A path's last segment. Without its folder, a glob in it can no longer be checked against the disk. */
export function fileNameOf(path: string): string {
  const name = path.replace(/.*\//s, '');
  return isLiteral(name.replaceAll(NAME, '').replaceAll(DIGITS, '')) || !path.includes('/') ? name : ANY;
}
