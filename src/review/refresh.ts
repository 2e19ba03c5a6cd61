/** A step against the files as they are when its turn comes, after what was typed or synced while it waited. */
import type { FileEdit } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import type { EditOf } from '../files/virtual-vault';
import { asLiteralPath } from '../paths';
import { mapConcurrently } from '../platform/map-concurrently';
import { bytesOf, sameBytes, textOf } from '../text/file-text';
import { isSealed } from '../vault/place';
import { StaleFileError, type Vault } from '../vault/vault';
import { ownEdits, relinked, replanned, type Step } from './step';
import { reapplied, untouchedPart } from './text-changes';

export interface Refreshed {
  /** With the changes that nothing has touched. Null when there are none. */
  ready: Step | null;
  /** The other changes, as writes that come after those. */
  touched: EditOf<'write'>[];
  /** The files that have changed meanwhile. */
  changed: string[];
}

async function split(edit: EditOf<'write'>, bytes: Uint8Array): Promise<[Uint8Array, Uint8Array]> {
  const [before = null, after = null, current = null] = [edit.before, edit.after, bytes].map(
    (each) => each && textOf(each),
  );
  if (before === null || after === null || current === null) throw new StaleFileError(edit.path);
  const untouched = { before, after: untouchedPart(before, after, current) };
  return [
    bytesOf(await reapplied(edit.path, untouched, current, 'current')),
    bytesOf(await reapplied(edit.path, { before, after }, current, 'change')),
  ];
}

async function assertUnchanged(vault: Vault, edits: readonly FileEdit[]): Promise<void> {
  for (const edit of edits.filter((each) => each.kind !== 'move')) {
    const place = await vault.locate(asLiteralPath(edit.path));
    const bytes = place.kind === 'file' ? await vault.read(place.path) : null;
    if (isSealed(place) || !sameBytes(bytes, edit.before)) throw new StaleFileError(edit.path);
  }
}

export async function refreshed(vault: Vault, step: Step): Promise<Refreshed> {
  const own = ownEdits(step.prepared);
  if (step.original.indivisible) {
    await assertUnchanged(vault, own);
    return { ready: await relinked(vault, step), touched: [], changed: [] };
  }
  const writes = own.filter((edit) => edit.kind === 'write').filter(({ before }) => before);
  // After a move or an earlier write of the same call, the disk does not tell. Applying it checks that too.
  const canCompare = writes.length === own.length && new Set(writes.map(({ path }) => path)).size === writes.length;
  const places = canCompare ? await vault.locateAll(writes.map(({ path }) => asLiteralPath(path))) : [];
  const found: Omit<Refreshed, 'ready'> = { touched: [], changed: [] };

  const edits = await mapConcurrently([...own.entries()], async ([at, edit]): Promise<FileEdit[]> => {
    const place = places[at];
    if (edit.kind !== 'write' || !place) return [edit];
    if (place.kind !== 'file' || place.path !== edit.path || isSealed(place)) throw new StaleFileError(edit.path);
    const bytes = await vault.read(edit.path);
    if (sameBytes(bytes, edit.before)) return [edit];
    const [partly, wholly] = await split(edit, bytes);
    found.changed.push(edit.path);
    if (!sameBytes(partly, wholly)) found.touched.push({ ...edit, before: partly, after: wholly });
    return sameBytes(partly, bytes) ? [] : [{ ...edit, before: bytes, after: partly }];
  });
  const kept = edits.flat();
  return { ...found, ready: kept.length > 0 ? await replanned(vault, step, kept) : null };
}

/** All that a step does beside writing the texts that it was asked to, in a form that line numbers do not affect. */
async function consequencesOf({ prepared: { edits = [], unmended = [] } }: Step): Promise<string[]> {
  const diffs = await diffEdits(edits.filter((edit) => edit.kind !== 'write' || edit.follows));
  const changes = diffs.flatMap(({ kind, from, path, hunks, contents = [] }) => {
    const changed = hunks.flatMap(({ lines }) => lines.filter((line) => !line.startsWith(' ')));
    return ['', ...changed, ...contents].map((line) => JSON.stringify([kind, from, path, line]));
  });
  return [...changes, ...unmended];
}

/** Whether `now` rewrites or breaks a link, or deletes a text or a file, that `shown` did not. */
export async function goesBeyond(now: Step, shown: Step): Promise<boolean> {
  if (now === shown) return false;
  const known = new Set(await consequencesOf(shown));
  return (await consequencesOf(now)).some((consequence) => !known.has(consequence));
}
