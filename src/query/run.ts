/** Applies a plan to rows: filters, sorts, groups, sums up and takes one page. */
import type { Task } from '../markdown/tasks';
import { messageOf } from '../platform/errors';
import { eachYielding, filterYielding, sortYielding } from '../platform/yield-to-ui';
import type { Scope } from './expression/compile';
import {
  asList,
  compareKeys,
  groupKey,
  isEmpty,
  isTruthy,
  sortKey,
  type FileValue,
  type SortKey,
  type Value,
} from './expression/values';
import type { Column, Expression, Plan } from './plan';

export interface Row {
  file: FileValue;
  task?: Task;
}

export interface Group {
  value: Value;
  size: number;
  /** One for each of the plan's. */
  summaries: Value[];
  /** Those on the page. */
  rows: (Row & { cells: Value[] })[];
}

export interface Result {
  /** Rows that pass the filters, before the view's limit. */
  matched: number;
  /** How many rows are left out because a filter failed on them. */
  undecided: number;
  all: Group;
  /** The plan's groups or, when it counts, its values. */
  groups?: Group[];
  /** By place in the base: the rows on which it failed, and how on the first. */
  failures: Map<string, { rows: Set<Scope>; path: string; message: string }>;
  /** By the title of a column of numbers that is summed up: how many of its values are no numbers. */
  strays: Map<string, number>;
}

const NEEDS_NUMBERS = /^(sum|average|median|stddev)$/i;
const COUNTS_ANY_TYPE = /^(empty|filled|unique)$/i;

export interface Page {
  offset: number;
  limit: number;
}

/** Groups beyond these are counted, but not summed up. */
export const MAX_GROUPS = 200;

type Setting = Pick<Scope, 'now' | 'patterns' | 'self'> & { signal: AbortSignal };

export class Run {
  private readonly failures: Result['failures'] = new Map();

  constructor(
    private readonly plan: Plan,
    private readonly setting: Setting,
  ) {}

  async over(rows: readonly Row[], page: Page): Promise<Result> {
    const { filters, limit, group, count } = this.plan;
    const { now, patterns, self, signal } = this.setting;
    const matched: Scope[] = [];
    await eachYielding(
      rows,
      ({ file, task }) => {
        const scope: Scope = { file, task, now, patterns, self, work: 0, formulas: undefined, locals: undefined };
        if (filters.every((filter) => isTruthy(this.value(filter, scope)))) matched.push(scope);
      },
      signal,
    );
    const undecided = filters.reduce((sum, { place }) => sum + (this.failures.get(place)?.rows.size ?? 0), 0);
    const kept = limit && limit < matched.length ? (await this.sorted(matched)).slice(0, limit) : matched;
    const found = { matched: matched.length, undecided, failures: this.failures, strays: await this.strays(kept) };
    const all = await this.group(null, kept, count || group ? undefined : page);
    if (count) return { ...found, all, groups: await this.counts(kept, count) };
    return { ...found, all, groups: group && (await this.groups(kept, group, page)) };
  }

  /** A row on which an expression fails gives null, as in Obsidian. The failure is reported beside the result. */
  private value({ place, evaluate }: Expression, scope: Scope, locals?: Scope['locals']): Value {
    scope.work = 0;
    scope.locals = locals;
    try {
      return evaluate(scope);
    } catch (error) {
      const failure = this.failures.get(place) ?? {
        rows: new Set(),
        path: scope.file.note.path,
        message: messageOf(error),
      };
      this.failures.set(place, failure);
      failure.rows.add(scope);
      return null;
    }
  }

  private async values(column: Column, rows: Scope[]): Promise<Value[]> {
    const values: Value[] = [];
    await eachYielding(rows, (row) => values.push(this.value(column, row)), this.setting.signal);
    return values;
  }

  private async strays(rows: Scope[]): Promise<Result['strays']> {
    const strays: Result['strays'] = new Map();
    for (const { name, column } of this.plan.summaries) {
      if (COUNTS_ANY_TYPE.test(name)) continue;
      const filled = (await this.values(column, rows)).filter((value) => !isEmpty(value));
      const others = filled.filter((value) => typeof value !== 'number').length;
      // Numbers that are all written as text would otherwise sum to 0 without a word.
      const isAllText = NEEDS_NUMBERS.test(name) && filled.every((value) => typeof value === 'string');
      if (others > 0 && (others < filled.length || isAllText)) strays.set(column.title, others);
    }
    return strays;
  }

  /** Rows that tie are in the order of their paths and lines. */
  private async sorted(rows: Scope[]): Promise<Scope[]> {
    const { sort } = this.plan;
    const keyed: { row: Scope; path: string; keys: SortKey[] }[] = [];
    await eachYielding(
      rows,
      (row) => keyed.push({ row, path: row.file.note.path, keys: sort.map((by) => sortKey(this.value(by, row))) }),
      this.setting.signal,
    );
    const ordered = await sortYielding(keyed, (a, b) => {
      for (let index = 0; index < sort.length; index++) {
        const order = compareKeys(a.keys[index] ?? null, b.keys[index] ?? null, sort[index]?.direction);
        if (order) return order;
      }
      return a.path === b.path ? 0 : a.path < b.path ? -1 : 1;
    });
    return ordered.map(({ row }) => row);
  }

  private async group(value: Value, rows: Scope[], { offset, limit }: Page = { offset: 0, limit: 0 }): Promise<Group> {
    const group: Group = { value, size: rows.length, summaries: [], rows: [] };
    for (const { column, summary } of this.plan.summaries)
      group.summaries.push(rows[0] ? this.value(summary, rows[0], { values: await this.values(column, rows) }) : null);
    const shown = limit > 0 && offset < rows.length ? (await this.sorted(rows)).slice(offset, offset + limit) : [];
    await eachYielding(
      shown,
      (row) =>
        group.rows.push({
          file: row.file,
          task: row.task,
          cells: this.plan.columns.map((each) => this.value(each, row)),
        }),
      this.setting.signal,
    );
    return group;
  }

  /** A row goes under each of the values that `split` makes of its own. */
  private async partition(
    rows: Scope[],
    by: Column,
    split: (value: Value) => Value[],
  ): Promise<{ value: Value; key: SortKey; rows: Scope[] }[]> {
    const parts = new Map<string, { value: Value; key: SortKey; rows: Scope[] }>();
    await eachYielding(
      rows,
      (row) => {
        for (const value of split(this.value(by, row))) {
          const id = groupKey(value);
          const part = parts.get(id);
          if (!part) parts.set(id, { value, key: sortKey(value), rows: [row] });
          else if (part.rows.at(-1) !== row) part.rows.push(row);
        }
      },
      this.setting.signal,
    );
    return [...parts.values()];
  }

  private async groups(rows: Scope[], by: NonNullable<Plan['group']>, { offset, limit }: Page): Promise<Group[]> {
    const parts = await this.partition(rows, by, (value) => [value]);
    const groups: Group[] = [];
    for (const { value, rows } of await sortYielding(parts, (a, b) => compareKeys(a.key, b.key, by.direction))) {
      const isShown = groups.length < MAX_GROUPS || (limit > 0 && offset < rows.length);
      const group = isShown
        ? await this.group(value, rows, { offset, limit })
        : { value, size: rows.length, summaries: [], rows: [] };
      groups.push(group);
      offset = Math.max(0, offset - rows.length);
      limit -= group.rows.length;
    }
    return groups;
  }

  private async counts(rows: Scope[], of: Column): Promise<Group[]> {
    const parts = await filterYielding(await this.partition(rows, of, asList), ({ value }) => !isEmpty(value));
    const ordered = await sortYielding(parts, (a, b) => b.rows.length - a.rows.length || compareKeys(a.key, b.key));
    const groups: Group[] = [];
    for (const { value, rows } of ordered)
      groups.push(
        groups.length < MAX_GROUPS
          ? await this.group(value, rows)
          : { value, size: rows.length, summaries: [], rows: [] },
      );
    return groups;
  }
}
