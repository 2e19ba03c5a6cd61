/** Applies the edits of one call. Whatever the user has not seen, and would have to allow, gets a card first. */
import type { FileEdit } from '../diff/changes';
import { shortList } from '../files/access';
import { textsOf } from '../model/message';
import type { AllowedBy } from '../permissions/approval';
import { goesBeyond, refreshed, type Refreshed } from '../review/refresh';
import type { Report } from '../review/report';
import { ownEdits, replanned, type Step } from '../review/step';
import { sameBytes } from '../text/file-text';
import { textOutput, type RunContext, type ToolOutput } from '../tools/tool';
import { StaleFileError } from '../vault/vault';
import { type Again, type Approved, approveEdits, requirementsOf } from './approve-edits';
import { needsUser, NotAllowed, unlessRefused } from './authorize';
import { applyEdits } from './checkpointed';
import { logPrepared } from './prepare';
import type { Turn } from './turn';

const LEFT_OUT = 'The user left this out, so this call did nothing. Do not try it again unasked.';
const BLOCKED = 'This call did nothing, as it cannot be done without something that the user left out or changed.';

const pathOf = (edit: FileEdit): string => (edit.kind === 'move' ? edit.to : edit.path);

const sameEdit = (a: FileEdit, b: FileEdit | undefined): boolean =>
  a.kind === b?.kind &&
  pathOf(a) === pathOf(b) &&
  (a.kind !== 'write' || b.kind !== 'write' || (sameBytes(a.before, b.before) && sameBytes(a.after, b.after)));

/** A choice about one call can change the link rewrites of a later one. */
const sameEdits = (a: readonly FileEdit[], b: readonly FileEdit[]): boolean =>
  a.length === b.length && a.every((edit, at) => sameEdit(edit, b[at]));

export class CallApplier {
  private readonly applied: Step[] = [];
  private reports: Report[] = [];
  private readonly changed = new Set<string>();
  private refusal: NotAllowed | null = null;
  private hasStarted = false;
  private wasAskedAgain = false;

  constructor(
    private readonly turn: Turn,
    private readonly proposed: Step,
  ) {}

  /** The edits, as proposed, that were not made. */
  private get dropped(): FileEdit[] {
    return this.reports.flatMap(({ dropped }) => dropped);
  }

  /** Whether the user turned down any of it on a second card. */
  get wasCutShort(): boolean {
    return this.refusal !== null || this.reports.slice(1).some(({ text }) => text !== '');
  }

  /** Unless `isFresh`, the files may have changed since the step was planned. */
  async applyApproved({ step, allowed, report }: Approved, isFresh = false): Promise<void> {
    const { turn } = this;
    const { vault } = turn.deps;
    if (report) this.reports.push(report);
    if (!step) return;
    unlessRefused(turn, step.prepared.effects);
    const now: Refreshed = isFresh ? { ready: step, touched: [], changed: [] } : await refreshed(vault, step);
    const { ready, touched } = now;
    if (touched[0] && !allowed) throw new StaleFileError(touched[0].path);
    for (const path of now.changed) this.changed.add(path);

    if (ready) {
      const decision = unlessRefused(turn, ready.prepared.effects);
      const isAllowed =
        !needsUser(decision) ||
        (requirementsOf(decision).every((each) => allowed?.has(each)) && !(await goesBeyond(ready, step)));
      await (isAllowed
        ? this.apply(ready, allowed ? { by: 'user' } : decision.by)
        : this.askAgain(ready, 'needs-more'));
    }
    if (touched.length > 0) await this.askAgain(await replanned(vault, step, touched), 'overlaps');
  }

  private start(allowedBy: AllowedBy): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    const leftOut = this.dropped.length > 0 ? this.dropped.map(pathOf) : undefined;
    this.turn.log.append({ type: 'tool-started', callId: this.proposed.callId, allowedBy, leftOut });
  }

  private async apply(step: Step, allowedBy: AllowedBy): Promise<void> {
    const { turn } = this;
    turn.signal.throwIfAborted();
    this.start(allowedBy);
    const tied = step.prepared.indivisible && ownEdits(step.prepared).map(pathOf);
    await applyEdits(turn, step.callId, step.prepared.edits ?? [], tied);
    this.applied.push(step);
  }

  private async askAgain(step: Step, why: Again): Promise<void> {
    this.wasAskedAgain = true;
    this.reports = this.reports.map((report) => ({ ...report, text: report.textIfAskedAgain }));
    await logPrepared(this.turn, step);
    const verdict = (await approveEdits(this.turn, [step], why)).get(step.callId) as Approved | Error;
    if (verdict instanceof NotAllowed) this.refusal = verdict;
    else if (verdict instanceof Error) throw verdict;
    else await this.applyApproved(verdict);
  }

  /** The call's result. Throws when the user has left nothing of it. */
  async finish(context: Omit<RunContext, 'leftOut'>): Promise<ToolOutput> {
    const { turn, proposed, applied, reports, changed, refusal, dropped } = this;
    const [first] = applied;
    if (!first && refusal) throw refusal;
    if (!first && changed.size === 0 && !reports.some(({ madeBy }) => madeBy.length > 0))
      throw new NotAllowed({ kind: 'denied' }, reports.some(({ isBlocked }) => isBlocked) ? BLOCKED : LEFT_OUT);
    this.start({ by: 'user' });

    const notes = [
      ...reports.map(({ text }) => text),
      changed.size > 0 &&
        `These files were changed by the user meanwhile, and that was kept. Read them again before relying on their text:\n${shortList([...changed])}`,
      refusal && `The changes to lines that the user had touched were shown again, and not made. ${refusal.message}`,
    ].filter((note) => typeof note === 'string' && note !== '');
    const edits = applied.flatMap(({ prepared }) => prepared.edits ?? []);
    const differs = notes.length > 0 || this.wasAskedAgain || !sameEdits(edits, proposed.prepared.edits ?? []);
    if (differs) await logPrepared(turn, first ?? proposed, [...edits, ...dropped]);
    if (!first) return textOutput(notes.join('\n'));

    const output = await first.prepared.run({ ...context, leftOut: dropped.map(pathOf) });
    if (notes.length === 0) return output;
    const text = [...textsOf(output.content), 'However:', ...notes].join('\n');
    if (!reports.some(({ isRevised }) => isRevised)) return textOutput(text, { saw: output.saw });
    // The model does not know the text that was written, and the result quotes it.
    return textOutput(text, { sources: [...reports.flatMap(({ sources }) => sources), ...changed] });
  }
}
