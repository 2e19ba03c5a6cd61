import type { Hunk } from '../../diff/changes';
import { extensionOf } from '../../paths';

export const isProse = (path: string): boolean => ['md', 'txt'].includes(extensionOf(path));

export interface Line {
  kind: 'same' | 'removed' | 'added';
  text: string;
  oldNumber: number;
  newNumber: number;
  /** The line that replaced this one, or that this one replaced. */
  counterpart?: Line;
}

/** A gap stands between hunks; a fold holds unchanged lines that can be shown. */
export type Row = Line | { kind: 'gap' } | { kind: 'fold'; lines: Line[] };

export const SIGNS: Record<Line['kind'], string> = { same: '', removed: '−', added: '+' };

const KINDS: Record<string, Line['kind']> = { '-': 'removed', '+': 'added' };
const FOLD_ABOVE = 60;
const KEPT_AROUND_FOLD = 10;

/** The lines of a hunk, in runs of one kind. */
export function runsOf({ oldStart, newStart, lines }: Hunk): Line[][] {
  const runs: Line[][] = [];
  let [oldNumber, newNumber] = [oldStart, newStart];
  for (const signed of lines) {
    const line: Line = { kind: KINDS[signed.charAt(0)] ?? 'same', text: signed.slice(1), oldNumber, newNumber };
    if (runs.at(-1)?.[0]?.kind !== line.kind) runs.push([]);
    const run = runs.at(-1) ?? [];
    const counterpart = line.kind === 'added' ? runs.at(-2)?.[run.length] : undefined;
    if (counterpart?.kind === 'removed') [line.counterpart, counterpart.counterpart] = [counterpart, line];
    run.push(line);
    if (line.kind !== 'added') oldNumber++;
    if (line.kind !== 'removed') newNumber++;
  }
  return runs;
}

function fold(run: Line[]): Row[] {
  if (run[0]?.kind !== 'same' || run.length <= FOLD_ABOVE) return run;
  const lines = run.slice(KEPT_AROUND_FOLD, -KEPT_AROUND_FOLD);
  return [...run.slice(0, KEPT_AROUND_FOLD), { kind: 'fold', lines }, ...run.slice(-KEPT_AROUND_FOLD)];
}

const GAP: Row = { kind: 'gap' };

/** Without `context`, only the lines that change. One gap stands wherever lines are left out. */
export function rowsOf(hunks: readonly Hunk[], context: boolean): Row[] {
  const toRows = (run: Line[]): Row[] => (context ? fold(run) : run[0]?.kind === 'same' ? [GAP] : run);
  const rows = hunks.flatMap((hunk) => [...runsOf(hunk).flatMap(toRows), GAP]);
  const last = rows.findLastIndex((row) => row !== GAP);
  return rows.filter((row, index) => row !== GAP || (index > 0 && index < last && rows[index - 1] !== GAP));
}
