export interface Result {
  name: string;
  /** Both figures come from the same run; lower is better. */
  ours: number;
  /** A rival method's figure or, where there is no rival, the budget. */
  baseline: number;
  unit: string;
  /** What a reader must know to judge the ratio. */
  note?: string;
}

/** The default export of each `*.bench.ts`. Benchmarks that share a costly fixture share a suite. */
export interface Suite {
  names: string[];
  run(wanted: (name: string) => boolean): AsyncIterable<Result>;
}

export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function timeMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A longer task of the page's thread is felt as a stutter. */
export const TASK_BUDGET_MS = 50;

const RUNS = 5;

export async function typicalMs(work: () => unknown): Promise<number> {
  const taken: number[] = [];
  while (taken.length < RUNS) taken.push(await timeMs(work));
  return median(taken);
}

export const times = <Item>(count: number, make: (n: number) => Item): Item[] =>
  Array.from({ length: count }, (_, n) => make(n));

/** The cost of an input of the usual size times `scale`. */
export type CostAt = (scale: number) => Promise<number>;

/** Ten times the input against ten times the cost. The large run goes first, so cold code cannot flatter it. */
export async function growth(name: string, costAt: CostAt, unit = 'ms'): Promise<Result> {
  return { name, ours: await costAt(10), baseline: 10 * (await costAt(1)), unit };
}

export const growthSuite = (cases: Record<string, CostAt>): Suite => ({
  names: Object.keys(cases),
  async *run(wanted) {
    for (const [name, costAt] of Object.entries(cases)) if (wanted(name)) yield await growth(name, costAt);
  },
});
