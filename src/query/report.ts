/** A result as a table, and that table as text for the model. */
import { plural } from '../files/access';
import { clipped } from '../text/clipped';
import { numberLines } from '../text/numbered-lines';
import type { ResultTable, TableGroup, TableSummary } from '../tools/table';
import type { ToolOutput } from '../tools/tool';
import { isDuration } from './expression/dates';
import { FileValue, textOf, type Value } from './expression/values';
import type { Plan } from './plan';
import { MAX_GROUPS, type Group, type Page, type Result } from './run';

const MAX_CHARACTERS = 30_000;
const MAX_CELL = 300;
const MAX_TASK = 2000;

function shown(value: Value): string {
  if (Array.isArray(value)) return value.slice(0, MAX_CELL).map(shown).join(', ');
  if (value instanceof FileValue) return `[[${value.note.path}]]`;
  // Sums of decimals end in noise.
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(14)));
  // Obsidian's "a month" can be 26 days or 45.
  return isDuration(value) && Math.abs(value.asDays()) >= 1
    ? plural(Number(value.asDays().toFixed(1)), 'day')
    : textOf(value);
}

const cell = (value: Value): string => clipped(shown(value), MAX_CELL).replace(/[\t\r\n]+/g, ' ');

export function tableOf(plan: Plan, { all, groups }: Result, page: Page, hasTasks: boolean): ResultTable {
  const summariesOf = ({ summaries }: Group): TableSummary[] =>
    plan.summaries
      .slice(0, summaries.length)
      .map(({ name, column }, index) => ({ name, column: column.title, value: cell(summaries[index] ?? null) }));
  let room = MAX_CHARACTERS;
  const fits = ({ at, task = '', cells }: TableGroup['rows'][number]): boolean => {
    if (room <= 0) return false;
    room -= (at?.path.length ?? 0) + task.length + cells.join('\t').length;
    return true;
  };

  if (plan.count) {
    const values = groups ?? [];
    const rows = values
      .slice(page.offset, page.offset + page.limit)
      .map(({ value, size, summaries }) => ({ cells: [value, size, ...summaries].map(cell) }))
      .filter(fits);
    const columns = [
      plan.count.title,
      'count',
      ...plan.summaries.map(({ name, column }) => `${name} of ${column.title}`),
    ];
    const total = values.length;
    return {
      of: 'counts',
      columns,
      total,
      summaries: summariesOf(all),
      groups: [{ size: total, summaries: [], rows }],
    };
  }

  // Every row starts with its file, and a task with its line.
  const isNeeded = plan.columns.map(({ id }) => !/^(file\.(name|path|file)|task\.(text|line))$/.test(id));
  const rowsOf = ({ rows }: Group): TableGroup['rows'] =>
    rows
      .map(({ file, task, cells }): TableGroup['rows'][number] => ({
        at: { path: file.note.path, ...(task && { lines: [task.line, task.line] }) },
        ...(task && { task: clipped(task.source, MAX_TASK) }),
        cells: cells.filter((_, index) => isNeeded[index]).map(cell),
      }))
      .filter(fits);
  return {
    of: hasTasks ? 'tasks' : 'files',
    columns: plan.columns.filter((_, index) => isNeeded[index]).map(({ title }) => title),
    total: all.size,
    summaries: summariesOf(all),
    groups: groups
      ? groups
          .filter(({ rows }, index) => index < MAX_GROUPS || rows.length > 0)
          .map((group) => ({
            title: cell(group.value),
            size: group.size,
            summaries: summariesOf(group),
            rows: rowsOf(group),
          }))
      : [{ size: all.size, summaries: [], rows: rowsOf(all) }],
  };
}

const summaryText = ({ name, column, value }: TableSummary): string => `${name} of ${column}: ${value || 'none'}`;

function extent(table: ResultTable, { matched, all, groups }: Result, { offset, limit }: Page): string {
  const count = table.groups.reduce((sum, { rows }) => sum + rows.length, 0);
  const rows = plural(all.size, table.of === 'tasks' ? 'task' : 'row');
  const whole = table.of === 'counts' ? `${plural(table.total, 'value')} in ${rows}` : rows;
  const hidden = table.of === 'counts' ? 0 : (groups?.length ?? 1) - table.groups.length;
  return [
    matched === 0 ? 'Nothing passes the filters.' : `${whole} in all.`,
    matched > all.size && `That is the view's limit: ${matched} pass the filters.`,
    hidden > 0 && `${plural(hidden, 'more group')} not shown.`,
    limit > 0 && count === 0 && table.total > 0 && 'The offset is past the last one.',
    count > 0 &&
      offset + count < table.total &&
      `Incomplete: ${offset + 1}-${offset + count} are shown. Narrow the filters, or continue with offset: ${offset + count}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Cells are separated by tabs. Tasks are numbered lines under their note's path, so that they can be cited. */
export function outputOf(table: ResultTable, result: Result, page: Page, remarks: string[]): ToolOutput {
  const passages: NonNullable<ToolOutput['passages']> = [];
  const paths = new Set<string>();
  let text = '';
  const add = (line: string): void => void (text += `${line}\n`);
  const hasRows = table.groups.some(({ rows }) => rows.length > 0);
  if (hasRows && table.of !== 'tasks') add([...(table.of === 'files' ? ['path'] : []), ...table.columns].join('\t'));
  for (const { title, size, summaries, rows } of table.groups) {
    if (title !== undefined) add([`== ${title || '(none)'} (${size})`, ...summaries.map(summaryText)].join('\t'));
    for (const [index, { at, task, cells }] of rows.entries()) {
      if (at) paths.add(at.path);
      if (!at?.lines || task === undefined) {
        add([...(at ? [at.path] : []), ...cells].join('\t'));
        continue;
      }
      if (rows[index - 1]?.at?.path !== at.path) add(at.path);
      const line = numberLines(task, at.lines[0]);
      passages.push({ ...at, span: [text.length, text.length + line.length] });
      add([line, ...cells.flatMap((value, column) => (value ? `${table.columns[column]}: ${value}` : []))].join('\t'));
    }
  }
  for (const summary of table.summaries) add(summaryText(summary));
  const ticking = 'List a task as "- [ ] text [[path#L12]]", and the user can tick it in your reply.';
  const notes = [extent(table, result, page), ...remarks, ...(passages.length > 0 ? [ticking] : [])];
  return {
    content: [{ type: 'text', text: `${text}${notes.map((note) => `[${note}]`).join('\n')}` }],
    table,
    saw: [...paths].map((path) => ({ path })),
    ...(passages.length > 0 && { passages }),
  };
}
