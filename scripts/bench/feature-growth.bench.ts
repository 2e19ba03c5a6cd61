/** Each feature through the pane: its time at ten times the usual size, against ten times its usual time. */
import { setTimeout } from 'node:timers/promises';
import { type Result, type Suite, timeMs } from './benchmark';
import type { Bench, Case } from './features/driving';
import { type Group, GROUPS, startAfresh, withBench } from './features/groups';
import { longestTask } from './long-tasks';

interface Cost {
  ms: number;
  task: number;
}

const nameOf = (feature: string): string => `growth-feature-${feature}`;

const PATIENCE_MS = 180_000;

async function costOf(bench: Bench, prepare: Case): Promise<Cost> {
  await startAfresh(bench);
  const work = await prepare(bench);
  let ms = NaN;
  const task = await longestTask(bench.page, async () => (ms = await timeMs(work)));
  return { ms, task };
}

/** A card that nobody expected would wait for ever. */
const timeout = (feature: string): Promise<never> =>
  setTimeout(PATIENCE_MS, new Error(`${nameOf(feature)} did not end.`), { ref: false }).then((error) =>
    Promise.reject(error),
  );

const costsAt = (scale: number, group: Group, cases: [string, Case][]): Promise<Cost[]> =>
  withBench(scale, group, async (bench) => {
    const costs: Cost[] = [];
    for (const [feature, prepare] of cases) costs.push(await Promise.race([costOf(bench, prepare), timeout(feature)]));
    return costs;
  });

export default {
  names: GROUPS.flatMap(({ cases }) => Object.keys(cases).map(nameOf)),
  async *run(wanted): AsyncIterable<Result> {
    for (const group of GROUPS) {
      const cases = Object.entries(group.cases).filter(([feature]) => wanted(nameOf(feature)));
      if (cases.length === 0) continue;
      const [usual, tenfold] = [await costsAt(1, group, cases), await costsAt(10, group, cases)];
      for (const [at, [feature]] of cases.entries()) {
        const [small = { ms: NaN, task: 0 }, large = small] = [usual[at], tenfold[at]];
        const note = `longest task over 50 ms: ${small.task || 'none'} at the usual size, ${large.task || 'none'} at ten times`;
        yield { name: nameOf(feature), ours: large.ms, baseline: 10 * small.ms, unit: 'ms', note };
      }
    }
  },
} satisfies Suite;
