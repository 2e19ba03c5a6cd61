import type { JSX } from 'preact';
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
  choose: (path: string, choice: Choice) => void;
}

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
      {conflicts.length > 0 && (
        <section>
          <h4>{undoText.conflicts()}</h4>
          <Paged items={conflicts} first={20}>
            {(step) => (
              <Conflict
                key={step.path}
                step={step}
                chosen={choices[step.path]}
                choose={(choice) => choose(step.path, choice)}
              />
            )}
          </Paged>
        </section>
      )}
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
          {({ path, to, action }, index) => (
            <li key={index}>
              {reveal(to ? `${path} → ${to}` : path)} {action === 'merge' && <small>{undoText.keepsEdits()}</small>}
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

function Conflict({
  step,
  chosen,
  choose,
}: {
  step: UndoStep;
  chosen?: Choice;
  choose: (choice: Choice) => void;
}): JSX.Element {
  const id = useId();
  const { current = null, undone = null } = step.versions ?? {};
  const diff = useLoaded(() => diffTexts(current ?? '', undone ?? ''), [current, undone]);
  return (
    <div class="csl-file" role="radiogroup" aria-labelledby={id}>
      <div class="csl-file-head">
        <span id={id} class="csl-file-name">
          {reveal(step.path)}
        </span>
        <span class="csl-counts">
          <span class="csl-removed">{undoText.current()}</span> <span class="csl-added">{undoText.restored()}</span>
        </span>
      </div>
      {(current === null || undone === null) && <div class="csl-file-note">{undoText.noText()}</div>}
      <div class="csl-file-body">{diff && <Diff hunks={diff.hunks} />}</div>
      <div class="csl-choices">
        {CHOICES.map(([choice, label]) => (
          <label key={choice}>
            <input type="radio" name={id} checked={chosen === choice} onClick={() => choose(choice)} />
            {label()}
          </label>
        ))}
      </div>
    </div>
  );
}
