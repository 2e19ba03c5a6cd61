import * as z from 'zod/mini';
import { locateAsked, prepareWithConsent, shortList } from '../files/access';
import { planWrite, readForChange } from '../files/plan-write';
import { isOpenTask, parseTask, type Statuses, taskLinesIn, type Task } from '../markdown/tasks';
import { foldPath } from '../paths';
import { defineTool, described } from '../tools/define';
import { textOutput, type Tool } from '../tools/tool';
import { localDate } from '../vault/note-filter';
import type { Vault } from '../vault/vault';
import { readTaskSettings } from './settings';

const input = z.object({
  path: z.string().check(z.minLength(1)),
  text: described(z.string().check(z.trim(), z.minLength(1)), 'Words of the task that no other open task there has.'),
  line: z.optional(described(z.int(), 'Its line, where several have those words.')),
});

/** Lines shift as tasks are completed, so a line alone could name the wrong one. */
function findTask(note: string, { path, text, line }: z.output<typeof input>, statuses?: Statuses): Task {
  const named = taskLinesIn(note)
    .filter(({ source }) => foldPath(source).includes(foldPath(text)))
    .map((each) => parseTask(each, statuses));
  const open = named.filter(isOpenTask);
  const exact = open.filter((task) => foldPath(task.text) === foldPath(text));
  const [only, ...others] = exact.length > 0 ? exact : open;
  const task = named.find((each) => each.line === line) ?? (others.length === 0 ? (only ?? named[0]) : undefined);
  if (task && isOpenTask(task)) return task;
  if (task) throw new Error(`The task at line ${task.line} is already ${task.status}.`);
  if (!only) throw new Error(`No task in ${path} holds that text. Find it with query or read.`);
  const lines = shortList(open.map((each) => String(each.line))).replaceAll('\n', ', ');
  throw new Error(`Several open tasks hold that text, at lines ${lines}. Give more of it, or its line.`);
}

export const completeTaskTool = (vault: Vault): Tool =>
  defineTool({
    name: 'complete_task',
    onDemand: 'Ticks the task that holds this text, with its done date and next recurrence.',
    description:
      'Ticks a task. Where the task or the vault uses the Tasks plugin or Dataview fields, it adds the done date, and ' +
      'for a repeating task the next occurrence. Use it instead of edit.',
    input,
    async prepare(request) {
      const place = await locateAsked(vault, request.path);
      return prepareWithConsent([place], place.path, [{ kind: 'write', place }], async () => {
        const [before, settings, { completeTask }] = await Promise.all([
          readForChange(vault, place),
          readTaskSettings(vault),
          import('./complete'),
        ]);
        const task = findTask(before.text, request, settings.statuses);
        const { text, next } = completeTask(before.text, task, localDate(Date.now()), settings);
        const { effect, edit } = await planWrite(vault, place, before, text);
        const added = next ? ` Its next occurrence is:\n${next.trim()}` : '';
        const output = textOutput(`Completed the task at line ${task.line} of ${place.path}.${added}`, {
          saw: [{ path: place.path }],
        });
        return { summary: place.path, effects: [effect], edits: [edit], run: () => Promise.resolve(output) };
      });
    },
  });
