/** Says what became of a file that was renamed, deleted or made private while a change to it waited. */
import type { FileEdit } from '../diff/changes';
import { asLiteralPath, foldPath, isAbsolute } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import { mapConcurrently } from '../platform/map-concurrently';
import { sendable } from '../privacy/sendable';
import { NetFiles } from '../review/net-files';
import { ownEdits, type Step } from '../review/step';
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
  return whereItWent(vault, path, since);
}

async function whereItWent(vault: Vault, path: string, since: number): Promise<DepartedError> {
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

/**
 * By call id, the steps whose file has been renamed since that time. Another file may have its name by now, so the path
 * alone does not tell. To be asked before any of the steps is made, as their own moves would count too.
 */
export async function renamedUnder(
  vault: Vault,
  steps: readonly Step[],
  since: number,
): Promise<Map<string, DepartedError>> {
  const files = new NetFiles();
  for (const { callId, prepared } of steps) files.add(callId, ownEdits(prepared));
  const departures = new Map<FileEdit, DepartedError>();
  await mapConcurrently([...files.byId.values()], async ({ origin, edits }) => {
    if (origin === null || isAbsolute(origin)) return;
    const now = await vault.follow(origin, since);
    // Sync and some editors save a note by deleting it and writing it anew.
    if (now === null || unlessTrashed(now) === null || foldPath(now) === foldPath(origin)) return;
    const departure = await whereItWent(vault, origin, since);
    for (const edit of edits) departures.set(edit, departure);
  });
  return new Map(
    steps.flatMap(({ callId, prepared }) => {
      const [departure] = ownEdits(prepared).flatMap((edit) => departures.get(edit) ?? []);
      return departure ? [[callId, departure]] : [];
    }),
  );
}
