/** Search by meaning in a large vault, in the browser. `MEANING_BENCH_NOTES` sets another size. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { createHttp } from '../../../src/network/node/http';
import type { RunningServices } from '../../../src/plugin/services';
import { loadKernels } from '../../../src/search/meaning/kernels';
import { MODEL_REVISION } from '../../../src/search/meaning/model/files';
import { loadModel } from '../../../src/search/meaning/model/model';
import { createMeaningDisk } from '../../../src/search/meaning/node/disk';
import { PassageIndex } from '../../../src/search/meaning/passage-index';
import { Vectors } from '../../../src/search/meaning/vectors';
import { indexFolder } from '../../../src/search/node/cache';
import { assemble, projectRoot } from '../../build';
import { fetchModel } from '../../headless/downloads';
import { launchPreview } from '../../preview/driver';
import type { App } from '../../preview/obsidian/app';
import { createScratchVault } from '../../preview/scratch-vault';
import { percentile, TASK_BUDGET_MS, type Result } from '../benchmark';
import { largeVault, sentenceQueries, writeLargeVault, type GeneratedNote } from '../large-vault';
import { longestTask } from '../long-tasks';

const NOTES = Number(process.env.MEANING_BENCH_NOTES ?? 50_000);
const QUERIES = 100;
const QUERY_BUDGET_MS = 200;
const VECTORS_BUDGET_MB = 150;
/** Embedding every passage would take hours, and a search takes as long whatever the vectors hold. So these repeat. */
const REAL_VECTORS = 50;

declare const app: App;

interface Loaded {
  services(): Promise<RunningServices>;
}

/** Returns their size in MB. */
async function writeVectors(root: string, notes: GeneratedNote[], modelFolder: string): Promise<number> {
  const disk = createMeaningDisk(indexFolder(root), createHttp());
  const kernels = await assemble(join(projectRoot, 'src/search/meaning/kernels.wat'));
  const embed = await loadModel(kernels, (name, ranges) => disk.readModel(modelFolder, name, ranges));
  const index = new PassageIndex(new Vectors(await loadKernels(kernels)), MODEL_REVISION);
  const passages = index.missing(
    notes.map(({ path, text }) => ({ path, content: text, stamp: '', mtime: 0 })),
    false,
  );
  const real: Float32Array[] = [];
  for (const { text } of passages.slice(0, REAL_VECTORS)) real.push(await embed(text));
  const patches = passages.flatMap(({ key }, at) => index.store([key], real.slice(at % real.length).slice(0, 1)));
  await disk.writeVectors([{ offset: 0, bytes: Buffer.concat(patches.map(({ bytes }) => bytes)) }]);
  return statSync(join(indexFolder(root), 'vectors/index.bin')).size / 1e6;
}

const settle = (page: Page, change = {}): Promise<string> =>
  page.evaluate(async (settings) => {
    const services = await (app.plugins.plugins.consilience as unknown as Loaded).services();
    await services.settings.update(settings);
    await app.metadataCache.settled();
    await services.search.settled();
    return services.meaning.status().state;
  }, change);

/** A search that failed by meaning would be quick, so the status is checked afterwards. */
const timeQueries = (page: Page, queries: string[]): Promise<number[]> =>
  page.evaluate(async (all) => {
    const { search } = await (app.plugins.plugins.consilience as unknown as Loaded).services();
    const taken: number[] = [];
    for (const query of all) {
      const start = performance.now();
      await search.find(query, new AbortController().signal);
      taken.push(performance.now() - start);
    }
    return taken;
  }, queries);

export async function inLargeVault(): Promise<Result[]> {
  const [notes, modelFolder, vault] = [[...largeVault(NOTES)], await fetchModel(), createScratchVault({})];
  const queries = sentenceQueries(notes, QUERIES).map(({ query }) => query);
  writeLargeVault(vault.root, NOTES);
  const preview = await launchPreview({ folder: vault.root });
  try {
    const { page } = preview;
    const megabytes = await writeVectors(vault.root, notes, modelFolder);
    await settle(page);
    const byWords = percentile(await timeQueries(page, queries), 0.95);
    let times: number[] = [];
    const task = await longestTask(page, async () => {
      await settle(page, { meaning: 'device', modelFolder });
      times = await timeQueries(page, queries);
      await page.evaluate(async () => void (await app.vault.create('New.md', 'New words')));
      if ((await settle(page)) !== 'ready') throw new Error('Search by meaning did not stay ready.');
    });
    const note = `median ${percentile(times, 0.5).toFixed(0)} ms; by words alone, p95 is ${byWords.toFixed(0)} ms`;
    return [
      { name: 'meaning-query', ours: percentile(times, 0.95), baseline: QUERY_BUDGET_MS, unit: 'ms', note },
      { name: 'meaning-long-task', ours: task, baseline: TASK_BUDGET_MS, unit: 'ms' },
      { name: 'meaning-vectors', ours: megabytes, baseline: VECTORS_BUDGET_MB, unit: 'MB' },
    ];
  } finally {
    await preview.close().finally(() => vault.remove());
  }
}
