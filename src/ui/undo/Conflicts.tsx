import type { ComponentChildren, JSX } from 'preact';
import { diffTexts } from '../../diff/diff';
import { undoText } from '../../i18n/undo';
import { type Choice, clashKey, type ConflictChoices, type UndoStep } from '../../undo/checkpoints';
import { escapeInvisible } from '../base/escape-invisible';
import { useId, useLoaded } from '../base/hooks';
import { Paged } from '../base/Paged';
import { Diff } from '../diff/Diff';
import { describeStep } from './PlanSteps';
import { questionsOf } from './review';

const QUESTIONS_AT_FIRST = 20;

type Options = [Choice, string][];

interface Question {
  key: string;
  label: string;
  options: Options;
  /** Null where they cannot be shown. A name has none. */
  versions?: { current: string; undone: string; line: number } | null;
}

interface ConflictsProps {
  steps: UndoStep[];
  choices: ConflictChoices;
  choose: (keys: string[], choice: Choice) => void;
}

const KEEP = { file: undoText.keepFile, edits: undoText.keepEdits, absence: undoText.keepAbsence };

function optionsFor({ keeps, deletes }: Pick<NonNullable<UndoStep['whole']>, 'keeps' | 'deletes'>): Options {
  if (keeps === 'name')
    return [
      ['keep', undoText.keepName()],
      ['undo', undoText.chooseOldName()],
    ];
  const options: Options = [
    ['keep', KEEP[keeps]()],
    ['undo', deletes ? undoText.chooseDelete() : undoText.chooseUndo()],
  ];
  return deletes || keeps === 'absence' ? options : [...options, ['both', undoText.chooseBoth()]];
}

const clashOptions = (): Options => optionsFor({ keeps: 'edits', deletes: false });

function optionsForAll(steps: UndoStep[]): Options {
  const deleting = steps.filter(({ whole }) => whole?.deletes).length;
  if (deleting === 0) return clashOptions();
  const undo = deleting === steps.length ? undoText.chooseDelete() : undoText.chooseUndoOrDelete();
  return [
    ['keep', undoText.keepEdits()],
    ['undo', undo],
  ];
}

function shownQuestions(step: UndoStep, choices: ConflictChoices): Question[] {
  const { path, whole, resembles, clashes = [] } = step;
  const name = describeStep(step);
  const questions = clashes.map((versions, at): Question => {
    const label = clashes.length > 1 || whole ? undoText.clash({ path: name, n: at + 1 }) : name;
    return { key: clashKey(path, at), label, options: clashOptions(), versions };
  });
  if (whole) {
    const current = whole.current ?? (whole.keeps === 'absence' ? '' : null);
    const undone = whole.undone ?? (whole.deletes ? '' : null);
    const versions = current === null || undone === null ? null : { current, undone, line: 1 };
    const label = resembles ? undoText.perhapsRenamed({ path: name, from: escapeInvisible(resembles) }) : name;
    questions.unshift({
      key: path,
      label,
      options: optionsFor(whole),
      versions: whole.keeps === 'name' ? undefined : versions,
    });
  }
  const asked = new Set(questionsOf(step, choices));
  return questions.filter(({ key }) => asked.has(key));
}

/** One choice for each clash, and for each file that cannot be merged at all. */
export function Conflicts({ steps, choices, choose }: ConflictsProps): JSX.Element {
  const keys = steps.flatMap((step) => questionsOf(step, choices));
  const allKeys = steps.flatMap((step) => questionsOf(step));
  const groups = [
    { title: undoText.conflicts(), group: steps.filter(({ mixed, resembles }) => !mixed && !resembles) },
    { title: undoText.lookalikes(), group: steps.filter(({ mixed, resembles }) => !mixed && resembles) },
    { title: undoText.mixed(), group: steps.filter(({ mixed }) => mixed) },
  ].filter(({ group }) => group.length > 0);
  const first = choices[keys[0] ?? ''];
  return (
    <>
      {keys.length > 1 && (
        <ChoiceButtons
          label={undoText.chooseAll({ count: keys.length })}
          options={optionsForAll(steps)}
          chosen={keys.every((key) => choices[key] === first) ? first : undefined}
          choose={(choice) => choose(allKeys, choice)}
        />
      )}
      {groups.map(({ title, group }) => (
        <section key={title}>
          <h4>{title}</h4>
          {group.every(({ whole, mixed }) => !whole && !mixed) && <p>{undoText.restUndone()}</p>}
          <Paged items={group.flatMap((step) => shownQuestions(step, choices))} first={QUESTIONS_AT_FIRST}>
            {({ key, label, options, versions }) => (
              <ChoiceButtons
                key={key}
                {...{ label, options, chosen: choices[key] }}
                choose={(choice) => choose([key], choice)}
              >
                {versions === null ? (
                  <div class="csl-file-note">{undoText.noText()}</div>
                ) : (
                  versions && <Versions {...versions} />
                )}
              </ChoiceButtons>
            )}
          </Paged>
        </section>
      ))}
    </>
  );
}

interface ChoiceButtonsProps {
  label: string;
  options: Options;
  chosen?: Choice;
  choose: (choice: Choice) => void;
  /** What the choice is between. */
  children?: ComponentChildren;
}

function ChoiceButtons({ label, options, chosen, choose, children }: ChoiceButtonsProps): JSX.Element {
  const id = useId();
  return (
    <div class="csl-file" role="radiogroup" aria-labelledby={id}>
      <div class="csl-file-head">
        <span id={id} class="csl-file-name">
          {label}
        </span>
        {children && (
          <span class="csl-counts">
            <span class="csl-removed">{undoText.current()}</span> <span class="csl-added">{undoText.restored()}</span>
          </span>
        )}
      </div>
      {children}
      <div class="csl-choices">
        {options.map(([choice, text]) => (
          <label key={choice}>
            <input type="radio" name={id} checked={chosen === choice} onClick={() => choose(choice)} />
            {text}
          </label>
        ))}
      </div>
    </div>
  );
}

function Versions({ current, undone, line }: NonNullable<Question['versions']>): JSX.Element {
  const hunks = useLoaded(
    async () =>
      (await diffTexts(current, undone)).hunks.map((hunk) => ({
        ...hunk,
        oldStart: hunk.oldStart + line - 1,
        newStart: hunk.newStart + line - 1,
      })),
    [current, undone, line],
  );
  return <div class="csl-file-body">{hunks && <Diff hunks={hunks} />}</div>;
}
