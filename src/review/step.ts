/** One call's part in the changes of a reply, and planning it again with other edits. */
import type { FileEdit } from '../diff/changes';
import { withHeadingLinks } from '../files/heading-links';
import { writeEffect } from '../files/plan-write';
import { deleteTool } from '../files/tools/delete';
import { moveTool } from '../files/tools/move';
import { afterEdits, type EditOf, runsOf } from '../files/virtual-vault';
import { asLiteralPath } from '../paths';
import type { Effect } from '../permissions/effects';
import { mapYielding } from '../platform/yield-to-ui';
import { textOf } from '../text/file-text';
import type { CallContext, Prepared } from '../tools/tool';
import { isSealed } from '../vault/place';
import { StaleFileError, type Vault } from '../vault/vault';

export interface Step {
  callId: string;
  context: CallContext;
  /** As the tool made it. */
  original: Prepared;
  /** What is to be done, with the edits that follow from it. */
  prepared: Prepared;
  /** Whether the tool's own edits leave every heading as it is, so that no subset of them needs checking again. */
  keepsHeadings: boolean;
  /** Adds what else follows from its edits, each time that they are planned. */
  complete: (vault: Vault, prepared: Prepared) => Promise<Prepared>;
}

export const isFollowing = (edit: FileEdit): boolean => edit.kind === 'write' && edit.follows === true;

/** The edits that were asked for, as opposed to the link rewrites that follow from them. */
export const ownEdits = ({ edits = [] }: Prepared): FileEdit[] => edits.filter((edit) => !isFollowing(edit));

export async function stepOf(
  vault: Vault,
  callId: string,
  context: CallContext,
  original: Prepared,
  complete: Step['complete'],
): Promise<Step> {
  const prepared = original.indivisible ? original : await withHeadingLinks(vault, original, context.signal);
  return {
    callId,
    context,
    original,
    prepared: await complete(vault, prepared),
    keepsHeadings: prepared === original,
    complete,
  };
}

/** A write of other bytes than the tool planned, which is checked as the tool's was. */
export async function checkedWrite(vault: Vault, write: EditOf<'write'>): Promise<Extract<Effect, { kind: 'write' }>> {
  const place = await vault.locate(asLiteralPath(write.path));
  const [old, text] = [write.before ? textOf(write.before) : '', textOf(write.after)];
  if (isSealed(place) || old === null || text === null) throw new StaleFileError(write.path);
  return writeEffect(vault, place, write.before && { bytes: write.before, text: old }, text, true);
}

async function effectsOfWrites(vault: Vault, original: Prepared, writes: EditOf<'write'>[]): Promise<Effect[]> {
  const planned = new Set(original.edits);
  const declared = new Map(
    original.effects.flatMap((each) => (each.kind === 'write' ? [[each.place.path, each]] : [])),
  );
  const dropsUnread = original.effects.some((effect) => effect.kind === 'write' && effect.dropsUnread);
  const effects = await mapYielding(writes, async (write): Promise<Effect[]> => {
    const known = planned.has(write) && declared.get(write.path);
    if (known) return [known];
    const effect = await checkedWrite(vault, write);
    // A tool that declared no write, as for a learning, has an effect of its own for it.
    return declared.size > 0 || effect.adds ? [{ ...effect, ...(dropsUnread && write.unread && { dropsUnread }) }] : [];
  });
  return effects.flat();
}

/** The tools plan moves and deletions again, with the links that those rewrite or break. */
async function partsFor(vault: Vault, { original, context }: Step, run: FileEdit[]): Promise<Prepared[]> {
  const writes = run.filter((edit) => edit.kind === 'write');
  if (writes.length > 0)
    return [{ ...original, edits: writes, effects: await effectsOfWrites(vault, original, writes) }];
  const moves = run
    .filter((edit) => edit.kind === 'move')
    .map(({ from, to }) => ({ from: asLiteralPath(from), to: asLiteralPath(to) }));
  if (moves.length > 0) return [await moveTool(vault).prepare({ moves, exact_name: true }, context)];
  const paths = run.filter((edit) => edit.kind === 'delete').map(({ path }) => asLiteralPath(path));
  return mapYielding(paths, (path) => deleteTool(vault).prepare({ path }, context));
}

/** An indivisible step, with the link rewrites that it needs in that state of the vault. */
export const relinked = async (vault: Vault, step: Step): Promise<Step> => ({
  ...step,
  prepared: (await step.original.indivisible?.relinked(vault)) ?? step.prepared,
});

/** The step with `edits` in place of its own, its effects and link rewrites being those of the new edits. */
export async function replanned(vault: Vault, step: Step, edits: readonly FileEdit[]): Promise<Step> {
  const { original, context } = step;
  const parts: Prepared[] = [];
  let state = vault;
  for (const run of runsOf(edits)) {
    const added = await partsFor(state, step, run);
    if (added.some((part) => !part.edits?.length)) throw new StaleFileError(original.summary);
    parts.push(...added);
    state = afterEdits(
      state,
      added.flatMap(({ edits = [] }) => edits),
    );
  }
  const prepared: Prepared = {
    ...(parts.length === 1 ? (parts[0] as Prepared) : original),
    edits: parts.flatMap(({ edits = [] }) => edits),
    unmended: parts.flatMap(({ unmended = [] }) => unmended),
    effects: [
      ...original.effects.filter(({ kind }) => kind !== 'write' && kind !== 'move' && kind !== 'delete'),
      ...parts.flatMap(({ effects }) => effects),
    ],
  };
  const planned = new Set(original.edits);
  const isChecked = step.keepsHeadings && edits.every((edit) => planned.has(edit));
  const linked = isChecked ? prepared : await withHeadingLinks(vault, prepared, context.signal);
  return { ...step, prepared: await step.complete(vault, linked) };
}
