/** What the index costs the window, in the browser. `INDEX_BENCH_NOTES` sets another size. */
import type { Page } from 'playwright-core';
import type { Search } from '../../src/search/search';
import { toolUse } from '../../tests/support/fake-api';
import { japanesePdf } from '../../tests/support/japanese-pdf';
import { launchPreview } from '../preview/driver';
import type { App } from '../preview/obsidian/app';
import { createScratchVault } from '../preview/scratch-vault';
import { growth, median, TASK_BUDGET_MS, timeMs, type Result, type Suite } from './benchmark';
import { appears, runTurn, withPane } from './in-pane';
import { largeVault, sentenceQueries, writeLargeVault } from './large-vault';
import { longestTask } from './long-tasks';

const NOTES = Number(process.env.INDEX_BENCH_NOTES ?? 50_000);
const LEARNINGS = 5000;

declare const app: App;

interface Loaded {
  services(): Promise<{ search: Search }>;
}

const settled = (page: Page): Promise<void> =>
  page.evaluate(async () => {
    await app.metadataCache.settled();
    await (await (app.plugins.plugins.consilience as unknown as Loaded).services()).search.settled();
  });

const whileSettling = (page: Page, work: () => Promise<void>): Promise<number> =>
  longestTask(page, () => work().then(() => settled(page)));

/** Builds the index from nothing, saves it, loads it again and follows an edit. */
async function longTask(): Promise<Result> {
  const vault = createScratchVault({});
  writeLargeVault(vault.root, NOTES);
  const preview = await launchPreview({ folder: vault.root });
  try {
    const { page } = preview;
    const building = await whileSettling(page, () => Promise.resolve());
    await preview.reloadPlugin();
    const loading = await whileSettling(page, () => Promise.resolve());
    const editing = await whileSettling(page, () =>
      page.evaluate(async () => void (await app.vault.create('New.md', 'New words'))),
    );

    return {
      name: 'index-long-task',
      ours: Math.max(building, loading, editing),
      baseline: TASK_BUDGET_MS,
      unit: 'ms',
    };
  } finally {
    await preview.close().finally(() => vault.remove());
  }
}

async function learningsRecall(): Promise<Result> {
  const notes = [...largeVault(LEARNINGS)];
  const files = notes.map(
    ({ path, text }) => [`Consilience/Learnings/${path}`, text.slice(0, 600).toWellFormed()] as const,
  );
  const preview = await launchPreview({ files: Object.fromEntries(files) });
  try {
    await settled(preview.page);
    const messages = sentenceQueries(notes, 50).map(({ query }) => query);
    const times = await preview.page.evaluate(async (all) => {
      const { search } = await (app.plugins.plugins.consilience as unknown as Loaded).services();
      const taken: number[] = [];
      for (const message of all) {
        const start = performance.now();
        if ((await search.recall(message, [])).length > 0) taken.push(performance.now() - start);
      }
      return taken;
    }, messages);
    if (times.length < messages.length / 2) throw new Error('Most messages recalled nothing.');
    return { name: 'index-learnings', ours: median(times), baseline: TASK_BUDGET_MS, unit: 'ms' };
  } finally {
    await preview.close();
  }
}

async function pdfsMs(count: number): Promise<number> {
  const pdfs = Array.from({ length: count }, (_, n) => [`p${n}.pdf`, japanesePdf(`予算会議 w${n}`, '議事録')] as const);
  const preview = await launchPreview({ files: Object.fromEntries(pdfs) });
  return timeMs(() => settled(preview.page)).finally(() => preview.close());
}

/** One turn asks for a tag on 20,000 notes and five pages of a note with 5,000 links, and draws them as one graph. */
function hubTask(): Promise<Result> {
  const names = Array.from({ length: 20_000 }, (_, n) => `Item ${n}`);
  const files = {
    ...Object.fromEntries(names.map((name) => [`Items/${name}.md`, 'Thing #all'])),
    'Map.md': `Atlas\n${names
      .slice(-5000)
      .map((name) => `- [[${name}]]`)
      .join('\n')}`,
  };
  const calls = [
    toolUse('search', { query: 'atlas' }),
    toolUse('graph', { entity: '#all' }),
    toolUse('graph', { report: 'broken_links' }),
    ...[0, 40, 80, 120, 160].map((offset) => toolUse('graph', { entity: 'Map', offset })),
  ];
  return withPane(files, async ({ page }, api) => {
    await settled(page);
    await runTurn(page, api, 'Hello', []);
    const ours = await longestTask(page, async () => {
      await runTurn(page, api, 'Look', calls);
      await appears(page, '.csl-turn canvas[width]');
      await page.waitForTimeout(1000);
    });
    return { name: 'index-hub-task', ours, baseline: TASK_BUDGET_MS, unit: 'ms' };
  });
}

export default {
  names: ['index-long-task', 'index-learnings', 'index-hub-task', 'growth-index-pdfs'],
  async *run(wanted) {
    if (wanted('index-long-task')) yield await longTask();
    if (wanted('index-learnings')) yield await learningsRecall();
    if (wanted('index-hub-task')) yield await hubTask();
    if (wanted('growth-index-pdfs')) yield await growth('growth-index-pdfs', (scale) => pdfsMs(50 * scale));
  },
} satisfies Suite;
