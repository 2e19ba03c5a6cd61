import type { ComponentChildren, VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Reading } from '../../citations/anchor';
import { sourceAt } from '../../citations/cited';
import { replies } from '../../i18n/replies';
import { wikiLinksIn } from '../../markdown/link-syntax';
import { tasksIn, type Task } from '../../markdown/tasks';
import { TaskBox } from '../query/TaskBox';
import { readingMeant, resolveTarget } from './references';
import { ReplyContext, type ReplyScope } from './reply-context';

/** The one task that the text cites, as the model was given it. */
function citedTask(text: string, scope: ReplyScope): { reading: Reading; task: Task } | undefined {
  const [link, ...others] = wikiLinksIn(text).filter(({ subpath }) => /#L\d/.test(subpath));
  const readings = link && others.length === 0 ? scope.readings() : undefined;
  if (!link || !readings) return undefined;
  const reference = resolveTarget(link.target, scope.files());
  const { lines } = reference;
  const last = readingMeant(reference, readings);
  if (!last || !lines || lines[0] !== lines[1]) return undefined;
  const { reading, anchors } = sourceAt(readings, last, { lines }, text);
  const [task] = tasksIn(anchors[0]?.text ?? '');
  return task && { reading, task: { ...task, line: lines[0] } };
}

interface Props {
  /** The source of its first paragraph. */
  text: string;
  /** Set when it is written as a task. */
  done?: boolean;
  children: ComponentChildren;
}

/** An item that cites a task has a checkbox that works. Any other checkbox only shows what the model wrote. */
export function ListItem({ text, done, children }: Props): VNode {
  const cited = citedTask(text, useContext(ReplyContext));
  if (!cited && done === undefined) return <li>{children}</li>;
  return (
    <li class={done && !cited ? 'csl-task is-done' : 'csl-task'}>
      {cited ? (
        <TaskBox {...cited} />
      ) : (
        <input type="checkbox" checked={done} disabled aria-label={done ? replies.taskDone() : replies.taskOpen()} />
      )}
      {children}
    </li>
  );
}
