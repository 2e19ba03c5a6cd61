import { Call, type Shell } from './call';
import { Expander } from './expand';
import { Findings, type ShellEnvironment } from './findings';
import { programNamed } from './programs';
import { redirect } from './redirect';
import { isHarmlessSetting, isPlainVariable, Scope } from './scope';
import {
  parseBash,
  type Assignment,
  type Command,
  type ParsedScript,
  type Redirection,
  type Statement,
  type SyntaxNode,
  type TestExpression,
} from './syntax';
import { ANY, isLiteral, type Word } from './text';

/** Loops and nested shells are read more than once, so the work is bounded. */
const MAX_STEPS = 20_000;

type Node<Type> = Extract<SyntaxNode, { type: Type }>;

/**
 * Visits every node of a bash script, following its variables and working directory. Each method that takes `input`
 * is given the form of the lines on standard input, and returns the form of those printed.
 */
class Walk implements Shell {
  readonly findings = new Findings();
  private steps = 0;
  /** The variables at each `break` or `continue` of the loops being read. */
  private readonly exits: Scope[] = [];

  constructor(readonly workspace: string) {}

  script(source: string, scope: Scope, input: string): string {
    const { script, error } = parseBash(source);
    if (error) this.findings.unknown(`it has a syntax error: ${error}`);
    return this.list(script.commands, scope, input);
  }

  run([name, ...args]: Word[], scope: Scope, input: string): string {
    if (!name) return ANY;
    this.step();
    const call = new Call(this, name.text, args, scope, input);
    this.findings.texts.push(args.map(({ text }) => text).join(' '), ...args.map(({ text }) => text));
    if (!isLiteral(name.text) || name.splits) call.unknown('is a program whose name is computed');
    return programNamed(name.text)(call) ?? ANY;
  }

  leaveLoop(scope: Scope): void {
    this.exits.push(scope.copy());
  }

  private step(): void {
    if (++this.steps > MAX_STEPS) throw new RangeError('Too many steps.');
  }

  private nested(script: ParsedScript | undefined, scope: Scope): string {
    if (!script) this.findings.unknown('it is nested too deeply');
    return this.list(script?.commands ?? [], scope.copy(), ANY);
  }

  private expander(scope: Scope): Expander {
    return new Expander(this.findings, scope, (script) => this.nested(script, scope));
  }

  private list(statements: readonly Statement[], scope: Scope, input: string): string {
    // A later statement gets what an earlier one left of the input, which may be part of a line.
    const outputs = statements.map(({ command, background }, index) =>
      this.node(command, background ? scope.copy() : scope, index === 0 ? input : ANY),
    );
    return outputs.length === 1 ? (outputs[0] ?? ANY) : ANY;
  }

  private node(node: SyntaxNode, scope: Scope, input: string): string {
    this.step();
    switch (node.type) {
      case 'Command':
        return this.command(node, scope, input);
      case 'Pipeline':
        return node.commands.reduce(
          (lines, command) => this.node(command, node.commands.length > 1 ? scope.copy() : scope, lines),
          input,
        );
      case 'CompoundList':
        return this.list(node.commands, scope, input);
      case 'BraceGroup':
        return this.node(node.body, scope, input);
      case 'Subshell':
        return this.node(node.body, scope.copy(), input);
      case 'Redirected':
        return this.redirected(node.redirects, scope, input, false, (lines) => this.node(node.command, scope, lines));
      default:
        this.control(node, scope, input);
        return ANY;
    }
  }

  private control(node: SyntaxNode, scope: Scope, input: string): void {
    const expander = this.expander(scope);
    switch (node.type) {
      case 'AndOr':
        return this.andOr(node, scope);
      case 'If':
        this.node(node.clause, scope, ANY);
        return this.maybe(scope, [node.then, ...node.elif.flatMap((elif) => [elif.clause, elif.then]), node.else]);
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) expander.text(word);
        return this.maybe(
          scope,
          node.items.map(({ body }) => body),
        );
      case 'While':
        return this.loop(scope, () => {
          this.node(node.clause, scope, input);
          this.leaveLoop(scope);
          this.node(node.body, scope, ANY);
        });
      case 'For':
        return this.forEach(node, scope);
      case 'ArithmeticFor':
        expander.arithmetic(node.initialize);
        return this.loop(scope, () => {
          expander.arithmetic(node.test);
          this.node(node.body, scope, ANY);
          for (const exit of this.exits) scope.merge(exit);
          expander.arithmetic(node.update);
        });
      case 'ArithmeticCommand':
        return expander.arithmetic(node.expression);
      case 'TestCommand':
        return this.test(node.expression, scope);
      default:
        this.findings.unknown(
          node.type === 'Function' ? 'it defines a function' : `it uses ${node.type.toLowerCase()}`,
        );
        if ('body' in node && typeof node.body === 'object') this.node(node.body, scope.copy(), ANY);
    }
  }

  /** Reads code that may not run. */
  private maybe(scope: Scope, branches: (SyntaxNode | undefined)[]): void {
    for (const branch of branches) {
      const taken = scope.copy();
      if (branch) this.node(branch, taken, ANY);
      scope.merge(taken);
    }
  }

  private andOr({ commands, operators }: Node<'AndOr'>, scope: Scope): void {
    let current = scope;
    commands.forEach((command, index) => {
      // Only along an unbroken run of `&&` is it certain that all the earlier commands ran.
      if (index === 1 || operators.slice(0, index).includes('||')) current = scope.copy();
      this.node(command, current, ANY);
      scope.merge(current);
    });
  }

  /** Repeats a loop's body until the variables reach a fixed point. */
  private loop(scope: Scope, round: () => void): void {
    const known = scope.copy();
    const depth = this.exits.length;
    for (let changed = true; changed;) {
      round();
      for (const exit of this.exits.slice(depth)) scope.merge(exit);
      scope.merge(known);
      changed = known.merge(scope);
      scope.merge(known);
    }
  }

  private forEach({ name, wordlist, body }: Node<'For'>, scope: Scope): void {
    const expander = this.expander(scope);
    const words = wordlist?.flatMap((word) => expander.words(word)) ?? [{ text: ANY }];
    for (const value of new Set(words.length > 0 ? words.map(({ text, splits }) => (splits ? ANY : text)) : [ANY]))
      this.loop(scope, () => {
        expander.assign(name.text, value);
        this.node(body, scope, ANY);
      });
  }

  private test(node: TestExpression, scope: Scope): void {
    const expander = this.expander(scope);
    switch (node.type) {
      case 'TestUnary': {
        const text = expander.text(node.operand);
        if (/^-[vR]$/.test(node.operator) && !/^\w+$/.test(text)) this.findings.unknown('-v can run code');
        if (/^-[^nzvRot]$/.test(node.operator)) new Call(this, 'test', [], scope, ANY).touch('list', text);
        return;
      }
      case 'TestBinary':
        for (const text of [node.left, node.right].map((word) => expander.text(word)))
          if (/^-(eq|ne|lt|le|gt|ge)$/.test(node.operator)) expander.number(text);
        return;
      case 'TestLogical':
        for (const operand of node.operands) {
          const taken = scope.copy();
          this.test(operand, taken);
          scope.merge(taken);
        }
        return;
      case 'TestNot':
        return this.test(node.operand, scope);
      case 'TestGroup':
        return this.test(node.expression, scope);
    }
  }

  private command(node: Command, scope: Scope, input: string): string {
    const expander = this.expander(scope);
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((arg) =>
      arg.type === 'Word' ? expander.words(arg) : [{ text: `${arg.name}=${this.assigned(arg, scope)}` }],
    );
    const name = words[0]?.text;
    if (node.name?.parts?.some((part) => /Expansion$/.test(part.type) || /^".*[$`]/s.test(part.text)))
      this.findings.unknown('the name of a program is computed');
    for (const assignment of node.prefix.filter((item) => item.type === 'Assignment')) {
      const value = this.assigned(assignment, scope);
      if (isHarmlessSetting(assignment.name, value) && (name !== undefined || !isPlainVariable(assignment.name)))
        continue;
      if (name === undefined) expander.assign(assignment.name, value);
      // With any other separator, `read` could return a piece of a line.
      else if (name === 'read' && assignment.name === 'IFS') input = value === '' ? input : ANY;
      else this.findings.unknown(`it sets ${assignment.name} for a program`);
    }
    const wipes =
      name === undefined ||
      name === ':' ||
      name === 'true' ||
      words.map(({ text }) => text).join(' ') === 'cat /dev/null';
    return this.redirected(node.redirects, scope, input, wipes, (lines) => this.run(words, scope, lines));
  }

  private assigned({ value, index, append }: Assignment, scope: Scope): string {
    const expander = this.expander(scope);
    if (index) expander.number(expander.text(index));
    if (value.type === 'Word') {
      const text = expander.text(value);
      return index || append || value.text.includes(':~') ? ANY : text;
    }
    if (value.elements.some(({ text }) => text.startsWith('['))) this.findings.unknown('an array index can run code');
    for (const element of value.elements) expander.words(element);
    return ANY;
  }

  private redirected(
    nodes: readonly Redirection[],
    scope: Scope,
    input: string,
    wipes: boolean,
    act: (input: string) => string,
  ): string {
    for (const node of nodes) redirect(this, scope, this.expander(scope), node, wipes);
    const before = scope.copy();
    const output = act(nodes.some(({ operator }) => operator.includes('<')) ? ANY : input);
    // When a redirection fails, its command does not run.
    if (!nodes.every((node) => /^(\/dev\/null|[12])$/.test(targetOf(node)))) scope.merge(before);
    return nodes.every(leavesOutput) ? output : ANY;
  }
}

const targetOf = (node: Redirection): string => (node.type === 'Redirect' ? (node.target?.text ?? '') : '');

function leavesOutput(node: Redirection): boolean {
  if (!node.descriptor) return node.operator.startsWith('<');
  return node.descriptor.type === 'FileDescriptor' && node.descriptor.value === 2 && targetOf(node) === '/dev/null';
}

export function readBash(command: string, { workspace, home }: ShellEnvironment): Findings {
  const walk = new Walk(workspace);
  const scope = new Scope(new Map(Object.entries({ PWD: workspace, HOME: home })));
  if (!isLiteral(command) || /[\0\r]/.test(command)) walk.findings.unknown('it holds control characters');
  try {
    walk.script(command, scope, ANY);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    walk.findings.unknown('it is too intricate to follow');
  }
  return walk.findings;
}
