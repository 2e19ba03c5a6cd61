import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Answer, type Card, type Mode, type Question, scopesToSave } from '../../core/approval';
import { cardText } from '../../i18n/cards';
import { IconButton } from '../base/Icon';
import { isEnter } from '../base/keys';
import { Remark } from '../base/Remark';
import { reveal } from '../base/reveal';
import { usePane } from '../pane/pane-context';
import { CardBody, CommandFacts } from './CardBody';
import { FilesBody } from './FilesBody';
import { choicesOf, chosenFiles, isDangerous, reasonsOf, titleOf } from './wording';

const withoutScopesOf = (card: Card, leftOut: ReadonlySet<string>): Card =>
  card.kind === 'files' ? { ...card, scopes: scopesToSave(card, leftOut) } : card;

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
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const card = useMemo(() => withoutScopesOf(question.card, leftOut), [question, leftOut]);
  const [note, setNote] = useState(card.kind === 'plan' ? '' : undefined);
  const choices = choicesOf({ ...question, card });
  const nothingLeft =
    card.kind === 'files' && leftOut.size > 0 && chosenFiles(card.files).every(({ path }) => leftOut.has(path));

  const answer = (given: Answer, event?: MouseEvent): void => {
    // The second half of a double click was meant for the card before this one.
    if (event && event.detail > 1) return;
    pane.answer(question.id, given);
  };
  const allow = (choice: 'once' | 'always') => (event: MouseEvent) => {
    // Feedback typed on a plan that is then approved must not be lost.
    if (card.kind === 'plan' && note?.trim() && event.detail <= 1)
      pane.chat.send({ text: note.trim(), attachments: [] });
    answer({ choice, ...(leftOut.size > 0 && { leftOut: [...leftOut] }) }, event);
  };
  const deny = (event?: MouseEvent): void =>
    answer({ choice: 'deny', ...(note?.trim() && { note: note.trim() }) }, event);

  return (
    <section
      class="csl-card"
      data-kind={card.kind}
      data-dangerous={isDangerous(card) || undefined}
      aria-labelledby={id}
    >
      <div class="csl-card-head">
        <div id={id} class="csl-card-title">
          {reveal(titleOf(card))}
        </div>
        {note === undefined && card.kind !== 'budget' && (
          <IconButton icon="message-square-plus" label={cardText.addNote()} onClick={() => setNote('')} />
        )}
      </div>
      <div class="csl-card-body">
        {card.kind === 'files' ? (
          <FilesBody card={card} leftOut={leftOut} setLeftOut={setLeftOut} />
        ) : (
          <CardBody card={card} />
        )}
      </div>
      {card.kind === 'command' && <CommandFacts card={card} />}
      {reasonsOf(question, mode).map(({ text, warning }) => (
        <Remark key={text} tone={warning ? 'warning' : undefined}>
          {text}
        </Remark>
      ))}
      {note !== undefined && <NoteField forPlan={card.kind === 'plan'} note={note} setNote={setNote} submit={deny} />}
      <div class={choices.always ? 'csl-buttons has-three' : 'csl-buttons'}>
        <button
          type="button"
          class={isDangerous(card) ? 'mod-warning' : 'mod-cta'}
          disabled={nothingLeft}
          onClick={allow('once')}
        >
          {choices.once}
        </button>
        {choices.always && (
          <button type="button" disabled={nothingLeft} onClick={allow('always')}>
            {reveal(choices.always)}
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
  note: string;
  setNote: (note: string) => void;
  submit: () => void;
}

/** Enter sends the note with a denial, and never allows anything. */
function NoteField({ forPlan, note, setNote, submit }: NoteFieldProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const label = forPlan ? cardText.planFeedback() : cardText.note();
  // A plan's field is there from the start; any other was just asked for.
  useLayoutEffect(() => void (forPlan || field.current?.focus()), []);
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
