/** What the undo dialog asks, and what its answers amount to. */
import { type Checkpoints, clashKey, type ConflictChoices, type UndoPlan, type UndoStep } from '../../undo/checkpoints';

export type Direction = 'undo' | 'redo';

export interface UndoRequest {
  direction: Direction;
  /** They can grow while a turn runs. */
  changeIds: () => string[];
  /** The user selected exactly these changes, so uncertain ones need no confirmation. */
  chosen?: boolean;
}

export interface Review {
  /** The changes that were asked for. A plan also holds the other end of any text that they moved. */
  requested: string[];
  /** The plan with every file ticked. */
  full: UndoPlan;
  /** Its steps that may take back someone else's work. */
  optional: UndoStep[];
  /** Ids of the uncertain changes that `plan` includes. */
  ticked: ReadonlySet<string>;
  plan: UndoPlan;
}

export async function reviewUndo(
  checkpoints: Pick<Checkpoints, 'planUndo'>,
  { direction, changeIds, chosen }: UndoRequest,
  ticked: ReadonlySet<string> = new Set(),
): Promise<Review> {
  const requested = changeIds();
  const full = await checkpoints.planUndo(requested);
  const asks = direction === 'undo' && !chosen;
  const optional = full.steps.filter(({ uncertain, action }) => asks && uncertain && action !== 'none');
  const leftOut = new Set(optional.flatMap(({ uncertain = [] }) => uncertain.filter((id) => !ticked.has(id))));
  const plan = leftOut.size > 0 ? await checkpoints.planUndo(full.changeIds.filter((id) => !leftOut.has(id))) : full;
  return { requested, full, optional, ticked, plan };
}

export const needsDialog = ({ optional, plan }: Review): boolean =>
  optional.length + (plan.links?.kept.length ?? 0) + (plan.links?.broken.length ?? 0) > 0 ||
  plan.steps.some(({ action }) => action === 'conflict' || action === 'unavailable');

/** The keys of the choices that a step needs. Its clashes matter only if the file's text is undone. */
export function questionsOf({ path, whole, clashes = [] }: UndoStep, choices?: ConflictChoices): string[] {
  const ofClashes = clashes.map((_, at) => clashKey(path, at));
  if (!whole) return ofClashes;
  return !choices || choices[path] === 'undo' || (whole.keeps === 'name' && choices[path] === 'keep')
    ? [path, ...ofClashes]
    : [path];
}

export const isAnswered = ({ steps }: UndoPlan, choices: ConflictChoices): boolean =>
  steps.every((step) => questionsOf(step, choices).every((key) => Object.hasOwn(choices, key)));

/** A choice applies to two particular versions, so it is dropped when the files or the conflict change. */
export function choicesStillValid(choices: ConflictChoices, earlier: Review, next: Review): ConflictChoices {
  if (earlier.full.fingerprint !== next.full.fingerprint) return {};
  const conflicts = ({ plan }: Review): UndoStep[] => plan.steps.filter(({ action }) => action === 'conflict');
  const asked = new Set(conflicts(earlier).map((step) => JSON.stringify(step)));
  const keys = new Set(conflicts(next).flatMap((step) => (asked.has(JSON.stringify(step)) ? questionsOf(step) : [])));
  return Object.fromEntries(Object.entries(choices).filter(([key]) => keys.has(key)));
}
