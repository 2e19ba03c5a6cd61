import { tagsInText } from '../markdown/tags';
import { isOpenTask, PRIORITIES, TASK_DATES, type Task } from '../markdown/tasks';
import { tagsOf, type FileValue, type Value } from './expression/values';

type Field = (task: Task, file: FileValue) => Value;

const stated = (name: string): [string, Field] => [name, ({ fields }, file) => file.read(fields[name])];

const priorityOf = ({ fields }: Task): string =>
  PRIORITIES.find((name) => name === fields.priority?.toLowerCase()) ?? 'none';

/** What `task.` can be followed by. */
export const TASK_FIELDS = new Map<string, Field>([
  ['text', ({ text }) => text],
  ['status', ({ status }) => status],
  ['symbol', ({ symbol }) => symbol],
  ['open', isOpenTask],
  ...[...TASK_DATES, 'repeat', 'id'].map(stated),
  ['dependsOn', ({ fields }) => fields.dependsOn?.split(/\s*,\s*/) ?? []],
  ['priority', priorityOf],
  ['priorityNumber', (task) => PRIORITIES.indexOf(priorityOf(task))],
  ['tags', ({ text }) => tagsOf(tagsInText(text))],
  ['heading', ({ heading }) => heading ?? null],
  ['line', ({ line }) => line],
  ['fields', ({ fields }, file) => file.read(fields)],
]);
