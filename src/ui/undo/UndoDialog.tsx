import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ConflictChoices, UndoPlan, UndoResult } from '../../core/checkpoints';
import { undoText } from '../../i18n/undo';
import { attempt } from '../base/attempt';
import { DialogButtons, openDialog } from '../base/dialog';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import type { PaneState } from '../pane/pane-state';
import type { Services } from '../services';
import { PlanSteps } from './PlanSteps';

export type Direction = 'undo' | 'redo';

const SETTLE_MS = 150;

async function runPlan(pane: PaneState, plan: UndoPlan, choices: ConflictChoices): Promise<UndoResult> {
  const { chat } = pane;
  await pane.stop();
  const result = await chat.undo(plan, choices);
  if (result.kind === 'done' && result.failed) new Notice(undoText.stoppedPartWay({ detail: result.failed }), 0);
  return result;
}

/** One click is enough, unless the user has something to choose or to be told. */
export async function undoAtOnce(
  services: Services,
  pane: PaneState,
  changeIds: string[],
  direction: Direction,
): Promise<void> {
  const plan = await services.checkpoints.planUndo(changeIds);
  const simple = plan.steps.every(({ action }) => action !== 'conflict' && action !== 'unavailable');
  if (simple && (await runPlan(pane, plan, {})).kind === 'done') return;
  await confirmUndo(services, pane, () => changeIds, direction);
}

/** Shows the very plan that will run. Resolves with whether it did. `changeIds` can grow while a turn runs. */
export async function confirmUndo(
  services: Services,
  pane: PaneState,
  changeIds: () => string[],
  direction: Direction,
): Promise<boolean> {
  const makePlan = (): Promise<UndoPlan> => services.checkpoints.planUndo(changeIds());
  const first = await makePlan();
  const run = async (plan: UndoPlan, choices: ConflictChoices): Promise<UndoResult> => {
    // Work that was still running may have changed more by the time it has stopped.
    await pane.stop();
    return changeIds().join() === plan.changeIds.join()
      ? runPlan(pane, plan, choices)
      : { kind: 'stale', plan: await makePlan() };
  };
  const [title, label] =
    direction === 'undo'
      ? [undoText.confirmTitle(), undoText.confirm()]
      : [undoText.redoTitle(), undoText.confirmRedo()];
  return openDialog(services, title, (finish) => <UndoDialog {...{ first, makePlan, run, label, finish }} />);
}

interface UndoDialogProps {
  first: UndoPlan;
  makePlan: () => Promise<UndoPlan>;
  run: (plan: UndoPlan, choices: ConflictChoices) => Promise<UndoResult>;
  label: string;
  finish: (confirmed: boolean) => void;
}

function UndoDialog({ first, makePlan, run, label, finish }: UndoDialogProps): JSX.Element {
  const { vault } = useServices();
  const [{ plan, choices }, setShown] = useState<{ plan: UndoPlan; choices: ConflictChoices }>({
    plan: first,
    choices: {},
  });
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  // A choice was made between two particular versions, so it does not carry over to a different plan.
  const showPlan = (next: UndoPlan): void =>
    setShown((shown) =>
      shown.plan.fingerprint === next.fingerprint ? { ...shown, plan: next } : { plan: next, choices: {} },
    );
  useLayoutEffect(() => {
    let timer = 0;
    const recompute = async (): Promise<void> => {
      const next = running.current ? null : await makePlan();
      if (next && !running.current) showPlan(next);
    };
    const unwatch = vault.watch(() => {
      window.clearTimeout(timer);
      timer = window.setTimeout(() => attempt(recompute()), SETTLE_MS);
    });
    return () => {
      unwatch();
      window.clearTimeout(timer);
    };
  }, []);

  const confirm = async (): Promise<void> => {
    setBusy((running.current = true));
    const result = await run(plan, choices).finally(() => setBusy((running.current = false)));
    if (result.kind === 'stale') showPlan(result.plan);
    else finish(true);
  };
  const undecided = plan.steps.some(({ action, path }) => action === 'conflict' && !Object.hasOwn(choices, path));
  return (
    <>
      <div role="status">
        {plan.fingerprint !== first.fingerprint && <Remark tone="warning">{undoText.recomputed()}</Remark>}
      </div>
      <PlanSteps
        steps={plan.steps}
        choices={choices}
        choose={(steps, choice) =>
          setShown({ plan, choices: { ...choices, ...Object.fromEntries(steps.map(({ path }) => [path, choice])) } })
        }
      />
      <DialogButtons
        label={label}
        disabled={busy || undecided}
        confirm={() => attempt(confirm())}
        cancel={() => finish(false)}
      />
    </>
  );
}
