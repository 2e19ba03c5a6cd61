/** Runs the calls of a reply. The only caller of a tool's `run`, and through `CallApplier` the only one to apply edits. */
import { type EventOf, eventsOf, since } from '../chat/events';
import { withFingerprints } from '../citations/record';
import { type FileEdit, pathsOf } from '../diff/changes';
import type { Call } from '../model/message';
import { foldPath, overlap } from '../paths';
import type { Effect } from '../permissions/effects';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import { ownEdits, type Step } from '../review/step';
import { textOutput, type RunContext, type ToolOutput } from '../tools/tool';
import { CallApplier } from './apply-approved';
import { type Approved, approveEdits } from './approve-edits';
import { assertNeedsNoCard, authorize, NotAllowed } from './authorize';
import { runScanned } from './checkpointed';
import { DepartedError, departureAmong, renamedUnder } from './departed';
import { markLearnings } from './learnings';
import { deletes, logPrepared, NOT_DELETED, planTogether, prepare, toolFor } from './prepare';
import type { Turn } from './turn';

const STOPPED = 'The user stopped the turn before this call finished.';
const NOT_EXECUTED = 'Not executed: an earlier computer action in this turn failed.';
const NOT_THERE = 'Not done: this builds on an earlier call of this reply that was not made.';
const NOT_PLANNED =
  'Not done: this had nothing to change on top of the earlier calls of this reply, and the files are not as those would have left them.';
const CUT_SHORT =
  "This call's lines were shown again with an earlier call's, and the user turned down some or all. Read the file to see what landed.";
/** How much live output a chip keeps. */
const PROGRESS_CHARS = 20_000;

/** Reads an attached note with the `read` tool, for its bounds and line numbers. It is not logged as a call. */
export async function readAttached(turn: Turn, path: string): Promise<ToolOutput> {
  const { prepared } = await prepare(turn, { type: 'call', id: '', name: 'read', input: { path } });
  const authorize = async (effects: Effect[]): Promise<void> => assertNeedsNoCard(turn, effects);
  await authorize(prepared.effects);
  return prepared.run({ ...runContext(turn, '', false), progress() {}, authorize });
}

function failureOf({ signal }: Turn, error: unknown): Pick<EventOf<'tool-finished'>, 'outcome' | 'output'> {
  const stopped = signal.aborted && !(error instanceof NotAllowed);
  const outcome = error instanceof NotAllowed ? error.outcome : ({ kind: stopped ? 'stopped' : 'failed' } as const);
  const named = error instanceof DepartedError ? { sources: error.sources } : {};
  return { outcome, output: textOutput(stopped ? STOPPED : messageOf(error), named) };
}

function runContext(turn: Turn, callId: string, approved: boolean): RunContext {
  const { progress } = turn.live;
  return {
    leftOut: [],
    approved,
    stopTurn: turn.stop,
    subRun: (question) => turn.subRun(callId, question),
    progress(text) {
      progress.set(callId, ((progress.get(callId) ?? '') + text).slice(-PROGRESS_CHARS));
      turn.redraw();
    },
    authorize: async (effects) => void (await authorize(turn, callId, effects)),
  };
}

async function runWithoutEdits(turn: Turn, call: Call, { callId, prepared }: Step): Promise<void> {
  const { log, signal } = turn;
  const allowedBy = await authorize(turn, callId, prepared.effects);
  signal.throwIfAborted();
  log.append({ type: 'tool-started', callId, allowedBy });
  const run = async (): Promise<ToolOutput> =>
    withFingerprints(turn.deps.vault, await prepared.run(runContext(turn, callId, allowedBy.by !== 'mode')));
  // A call that changes nothing need not be waited for after Stop.
  const readOnly = toolFor(turn, call)?.parallel && !prepared.logsAsItRuns;
  const output = await (prepared.scan
    ? runScanned(turn, callId, prepared.scan, run, async (changes) => prepared.inspect?.(changes))
    : readOnly
      ? untilAborted(run(), signal)
      : run());
  const kind = signal.aborted ? 'stopped' : output.failed ? 'failed' : 'ran';
  log.append({ type: 'tool-finished', callId, outcome: { kind }, output });
}

/** Whether an earlier call of the current reply, other than a read, has failed. */
function followsFailedChange(turn: Turn, step: Step): boolean {
  const { events } = turn.log;
  const reply = events.findLast((event) => event.type === 'assistant-message');
  const failed = eventsOf(since(events, 'assistant-message'), 'tool-finished').filter(
    ({ outcome }) => outcome.kind === 'failed',
  );
  const calls = (reply?.content ?? []).filter((block) => block.type === 'call');
  const position = calls.findIndex(({ id }) => id === step.callId);
  return calls
    .slice(0, position)
    .some((call) => !toolFor(turn, call)?.parallel && failed.some(({ callId }) => callId === call.id));
}

function assertMayDelete(turn: Turn, step: Step): void {
  if (deletes(step) && followsFailedChange(turn, step)) throw new Error(NOT_DELETED);
}

/** The file changes that were planned together, with the answer to their card. */
class Batch {
  /** Paths at which a failed call has left another file than the later ones were planned for, or none. */
  private readonly unsettled: string[] = [];
  /** The edits, as proposed, that fell short, each with what becomes of a later call whose lines it was to make. */
  private readonly unmade = new Map<FileEdit, Error>();

  private constructor(
    private readonly turn: Turn,
    private readonly steps: readonly Step[],
    private readonly plannedAt: number,
    private readonly verdicts: Map<string, Approved | Error>,
    private readonly renamed: Map<string, DepartedError>,
  ) {}

  static async approve(turn: Turn, steps: readonly Step[]): Promise<Batch> {
    const plannedAt = Date.now();
    for (const step of steps) await logPrepared(turn, step);
    const verdicts = await approveEdits(turn, steps);
    const shown = [...verdicts.values()].flatMap((each) =>
      each instanceof Error || !each.allowed ? [] : (each.step ?? []),
    );
    return new Batch(turn, steps, plannedAt, verdicts, await renamedUnder(turn.deps.vault, shown, plannedAt));
  }

  has(callId: string): boolean {
    return this.verdicts.has(callId);
  }

  async run(callId: string, isFirst: boolean): Promise<void> {
    const { turn, verdicts, unsettled, unmade } = this;
    const verdict = verdicts.get(callId) as Approved | Error;
    if (verdict instanceof Error) throw verdict;
    const edits = verdict.step ? ownEdits(verdict.step.prepared) : [];
    const proposed = this.steps.find((step) => step.callId === callId) as Step;
    const applier = new CallApplier(turn, proposed);
    const fallShort = (error: Error): void => ownEdits(proposed.prepared).forEach((edit) => unmade.set(edit, error));
    try {
      turn.signal.throwIfAborted();
      const departure = this.renamed.get(callId);
      if (departure) throw departure;
      if (verdict.step) assertMayDelete(turn, verdict.step);
      if (edits.flatMap(pathsOf).some((path) => unsettled.some((other) => overlap(foldPath(path), other))))
        throw new Error(NOT_THERE);
      const [inherited] = (verdict.report?.madeBy ?? []).flatMap((edit) => unmade.get(edit) ?? []);
      if (inherited) throw inherited;
      const wasAsked = [...verdicts.values()].some((each) => each instanceof Error || each.allowed);
      await applier.applyApproved(verdict, isFirst && !wasAsked).catch(async (error: unknown) => {
        // Once the call has changed something, a file may be gone by its own doing.
        const hasChanged = eventsOf(turn.log.events, 'files-changed').some((event) => event.callId === callId);
        if (hasChanged || error instanceof NotAllowed) throw error;
        throw (await departureAmong(turn.deps.vault, edits, this.plannedAt)) ?? error;
      });
      if (applier.wasCutShort) fallShort(new NotAllowed({ kind: 'denied' }, CUT_SHORT));
      const output = await applier.finish(runContext(turn, callId, verdict.allowed !== null));
      turn.log.append({ type: 'tool-finished', callId, outcome: { kind: output.failed ? 'failed' : 'ran' }, output });
    } catch (error) {
      if (!applier.wasCutShort) fallShort(new Error(NOT_THERE));
      const placing = edits.filter((edit) => edit.kind !== 'write' || !edit.before);
      unsettled.push(...placing.flatMap(pathsOf).map(foldPath));
      throw error;
    }
  }
}

async function runAlone(turn: Turn, call: Call, plannedNoEdits: boolean): Promise<void> {
  const step = await prepare(turn, call);
  if (!step.prepared.edits?.length) {
    await logPrepared(turn, step);
    return runWithoutEdits(turn, call, step);
  }
  // No card showed these edits, and they may be the very ones that the user left out.
  if (plannedNoEdits) throw new Error(NOT_PLANNED);
  assertMayDelete(turn, step);
  return (await Batch.approve(turn, [step])).run(call.id, true);
}

/** The file changes among the first calls, up to one that may change files in a way that cannot be planned. */
function fileCalls(turn: Turn, calls: readonly Call[]): Call[] {
  const isPlanned = (call: Call): boolean => toolFor(turn, call)?.plannedOn !== undefined;
  const end = calls.findIndex(
    (call) => !isPlanned(call) && !toolFor(turn, call)?.parallel && call.name !== 'update_checklist',
  );
  return (end < 0 ? calls : calls.slice(0, end)).filter(isPlanned);
}

/** Always logs a result for every call. They run in order, and only consecutive reads in parallel. */
export async function runCalls(turn: Turn, calls: readonly Call[]): Promise<void> {
  const start = turn.log.events.length;
  const screenFailed = (): boolean =>
    eventsOf(turn.log.events.slice(start), 'tool-finished').some(
      ({ callId, outcome }) => outcome.kind !== 'ran' && calls.some(({ id, toolset }) => id === callId && toolset),
    );
  let planned: Call[] = [];
  let steps: Step[] = [];
  let batch: Batch | null = null;
  const failed = new Set<string>();
  // A call that cannot be planned ends before the card is shown. The user decides knowing that, so it is not tried again.
  function fail(callId: string, error: unknown): void {
    if (failed.has(callId)) return;
    failed.add(callId);
    turn.log.append({ type: 'tool-finished', callId, ...failureOf(turn, error) });
  }

  async function run(call: Call, rest: readonly Call[]): Promise<void> {
    if (call.toolset && screenFailed()) throw new Error(NOT_EXECUTED);
    if (toolFor(turn, call)?.plannedOn && !planned.includes(call)) {
      planned = fileCalls(turn, rest);
      steps = planned.length > 1 ? await planTogether(turn, planned, fail) : [];
    }
    if (failed.has(call.id)) return;
    // No sooner, so that the user sees what became of the calls before it when deciding.
    if (call.id === steps[0]?.callId) batch = await Batch.approve(turn, steps);
    if (batch?.has(call.id)) return batch.run(call.id, call === planned[0]);
    return runAlone(turn, call, planned.length > 1 && planned.includes(call));
  }

  for (let rest = calls; rest.length > 0;) {
    const serial = rest.findIndex((call) => !toolFor(turn, call)?.parallel);
    const next = serial < 0 ? rest : rest.slice(0, Math.max(1, serial));
    await Promise.all(
      next.map((call) =>
        run(call, rest)
          .catch((error: unknown) => fail(call.id, error))
          .finally(() => turn.live.progress.delete(call.id)),
      ),
    );
    rest = rest.slice(next.length);
    // Not amid changes that were planned together, which expect the files as they planned them.
    if (!rest.some((call) => planned.includes(call))) await markLearnings(turn, calls);
  }
}
