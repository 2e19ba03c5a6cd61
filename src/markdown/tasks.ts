/** Tasks, with their fields as the Tasks plugin writes them (`📅 2027-03-31`) or as Dataview does (`[due:: 2027-03-31]`). */
import { withoutBom } from '../text/bom';
import { headingOf } from './blocks';
import { splitNote } from './front-matter';

export interface TaskLine {
  /** From 1. */
  line: number;
  /** The whole line, without its ending. */
  source: string;
  heading?: string;
}

type TaskStatus = 'todo' | 'in progress' | 'done' | 'cancelled' | 'not a task';

/** By the symbol in the box. */
export type Statuses = Partial<Record<string, TaskStatus>>;

export interface Task extends TaskLine {
  /** What stands in its box. */
  symbol: string;
  status: TaskStatus;
  /** Without its fields and its block id. */
  text: string;
  /** By Dataview's names, whichever way they are written. */
  fields: Partial<Record<string, string>>;
}

export type FieldStyle = 'emoji' | 'dataview';

/** In the order in which the Tasks plugin writes them. */
export const TASK_DATES = ['created', 'start', 'scheduled', 'due', 'cancelled', 'completion'];
export const PRIORITIES = ['highest', 'high', 'medium', 'none', 'low', 'lowest'];

const PRIORITY_SIGNS: Record<string, string> = {
  '🔺': 'highest',
  '⏫': 'high',
  '🔼': 'medium',
  '🔽': 'low',
  '⏬': 'lowest',
};
const DATE = String.raw`\d{4}-\d\d-\d\d`;
/** For each field its signs, the usual one first, and the form of its value. */
const SIGNS: Record<string, [signs: string[], value: string]> = {
  created: [['➕'], DATE],
  start: [['🛫'], DATE],
  scheduled: [['⏳', '⌛'], DATE],
  due: [['📅', '📆', '🗓'], DATE],
  cancelled: [['❌'], DATE],
  completion: [['✅'], DATE],
  repeat: [['🔁'], String.raw`[a-zA-Z\d,! ]*[a-zA-Z\d]`],
  onCompletion: [['🏁'], '[a-zA-Z]+'],
  id: [['🆔'], String.raw`[\w-]+`],
  dependsOn: [['⛔'], String.raw`[\w-]+(?: *, *[\w-]+)*`],
};

const INLINE_VALUE = String.raw`(?:\[\[[^[\]]{0,200}\]\]|[^[\]()]|\([^[\]()]{0,200}\)){0,500}?`;
const FIELD = new RegExp(
  [
    String.raw`[[(] *(?<key>[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,50}):: *(?<inline>${INLINE_VALUE}) *[\])]`,
    String.raw`(?<priority>${Object.keys(PRIORITY_SIGNS).join('|')})\uFE0F?`,
    ...Object.entries(SIGNS).map(
      ([name, [signs, value]]) => String.raw`(?:${signs.join('|')})\uFE0F?\s*(?<${name}>${value})`,
    ),
  ].join('|'),
  'dgu',
);
const BOX = /^([\s>]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[)([^\]])\](?=\s|$)/u;
const BLOCK_ID = /\s\^[a-z\d-]{1,100}\s*$/i;
const FENCE = /^[\s>]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;

interface Field {
  name: string;
  value: string;
  style: FieldStyle;
  start: number;
  end: number;
  valueAt: number;
}

function fieldsIn(source: string): Field[] {
  return [...source.matchAll(FIELD)].map(({ 0: whole, index, groups = {}, indices }) => {
    const { key, ...values } = groups;
    const [group = '', written = ''] = Object.entries(values).find(([, value]) => value !== undefined) ?? [];
    const name = key?.trim() ?? group;
    return {
      name: [...Object.keys(SIGNS), 'priority'].find((known) => known.toLowerCase() === name.toLowerCase()) ?? name,
      value: group === 'priority' ? (PRIORITY_SIGNS[written] ?? '') : written,
      style: key ? 'dataview' : 'emoji',
      start: index,
      end: index + whole.length,
      valueAt: indices?.groups?.[group]?.[0] ?? index,
    };
  });
}

/** The lines of a note that are tasks: not those in its properties, a code block or a comment. */
export function taskLinesIn(note: string): TaskLine[] {
  if (!/\[[^\]]\]/u.test(note)) return [];
  const skipped = splitNote(note).head.split('\n').length - 1;
  const tasks: TaskLine[] = [];
  let heading: string | undefined;
  let fence = '';
  let commentEnd = '';
  for (const [index, source] of note.split(/\r?\n/).entries()) {
    if (index < skipped) continue;
    const [, marks = '', info = ''] = FENCE.exec(source) ?? [];
    if (fence) fence = marks.startsWith(fence) && info.trim() === '' ? '' : fence;
    else if (commentEnd) commentEnd = source.includes(commentEnd) ? '' : commentEnd;
    else if (marks) fence = marks;
    else if (BOX.test(source)) tasks.push({ line: index + 1, source, heading });
    else if (/^\s*%%(?!.*%%)/.test(source)) commentEnd = '%%';
    else if (/^\s*<!--(?!.*-->)/.test(source)) commentEnd = '-->';
    else heading = headingOf(withoutBom(source))?.text.trim() ?? heading;
  }
  return tasks;
}

const STATUSES: Statuses = { x: 'done', X: 'done', '-': 'cancelled', '/': 'in progress' };

export function parseTask(line: TaskLine, custom?: Statuses): Task {
  const [box = '', , symbol = ' '] = BOX.exec(line.source) ?? [];
  const rest = line.source.slice(box.length).replace(BLOCK_ID, '');
  const fields = Object.fromEntries(fieldsIn(rest).map(({ name, value }) => [name, value]));
  // As in the Tasks plugin, a symbol that it does not know stands for something still to do.
  const status = custom?.[symbol] ?? STATUSES[symbol] ?? 'todo';
  return { ...line, symbol, status, fields, text: rest.replace(FIELD, '').replace(/\s+/g, ' ').trim() };
}

export const tasksIn = (note: string, custom?: Statuses): Task[] =>
  taskLinesIn(note).map((line) => parseTask(line, custom));

export const isOpenTask = ({ status }: Task): boolean => status === 'todo' || status === 'in progress';

export const withSymbol = (source: string, symbol: string): string =>
  source.replace(BOX, (_, opening: string) => `${opening}${symbol}]`);

export const withoutTicks = (text: string): string => text.replace(/\[[xX]\]/g, '[ ]');

export const withoutBlockId = (source: string): string => source.replace(BLOCK_ID, '');

/** How the task's dates, priority and recurrence are written. Undefined for a plain task. */
export const styleOf = (source: string): FieldStyle | undefined =>
  fieldsIn(source).find(({ name }) => Object.hasOwn(SIGNS, name) || name === 'priority')?.style;

export function withoutField(source: string, name: string): string {
  const field = fieldsIn(source).find((each) => each.name === name);
  return field ? source.slice(0, field.start).trimEnd() + source.slice(field.end) : source;
}

/** Changes a date where it stands, or adds it where the Tasks plugin would. */
export function withDate(source: string, name: string, date: string, style: FieldStyle): string {
  const fields = fieldsIn(source);
  const old = fields.find((each) => each.name === name);
  if (old) {
    // A time after the date stays.
    const length = new RegExp(`^${DATE}`).exec(old.value)?.[0].length ?? old.value.length;
    return source.slice(0, old.valueAt) + date + source.slice(old.valueAt + length);
  }
  const later = fields.find((each) => TASK_DATES.indexOf(each.name) > TASK_DATES.indexOf(name));
  const at = source.slice(0, later?.start ?? withoutBlockId(source).length).trimEnd().length;
  const written = style === 'emoji' ? ` ${SIGNS[name]?.[0][0]} ${date}` : `  [${name}:: ${date}]`;
  return source.slice(0, at) + written + source.slice(at);
}
