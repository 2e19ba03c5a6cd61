import { isWithinAny } from '../paths/ancestors';
import type { ChangeTargets } from './checkpoints';
import { isFolderDelta } from './plan/lineage';
import type { Delta } from './store';

/**
 * Changes to paths that a command or server named are attributed to it, and the others are marked uncertain. Changes to
 * private notes that it could not reach are dropped.
 */
export function attributeChanges(seen: Delta[], targets: ChangeTargets, privatePaths: string[]): Delta[] {
  const { named, shallow, operands = [], sparesPrivate } = targets;
  const cameOrWent = new Set(
    seen.filter((delta) => isFolderDelta(delta) && delta.before.kind !== delta.after.kind).map(({ path }) => path),
  );
  const alone = new Set(shallow);
  const own = new Set([...named, ...operands]);
  const trees = new Set([...named.filter((path) => !alone.has(path)), ...cameOrWent].filter((path) => own.has(path)));
  const isNamed = (path: string): boolean => own.has(path) || isWithinAny(path, trees);
  const unreachable = new Set(sparesPrivate ? privatePaths : []);
  return seen.flatMap((delta) => {
    const ends = [delta.from ?? delta.path, delta.path];
    if (delta.hidden || ends.some(isNamed)) return [delta];
    return ends.every((path) => isWithinAny(path, unreachable)) ? [] : [{ ...delta, uncertain: true }];
  });
}
