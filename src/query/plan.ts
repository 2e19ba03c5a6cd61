/** One view of a base, compiled. */
import { isRecord } from '../platform/is-record';
import type { Base, View } from './base';
import { Compiler, type Evaluate } from './expression/compile';
import { isTruthy } from './expression/values';

export interface Expression {
  /** Where it stands in the base, for an error that a row causes. */
  place: string;
  evaluate: Evaluate;
}

export interface Column extends Expression {
  id: string;
  title: string;
}

type Ordering = Column & { direction: 1 | -1 };

export interface Plan {
  filters: Expression[];
  columns: Column[];
  sort: Ordering[];
  group?: Ordering;
  summaries: { name: string; column: Column; summary: Expression }[];
  /** What to count the values of, instead of listing rows. */
  count?: Column;
  limit?: number;
  uses: Compiler['uses'];
}

export interface PlanOptions {
  tasks?: boolean;
  count?: string;
  /** Also check the formulas that the view does not use. */
  isInline?: boolean;
}

const FILLED = 'values.filter(!value.isEmpty())';

const SUMMARIES: Record<string, string> = {
  Average: 'values.mean()',
  Median: 'values.median()',
  Stddev: 'values.stddev()',
  Sum: 'values.sum()',
  Min: 'values.min()',
  Max: 'values.max()',
  Earliest: 'values.min()',
  Latest: 'values.max()',
  Range: 'values.max() - values.min()',
  Checked: 'values.filter(value.isType("boolean") && value).length',
  Unchecked: 'values.filter(value.isType("boolean") && !value).length',
  Empty: `values.length - ${FILLED}.length`,
  Filled: `${FILLED}.length`,
  Unique: `${FILLED}.unique().length`,
};

function filterOf(filter: unknown, place: string, compiler: Compiler): Evaluate {
  if (typeof filter === 'string' || typeof filter === 'boolean') return compiler.expression(String(filter), place);
  const entries = Array.isArray(filter) ? [['and', filter] as const] : isRecord(filter) ? Object.entries(filter) : [];
  const [[operator = '', parts] = [], ...others] = entries;
  if (others.length > 0 || !['and', 'or', 'not'].includes(operator) || !Array.isArray(parts))
    throw new Error(
      `In ${place}: a filter is an expression, such as 'status == "done"', or exactly one of "and", "or" and "not" ` +
        'with a list of filters. Put an expression in single quotes when it holds ": ".',
    );
  const tests = parts.map((part, index) => filterOf(part, `${place}.${operator}[${index}]`, compiler));
  if (operator === 'and' || tests.length === 0) return (scope) => tests.every((test) => isTruthy(test(scope)));
  return (scope) => tests.some((test) => isTruthy(test(scope))) === (operator === 'or');
}

/** A column is named, not computed, so a property's name may hold spaces and signs. */
function sourceOf(id: string): string {
  const [, owner = 'note', name = id] = /^(note|formula)\.(.+)$/s.exec(id) ?? [];
  return /^(file|task)\.|\.\w+\(/.test(id) ? id : `${owner}[${JSON.stringify(name)}]`;
}

export function planOf(base: Base, { view, place }: { view: View; place: string }, options: PlanOptions): Plan {
  const formulas = new Map(Object.entries(base.formulas ?? {}));
  const compiler = new Compiler(formulas, Boolean(options.tasks));
  const column = (id: string, where: string): Column => {
    const { displayName } = base.properties?.[id] ?? base.properties?.[`note.${id}`] ?? {};
    const title = displayName ?? id.replace(/^(note|formula)\./, '');
    return { id, title, place: id, evaluate: compiler.expression(sourceOf(id), where) };
  };
  const ordering = ({ property, direction }: NonNullable<View['groupBy']>, where: string): Ordering => ({
    ...column(property, where),
    direction: direction === 'DESC' ? -1 : 1,
  });
  const summary = (name: string): Expression => {
    const known = Object.entries({ ...SUMMARIES, ...base.summaries });
    const [, source] = known.findLast(([each]) => each.toLowerCase() === name.toLowerCase()) ?? [];
    if (source === undefined)
      throw new Error(
        `In ${place}.summaries: there is no summary "${name}". There are: ${known.map(([each]) => each).join(', ')}.`,
      );
    return { place: `summaries.${name}`, evaluate: compiler.expression(source, `summaries.${name}`, ['values']) };
  };

  const filters = Object.entries({ filters: base.filters, [`${place}.filters`]: view.filters })
    .filter(([, filter]) => filter !== undefined && filter !== null)
    .map(([where, filter]) => ({ place: where, evaluate: filterOf(filter, where, compiler) }));
  const sort = (view.sort ?? []).map((entry, index) => ordering(entry, `${place}.sort[${index}]`));
  const summaries = Object.entries(view.summaries ?? {}).map(([id, name]) => ({
    name,
    column: column(id, `${place}.summaries`),
    summary: summary(name),
  }));
  // A query that names no columns shows what it looked at.
  const formulaIds = options.isInline ? [...formulas.keys()].map((name) => `formula.${name}`) : [];
  const ids = view.order ?? [...compiler.uses.properties, ...formulaIds];
  for (const id of formulaIds) column(id, 'formulas');
  return {
    filters,
    sort,
    summaries,
    columns: ids.map((id, index) => column(id, `${place}.order[${index}]`)),
    group: view.groupBy ? ordering(view.groupBy, `${place}.groupBy`) : undefined,
    count: options.count ? column(options.count, 'count') : undefined,
    limit: view.limit || undefined,
    uses: compiler.uses,
  };
}
