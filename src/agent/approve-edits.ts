/** Puts the file changes of several calls on one card. */
import { pathsOf } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import { foldPath, hasDotName, isAbsolute } from '../paths';
import { ancestorsOf, isWithinAny } from '../paths/ancestors';
import { type CardPrompt, filesPrompt, promptsFor } from '../permissions/cards';
import type { Ask, Guard } from '../permissions/decide';
import type { Proposal } from '../review/proposal';
import type { Report } from '../review/report';
import type { Step } from '../review/step';
import { ask, decideNow, grant, hostsRead, needsUser, type Proceed } from './authorize';
import type { Turn } from './turn';

export interface Approved {
  /** As the user left it. Null when they left nothing of it to do. */
  step: Step | null;
  /** What the user was asked about and allowed. Null when the call was on no card. */
  allowed: ReadonlySet<string> | null;
  report?: Report;
}

/** Why a step gets another card: the user has changed its very lines, or it needs more than was allowed. */
export type Again = 'overlaps' | 'needs-more';

/** The same for the same question about the same file, also once its edits have been planned again. */
export function requirementsOf({ guards, asks }: Pick<Proceed, 'guards' | 'asks'>): string[] {
  return [...guards, ...asks].map((requirement) => {
    const { effect } = requirement;
    const path = effect.kind === 'move' ? effect.to.path : 'place' in effect ? effect.place.path : '';
    return `${requirement.kind === 'guard' ? requirement.guard : requirement.reason} ${effect.kind} ${path}`;
  });
}

function needsOf(turn: Turn, steps: readonly Step[]): { guards: Guard[]; asks: Ask[] } {
  const decisions = steps.map(({ prepared }) => decideNow(turn, prepared.effects));
  const proceeding = decisions.filter((decision) => decision.kind === 'proceed');
  return { guards: proceeding.flatMap(({ guards }) => guards), asks: proceeding.flatMap(({ asks }) => asks) };
}

/** A row shows all that happens to its file, so a call that needs no card joins one that touches the same files. */
function withRelated(steps: readonly Step[], asking: readonly Step[]): Step[] {
  const touchedBy = ({ prepared }: Step): string[] => (prepared.edits ?? []).flatMap(pathsOf).map(foldPath);
  const paths = new Set(asking.flatMap(touchedBy));
  const folders = new Set([...paths].flatMap(ancestorsOf));
  const related = steps.filter(
    (step) => asking.includes(step) || touchedBy(step).some((path) => folders.has(path) || isWithinAny(path, paths)),
  );
  return related.length > asking.length ? withRelated(steps, related) : related;
}

const stepsIn = ({ plan }: Proposal): Step[] => plan.steps.flatMap(({ step }) => step ?? []);

/** Shows the card until it is allowed with the result of all choices on it. */
async function review(
  turn: Turn,
  steps: readonly Step[],
  overlaps: boolean,
): Promise<{ proposal: Proposal; asks: Ask[] }> {
  const { Proposal } = await import('../review/proposal');
  let needs: { plan?: unknown; asks: Ask[] } = { asks: [] };
  const prompt = (): CardPrompt => {
    if (needs.plan !== proposal.plan) needs = { plan: proposal.plan, ...needsOf(turn, stepsIn(proposal)) };
    const unmended = [...new Set(stepsIn(proposal).flatMap(({ prepared }) => prepared.unmended ?? []))];
    return {
      ...filesPrompt(needs.asks, { files: proposal.rows, replanning: proposal.replanning, unmended, overlaps }),
      review: proposal,
    };
  };
  const proposal: Proposal = await Proposal.open(steps, {
    vault: turn.deps.vault,
    isRefused: ({ prepared }) => {
      const decision = decideNow(turn, prepared.effects);
      return decision.kind === 'deny' && decision.reason !== 'plan-mode';
    },
    onChange: () => turn.amend(prompt()),
  });
  const callIds = steps.map(({ callId }) => callId);
  try {
    for (;;) {
      const answer = await ask(turn, prompt(), callIds);
      if (proposal.replanning) {
        await proposal.settled();
        continue;
      }
      proposal.close();
      // The calls are about to be refused if the user has switched to Plan, and a rule would outlast that.
      if (answer.choice === 'always' && turn.mode() !== 'plan') await grant(turn, prompt());
      return { proposal, asks: needs.asks };
    }
  } finally {
    proposal.close();
  }
}

async function askAbout(turn: Turn, steps: readonly Step[], again?: Again): Promise<Approved[]> {
  const { guards, asks } = needsOf(turn, steps);
  if (guards.length > 0) {
    const diffs = await diffEdits(steps.flatMap(({ prepared }) => prepared.edits ?? []));
    const effects = steps.flatMap(({ prepared }) => prepared.effects);
    const callIds = steps.map(({ callId }) => callId);
    for (const prompt of promptsFor({ effects, diffs, guards, asks: [] }, hostsRead(turn)))
      await ask(turn, prompt, callIds);
  }
  if (asks.length === 0 && !again)
    return steps.map((step) => ({ step, allowed: new Set(requirementsOf({ guards, asks })) }));

  const [{ proposal, asks: answered }, { reportOn }] = [
    await review(turn, steps, again === 'overlaps'),
    await import('../review/report'),
  ];
  const allowed = new Set(requirementsOf({ guards, asks: answered }));
  // A file in a dot-folder may name private notes, which only `read` takes out.
  const mayQuote = (path: string): boolean => !hasDotName(path) && !isAbsolute(path);
  return proposal.plan.steps.map((each) => ({
    step: each.step,
    allowed,
    report: reportOn(each, proposal.entries, mayQuote),
  }));
}

/** By call id. With `again`, the card is shown although nothing in the permissions asks for it. */
export async function approveEdits(
  turn: Turn,
  steps: readonly Step[],
  again?: Again,
): Promise<Map<string, Approved | Error>> {
  const verdicts = new Map<string, Approved | Error>(steps.map((step) => [step.callId, { step, allowed: null }]));
  const asking = steps.filter(({ prepared }) => again || needsUser(decideNow(turn, prepared.effects)));
  if (asking.length === 0) return verdicts;
  const shown = withRelated(steps, asking);
  const answers = await askAbout(turn, shown, again).catch((error: Error) => shown.map(() => error));
  shown.forEach(({ callId }, at) => verdicts.set(callId, answers[at] as Approved | Error));
  return verdicts;
}
