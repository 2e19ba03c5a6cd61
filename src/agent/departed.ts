/** Says what became of a file that was renamed, deleted or made private while a change to it waited. */
import type { FileEdit } from '../diff/changes';
import { asLiteralPath } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import { sendable } from '../privacy/sendable';
import { isSealed, unlessTrashed } from '../vault/place';
import type { Vault } from '../vault/vault';

export class DepartedError extends Error {
  constructor(
    message: string,
    /** The new path, if the message names one. */
    readonly sources: string[] = [],
  ) {
    super(message);
  }
}

const WAITED = 'while this call waited, so nothing was done.';

async function departureOf(vault: Vault, path: string, since: number): Promise<DepartedError | undefined> {
  const place = await vault.locate(asLiteralPath(path));
  if (place.kind !== 'absent' && !isSealed(place)) return undefined;
  const now = await sendable(vault, path, since);
  if (now === 'private') return new DepartedError(`${path} became private ${WAITED}`);
  if (now === 'lost' || unlessTrashed(now.path) === null) return new DepartedError(`${path} was deleted ${WAITED}`);
  return new DepartedError(`${path} was renamed or moved to ${now.path} ${WAITED} Make the call again there.`, [
    now.path,
  ]);
}

/** Of the first file that the edits need, and that has gone since that time. */
export async function departureAmong(
  vault: Vault,
  edits: readonly FileEdit[],
  since: number,
): Promise<DepartedError | undefined> {
  const made = new Set<string>();
  for (const edit of edits) {
    if (edit.kind === 'write' && !edit.before) made.add(edit.path);
    const path = edit.kind === 'move' ? edit.from : edit.path;
    const departure = isWithinAny(path, made) ? undefined : await departureOf(vault, path, since);
    if (departure) return departure;
    if (edit.kind === 'move') made.add(edit.to);
  }
  return undefined;
}
