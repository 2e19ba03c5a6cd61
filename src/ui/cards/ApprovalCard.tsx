import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { cardText } from '../../i18n/cards';
import type { Answer, Mode, Question } from '../../permissions/approval';
import { willChange } from '../../permissions/review';
import { useChanges, useId } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { isEnter, isFirstClick } from '../base/keys';
import { Remark } from '../base/Remark';
import { escapeInvisible } from '../base/escape-invisible';
import { usePane } from '../pane/pane-context';
import { ReviewButton } from '../review/ReviewButton';
import { CardBody, CommandFacts } from './CardBody';
import { FilesBody } from './FilesBody';
import { choicesOf, isDangerous, reasonsOf, titleOf } from './wording';

/** It never takes focus and has no shortcut, so nothing typed for the composer can answer it. */
export const ApprovalCard = memo(function ApprovalCard({
  question,
  mode,
}: {
  question: Question;
  mode: Mode;
}): JSX.Element {
  const id = useId();
  const pane = usePane();
  const { input } = pane;
  useChanges(input.cardChanged);
  const { card, review } = question;
  // Undefined until the user asks for the field.
  const note = input.card?.questionId === question.id ? input.card.note : card.kind === 'plan' ? '' : undefined;
  const setNote = (text: string): void => input.setCard({ questionId: question.id, note: text });
  // The field takes the focus when it is asked for here, and not when a card comes back with one.
  const askedForNote = useRef(false);
  const addNote = (): void => {
    askedForNote.current = true;
    setNote('');
  };
  const choices = choicesOf(question);
  const cannotAllow = card.kind === 'files' && (card.replanning || !card.files.some(willChange));

  const answer = (given: Answer, event?: MouseEvent): void => {
    if (event && !isFirstClick(event)) return;
    pane.answer(question.id, given);
  };
  const allow = (choice: 'once' | 'always') => (event: MouseEvent) => answer({ choice }, event);
  const deny = (event?: MouseEvent): void => answer({ choice: 'deny' }, event);

  return (
    <section
      class="csl-card"
      data-kind={card.kind}
      data-dangerous={isDangerous(card) || undefined}
      aria-labelledby={id}
    >
      <div class="csl-card-head">
        <div id={id} class="csl-card-title">
          {escapeInvisible(titleOf(card))}
        </div>
        {note === undefined && card.kind !== 'budget' && (
          <IconButton icon="message-square-plus" label={cardText.addNote()} onClick={addNote} />
        )}
      </div>
      <div class="csl-card-body">
        {card.kind === 'files' ? review && <FilesBody card={card} review={review} /> : <CardBody card={card} />}
      </div>
      <ReviewButton question={question} />
      {card.kind === 'command' && <CommandFacts card={card} />}
      {reasonsOf(question, mode).map(({ text, warning }) => (
        <Remark key={text} tone={warning ? 'warning' : undefined}>
          {text}
        </Remark>
      ))}
      {note !== undefined && (
        <NoteField
          forPlan={card.kind === 'plan'}
          focused={askedForNote.current}
          note={note}
          setNote={setNote}
          submit={deny}
        />
      )}
      <div class={choices.always ? 'csl-buttons has-three' : 'csl-buttons'}>
        <button
          type="button"
          class={isDangerous(card) ? 'mod-warning' : 'mod-cta'}
          disabled={cannotAllow}
          onClick={allow('once')}
        >
          {choices.once}
        </button>
        {choices.always && (
          <button type="button" disabled={cannotAllow} onClick={allow('always')}>
            {escapeInvisible(choices.always)}
          </button>
        )}
        <button type="button" onClick={deny}>
          {choices.deny}
        </button>
      </div>
    </section>
  );
});

interface NoteFieldProps {
  forPlan: boolean;
  focused: boolean;
  note: string;
  setNote: (note: string) => void;
  submit: () => void;
}

/** Enter sends the note with a denial, and never allows anything. */
function NoteField({ forPlan, focused, note, setNote, submit }: NoteFieldProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const label = forPlan ? cardText.planFeedback() : cardText.note();
  useLayoutEffect(() => void (focused && field.current?.focus()), []);
  return (
    <input
      ref={field}
      type="text"
      aria-label={label}
      placeholder={label}
      value={note}
      onInput={({ currentTarget }) => setNote(currentTarget.value)}
      onKeyDown={(event) => {
        if (!isEnter(event) || !note.trim()) return;
        event.preventDefault();
        submit();
      }}
    />
  );
}
