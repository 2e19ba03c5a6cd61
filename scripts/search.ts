/** Reads `{"id","query"}` lines and prints `{"id","paths"}` lines: the search tool's own ranking. It writes no file. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Search } from '../src/search/search';
import type { ListNotes } from './headless/services';
import { NO_CACHE, openHeadless } from './headless/vault';

const MIN_PATHS = 5;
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

async function main(): Promise<void> {
  const [folder, ...extra] = process.argv.slice(2);
  if (!folder || extra.length > 0) throw new Error('Usage: npm run -s search -- VAULT < queries.jsonl');
  // npm runs scripts from the project's root, wherever it was called.
  const root = resolve(process.env.INIT_CWD ?? '.', folder);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${root} is not a folder.`);
  // PDF.js prints its warnings this way, and standard output is for answers alone.
  console.log = console.error;
  const withSearch = await openHeadless(root);
  await withSearch(NO_CACHE, async (search, listNotes) => {
    await search.settled();
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim()) process.stdout.write(`${JSON.stringify(await answer(line, search, listNotes))}\n`);
    }
  });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
