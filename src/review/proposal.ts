/** The file changes of a reply while their card waits: what the user has chosen, and what would then be done. */
import { asInEditor } from '../diff/passages';
import { replaceWholeText } from '../files/text-edit';
import type { CardFile, Review, ReviewTexts } from '../permissions/review';
import { mapYielding } from '../platform/yield-to-ui';
import type { Vault } from '../vault/vault';
import { type NetFile, NetFiles } from './net-files';
import { type Plan, replay } from './replay';
import {
  changesMade,
  fixedRow,
  isAskedFor,
  NO_REWRITES,
  proposedText,
  type ProposedText,
  type Rewrites,
  rewritesIn,
  type ShownChange,
  textRow,
} from './rows';
import { isFollowing, type Step } from './step';
import { changesFor, type TextChange, withChanges } from './text-changes';

/** A file that a call names, and the user's choices about it. */
export interface Entry {
  file: NetFile;
  proposed: ProposedText | null;
  changes: readonly TextChange[];
  leftOut: boolean;
  moveLeftOut: boolean;
  /** The parts of its row that depend on the plan. */
  planned: {
    fixed?: CardFile;
    rewrites: Rewrites;
    blocked: boolean;
    path?: string;
    /** What is still done to a text of which a part is blocked. */
    rest?: { changes: ShownChange[]; moves: boolean };
  };
  /** Dropped when it is out of date, so that the other rows keep their identity and are not drawn again. */
  row?: CardFile;
  texts?: ReviewTexts;
}

interface ProposalDeps {
  vault: Vault;
  /** Whether the permissions refuse the step outright. */
  isRefused: (step: Step) => boolean;
  onChange: () => void;
}

function filesOf(steps: readonly Step[]): NetFiles {
  const files = new NetFiles();
  for (const { callId, prepared } of steps) files.add(callId, prepared.edits ?? []);
  return files;
}

const acceptedIn = ({ proposed, changes }: Entry): string =>
  proposed?.changes === changes ? proposed.text : withChanges(proposed?.old ?? [], changes);

const withoutRest = (planned: Entry['planned']): Entry['planned'] => ({ ...planned, rest: undefined });

export class Proposal implements Review {
  readonly entries = new Map<string, Entry>();
  plan: Plan;
  private rewrites: CardFile[] = [];
  /** Counts the choices, so that a plan for earlier ones is dropped. */
  private version = 0;
  private closed = false;
  private planning: Promise<void> | null = null;

  private constructor(
    private readonly proposed: { steps: readonly Step[]; files: NetFiles },
    private readonly deps: ProposalDeps,
  ) {
    this.plan = { steps: proposed.steps.map((step) => ({ step, outcomes: new Map() })), files: proposed.files };
  }

  static async open(steps: readonly Step[], deps: ProposalDeps): Promise<Proposal> {
    const proposal = new Proposal({ steps, files: filesOf(steps) }, deps);
    const named = [...proposal.plan.files.byEdit].flatMap(([edit, file]) => (isFollowing(edit) ? [] : file));
    await mapYielding([...new Set(named)], async (file) => {
      const proposed = await proposedText(file);
      const planned = { rewrites: NO_REWRITES, blocked: false };
      const choices = { changes: proposed?.changes ?? [], leftOut: false, moveLeftOut: false };
      proposal.entries.set(file.id, { file, proposed, planned, ...choices });
    });
    await proposal.show(proposal.plan, 0);
    return proposal;
  }

  get replanning(): boolean {
    return this.planning !== null;
  }

  get rows(): CardFile[] {
    return [...[...this.entries.values()].map((entry) => (entry.row ??= rowOf(entry))), ...this.rewrites];
  }

  texts(fileId: string): ReviewTexts | null {
    const entry = this.entries.get(fileId);
    if (!entry?.proposed) return null;
    return (entry.texts ??= textsOf(entry, entry.proposed));
  }

  accept(fileId: string, text: string): void {
    const [texts, proposed] = [this.texts(fileId), this.entries.get(fileId)?.proposed];
    if (!texts || !proposed || text === texts.accepted) return;
    // Lines that stay keep their bytes, and new ones get the file's line endings.
    const exact = (): string => replaceWholeText(proposed.old.join('') || proposed.text, text);
    const changes = text === texts.proposed ? proposed.changes : changesFor(proposed.old, proposed.changes, exact());
    this.choose([fileId], () => ({ leftOut: false, changes, texts: { ...texts, accepted: text } }));
  }

  includeFiles(fileIds: readonly string[], included: boolean): void {
    this.choose(fileIds, () => ({ leftOut: !included }));
  }

  includeChange(fileId: string, change: number, included: boolean): void {
    this.choose([fileId], ({ changes }) => ({
      changes: changes.map((each, at) => (at + 1 === change ? { ...each, leftOut: !included } : each)),
    }));
  }

  includeMove(fileId: string, included: boolean): void {
    this.choose([fileId], () => ({ moveLeftOut: !included }));
  }

  async settled(): Promise<void> {
    while (this.planning) await this.planning;
  }

  /** Nothing can be chosen once the card has been answered. */
  close(): void {
    this.closed = true;
  }

  private choose(fileIds: readonly string[], choice: (entry: Entry) => Partial<Entry>): void {
    if (this.closed) return;
    for (const entry of fileIds.flatMap((id) => this.entries.get(id) ?? []))
      // `rest` holds the ticks as they were, and a tick must show at once.
      Object.assign(entry, { row: undefined, texts: undefined, planned: withoutRest(entry.planned) }, choice(entry));
    const version = ++this.version;
    const planning = (this.planning = this.replan(version)
      .catch(() => this.blockAll(version))
      .finally(() => {
        if (this.planning !== planning) return;
        this.planning = null;
        this.deps.onChange();
      }));
    this.deps.onChange();
  }

  private async replan(version: number): Promise<void> {
    // The tick is drawn first.
    await new Promise((resolve) => window.setTimeout(resolve));
    const entries = [...this.entries.values()];
    const idsOf = (test: (entry: Entry) => boolean): Set<string> =>
      new Set(entries.filter(test).map(({ file }) => file.id));
    const revised = entries.filter((entry) => entry.proposed && acceptedIn(entry) !== entry.proposed.text);
    const plan = await replay(
      this.deps.vault,
      this.proposed,
      {
        leftOut: idsOf(({ leftOut }) => leftOut),
        movesLeftOut: idsOf((each) => each.moveLeftOut),
        changes: new Map(revised.map(({ file, changes }) => [file.id, changes.filter(({ leftOut }) => !leftOut)])),
      },
      { isRefused: this.deps.isRefused, isOutdated: () => version !== this.version },
    );
    if (plan) await this.show(plan, version);
  }

  /** The earlier plan must not stand in for one that failed, as it holds what the user has since left out. */
  private blockAll(version: number): void {
    if (version !== this.version) return;
    this.plan = { steps: this.plan.steps.map(() => ({ step: null, outcomes: new Map() })), files: new NetFiles() };
    this.rewrites = [];
    for (const entry of this.entries.values())
      Object.assign(entry, {
        planned: { ...withoutRest(entry.planned), blocked: true, path: undefined },
        row: undefined,
      });
  }

  private async show(plan: Plan, version: number): Promise<void> {
    const outcomes = plan.steps.flatMap((step) => [...step.outcomes.values()]);
    const blocked = new Set(outcomes.filter(({ outcome }) => outcome === 'blocked').map(({ file }) => file.id));
    const entries = [...this.entries.values()];
    const planned = await mapYielding(entries, async (entry): Promise<Entry['planned']> => {
      const found = plan.files.byId.get(entry.file.id);
      const now = found && isAskedFor(found) ? found : undefined;
      const common = { blocked: blocked.has(entry.file.id), path: now?.path };
      if (entry.proposed && now && common.blocked) {
        const { old } = entry.proposed;
        const text = (await proposedText(now))?.text ?? old.join('');
        const rest = { changes: changesMade(old, entry.changes, text), moves: now.from !== undefined };
        return { ...common, rest, rewrites: rewritesIn(text, rest.changes, now) };
      }
      if (entry.proposed) return { ...common, rewrites: rewritesIn(acceptedIn(entry), entry.changes, now) };
      return { ...common, rewrites: NO_REWRITES, fixed: await fixedRow(now ?? entry.file) };
    });
    // A file that is left out still has its links rewritten.
    const others = [...plan.files.byId.values()].filter((file) => !isAskedFor(file));
    const rewrites = await mapYielding(others, async (file) => ({
      ...(await fixedRow(file)),
      id: `/links/${file.id}`,
    }));
    if (version !== this.version) return;
    [this.plan, this.rewrites] = [plan, rewrites];
    entries.forEach((entry, at) => {
      if (JSON.stringify(entry.planned) !== JSON.stringify(planned[at]))
        Object.assign(entry, { planned: planned[at], row: undefined });
    });
  }
}

function textsOf(entry: Entry, { old, text }: ProposedText): ReviewTexts {
  const before = asInEditor(old.join(''));
  return { before, proposed: asInEditor(text), accepted: entry.leftOut ? before : asInEditor(acceptedIn(entry)) };
}

function rowOf({ file, proposed, changes, leftOut, moveLeftOut, planned }: Entry): CardFile {
  const { rest } = planned;
  // The row of a file that stays names a move that is unticked, so that it can be ticked again.
  const from = rest && !rest.moves && !moveLeftOut ? undefined : file.from;
  const path = (from === undefined || file.origin === null ? planned.path : undefined) ?? file.path;
  const row =
    planned.fixed ?? textRow({ ...file, from, path }, proposed?.old ?? [], rest?.changes ?? changes, planned.rewrites);
  // Only a file to which something is still done has a path in the plan.
  const mark = planned.path === undefined ? { blocked: true } : { partlyBlocked: true };
  return {
    ...row,
    ...(leftOut && { leftOut }),
    ...(moveLeftOut && { moveLeftOut }),
    ...(planned.blocked && !leftOut && mark),
  };
}
