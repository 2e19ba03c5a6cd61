/** Keeps a command that may change any file from those that no checkpoint holds. */
import { hasDotName, isWithin, nameOf, overlap } from '../../paths';
import { isWithinAny } from '../../paths/ancestors';
import { isUnknown } from './effects';
import { isChange } from './places';
import type { ShellDeps, CommandAnalysis } from './analyze';

export interface Unsaved {
  /** The sandbox makes these read-only. */
  locked: string[];
  /** These it does not, so the user is asked. */
  atRisk: string[];
}

/** Each is a mount, and hundreds add seconds to a command. */
const MAX_LOCKED = 100;

/** `named` are the paths that its checkpoint saves first, whatever their size. */
export async function unsavedFor(
  { checkpoints }: ShellDeps,
  analysis: CommandAnalysis,
  named: string[],
): Promise<Unsaved> {
  const writesAnywhere =
    isUnknown(analysis) || analysis.touches.some((touch) => isChange(touch) && touch.within && touch.place.path === '');
  // If the store cannot be opened, the user is asked whether to go on without any checkpoint.
  const found = writesAnywhere ? await checkpoints.notSavedAhead().catch(() => []) : [];
  const privatePaths = new Set(analysis.privatePaths);
  const isSaved = (path: string): boolean =>
    nameOf(path) !== 'node_modules' && named.some((root) => isWithin(path, root));
  // The sandbox hides dot-folders and private files, and a rule for a path in them would reveal it.
  const unsaved = found.filter((path) => !hasDotName(path) && !isWithinAny(path, privatePaths) && !isSaved(path));
  if (!analysis.status.sandbox || unsaved.length > MAX_LOCKED) return { locked: [], atRisk: unsaved };
  const isNamed = (path: string): boolean => named.some((root) => overlap(path, root));
  return { locked: unsaved.filter((path) => !isNamed(path)), atRisk: unsaved.filter(isNamed) };
}
