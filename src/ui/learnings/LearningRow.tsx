import type { JSX } from 'preact';
import type { FileEdit } from '../../diff/changes';
import { learningText } from '../../i18n/learnings';
import { listOf } from '../../i18n/messages';
import { confirmation, deletion, type Reviewed, type Undoable } from '../../learnings/review';
import type { Source } from '../../learnings/sources';
import { titleOf } from '../../paths';
import { localDate } from '../../vault/note-filter';
import { useId } from '../base/hooks';
import { FileLink } from '../base/Link';
import { Remark } from '../base/Remark';
import { Markdown } from '../markdown/Markdown';
import { WebLink } from '../markdown/web-links';
import type { Listed } from './use-learnings';

/** The last thing that the user did to a learning here. */
export interface Done {
  undo: FileEdit;
  deleted?: Listed;
}

interface Props {
  row: Listed;
  isDeleted: boolean;
  done?: Done;
  act: (action: Undoable | Promise<Undoable>) => void;
  undo: (edit: FileEdit) => void;
}

export function LearningRow({ row: { path, learning }, isDeleted, done, act, undo }: Props): JSX.Element {
  const id = useId();
  const button = (label: string, onClick: () => void): JSX.Element => (
    <button type="button" aria-describedby={id} onClick={onClick}>
      {label}
    </button>
  );
  const undoButton = done && button(learningText.undo(), () => undo(done.undo));
  const today = localDate(Date.now());
  const isJustConfirmed = done && !done.deleted && learning?.note.confirmed === today && !learning.sourceChanged;
  return (
    <section class="csl-learning" aria-labelledby={id} data-deleted={isDeleted || undefined}>
      <div id={id} class="csl-learning-title">
        <FileLink at={{ path }}>{titleOf(path)}</FileLink>
      </div>
      {!learning && <Remark icon="lock">{learningText.notGiven()}</Remark>}
      {learning && (isDeleted ? <Remark icon="trash-2">{learningText.deleted()}</Remark> : <Facts {...learning} />)}
      {learning && (
        // Undo takes the place of the button that was pressed, and so keeps the focus.
        <div class="csl-buttons">
          {!isDeleted &&
            (isJustConfirmed ? undoButton : button(learningText.confirm(), () => act(confirmation(learning, today))))}
          {isDeleted ? undoButton : button(learningText.delete(), () => act(deletion(learning)))}
        </div>
      )}
    </section>
  );
}

function Facts({ note, sources, sourceChanged }: Reviewed): JSX.Element {
  const dates = [
    note.saved && learningText.saved({ date: note.saved }),
    note.confirmed && learningText.confirmed({ date: note.confirmed }),
  ];
  return (
    <>
      <Markdown text={note.body} />
      {sourceChanged && <Remark tone="warning">{learningText.sourceChanged()}</Remark>}
      {note.unverified.length > 0 && (
        <Remark tone="warning">{learningText.unverified({ hosts: listOf(note.unverified) })}</Remark>
      )}
      {sources.length > 0 && (
        <div class="csl-learning-facts">
          {learningText.sources()}
          {sources.map((source) => (
            <SourceName source={source} />
          ))}
        </div>
      )}
      <div class="csl-learning-facts">{dates.filter(Boolean).join(' · ')}</div>
    </>
  );
}

function SourceName({ source }: { source: Source }): JSX.Element {
  const { name } = source;
  if (source.kind === 'file') return <FileLink at={{ path: source.path }}>{titleOf(source.path)}</FileLink>;
  if (source.kind === 'gone') return <span>{learningText.gone({ name })}</span>;
  return <span>{name === 'chat' ? learningText.chat() : <WebLink address={name}>{name}</WebLink>}</span>;
}
