import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { queryText } from '../../i18n/query';
import { isOpenTask, type Task } from '../../markdown/tasks';
import { findCited, setDone } from '../../tasks/tick';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';

type State = 'open' | 'closed' | 'gone';

/** The checkbox of a task that the model was given. It shows the note as it is now, and a click changes the note. */
export function TaskBox({ path, task }: { path: string; task: Task }): JSX.Element {
  const { app, vault } = useServices();
  const [state, setState] = useState<State>(isOpenTask(task) ? 'open' : 'closed');
  const [pending, setPending] = useState<boolean>();

  const look = async (): Promise<void> => {
    const file = app.vault.getFileByPath(path);
    const now = file && findCited(await app.vault.read(file).catch(() => ''), task);
    setState(!now ? 'gone' : isOpenTask(now) ? 'open' : 'closed');
  };
  useEffect(() => {
    void look();
    return vault.watch((event) => {
      if (event.path === path || (event.kind === 'renamed' && event.from === path)) void look();
    });
  }, [path, task.source, task.line]);

  const toggle = async (done: boolean): Promise<void> => {
    setPending(done);
    try {
      const problem = await setDone(vault, path, task, done);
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
