/** The share of wanted notes missing from the top five, against textbook BM25. */
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Weights } from '../../src/search/engine/weights';
import type { Found } from '../../src/search/search';
import { NO_CACHE, openHeadless } from '../headless/vault';
import { createScratchVault } from '../preview/scratch-vault';
import { bm25 } from './baselines';
import type { Result, Suite } from './benchmark';
import { engineOf, type Note } from './engine-of';
import {
  FOLD_WEIGHTS,
  readLines,
  readSet,
  RECALL_DATA,
  RECALL_VAULTS,
  SETS,
  VAULTS,
  type Question,
} from './recall-data';

const UNIT = '% missed';

type Ranker = (query: string) => Promise<string[]> | string[];

const pathsOf = ({ hits }: Found): string[] => hits.map(({ path }) => path);

/** For each question, the share of its wanted notes that is missing. */
async function misses(questions: readonly Question[], rank: Ranker): Promise<number[]> {
  const shares: number[] = [];
  for (const { query, gold, any } of questions) {
    const top = (await rank(query)).slice(0, 5);
    const found = gold.filter((path) => top.includes(path)).length;
    shares.push(1 - (any ? Math.min(1, found) : found / gold.length));
  }
  return shares;
}

const percent = (shares: readonly number[]): number =>
  (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;

function ranker(notes: readonly Note[], weights?: Weights): Ranker {
  const engine = engineOf(notes, weights);
  return (query) => engine.search(query, {}).then(pathsOf);
}

async function* measureSet(set: string): AsyncIterable<Result> {
  const { notes, folds } = readSet(set);
  const baseline = percent(await misses(folds.flat(), bm25(notes)));
  const fitted = JSON.parse(readFileSync(FOLD_WEIGHTS, 'utf8')) as Weights[];
  const heldOut: number[] = [];
  for (const [fold, questions] of folds.entries())
    heldOut.push(...(await misses(questions, ranker(notes, fitted[1 - fold]))));
  const note = 'each question ranked by weights fitted without it';
  yield { name: `recall-${set}`, ours: percent(heldOut), baseline, unit: UNIT, note };
  const ours = percent(await misses(folds.flat(), ranker(notes)));
  yield { name: `recall-${set}-shipped`, ours, baseline, unit: UNIT, note: 'weights fitted on these very questions' };
}

/** The plugin as shipped, links included, on questions that no weights were fitted on. */
async function* measureVault(name: string): AsyncIterable<Result> {
  const scratch = createScratchVault({});
  try {
    execFileSync('tar', ['xzf', join(RECALL_VAULTS, name, 'vault.tar.gz'), '-C', scratch.root]);
    const questions = readLines<Question>(join(RECALL_VAULTS, name, 'questions.jsonl'));
    const notes = readdirSync(scratch.root, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.md'))
      .sort()
      .map((path) => ({ path: path.normalize(), text: readFileSync(join(scratch.root, path), 'utf8') }));
    const withSearch = await openHeadless(scratch.root);
    const { signal } = new AbortController();
    const ours = await withSearch(NO_CACHE, async (search) => {
      await search.settled();
      return percent(await misses(questions, (query) => search.find(query, signal).then(pathsOf)));
    });
    yield { name: `recall-${name}`, ours, baseline: percent(await misses(questions, bm25(notes))), unit: UNIT };
  } finally {
    scratch.remove();
  }
}

const CASES = [
  ...SETS.map((name) => ({ name, folder: RECALL_DATA, variable: 'RECALL_DATA', measure: measureSet })),
  ...VAULTS.map((name) => ({ name, folder: RECALL_VAULTS, variable: 'RECALL_VAULTS', measure: measureVault })),
];

const namesOf = (name: string): string[] => [
  `recall-${name}`,
  ...(SETS.includes(name) ? [`recall-${name}-shipped`] : []),
];

export default {
  names: CASES.flatMap(({ name }) => namesOf(name)),
  async *run(wanted) {
    for (const { name, folder, variable, measure } of CASES.filter(({ name }) => namesOf(name).some(wanted))) {
      if (existsSync(join(folder, name))) yield* measure(name);
      else console.error(`Skipped recall-${name}: set ${variable} to the folder that holds the data.`);
    }
  },
} satisfies Suite;
