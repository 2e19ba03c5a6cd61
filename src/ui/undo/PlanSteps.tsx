import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { diffTexts } from '../../changes/diff';
import type { ConflictChoices, UndoStep } from '../../core/checkpoints';
import { undoText } from '../../i18n/undo';
import { useLoaded } from '../base/hooks';
import { Paged } from '../base/Paged';
import { reveal } from '../base/reveal';
import { Diff } from '../diff/Diff';

type Choice = ConflictChoices[string];

interface PlanStepsProps {
  steps: UndoStep[];
  choices: ConflictChoices;
  choose: (steps: UndoStep[], choice: Choice) => void;
}

const describeStep = ({ path, to }: UndoStep): string => reveal(to ? `${path} → ${to}` : path);

export function PlanSteps({ steps, choices, choose }: PlanStepsProps): JSX.Element {
  const doing = (...actions: UndoStep['action'][]): UndoStep[] =>
    steps.filter(({ action }) => actions.includes(action));
  const conflicts = doing('conflict');
  return (
    <div class="csl-plan-steps">
      {doing('none').length === steps.length && <p>{undoText.nothing()}</p>}
      <Group title={undoText.toRestore()} steps={doing('restore', 'merge', 'move')} />
      <Group title={undoText.toDelete()} steps={doing('delete')} />
      <Group title={undoText.unavailable()} steps={doing('unavailable')} />
      {conflicts.length > 1 && (
        <ChoiceButtons
          label={undoText.chooseAll({ count: conflicts.length })}
          chosen={CHOICES.find(([choice]) => conflicts.every(({ path }) => choices[path] === choice))?.[0]}
          choose={(choice) => choose(conflicts, choice)}
        />
      )}
      {[false, true].map((disputed) => {
        const group = conflicts.filter((step) => Boolean(step.disputed) === disputed);
        return (
          group.length > 0 && (
            <section>
              <h4>{disputed ? undoText.disputed() : undoText.conflicts()}</h4>
              <Paged items={group} first={20}>
                {(step) => (
                  <Conflict
                    key={step.path}
                    step={step}
                    chosen={choices[step.path]}
                    choose={(choice) => choose([step], choice)}
                  />
                )}
              </Paged>
            </section>
          )
        );
      })}
    </div>
  );
}

function Group({ title, steps }: { title: string; steps: UndoStep[] }): JSX.Element | null {
  const id = useId();
  if (steps.length === 0) return null;
  return (
    <section aria-labelledby={id}>
      <h4>
        <span id={id}>{title}</span> <span class="csl-tag">{steps.length}</span>
      </h4>
      <ul>
        <Paged items={steps} first={200}>
          {(step, index) => (
            <li key={index}>
              {describeStep(step)} {step.action === 'merge' && <small>{undoText.keepsEdits()}</small>}{' '}
              {step.uncertain && <small>{undoText.perhapsOthers()}</small>}
            </li>
          )}
        </Paged>
      </ul>
    </section>
  );
}

const CHOICES = [
  ['keep', undoText.chooseKeep],
  ['undo', undoText.chooseUndo],
  ['both', undoText.chooseBoth],
] as const;

interface Choosing {
  chosen?: Choice;
  choose: (choice: Choice) => void;
}

/** `children` show what the choice is between. */
function ChoiceButtons({
  label,
  chosen,
  choose,
  children,
}: Choosing & { label: string; children?: ComponentChildren }): JSX.Element {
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
        {CHOICES.map(([choice, text]) => (
          <label key={choice}>
            <input type="radio" name={id} checked={chosen === choice} onClick={() => choose(choice)} />
            {text()}
          </label>
        ))}
      </div>
    </div>
  );
}

function Conflict({ step, ...choosing }: Choosing & { step: UndoStep }): JSX.Element {
  const { current = null, undone = null } = step.versions ?? {};
  const diff = useLoaded(() => diffTexts(current ?? '', undone ?? ''), [current, undone]);
  return (
    <ChoiceButtons label={describeStep(step)} {...choosing}>
      {(current === null || undone === null) && <div class="csl-file-note">{undoText.noText()}</div>}
      <div class="csl-file-body">{diff && <Diff hunks={diff.hunks} />}</div>
    </ChoiceButtons>
  );
}
