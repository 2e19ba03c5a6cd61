import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { undoText } from '../../i18n/undo';
import type { ConflictChoices } from '../../undo/checkpoints';
import { showErrors } from '../base/show-errors';
import { DialogButtons, openDialog } from '../base/dialog';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import type { PaneState } from '../pane/pane-state';
import type { Services } from '../services';
import { Conflicts } from './Conflicts';
import { OptionalSteps, PlanSteps } from './PlanSteps';
import { isAnswered, choicesStillValid, needsDialog, type Review, reviewUndo, type UndoRequest } from './review';

const SETTLE_MS = 150;

/** Resolves with false, having touched nothing, if the plan is out of date. */
async function run(pane: PaneState, request: UndoRequest, review: Review, choices: ConflictChoices): Promise<boolean> {
  const { chat } = pane;
  // Work that was still running may have changed more by the time it has stopped.
  await pane.stop();
  if (request.changeIds().join() !== review.full.changeIds.join()) return false;
  const result = await chat.undo(review.plan, choices);
  if (result.kind === 'done' && result.failed) new Notice(undoText.stoppedPartWay({ detail: result.failed }), 0);
  return result.kind === 'done';
}

/** One click is enough, unless the user has something to choose or to be told. */
export async function undoAtOnce(services: Services, pane: PaneState, request: UndoRequest): Promise<void> {
  const review = await reviewUndo(services.checkpoints, request);
  if (needsDialog(review)) await confirmUndo(services, pane, request, review);
  else if (!(await run(pane, request, review, {}))) await confirmUndo(services, pane, request);
}

/** Shows the very plan that will run. Resolves with whether it did. */
export async function confirmUndo(
  services: Services,
  pane: PaneState,
  request: UndoRequest,
  known?: Review,
): Promise<boolean> {
  const first = known ?? (await reviewUndo(services.checkpoints, request));
  const title = request.direction === 'undo' ? undoText.confirmTitle() : undoText.redoTitle();
  return openDialog(services, title, (finish) => <UndoDialog {...{ pane, request, first, finish }} />);
}

interface UndoDialogProps {
  pane: PaneState;
  request: UndoRequest;
  first: Review;
  finish: (confirmed: boolean) => void;
}

function UndoDialog({ pane, request, first, finish }: UndoDialogProps): JSX.Element {
  const { vault, checkpoints } = useServices();
  const [{ review, choices }, setShown] = useState<{ review: Review; choices: ConflictChoices }>({
    review: first,
    choices: {},
  });
  const [ticked, setTicked] = useState(first.ticked);
  const [busy, setBusy] = useState(false);
  const latest = useRef(0);
  const recompute = async (): Promise<void> => {
    const asked = ++latest.current;
    const next = await reviewUndo(checkpoints, request, ticked);
    if (asked !== latest.current) return;
    setShown((shown) => ({ review: next, choices: choicesStillValid(shown.choices, shown.review, next) }));
  };
  useLayoutEffect(() => {
    if (busy) return;
    if (ticked !== review.ticked) showErrors(recompute());
    let timer = 0;
    const unwatch = vault.watch(() => {
      window.clearTimeout(timer);
      timer = window.setTimeout(() => showErrors(recompute()), SETTLE_MS);
    });
    return () => {
      unwatch();
      window.clearTimeout(timer);
    };
  }, [ticked, busy]);

  const confirm = async (): Promise<void> => {
    setBusy(true);
    if (await run(pane, request, review, choices)) finish(true);
    else await recompute();
  };
  const { plan, optional, full } = review;
  return (
    <>
      <div role="status">
        {full.fingerprint !== first.full.fingerprint && <Remark tone="warning">{undoText.recomputed()}</Remark>}
      </div>
      <div class="csl-plan-steps">
        <OptionalSteps steps={optional} ticked={ticked} setTicked={(next) => busy || setTicked(next)} />
        {plan.steps.every(({ action }) => action === 'none') && (
          <p>{optional.length > 0 ? undoText.nothingTicked() : undoText.nothing()}</p>
        )}
        <PlanSteps steps={plan.steps} />
        <Conflicts
          steps={plan.steps.filter(({ action }) => action === 'conflict')}
          choices={choices}
          choose={(keys, choice) =>
            setShown({ review, choices: { ...choices, ...Object.fromEntries(keys.map((key) => [key, choice])) } })
          }
        />
      </div>
      <DialogButtons
        label={request.direction === 'undo' ? undoText.confirm() : undoText.confirmRedo()}
        disabled={busy || ticked !== review.ticked || !isAnswered(plan, choices)}
        confirm={() => showErrors(confirm().finally(() => setBusy(false)))}
        cancel={() => finish(false)}
      />
    </>
  );
}
