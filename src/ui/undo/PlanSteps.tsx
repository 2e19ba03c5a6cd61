import type { JSX } from 'preact';
import { undoText } from '../../i18n/undo';
import type { UndoPlan, UndoStep } from '../../undo/checkpoints';
import { useId } from '../base/hooks';
import { Paged } from '../base/Paged';
import { escapeInvisible } from '../base/escape-invisible';

const STEPS_AT_FIRST = 200;

export const describeStep = ({ path, to }: UndoStep): string => escapeInvisible(to ? `${path} → ${to}` : path);

/** The steps that need no choice. */
export function PlanSteps({ plan: { steps, links } }: { plan: UndoPlan }): JSX.Element {
  const listed = (paths: string[] = []): UndoStep[] => paths.map((path) => ({ path, action: 'none' }));
  const doing = (...actions: UndoStep['action'][]): UndoStep[] =>
    steps.filter(({ action }) => actions.includes(action));
  return (
    <>
      <Group title={undoText.toRestore()} steps={doing('restore', 'merge', 'move')} />
      <Group title={undoText.toDelete()} steps={doing('delete')} />
      <Group title={undoText.linksUpdated()} steps={listed(links?.updated)} />
      <Group title={undoText.linksKept()} steps={listed(links?.kept)} />
      <Group title={undoText.linksBroken()} steps={listed(links?.broken)} />
      <Group title={undoText.unavailable()} steps={doing('unavailable')} />
    </>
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
        <Paged items={steps} first={STEPS_AT_FIRST}>
          {(step, index) => (
            <li key={index}>
              {describeStep(step)} {step.action === 'merge' && <small>{undoText.keepsEdits()}</small>}
              {step.action === 'delete' && step.trash && <small>{undoText.toTrash()}</small>}
            </li>
          )}
        </Paged>
      </ul>
    </section>
  );
}

interface OptionalStepsProps {
  steps: UndoStep[];
  ticked: ReadonlySet<string>;
  setTicked: (ids: ReadonlySet<string>) => void;
}

/** The files that may hold someone else's work. */
export function OptionalSteps({ steps, ticked, setTicked }: OptionalStepsProps): JSX.Element | null {
  const id = useId();
  if (steps.length === 0) return null;
  const checkbox = (of: UndoStep[]): JSX.Element => {
    const ids = new Set(of.flatMap(({ uncertain = [] }) => uncertain));
    const checked = [...ids].every((each) => ticked.has(each));
    const toggled = (): string[] => (checked ? [...ticked].filter((each) => !ids.has(each)) : [...ticked, ...ids]);
    return <input type="checkbox" checked={checked} onClick={() => setTicked(new Set(toggled()))} />;
  };
  return (
    <section aria-labelledby={id}>
      <h4>
        <span id={id}>{undoText.optional()}</span> <span class="csl-tag">{steps.length}</span>
      </h4>
      <p>{undoText.optionalWhy()}</p>
      <label class="csl-tick">
        {checkbox(steps)}
        {undoText.tickAll()}
      </label>
      <div class="csl-ticks">
        <Paged items={steps} first={STEPS_AT_FIRST}>
          {(step, index) => (
            <label key={index} class="csl-tick">
              {checkbox([step])}
              <span>
                {describeStep(step)}{' '}
                <small>
                  {step.action === 'delete' || step.trash ? undoText.wouldDelete() : undoText.wouldRestore()}
                </small>
              </span>
            </label>
          )}
        </Paged>
      </div>
    </section>
  );
}
