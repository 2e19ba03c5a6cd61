import { type FileEdit, pathsOf } from '../../diff/changes';
import { asLiteralPath, foldPath, isWithin } from '../../paths';
import type { PlaceResolver } from '../../privacy/obsidian/places';
import { sameBytes } from '../../text/file-text';
import type { Files } from '../../vault/disk';
import { isSealed, type Place } from '../../vault/place';
import { StaleFileError } from '../../vault/vault';

type Move = Extract<FileEdit, { kind: 'move' }>;

/** Whether a write can still be made, although its file, which lies at `path`, has changed. */
type CanMerge = (edit: Extract<FileEdit, { kind: 'write' }>, path: string, now: Uint8Array | null) => Promise<boolean>;

/** The model is never told the name of a private note. */
export const stale = (edit: Exclude<FileEdit, Move>): Error =>
  new StaleFileError(edit.kind === 'write' && edit.private ? 'A note that links here' : edit.path);

/** A dry run, so that one stale edit stops all before any is applied. */
export async function checkEdits(
  files: Files,
  places: PlaceResolver,
  edits: readonly FileEdit[],
  canMerge: CanMerge,
): Promise<void> {
  const moves: Move[] = [];
  const steps = edits.map((edit) => {
    const paths = pathsOf(edit).map((path) => originOf(path, moves));
    if (edit.kind === 'move') moves.push(edit);
    return { edit, paths };
  });
  const wanted = [...new Set(steps.flatMap(({ paths }) => paths))].filter((path) => path !== null);
  const located = await places.locate(wanted.map(asLiteralPath));
  const placeAt = new Map<string | null, Place | undefined>(wanted.map((path, index) => [path, located[index]]));

  /** Since it was approved, a symlink may have been put in the way, or something there may have become private. */
  const holds = async (path: string | null, mayBePrivate = false): Promise<boolean> => {
    const place = placeAt.get(path);
    if (!place) return true;
    const zone = await places.strictestZone(place);
    return place.path === path && (!isSealed({ ...place, zone }) || (mayBePrivate && zone === 'private'));
  };
  const kindAt = (path: string | null): Place['kind'] => placeAt.get(path)?.kind ?? 'absent';
  const written = new Map<string, Uint8Array | null>();

  for (const {
    edit,
    paths: [path = null, to = null],
  } of steps) {
    if (edit.kind === 'move') {
      if (kindAt(path) === 'absent' || !(await holds(path))) throw new StaleFileError(edit.from);
      const isRespelled = foldPath(edit.from) === foldPath(edit.to) && placeAt.get(to)?.path === path;
      if (!isRespelled && (kindAt(to) !== 'absent' || !(await holds(to)))) throw new StaleFileError(edit.to);
      continue;
    }
    const isFolder = edit.kind === 'delete' && edit.before === null;
    if (isFolder !== (kindAt(path) === 'folder') || !(await holds(path, edit.kind === 'write' && edit.private)))
      throw stale(edit);
    if (isFolder) continue;
    const key = path ?? edit.path;
    const now = written.has(key) ? written.get(key) : path === null ? null : await files.read(path);
    const fits =
      sameBytes(now ?? null, edit.before) || (edit.kind === 'write' && (await canMerge(edit, key, now ?? null)));
    if (!fits) throw stale(edit);
    written.set(key, edit.kind === 'write' ? edit.after : null);
  }
}

/** Maps a path after the moves to the path before them. Null if nothing is there afterwards. */
const originOf = (path: string, moves: readonly Move[]): string | null =>
  moves.reduceRight<string | null>((at, { from, to }) => {
    if (at !== null && isWithin(at, to)) return from + at.slice(to.length);
    return at === null || isWithin(at, from) ? null : at;
  }, path);
