import { createContext } from 'preact';
import { asObsidianSpells, isWithin, movedPath } from '../../paths';
import { type CardFile, willChange } from '../../permissions/review';

/** The rows of the card that waits, if one does. */
export const PlannedFiles = createContext<readonly CardFile[] | null>(null);

/** Whether a file will be at `path` once the card is allowed as it is ticked. */
export function willExist(rows: readonly CardFile[], path: string, existsNow: (path: string) => boolean): boolean {
  const done = rows.filter((row) => willChange(row) && !row.moveLeftOut);
  const isUnder = (top?: string): boolean => top !== undefined && isWithin(path, asObsidianSpells(top));
  if (done.some((row) => row.kind === 'created' && isUnder(row.path))) return true;
  const move = done.findLast((row) => row.from !== undefined && isUnder(row.path));
  if (move?.from !== undefined)
    return existsNow(movedPath(path, asObsidianSpells(move.path), asObsidianSpells(move.from)));
  return existsNow(path);
}
