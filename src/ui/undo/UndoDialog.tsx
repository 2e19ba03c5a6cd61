import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Chat } from '../../chat/chats';
import type { ChangeView } from '../../chat/view';
import { describeError } from '../../i18n/errors';
import { undoText } from '../../i18n/undo';
import type { ConflictChoices } from '../../undo/checkpoints';
import { showErrors } from '../base/show-errors';
import { DialogButtons, openDialog } from '../base/dialog';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import type { Services } from '../services';
import { restoresOf, toUndo } from './changed-files';
import { Conflicts } from './Conflicts';
import { OptionalSteps, PlanSteps } from './PlanSteps';
import { RunningWork } from './RunningWork';
import {
  isAnswered,
  choicesStillValid,
  type Direction,
  needsDialog,
  type Review,
  reviewUndo,
  type UndoRequest,
} from './review';

const SETTLE_MS = 150;

/** The chat that an undo is recorded in, and how to stop its work. */
interface UndoTarget {
  readonly chat: Chat;
  stop(): Promise<void>;
}

interface Attempt {
  target: UndoTarget;
  request: UndoRequest;
  review: Review;
}

/** Resolves with false, having touched nothing, if the plan is out of date or `signal` has ended the wait. */
async function run(
  { target, request, review }: Attempt,
  choices: ConflictChoices,
  signal?: AbortSignal,
): Promise<boolean> {
  const { chat } = target;
  // Work that was still running may have changed more by the time it has stopped.
  await target.stop();
  if (request.changeIds().join() !== review.requested.join()) return false;
  const result = await chat.undo(review.plan, choices, signal);
  if (result.kind === 'stale' || (signal?.aborted && result.restored.length === 0)) return false;
  const failure = result.restored.length > 0 ? undoText.stoppedPartWay : undoText.failed;
  if (result.failed) new Notice(failure({ detail: describeError(result.failed) }), 0);
  return true;
}

/** One click is enough, unless the user has something to choose or to be told. See `UndoRequest` for `chosen`. */
export async function undoChanges(
  services: Services,
  target: UndoTarget,
  direction: Direction,
  changes: ChangeView[],
  chosen?: boolean,
): Promise<void> {
  const { checkpoints } = services;
  const ids = direction === 'undo' ? toUndo(changes) : await checkpoints.toRedo(changes.map(({ id }) => id));
  // A restore that this device does not know is listed as unavailable.
  const request = { direction, changeIds: () => (ids.length > 0 ? ids : restoresOf(changes)), chosen };
  const review = await reviewUndo(checkpoints, request);
  const [attempt, mustWait] = [{ target, request, review }, (await checkpoints.busyChat()) !== null];
  const asks = needsDialog(review) || target.chat.view().running;
  if (asks || mustWait) await showDialog(services, attempt, !asks);
  else if (!(await run(attempt, {}))) await confirmUndo(services, target, request);
}

/** Shows the very plan that will run. Resolves with whether it did. */
export async function confirmUndo(services: Services, target: UndoTarget, request: UndoRequest): Promise<boolean> {
  return showDialog(services, { target, request, review: await reviewUndo(services.checkpoints, request) }, false);
}

function showDialog(services: Services, attempt: Attempt, isConfirmed: boolean): Promise<boolean> {
  const title = attempt.request.direction === 'undo' ? undoText.confirmTitle() : undoText.redoTitle();
  return openDialog(services, title, (finish) => <UndoDialog {...attempt} {...{ isConfirmed, finish }} />);
}

interface UndoDialogProps extends Attempt {
  /** There is nothing to ask: the dialog says what the undo waits for, and can cancel it. */
  isConfirmed: boolean;
  finish: (confirmed: boolean) => void;
}

function UndoDialog({ target, request, review: first, isConfirmed, finish }: UndoDialogProps): JSX.Element {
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

  const [closing] = useState(() => new AbortController());
  const confirm = (): void => {
    setBusy(true);
    const attempt = async (): Promise<void> => {
      if (await run({ target, request, review }, choices, closing.signal)) finish(true);
      else if (!closing.signal.aborted) await recompute();
    };
    showErrors(attempt().finally(() => setBusy(false)));
  };
  useLayoutEffect(() => {
    if (isConfirmed) confirm();
    return () => closing.abort();
  }, []);
  const { plan, optional, full } = review;
  return (
    <>
      <div role="status">
        <RunningWork chat={target.chat} />
        {full.fingerprint !== first.full.fingerprint && <Remark tone="warning">{undoText.recomputed()}</Remark>}
      </div>
      <div class="csl-plan-steps">
        <OptionalSteps steps={optional} ticked={ticked} setTicked={(next) => busy || setTicked(next)} />
        {plan.steps.every(({ action }) => action === 'none') && !plan.links?.kept.length && (
          <p>{optional.length > 0 ? undoText.nothingTicked() : undoText.nothing()}</p>
        )}
        <PlanSteps plan={plan} />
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
        confirm={confirm}
        cancel={() => finish(false)}
      />
    </>
  );
}
