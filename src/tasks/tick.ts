/** The user ticks a task that a reply cites. It is their own edit, as a click in the note is: unticking takes it back. */
import { readForChange } from '../files/plan-write';
import { isOpenTask, parseTask, taskLinesIn, type Task } from '../markdown/tasks';
import { asVaultPath } from '../paths';
import { bytesOf } from '../text/file-text';
import { localDate } from '../vault/note-filter';
import type { Vault } from '../vault/vault';
import { readTaskSettings } from './settings';

const identity = ({ text, fields }: Task): string =>
  JSON.stringify([text, fields.due, fields.scheduled, fields.start, fields.repeat]);

/** The cited task in the note as it is now, in which it may have moved or been ticked. */
export function findCited(note: string, cited: Task, today = localDate(Date.now())): Task | undefined {
  // Every box of a table asks, so only the lines that hold the task's words are parsed.
  const words = cited.text.split(' ').filter((word) => cited.source.includes(word));
  const same = taskLinesIn(note)
    .filter(({ source }) => words.every((word) => source.includes(word)))
    .map((line) => parseTask(line))
    .filter((task) => identity(task) === identity(cited));
  // With no date, the next occurrence looks just like the task, and has taken its line.
  const ticked = cited.fields.repeat ? same.filter(({ fields }) => fields.completion === today) : [];
  const distance = ({ line }: Task): number => Math.abs(line - cited.line);
  const [nearest, ...twins] = (ticked.length > 0 ? ticked : same).sort((a, b) => distance(a) - distance(b));
  // Between equal tasks that have moved, any choice would be a guess.
  return nearest && (twins.length === 0 || distance(nearest) === 0) ? nearest : undefined;
}

/** Says why, where it could not. */
export async function setDone(vault: Vault, path: string, cited: Task, done: boolean): Promise<'gone' | 'rule' | null> {
  const [place, settings, { completeTask, reopenTask, RecurrenceError }] = await Promise.all([
    vault.locate(asVaultPath(path)),
    readTaskSettings(vault),
    import('./complete'),
  ]);
  if (place.kind !== 'file') return 'gone';
  const before = await readForChange(vault, place);
  const today = localDate(Date.now());
  const task = findCited(before.text, cited, today);
  if (!task) return 'gone';
  const isOpen = (each: Task): boolean => isOpenTask(parseTask(each, settings.statuses));
  if (isOpen(task) !== done) return null;
  let text: string;
  try {
    text = done
      ? completeTask(before.text, task, today, settings, true).text
      : reopenTask(before.text, task, isOpen(cited) ? cited.symbol : ' ', today, settings);
  } catch (error) {
    if (error instanceof RecurrenceError) return 'rule';
    throw error;
  }
  await vault.apply([{ kind: 'write', path: place.path, before: before.bytes, after: bytesOf(text) }]);
  return null;
}
