/** `query` and `list` in Chromium on a generated vault, against loops written by hand. `BENCH_NOTES` sets its size. */
import { launchPreview } from '../preview/driver';
import { createScratchVault } from '../preview/scratch-vault';
import { timeMs, typicalMs, type Suite } from './benchmark';
import { writeLargeVault } from './large-vault';
import { longestTask } from './long-tasks';
import type { QueryProbe } from './query-plugin';

declare const probe: QueryProbe;

const NOTES = Number(process.env.BENCH_NOTES ?? 50_000);
const SINCE = '2023-01-01';
const GROUPED = {
  base: `filters: created >= date("${SINCE}")
views: [{groupBy: {property: status}, sort: [{property: created, direction: DESC}], summaries: {file.size: Sum}}]`,
};
const JOBS = ['query.grouped', 'query.tags', 'query.list-by-tag'];

export default {
  names: [...JOBS.flatMap((name) => [name, `${name}.longest-task`]), 'query.tasks.longest-task'],
  async *run(wanted) {
    const scratch = createScratchVault({});
    writeLargeVault(scratch.root, NOTES);
    const preview = await launchPreview({ folder: scratch.root, entry: 'scripts/bench/query-plugin.ts' });
    try {
      const { page } = preview;
      await preview.indexed();
      const call = (...args: Parameters<QueryProbe['call']>): Promise<string> =>
        page.evaluate((given) => probe.call(...given), args);
      const counted = (): Promise<Record<string, number>> => page.evaluate((day) => probe.countByHand(day), SINCE);

      // The first call also checks each file's privacy.
      const first = await timeMs(() => call('query', GROUPED));
      // It leaves the text loading, which would slow the warm calls. A pattern with no literal waits for all of it.
      await call('grep', { pattern: '^$', limit: 1 });
      const [grouped, tags] = [await call('query', GROUPED), await call('query', { count: 'file.tags' })];
      const [, tag = '', uses] = /^(#\S+)\t(\d+)/m.exec(tags) ?? [];
      const tagged = (): Promise<number> => page.evaluate((name) => probe.taggedByHand(name), tag);
      const expected = Object.entries(await counted()).map(([status, count]) => `== ${status} (${count})`);
      if (!expected.every((line) => grouped.includes(line)) || Number(uses) !== (await tagged()))
        throw new Error('The query and the loop disagree.');

      const jobs: [string, () => Promise<unknown>, () => Promise<unknown>][] = [
        ['query.grouped', () => call('query', GROUPED), counted],
        ['query.tags', () => call('query', { count: 'file.tags' }), tagged],
        ['query.list-by-tag', () => call('list', { tag }), tagged],
        ['query.tasks', () => call('query', { tasks: true, base: 'filters: task.open' }), counted],
      ];
      for (const [name, ours, byHand] of jobs) {
        const note = `warm; the first call took ${Math.round(first)} ms`;
        if (JOBS.includes(name) && wanted(name))
          yield { name, ours: await typicalMs(ours), baseline: await typicalMs(byHand), unit: 'ms', note };
        const longest = `${name}.longest-task`;
        if (wanted(longest))
          yield {
            name: longest,
            ours: await longestTask(page, ours),
            baseline: await longestTask(page, byHand),
            unit: 'ms',
          };
      }
    } finally {
      await preview.close();
      scratch.remove();
    }
  },
} satisfies Suite;
