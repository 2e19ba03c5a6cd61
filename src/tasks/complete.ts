/** Completing a task and taking that back, as changes to the text of its note. */
import { parseTask, styleOf, withDate, withoutBlockId, withoutField, withSymbol, type Task } from '../markdown/tasks';
import { bomOf, withoutBom } from '../text/bom';
import { isDay, nextDay, shifted } from './recurrence';
import type { TaskSettings } from './settings';

/** Completing the task would end a series that is meant to go on. */
export class RecurrenceError extends Error {
  constructor(readonly unread: string) {
    super(`The task repeats, but its next date cannot be worked out from "${unread}". Nothing was changed.`);
  }
}

/** The line of the occurrence that follows, if the task repeats. */
function nextOccurrence({ source, fields }: Task, today: string, settings: TaskSettings): string | undefined {
  if (!fields.repeat) return undefined;
  const style = styleOf(source) ?? 'emoji';
  const dropsScheduled = settings.removeScheduledDateOnRecurrence && Boolean(fields.due ?? fields.start);
  // The first is the one that the rule applies to, and the others keep their distance from it.
  const dates = (dropsScheduled ? ['due', 'start'] : ['due', 'scheduled', 'start']).flatMap((name) =>
    fields[name] ? { name, day: fields[name].slice(0, 10) } : [],
  );
  const invalid = dates.find(({ day }) => !isDay(day));
  if (invalid) throw new RecurrenceError(invalid.day);
  const rule = fields.repeat.replace(/\s+when done$/i, '');
  const reference = dates[0]?.day ?? today;
  const next = nextDay(rule, rule === fields.repeat ? reference : today);
  if (!next) throw new RecurrenceError(fields.repeat);

  const dropped = ['completion', 'cancelled', 'created', 'id', 'dependsOn', ...(dropsScheduled ? ['scheduled'] : [])];
  let line = dropped.reduce(withoutField, withSymbol(withoutBlockId(source), ' '));
  for (const { name, day } of dates) line = withDate(line, name, shifted(day, reference, next), style);
  return settings.setCreatedDate ? withDate(line, 'created', today, style) : line;
}

/** Replaces `count` lines from line `first` on. Every other byte stays. */
function withLines(note: string, first: number, count: number, lines: string[]): string {
  const all = note.split(/(?<=\n)/);
  const ending = /\r?\n$/.exec(all[first + count - 2] ?? '')?.[0] ?? '';
  const mark = first === 1 ? bomOf(note) : '';
  const eol = ending || (note.includes('\r\n') ? '\r\n' : '\n');
  const text = lines.map(withoutBom).join(eol) + (lines.length > 0 ? ending : '');
  return all.toSpliced(first - 1, count, mark + text).join('');
}

/** With `keep`, a task that is set to be deleted on completion stays, so that it can be reopened. */
export function completeTask(
  note: string,
  task: Task,
  today: string,
  settings: TaskSettings,
  keep = false,
): { text: string; next?: string } {
  const { source, fields, line } = task;
  const style = styleOf(source) ?? (source.includes(settings.globalFilter) ? settings.style : undefined);
  const ticked = withSymbol(source, 'x');
  const done = style && settings.setDoneDate ? withDate(ticked, 'completion', today, style) : ticked;
  const next = nextOccurrence(task, today, settings);
  const lines = [...(next ? [next] : []), ...(fields.onCompletion?.toLowerCase() === 'delete' && !keep ? [] : [done])];
  return { text: withLines(note, line, 1, settings.recurrenceOnNextLine ? lines.reverse() : lines), next };
}

/** Also takes away the occurrence that completing it added, unless that has been changed since. */
export function reopenTask(note: string, task: Task, symbol: string, today: string, settings: TaskSettings): string {
  const source = ['completion', 'cancelled'].reduce(withoutField, withSymbol(task.source, symbol));
  const neighbour = task.line + (settings.recurrenceOnNextLine ? 1 : -1);
  const next = nextOccurrence(parseTask({ ...task, source }), task.fields.completion ?? today, settings);
  const isAdded = next !== undefined && note.split(/\r?\n/)[neighbour - 1]?.trim() === next.trim();
  return isAdded
    ? withLines(note, Math.min(task.line, neighbour), 2, [source])
    : withLines(note, task.line, 1, [source]);
}
