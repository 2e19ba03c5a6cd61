/** Plans the steps of a reply again, with what the user has chosen on its card. */
import type { FileEdit } from '../diff/changes';
import { afterEdits, type EditOf } from '../files/virtual-vault';
import { asLiteralPath, foldPath, isWithin } from '../paths';
import { getOrSet } from '../platform/collections';
import { yieldToUi } from '../platform/yield-to-ui';
import { bytesOf, sameBytes, textOrEmpty } from '../text/file-text';
import type { Vault } from '../vault/vault';
import { firstBytes, lastBytes, type NetFile, NetFiles } from './net-files';
import { type Share, type Shares, sharesOf } from './shares';
import { checkedWrite, ownEdits, relinked, replanned, type Step } from './step';
import { reapplied, type TextChange, textsOf } from './text-changes';

/** By the ids of files. */
export interface Choices {
  leftOut: ReadonlySet<string>;
  movesLeftOut: ReadonlySet<string>;
  /** The changes that are kept, only where they do not give the text that was proposed. */
  changes: ReadonlyMap<string, TextChange[]>;
}

/**
 * What became of an edit that is not made as proposed. A `revised` write makes its share of the text that the user
 * chose, and a `merged` one has its lines made by an earlier call. A `blocked` edit needs something that was left out.
 */
export type EditOutcome = 'left-out' | 'blocked' | 'revised' | 'merged' | 'relocated';

export interface Replayed {
  /** Null when nothing of it is left. */
  step: Step | null;
  /** By the edit as proposed. `path` is where its file now is. */
  outcomes: Map<FileEdit, { outcome: EditOutcome; file: NetFile; path: string; share?: Share }>;
}

export interface Plan {
  steps: Replayed[];
  files: NetFiles;
}

/** The card shows changes to the texts as they were. What is typed meanwhile is dealt with when they are applied. */
const asProposedOn = (vault: Vault, { byId }: NetFiles): Vault =>
  afterEdits(
    vault,
    [...byId.values()].flatMap((file): FileEdit[] => {
      const bytes = firstBytes(file);
      const isEdited = file.edits.some((edit) => edit.kind === 'write' && !edit.follows);
      return isEdited && bytes && file.origin
        ? [{ kind: 'write', path: file.origin, before: bytes, after: bytes }]
        : [];
    }),
  );

/** A step that is named after its file takes the path at which that file stays. */
function renamed(step: Step, kept: ReadonlyMap<FileEdit, FileEdit>): Step {
  const { original } = step;
  const [, now] = [...kept].find(([edit]) => edit.kind === 'write' && edit.path === original.summary) ?? [];
  return now?.kind === 'write' ? { ...step, original: { ...original, summary: now.path } } : step;
}

class Replay {
  readonly files = new NetFiles();
  private state: Vault;
  /** Set once a step differs from the proposal, after which the links of every step are planned again. */
  private differs = false;
  /** The edits, as proposed, that are made in some form. */
  private readonly made = new Set<FileEdit>();
  private readonly shares = new Map<NetFile, Promise<Shares>>();

  constructor(
    vault: Vault,
    private readonly proposed: NetFiles,
    /** The edits of the steps that move text. */
    private readonly indivisible: ReadonlySet<FileEdit>,
    private readonly choices: Choices,
    private readonly isRefused: (step: Step) => boolean,
  ) {
    this.state = asProposedOn(vault, proposed);
  }

  async next(proposed: Step): Promise<Replayed> {
    const outcomes: Replayed['outcomes'] = new Map();
    const kept = new Map<FileEdit, FileEdit>();
    const own = ownEdits(proposed.prepared);
    const record = (edit: FileEdit, outcome: EditOutcome, share?: Share): void => {
      const file = this.fileOf(edit);
      outcomes.set(edit, { outcome, file, path: this.files.pathOf(file) ?? file.path, share });
    };
    for (const edit of own) {
      await yieldToUi();
      const { now, outcome, share } = await this.revise(edit).catch((): Revision => ({ outcome: 'blocked' }));
      if (now) kept.set(edit, now);
      if (outcome) record(edit, outcome, share);
    }
    this.differs ||= outcomes.size > 0;
    let step = kept.size > 0 ? proposed : null;
    if (step?.original.indivisible && own.some((edit) => kept.get(edit) !== edit)) step = null;
    if (step && this.differs) {
      const again = step.original.indivisible
        ? relinked(this.state, step)
        : replanned(this.state, renamed(step, kept), [...kept.values()]);
      step = await again.catch(() => null);
    }
    if (!step || this.isRefused(step)) {
      for (const edit of kept.keys()) record(edit, 'blocked');
      this.differs = true;
      return { step: null, outcomes };
    }
    for (const edit of kept.keys()) this.made.add(edit);
    const { edits = [] } = step.prepared;
    this.files.add(step.callId, edits);
    this.state = afterEdits(this.state, edits);
    return { step, outcomes };
  }

  private fileOf(edit: FileEdit): NetFile {
    return this.proposed.byEdit.get(edit) as NetFile;
  }

  private async revise(edit: FileEdit): Promise<Revision> {
    const file = this.fileOf(edit);
    const { leftOut, movesLeftOut } = this.choices;
    if (leftOut.has(file.id) || (edit.kind === 'move' && movesLeftOut.has(file.id))) return { outcome: 'left-out' };
    const isNew = edit.kind === 'write' && !edit.before;
    const path = isNew ? edit.path : this.files.pathOf(file);
    const target = edit.kind === 'move' ? edit.to : isNew ? edit.path : null;
    if (path === null || (target !== null && (await this.isTaken(target, isNew ? null : path))))
      return { outcome: 'blocked' };
    if (edit.kind === 'move') return { now: { ...edit, from: path } };
    if (edit.kind === 'write') return this.reviseWrite(edit, file, path);
    if (this.holdsWhatStays(path)) return { outcome: 'blocked' };
    // A step that moves text is made only if it gets its very edits back.
    const isAsProposed = path === edit.path && sameBytes(this.bytesNow(file), edit.before);
    return { now: isAsProposed ? edit : { ...edit, path } };
  }

  private bytesNow(file: NetFile): Uint8Array | null {
    return lastBytes(this.files.byId.get(file.id)) ?? firstBytes(file) ?? null;
  }

  private async isTaken(target: string, source: string | null): Promise<boolean> {
    if (!this.differs || (source !== null && foldPath(source) === foldPath(target))) return false;
    return (await this.state.locate(asLiteralPath(target))).kind !== 'absent';
  }

  /** A folder is not deleted with a file in it that the user chose to leave where it is. */
  private holdsWhatStays(folder: string): boolean {
    return [...this.choices.leftOut, ...this.choices.movesLeftOut].some((id) => {
      const file = this.proposed.byId.get(id);
      const path = file && this.files.pathOf(file);
      return !!path && path !== folder && isWithin(path, folder);
    });
  }

  private async reviseWrite(edit: EditOf<'write'>, file: NetFile, path: string): Promise<Revision> {
    const current = this.bytesNow(file);
    const write = async (change: { before: string; after: string }): Promise<FileEdit> => {
      const after = bytesOf(await reapplied(path, change, textOrEmpty(current), 'change'));
      const now = { ...edit, path, before: current, after };
      await checkedWrite(this.state, now);
      return now;
    };
    const kept = this.choices.changes.get(file.id);
    if (!kept) {
      if (path === edit.path && sameBytes(current, edit.before)) return { now: edit };
      const now = await write(textsOf(edit));
      return { now, outcome: path === edit.path ? undefined : 'relocated' };
    }

    const { rejected, byWrite } = await getOrSet(this.shares, file, () => sharesOf(file, kept));
    const share = byWrite.get(edit);
    if (!share) return { outcome: 'left-out' };
    // Such a step is not made with a revised text, so no other call may write its half of the move.
    if (file.edits.some((each) => this.indivisible.has(each) && !rejected.includes(each)))
      return { outcome: 'blocked' };
    if (share.madeBy) return this.made.has(share.madeBy) ? { outcome: 'merged', share } : { outcome: 'blocked' };
    return { now: await write(share), outcome: 'revised', share };
  }
}

interface Revision {
  now?: FileEdit;
  outcome?: EditOutcome;
  share?: Share;
}

/** `proposed` holds the files of `steps`. Gives null once `isOutdated`. */
export async function replay(
  vault: Vault,
  { steps, files }: { steps: readonly Step[]; files: NetFiles },
  choices: Choices,
  { isRefused, isOutdated }: { isRefused: (step: Step) => boolean; isOutdated: () => boolean },
): Promise<Plan | null> {
  const indivisible = steps.flatMap(({ original, prepared }) => (original.indivisible ? ownEdits(prepared) : []));
  const replaying = new Replay(vault, files, new Set(indivisible), choices, isRefused);
  const replayed: Replayed[] = [];
  for (const step of steps) {
    if (isOutdated()) return null;
    replayed.push(await replaying.next(step));
  }
  return { steps: replayed, files: replaying.files };
}
