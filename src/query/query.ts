/** Answers one query from the vault. */
import source from 'worker:./expression/patterns.worker';
import { plural, unindexedRemark } from '../files/access';
import { inlineFieldRemarks, someNotes } from '../files/filter-remarks';
import { parseTask } from '../markdown/tasks';
import { extensionOf } from '../paths';
import { runInWorker } from '../platform/worker';
import { eachYielding, filterYielding } from '../platform/yield-to-ui';
import { privacyStamp } from '../privacy/stamp';
import { readTaskSettings } from '../tasks/settings';
import type { ToolOutput } from '../tools/tool';
import { propertyOf } from '../vault/note-filter';
import type { Note, Vault } from '../vault/vault';
import { dateIn, isAmbiguousDate } from '../vault/written-date';
import { baseFile, readBase, viewNames, viewOf } from './base';
import { OpenFiles } from './catalog';
import { Patterns, type runPatterns } from './expression/patterns';
import type { FileValue } from './expression/values';
import { planOf, type Plan } from './plan';
import { outputOf, tableOf } from './report';
import { Run, type Page, type Result, type Row } from './run';

export interface Query extends Page {
  yaml: string;
  /** Of the `.base` file, unless it is inline. */
  path?: string;
  view?: string;
  /** The path of the file that `this` stands for. */
  self?: string;
  tasks?: boolean;
  count?: string;
}

const LIMIT_SECONDS = 20;
/** How many regular expressions may each work on the result of the one before. */
const MAX_ROUNDS = 30;
/** Longer text only mentions a date. */
const MAX_DATE_LENGTH = 32;

async function rowsOf(vault: Vault, files: FileValue[], tasks: boolean, signal: AbortSignal): Promise<Row[]> {
  if (!tasks) return files.map((file) => ({ file }));
  const notes = files.filter(({ note }) => extensionOf(note.path) === 'md');
  const [lines, { statuses }] = await Promise.all([vault.taskLines(signal), readTaskSettings(vault)]);
  const rows: Row[] = [];
  await eachYielding(notes, (file) => {
    for (const line of lines.get(file.note.path) ?? []) rows.push({ file, task: parseTask(line, statuses) });
  });
  return rows;
}

async function evaluate(
  plan: Plan,
  rows: Row[],
  self: FileValue | undefined,
  page: Page,
  stop: AbortSignal,
): Promise<Result> {
  const timeout = new AbortController();
  const tooSlow = new Error(
    `The query was stopped after ${LIMIT_SECONDS} s. Filter first, or simplify its formulas and regular expressions.`,
  );
  const timer = window.setTimeout(() => timeout.abort(tooSlow), LIMIT_SECONDS * 1000);
  const signal = AbortSignal.any([stop, timeout.signal]);
  const [patterns, now] = [new Patterns(), Date.now()];
  try {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const result = await new Run(plan, { now, patterns, self, signal }).over(rows, page);
      if (!patterns.isWaiting) return result;
      await runInWorker<{ runPatterns: typeof runPatterns }, void>(
        source,
        (worker) => patterns.answer((jobs) => worker.runPatterns(jobs)),
        signal,
      );
    }
    throw new Error(`The query chains more than ${MAX_ROUNDS} regular expressions. Use fewer.`);
  } finally {
    window.clearTimeout(timer);
  }
}

/** A misspelt name is valid in the language, and would pass for a true "none". */
const absentProperties = ({ uses }: Plan, notes: Note[]): Promise<string[]> =>
  filterYielding([...uses.properties], (name) => notes.every((note) => propertyOf(note, name) === undefined));

/** As in Obsidian, a date in any other spelling is text, and drops out of a comparison with a date. */
async function textDateRemarks({ uses }: Plan, notes: Note[]): Promise<string[]> {
  const isTextDate = (value: unknown): boolean =>
    typeof value === 'string' &&
    value.length <= MAX_DATE_LENGTH &&
    !/\d{4}-\d\d-\d\d|^\d+$/.test(value) &&
    (dateIn(value) !== undefined || isAmbiguousDate(value));
  const remarks: string[] = [];
  for (const name of uses.properties) {
    const unread = await filterYielding(notes, (note) => isTextDate(propertyOf(note, name)));
    if (unread.length > 0)
      remarks.push(
        `"${name}" is not written YYYY-MM-DD, so it counts as text and not as a date, in ${someNotes(unread)}.`,
      );
  }
  return remarks;
}

const failuresOf = ({ failures }: Result): string[] =>
  [...failures].map(
    ([place, { rows, path, message }]) =>
      `${place} failed on ${plural(rows.size, 'row')}, first ${path}: ${message.slice(0, 300).toWellFormed()}`,
  );

export async function runQuery(vault: Vault, query: Query, signal: AbortSignal): Promise<ToolOutput> {
  const { tasks = false, count } = query;
  const isInline = query.path === undefined;
  const base = readBase(query.yaml, isInline ? 'inline' : 'saved');
  const chosen = viewOf(base, query.view);
  const plan = planOf(base, chosen, { tasks, count, isInline });
  const { uses } = plan;

  // Taken before the notes, so that one which is private by the time of sending keeps the result from being sent.
  const privacy = await privacyStamp(await vault.privatePathsAsListed());
  const [{ notes, unindexed }, conventions] = await Promise.all([vault.notes(signal), vault.conventions()]);
  const catalog = new OpenFiles(vault.links, conventions);
  await catalog.add(
    notes,
    [...uses.fields].some((name) => name.endsWith('backlinks')),
  );
  const files = [...catalog.byPath.values()];
  const self = catalog.byPath.get(query.self ?? query.path ?? '');
  if (uses.self && !self) throw new Error('The base uses "this". Give this: the path of the note that it stands for.');
  const absent = await absentProperties(plan, notes);
  if (!tasks && absent.includes('task')) throw new Error('To use task fields, give tasks: true.');

  // The text is searched in a worker meanwhile.
  const [inlineFields, result] = await Promise.all([
    inlineFieldRemarks(vault, notes, uses.properties, signal),
    rowsOf(vault, files, tasks, signal).then((rows) => evaluate(plan, rows, self, query, signal)),
  ]);
  const failures = failuresOf(result);
  if (isInline && result.matched === 0 && failures.length > 0)
    throw new Error(`No row passed, and ${failures.join('\n')}`);

  const others = viewNames(base).filter((name) => name !== chosen.view.name);
  const remarks = [
    ...failures,
    ...[...result.strays].map(
      ([title, count]) =>
        `The summaries of ${title} leave out ${plural(count, 'value')} of another type, such as text.`,
    ),
    absent.length > 0 && `No note has the property ${absent.map((name) => `"${name}"`).join(', ')}.`,
    ...inlineFields,
    ...(await textDateRemarks(plan, notes)),
    uses.self && !query.self && '"this" stood for the base itself. Give this: the path of a note that embeds it.',
    !count &&
      result.groups?.some(({ value }) => Array.isArray(value) && value.length > 1) &&
      `A group is a whole list. To count each item, give count: "${plan.group?.id}".`,
    others.length > 0 && `This is the view "${chosen.view.name}". Others, for query: ${others.join(', ')}.`,
    unindexedRemark(unindexed),
  ].filter((remark) => typeof remark === 'string');
  const table = tableOf(plan, result, query, tasks);
  if (result.undecided > 0) table.undecided = result.undecided;
  if (result.strays.size > 0) table.strays = [...result.strays];
  if (isInline && !tasks && !count && !uses.self && !uses.fields.has('file.day'))
    table.base = baseFile(base, chosen.view, [...new Set(['file.name', ...plan.columns.map(({ id }) => id)])]);
  return { ...outputOf(table, result, query, remarks), privacy };
}
