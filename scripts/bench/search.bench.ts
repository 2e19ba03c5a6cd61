/**
 * The whole of search, as the plugin runs it over a real folder, against MiniSearch with our tokeniser over the
 * same files. `SEARCH_BENCH_NOTES` sets another size. Obsidian's own listing and metadata are there before either starts.
 */
import MiniSearch from 'minisearch';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { titleOf } from '../../src/paths';
import { createIndexCache } from '../../src/search/node/cache';
import { memoryOfThreads } from '../headless/thread';
import { openHeadless } from '../headless/vault';
import { MINISEARCH_OPTIONS } from './baselines';
import { growth, percentile, timeMs, type Result, type Suite } from './benchmark';
import { largeVault, sentenceQueries, writeLargeVault } from './large-vault';

const NOTES = Number(process.env.SEARCH_BENCH_NOTES ?? 50_000);
const QUERIES = 100;
/** A fast search that finds nothing is no result. */
const MIN_FOUND_SHARE = 0.9;

type Queries = ReturnType<typeof sentenceQueries>;

interface Figures {
  startMs: number;
  queryMs: number[];
  megabytes: number;
}

/** Counts the worker's thread, and array buffers, which lie outside the heap and hold most of our index. */
async function memoryInUse(): Promise<number> {
  if (!globalThis.gc) throw new Error('Run this with "npm run bench", which lets it collect garbage.');
  let threads: NodeJS.MemoryUsage[] = [];
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    threads = await sleep(50).then(memoryOfThreads);
  }
  return (
    [process.memoryUsage(), ...threads].reduce((sum, { heapUsed, arrayBuffers }) => sum + heapUsed + arrayBuffers, 0) /
    2 ** 20
  );
}

async function timeEach(queries: Queries, ask: (query: Queries[number]) => unknown): Promise<number[]> {
  const times: number[] = [];
  for (const query of queries) times.push(await timeMs(() => ask(query)));
  return times;
}

/** MiniSearch's own way to keep an index between starts. */
function saveBaselineIndex(root: string, paths: string[], file: string): void {
  const index = new MiniSearch(MINISEARCH_OPTIONS);
  for (const id of paths) index.add({ id, title: titleOf(id), text: readFileSync(join(root, id), 'utf8') });
  writeFileSync(file, JSON.stringify(index));
}

/** In a function of its own, so that the JSON text is collected before memory is measured. */
const loadBaselineIndex = (file: string): MiniSearch =>
  MiniSearch.loadJSON(readFileSync(file, 'utf8'), MINISEARCH_OPTIONS);

async function measureBaseline(root: string, paths: string[], queries: Queries): Promise<Figures> {
  const file = join(root, '../minisearch.json');
  saveBaselineIndex(root, paths, file);
  const before = await memoryInUse();
  const startedAt = performance.now();
  const index = loadBaselineIndex(file);
  index.search(queries[0]?.query ?? '');
  const startMs = performance.now() - startedAt;
  const queryMs = await timeEach(queries, ({ query }) => index.search(query));
  const megabytes = (await memoryInUse()) - before;
  if (index.documentCount !== paths.length) throw new Error('The baseline lost notes.');
  return { startMs, queryMs, megabytes };
}

async function measureOurs(root: string, queries: Queries): Promise<Figures> {
  const start = await openHeadless(root);
  const cache = createIndexCache(root);
  const { signal } = new AbortController();
  const before = await memoryInUse();
  const built = await start(cache, async (search) => {
    await search.settled();
    return (await memoryInUse()) - before;
  });
  await memoryInUse();
  const startedAt = performance.now();
  return start(cache, async (search) => {
    while ((await search.find(queries[0]?.query ?? '', signal)).partial);
    const startMs = performance.now() - startedAt;
    let found = 0;
    const queryMs = await timeEach(queries, async ({ query, path }) => {
      found += Number((await search.find(query, signal)).hits.some((hit) => hit.path === path));
    });
    if (found < queries.length * MIN_FOUND_SHARE) throw new Error(`Only ${found} sentences led back to their notes.`);
    return { startMs, queryMs, megabytes: Math.max(built, (await memoryInUse()) - before) };
  });
}

function prepare(root: string, size: number): { paths: string[]; queries: Queries } {
  writeLargeVault(root, size);
  const notes = [...largeVault(size)];
  return structuredClone({ paths: notes.map(({ path }) => path), queries: sentenceQueries(notes, QUERIES) });
}

async function inScratchFolder<T>(use: (root: string) => Promise<T>): Promise<T> {
  const scratch = mkdtempSync(join(tmpdir(), 'consilience-search-'));
  const { CONSILIENCE_DATA_DIR } = process.env;
  process.env.CONSILIENCE_DATA_DIR = join(scratch, 'data');
  try {
    return await use(join(scratch, 'vault'));
  } finally {
    if (CONSILIENCE_DATA_DIR === undefined) delete process.env.CONSILIENCE_DATA_DIR;
    else process.env.CONSILIENCE_DATA_DIR = CONSILIENCE_DATA_DIR;
    rmSync(scratch, { recursive: true, force: true });
  }
}

const FIGURES: Record<string, [unit: string, figure: (figures: Figures) => number]> = {
  'search-p50': ['ms', ({ queryMs }) => percentile(queryMs, 0.5)],
  'search-p95': ['ms', ({ queryMs }) => percentile(queryMs, 0.95)],
  'search-restart': ['ms', ({ startMs }) => startMs],
  'search-heap': ['MB', ({ megabytes }) => megabytes],
};

async function againstMiniSearch(root: string): Promise<Result[]> {
  const { paths, queries } = prepare(root, NOTES);
  const baseline = await measureBaseline(root, paths, queries);
  const ours = await measureOurs(root, queries);
  return Object.entries(FIGURES).map(([name, [unit, figure]]) => ({
    name,
    ours: figure(ours),
    baseline: figure(baseline),
    unit,
  }));
}

const megabytesAt = (scale: number): Promise<number> =>
  inScratchFolder(async (root) => (await measureOurs(root, prepare(root, 2000 * scale).queries)).megabytes);

export default {
  names: [...Object.keys(FIGURES), 'growth-search-heap'],
  async *run(wanted) {
    if (Object.keys(FIGURES).some(wanted)) yield* await inScratchFolder(againstMiniSearch);
    if (wanted('growth-search-heap')) yield await growth('growth-search-heap', megabytesAt, 'MB');
  },
} satisfies Suite;
