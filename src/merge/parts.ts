/** Merged text, or a clash (a merge conflict): the current text, and what undo would put there. */
export type MergePart = string | { current: string; undone: string };

/** The three sides of a merge: as the agent left it, as it is now, and as it was before the agent's change. */
export interface Versions<T = string> {
  base: T;
  current: T;
  undone: T;
}

/** Each clash doubles the outcomes to check. */
const MAX_CHECKED_CLASHES = 6;

export const mapVersions = <T, U>({ base, current, undone }: Versions<T>, map: (version: T) => U): Versions<U> => ({
  base: map(base),
  current: map(current),
  undone: map(undone),
});

export const allOf = <T>({ base, current, undone }: Versions<T>): T[] => [base, current, undone];

/** The result where at most one side changed, or both alike. Otherwise null. */
export const trivialMerge = ({ base, current, undone }: Versions): string | null =>
  current === base || current === undone ? undone : undone === base ? current : null;

export const clash = ({ current, undone }: Omit<Versions, 'base'>): MergePart =>
  current === undone ? current : { current, undone };

export const mergeWhole = (versions: Versions): MergePart => trivialMerge(versions) ?? clash(versions);

/** `choose` is given each clash's place among the clashes, from 0. */
export function joinParts(parts: readonly MergePart[], choose: (clashIndex: number) => 'keep' | 'undo'): string {
  let clashes = 0;
  return parts
    .map((part) => (typeof part === 'string' ? part : choose(clashes++) === 'keep' ? part.current : part.undone))
    .join('');
}

/** Whether every combination of choices passes the test. False where they are too many to try. */
export function everyOutcome(parts: readonly MergePart[], test: (text: string) => boolean): boolean {
  const clashes = parts.filter((part) => typeof part !== 'string').length;
  if (clashes > MAX_CHECKED_CLASHES) return false;
  return Array.from({ length: 2 ** clashes }).every((_, bits) =>
    test(joinParts(parts, (index) => ((bits >> index) & 1 ? 'keep' : 'undo'))),
  );
}

/** `everyOutcome` for clashes that interact only in pairs, so their number needs no limit. */
export function everyPair(parts: readonly MergePart[], test: (text: string) => boolean): boolean {
  const clashes = parts.filter((part) => typeof part !== 'string').length;
  const passes = (odd: number, usual: boolean): boolean =>
    test(joinParts(parts, (index) => ((index === odd) === usual ? 'undo' : 'keep')));
  return Array.from({ length: clashes + 1 }).every((_, odd) => passes(odd, true) && passes(odd, false));
}
