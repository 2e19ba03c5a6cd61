import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FileEdit } from '../../diff/changes';
import { learningText } from '../../i18n/learnings';
import { needsReview, type Undoable } from '../../learnings/review';
import { fold } from '../../text/fold';
import { StaleFileError } from '../../vault/vault';
import { Paged } from '../base/Paged';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { LearningRow, type Done } from './LearningRow';
import { useLearnings, type Listed } from './use-learnings';

const isFlagged = ({ learning }: Listed): boolean => learning !== undefined && needsReview(learning);

export function Learnings(): JSX.Element {
  const { vault } = useServices();
  const [listed, reload] = useLearnings();
  const [filter, setFilter] = useState('');
  const [done, setDone] = useState<ReadonlyMap<string, Done>>(new Map());
  const busy = useRef(false);
  // Rows keep their places while the view is open, so that none moves under the pointer. New ones go on top.
  const order = useRef<string[]>([]);

  const present = new Map((listed ?? []).map((each) => [each.path, each]));
  const known = new Set(order.current);
  const added = [...present.values()].filter(({ path }) => !known.has(path));
  order.current.unshift(...added.sort((a, b) => Number(isFlagged(b)) - Number(isFlagged(a))).map(({ path }) => path));
  const rows = order.current.flatMap((path) => present.get(path) ?? done.get(path)?.deleted ?? []);
  const words = fold(filter).split(/\s+/);
  const shown = rows.filter(({ path, learning }) => {
    const text = fold(`${path} ${learning?.note.title ?? ''} ${learning?.note.body ?? ''}`);
    return words.every((word) => text.includes(word));
  });

  async function apply(path: string, edit: FileEdit, result?: Done): Promise<void> {
    if (busy.current) return;
    busy.current = true;
    try {
      await vault.apply([edit]);
      setDone(
        (earlier) =>
          new Map([...[...earlier].filter(([other]) => other !== path), ...(result ? [[path, result] as const] : [])]),
      );
    } catch (error) {
      if (!(error instanceof StaleFileError)) throw error;
      new Notice(learningText.stale());
    } finally {
      busy.current = false;
      reload();
    }
  }
  const act = async (row: Listed, action: Undoable | Promise<Undoable>): Promise<void> => {
    const { edit, undo } = await action;
    await apply(row.path, edit, { undo, deleted: edit.kind === 'delete' ? row : undefined });
  };

  const count = listed?.filter(isFlagged).length ?? 0;
  return (
    <div class="csl-learnings" aria-busy={!listed}>
      {rows.length > 0 && (
        <input
          type="search"
          value={filter}
          placeholder={learningText.filter()}
          aria-label={learningText.filter()}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <p role="status">
        {listed && shown.length === 0
          ? (rows.length === 0 ? learningText.none : learningText.noMatch)()
          : count > 0 && learningText.toReview({ count, total: present.size })}
      </p>
      <Paged items={shown} first={30}>
        {(row) => (
          <LearningRow
            key={row.path}
            row={row}
            isDeleted={!present.has(row.path)}
            done={done.get(row.path)}
            act={(action) => showErrors(act(row, action))}
            undo={(edit) => showErrors(apply(row.path, edit))}
          />
        )}
      </Paged>
    </div>
  );
}
