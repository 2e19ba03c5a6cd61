/**
 * Reads `{"id","query"}` lines and prints `{"id","paths"}` lines: the search tool's own ranking. It writes no file but
 * the model that `--meaning` downloads.
 */
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { MeaningStatus } from '../src/search/meaning/meaning';
import { MODEL_NAME } from '../src/search/meaning/model/files';
import type { Search } from '../src/search/search';
import type { ListNotes } from './headless/services';
import { meaningSystem, NO_CACHE, openHeadless } from './headless/vault';

const MIN_PATHS = 5;
const MAX_THREADS = 8;
/** With a higher limit, search admits weaker matches. */
const WIDE_LIMIT = 30;

/** The tool's results and, where they are too few, weaker matches and then the most linked-to notes. */
async function paddedRanking(query: string, search: Search, listNotes: ListNotes): Promise<string[]> {
  const pathsFor = async (text: string, limit?: number): Promise<string[]> =>
    (await search.find(text, new AbortController().signal, { limit })).hits.map(({ path }) => path);
  const paths = await pathsFor(query);
  if (paths.length >= MIN_PATHS) return paths;
  const weaker = await pathsFor(query.replace(/["“”「」]/g, ' '), WIDE_LIMIT);
  return [...new Set([...paths, ...weaker, ...(await listNotes())])].slice(0, MIN_PATHS);
}

/** A bad line gets an answer that says so, and the lines after it are still answered. */
async function answer(line: string, search: Search, listNotes: ListNotes): Promise<object> {
  let id: unknown = null;
  try {
    const request = Object(JSON.parse(line.replace(/^\uFEFF/, ''))) as { id?: unknown; query?: unknown };
    id = request.id ?? null;
    if (typeof request.query !== 'string') throw new Error('"query" must be a string.');
    return { id, paths: await paddedRanking(request.query, search, listNotes) };
  } catch (error) {
    process.exitCode = 1;
    return { id, paths: [], error: (error as Error).message };
  }
}

/** Says each tenth of the download and of the indexing. A failure ends the run, whose ranking would be by words alone. */
function statusReporter(): (status: MeaningStatus) => void {
  let said = '';
  return (status) => {
    if (status.state === 'failed') {
      console.error(`Search by meaning failed. ${status.detail}`);
      process.exit(1);
    }
    if (status.state !== 'downloading' && status.state !== 'indexing') return;
    const work = status.state === 'downloading' ? `Downloading ${MODEL_NAME}` : 'Indexing by meaning';
    const line = `${work}: ${10 * Math.floor((10 * status.indexed) / status.total)}%`;
    if (line !== said) console.error((said = line));
  };
}

async function main(): Promise<void> {
  const args = process.argv.slice(2);
  const [folder, ...extra] = args.filter((arg) => arg !== '--meaning');
  if (!folder || extra.length > 0) throw new Error('Usage: npm run -s search -- VAULT [--meaning] < queries.jsonl');
  // npm runs scripts from the project's root, wherever it was called.
  const root = resolve(process.env.INIT_CWD ?? '.', folder);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${root} is not a folder.`);
  // PDF.js prints its warnings this way, and standard output is for answers alone.
  console.log = console.error;
  const withSearch = await openHeadless(root);
  const answerAll = async (search: Search, listNotes: ListNotes): Promise<void> => {
    await search.settled();
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim()) process.stdout.write(`${JSON.stringify(await answer(line, search, listNotes))}\n`);
    }
  };
  const maxThreads = Math.min(MAX_THREADS, availableParallelism());
  const withMeaning = { system: meaningSystem(root), maxThreads, onStatus: statusReporter() };
  await withSearch(NO_CACHE, answerAll, args.includes('--meaning') ? withMeaning : undefined);
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
