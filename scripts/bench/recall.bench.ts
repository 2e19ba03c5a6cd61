/** The share of wanted notes missing from the top five, against textbook BM25. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Weights } from '../../src/search/engine/weights';
import { bm25 } from './baselines';
import type { Result, Suite } from './benchmark';
import { engineOf, type Note } from './engine-of';
import { FOLD_WEIGHTS, readSet, readVault, RECALL_DATA, RECALL_VAULTS, SETS, VAULTS } from './recall-data';
import { KINDS, misses, pathsOf, percent, type Ranker } from './misses';

const UNIT = '% missed';

const foldWeights = (): Weights[] => JSON.parse(readFileSync(FOLD_WEIGHTS, 'utf8')) as Weights[];

function ranker(notes: readonly Note[], weights?: Weights): Ranker {
  const engine = engineOf(notes, weights);
  return (query) => engine.search(query, {}).then(pathsOf);
}

async function* measureSet(set: string): AsyncIterable<Result> {
  const { notes, folds } = readSet(set);
  const baseline = percent(await misses(folds.flat(), bm25(notes)));
  const fitted = foldWeights();
  const heldOut: number[] = [];
  for (const [fold, questions] of folds.entries())
    heldOut.push(...(await misses(questions, ranker(notes, fitted[1 - fold]))));
  const note = 'each question ranked by weights fitted without it';
  yield { name: `recall-${set}`, ours: percent(heldOut), baseline, unit: UNIT, note };
  const ours = percent(await misses(folds.flat(), ranker(notes)));
  yield { name: `recall-${set}-shipped`, ours, baseline, unit: UNIT, note: 'weights fitted on these very questions' };
}

/** The vault's own links, tags and aliases count. Its fold's weights were fitted on the other vault. */
async function* measureVault(name: string): AsyncIterable<Result> {
  const { notes, questions } = await readVault(name);
  const ours = await misses(questions, ranker(notes, foldWeights()[1 - VAULTS.indexOf(name)]));
  const baseline = await misses(questions, bm25(notes.filter(({ path }) => path.endsWith('.md'))));
  yield { name: `recall-${name}`, ours: percent(ours), baseline: percent(baseline), unit: UNIT };
  for (const kind of KINDS) {
    const ofKind = (shares: number[]): number => percent(shares.filter((_, at) => questions[at]?.kind === kind));
    yield { name: `recall-${name}-${kind}`, ours: ofKind(ours), baseline: ofKind(baseline), unit: UNIT };
  }
}

const CASES = [
  ...SETS.map((name) => ({ name, folder: RECALL_DATA, variable: 'RECALL_DATA', measure: measureSet })),
  ...VAULTS.map((name) => ({ name, folder: RECALL_VAULTS, variable: 'RECALL_VAULTS', measure: measureVault })),
];

const namesOf = (name: string): string[] => [
  `recall-${name}`,
  ...(SETS.includes(name) ? [`recall-${name}-shipped`] : KINDS.map((kind) => `recall-${name}-${kind}`)),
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
