/** Turns expressions into functions of a row. Whatever is wrong for every row is found here, before any row is read. */
import { getOrSet } from '../../platform/collections';
import { TASK_FIELDS } from '../task-fields';
import { FILE_FIELDS, fieldOf, itemOf } from './fields';
import {
  callMethod,
  definitionIn,
  GLOBAL_NAMES,
  globalFunction,
  MAX_LENGTH,
  METHODS,
  TOO_MUCH,
  type CallScope,
} from './functions';
import { OPERATORS } from './operators';
import { ExpressionError, parse, type Node } from './parse';
import { isTruthy, typeOf, type FileValue, type Value } from './values';
import type { Task } from '../../markdown/tasks';

/** One row, as an expression sees it. */
export interface Scope extends CallScope {
  task?: Task;
  /** What `this` stands for. */
  self?: FileValue;
  /** The results of the formulas that this row has needed so far. */
  formulas?: Map<string, Value>;
  /** `value`, `index` and `acc` inside a list's function, and `values` in a summary. */
  locals?: Record<string, Value>;
  /** The size of all that has been computed for the current expression. */
  work: number;
}

export type Evaluate = (scope: Scope) => Value;

/** An expression cannot pause, so this bounds how long it holds up the interface. */
const MAX_WORK = 2 * MAX_LENGTH;

function sizeOf(value: Value, room: number): number {
  if (typeof value === 'string') return value.length;
  let size = 1;
  if (Array.isArray(value)) for (const item of value) if ((size += 1 + sizeOf(item, room - size)) > room) break;
  return size;
}

function counted(value: Value, scope: Scope): Value {
  scope.work += 1 + sizeOf(value, MAX_WORK - scope.work);
  if (scope.work > MAX_WORK) throw new Error(TOO_MUCH);
  return value;
}

const LOOPS: Record<string, { args: number; locals: string[] }> = {
  filter: { args: 1, locals: ['value', 'index'] },
  map: { args: 1, locals: ['value', 'index'] },
  reduce: { args: 2, locals: ['value', 'index', 'acc'] },
};

type Of<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

function checkArguments({ name, args, at }: Of<'call'>, least: number, most: number): void {
  if (args.length >= least && args.length <= most) return;
  const count = least === most ? least : most === Infinity ? `at least ${least}` : `${least} or ${most}`;
  throw new ExpressionError(`${name}() takes ${count} argument${most === 1 ? '' : 's'}, not ${args.length}.`, at);
}

const unknown = (what: string, { name, at }: { name: string; at: number }, known: Iterable<string>): ExpressionError =>
  new ExpressionError(`Cannot find ${what} "${name}". There are: ${[...known].join(', ') || 'none'}.`, at);

export class Compiler {
  /** What the expressions compiled so far depend on. */
  readonly uses = { properties: new Set<string>(), fields: new Set<string>(), self: false };
  /** Null while a formula is being compiled. */
  private readonly compiled = new Map<string, Evaluate | null>();

  constructor(
    private readonly formulas: ReadonlyMap<string, string>,
    private readonly hasTasks: boolean,
  ) {}

  /** `place` says where in the base the expression stands. */
  expression(source: string, place: string, locals: string[] = []): Evaluate {
    try {
      return this.node(parse(source), locals);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const { at, message } = error;
      const excerpt = `${source.slice(Math.max(0, at - 60), at)}▶${source.slice(at, at + 60)}`.toWellFormed();
      throw new Error(`In ${place}, at character ${at + 1}: ${excerpt}\n${message}`, { cause: error });
    }
  }

  private node(node: Node, locals: string[]): Evaluate {
    const compile = (inner: Node): Evaluate => this.node(inner, locals);
    switch (node.kind) {
      case 'literal':
        return () => node.value;
      case 'pattern': {
        const pattern = new RegExp(node.source, node.flags);
        return () => pattern;
      }
      case 'list': {
        const items = node.items.map(compile);
        return (scope) =>
          counted(
            items.map((item) => item(scope)),
            scope,
          );
      }
      case 'name':
        return this.name(node, locals);
      case 'member':
        return this.member(node, locals);
      case 'index': {
        const [of, index] = [compile(node.of), compile(node.index)];
        return (scope) => itemOf(of(scope), index(scope));
      }
      case 'call':
        return node.of ? this.method(node, compile(node.of), locals) : this.functionCall(node, node.args.map(compile));
      case 'unary': {
        const operand = compile(node.operand);
        if (node.operator === '!') return (scope) => !isTruthy(operand(scope));
        return (scope) => OPERATORS['*']?.(operand(scope), -1) ?? null;
      }
      case 'binary': {
        const [left, right, operator] = [compile(node.left), compile(node.right), OPERATORS[node.operator]];
        if (operator) return (scope) => counted(operator(left(scope), right(scope)), scope);
        if (node.operator === '&&') return (scope) => isTruthy(left(scope)) && isTruthy(right(scope));
        return (scope) => isTruthy(left(scope)) || isTruthy(right(scope));
      }
    }
  }

  private name({ name, at }: Of<'name'>, locals: string[]): Evaluate {
    if (locals.includes(name)) return (scope) => scope.locals?.[name] ?? null;
    if (name === 'file') return ({ file }) => file;
    if (name === 'note') return ({ file }) => file.properties;
    if (name === 'formula') throw new ExpressionError('Name the formula: formula.total.', at);
    if (name !== 'this') return this.property(name);
    this.uses.self = true;
    return ({ self }) => self ?? null;
  }

  private property(name: string): Evaluate {
    this.uses.properties.add(name);
    return ({ file }) => file.property(name);
  }

  private member(node: Of<'member'>, locals: string[]): Evaluate {
    const { name } = node;
    const owner = node.of.kind === 'name' ? node.of.name : undefined;
    if (owner === 'note') return this.property(name);
    if (owner === 'formula') return this.formula(node);
    if (owner === 'task' && this.hasTasks) {
      const field = TASK_FIELDS.get(name);
      if (!field) throw unknown('the task field', node, TASK_FIELDS.keys());
      return ({ task, file }) => (task ? field(task, file) : null);
    }
    if (owner === 'file' && !FILE_FIELDS.has(name)) throw unknown('the file field', node, FILE_FIELDS.keys());
    const of = this.node(node.of, locals);
    if (owner === 'this' && name !== 'file')
      return ({ self }) => (name === 'note' ? self?.properties : self?.property(name)) ?? null;
    this.uses.fields.add(owner === 'file' ? `file.${name}` : name);
    return (scope) => fieldOf(of(scope), name);
  }

  private formula(node: Of<'member'>): Evaluate {
    const { name, at } = node;
    const source = this.formulas.get(name);
    if (source === undefined) throw unknown('the formula', node, this.formulas.keys());
    const known = this.compiled.get(name);
    if (known === null) throw new ExpressionError(`The formula "${name}" depends on itself.`, at);
    if (known) return known;
    this.compiled.set(name, null);
    const evaluate = source.trim() === '' ? (): null => null : this.expression(source, `formulas.${name}`);
    const once: Evaluate = (scope) =>
      getOrSet((scope.formulas ??= new Map<string, Value>()), name, () => evaluate(scope));
    this.compiled.set(name, once);
    return once;
  }

  private functionCall(node: Of<'call'>, args: Evaluate[]): Evaluate {
    if (node.name === 'if') {
      checkArguments(node, 2, 3);
      const [condition, then, otherwise] = args;
      return (scope) => (isTruthy(condition?.(scope) ?? null) ? then : otherwise)?.(scope) ?? null;
    }
    const definition = globalFunction(node.name);
    if (!definition && definitionIn(METHODS, node.name))
      throw new ExpressionError(`Cannot find function "${node.name}". It follows a value: x.${node.name}(…).`, node.at);
    if (!definition) throw unknown('function', node, ['if', ...GLOBAL_NAMES]);
    const [least, most, run] = definition;
    checkArguments(node, least, most);
    return (scope) =>
      counted(
        run(
          null,
          args.map((arg) => arg(scope)),
          scope,
        ),
        scope,
      );
  }

  private method(node: Of<'call'>, of: Evaluate, locals: string[]): Evaluate {
    const { name } = node;
    if (Object.hasOwn(LOOPS, name)) return this.loop(node, of, locals);
    const definition = definitionIn(METHODS, name);
    if (!definition) throw unknown('function', node, [...Object.keys(METHODS), ...Object.keys(LOOPS)]);
    checkArguments(node, definition[0], definition[1]);
    const args = node.args.map((arg) => this.node(arg, locals));
    return (scope) => {
      const subject = counted(of(scope), scope);
      return counted(
        callMethod(
          subject,
          name,
          args.map((arg) => arg(scope)),
          scope,
        ),
        scope,
      );
    };
  }

  private loop(node: Of<'call'>, of: Evaluate, locals: string[]): Evaluate {
    const { name } = node;
    const { args = 1, locals: added = [] } = LOOPS[name] ?? {};
    checkArguments(node, args, args);
    const [body, start] = node.args.map((arg, index) => this.node(arg, index === 0 ? [...locals, ...added] : locals));
    return (scope) => {
      const list = counted(of(scope), scope);
      if (list === null) return null;
      if (!Array.isArray(list)) throw new Error(`Cannot find function "${name}" on type ${typeOf(list)}`);
      const outer = scope.locals;
      const step = (value: Value, index: number, acc = outer?.acc ?? null): Value => {
        scope.locals = { ...outer, value, index, acc };
        const result = counted(body?.(scope) ?? null, scope);
        scope.locals = outer;
        return result;
      };
      if (name === 'filter') return list.filter((value, index) => isTruthy(step(value, index)));
      if (name === 'map') return list.map((value, index) => step(value, index));
      return list.reduce((acc: Value, value, index) => step(value, index, acc), start?.(scope) ?? null);
    };
  }
}
