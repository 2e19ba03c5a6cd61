import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Reading } from '../../citations/anchor';
import { presentPath } from '../../citations/present';
import { queryText } from '../../i18n/query';
import { isOpenTask, parseTask, type Task } from '../../markdown/tasks';
import { readTaskSettings } from '../../tasks/settings';
import { findCited, setDone } from '../../tasks/tick';
import { useLoaded } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { useFileNames } from '../markdown/live-files';

type State = 'open' | 'closed' | 'gone';

/** The checkbox of a task that the model was given. It shows the note as it is now, and a click changes the note. */
export function TaskBox({ reading, task }: { reading: Reading; task: Task }): JSX.Element {
  const { app, vault } = useServices();
  const files = useFileNames(app);
  const path = useLoaded(() => presentPath(vault, reading), [reading.path, reading.at, files]);
  const [state, setState] = useState<State>(isOpenTask(task) ? 'open' : 'closed');
  const [pending, setPending] = useState<boolean>();

  const look = async (): Promise<void> => {
    if (path === undefined) return;
    const { statuses } = await readTaskSettings(vault);
    const file = path === null ? null : app.vault.getFileByPath(path);
    const now = file && findCited(await app.vault.read(file).catch(() => ''), task);
    setState(!now ? 'gone' : isOpenTask(parseTask(now, statuses)) ? 'open' : 'closed');
  };
  useEffect(() => {
    void look();
    return vault.watch((event) => {
      if (event.path === path) void look();
    });
  }, [path, task.source, task.line]);

  const toggle = async (done: boolean): Promise<void> => {
    setPending(done);
    try {
      // What is drawn can lag behind a rename, and another note may have taken the name.
      const now = await presentPath(vault, reading);
      const problem = now === null ? 'gone' : await setDone(vault, now, task, done);
      if (problem) new Notice(problem === 'gone' ? queryText.taskGone() : queryText.taskRule());
      await look();
    } finally {
      setPending(undefined);
    }
  };
  return (
    <input
      type="checkbox"
      class="csl-task-box"
      checked={pending ?? state === 'closed'}
      disabled={state === 'gone'}
      aria-label={task.text || queryText.task()}
      aria-busy={pending !== undefined}
      title={state === 'gone' ? queryText.taskGone() : undefined}
      onClick={(event) =>
        pending === undefined ? showErrors(toggle(event.currentTarget.checked)) : event.preventDefault()
      }
    />
  );
}
