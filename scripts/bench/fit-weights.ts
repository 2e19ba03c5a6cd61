/**
 * Fits the ranking's weights by maximum likelihood, starting from zero: `node scripts/run.mjs scripts/bench/fit-weights.ts`.
 * It writes the shipped set, fitted on both folds, and one for each fold, which the recall benchmarks try on the other.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { candidatesOf } from '../../src/search/engine/candidates';
import { Corpus } from '../../src/search/engine/corpus';
import { Features } from '../../src/search/engine/features';
import { KeywordMatches } from '../../src/search/engine/keyword-matches';
import { LinkGraph } from '../../src/search/engine/link-graph';
import { parseQuery } from '../../src/search/engine/query';
import { softmax } from '../../src/search/engine/rank';
import { TextIndex } from '../../src/search/engine/text-index';
import { WEIGHTS, type Weights } from '../../src/search/engine/weights';
import { projectRoot } from '../build';
import { NO_METADATA, type Note } from './engine-of';
import { FOLD_WEIGHTS, readSet, readVault, SETS, VAULTS, type Question } from './recall-data';

/** More would only take longer. */
const MAX_QUESTIONS_PER_FOLD = 150;
/** Whatever its size, each set counts as this many questions of a fold, so that none outweighs the others. */
const SET_WEIGHT = 100;
const SHIPPED_WEIGHTS = join(projectRoot, 'src/search/engine/weights.json');
const ROUNDS = 120;
const LEARNING_RATE = 1;
const L2_PENALTY = 0.01;
/** These keep their values. */
const NOT_FITTED = ['hub', 'template'];

type Table = keyof Weights;

const PARAMETERS = (Object.keys(WEIGHTS) as Table[]).flatMap((table) =>
  Object.keys(WEIGHTS[table])
    .filter((name) => !NOT_FITTED.includes(name))
    .map((name) => ({ table, name })),
);

/** The features that are not zero, each with its place among the parameters. */
type Vector = { at: number; feature: number }[];

/** The options at one step of a chain. Any gold one is right. */
type Choice = { vector: Vector; isGold: boolean }[];

interface Example {
  choice: Choice;
  weight: number;
}

const weighted = (choices: readonly Choice[], weight: number): Example[] =>
  choices.map((choice) => ({ choice, weight }));

const vectorOf = (of: Table, features: Record<string, number>): Vector =>
  PARAMETERS.flatMap(({ table, name }, at) =>
    table === of && features[name] ? [{ at, feature: features[name] }] : [],
  );

function corpusOf(notes: readonly Note[]): () => Corpus {
  const [index, graph] = [new TextIndex(), new LinkGraph()];
  const texts = new Map(notes.map(({ path, text }) => [path, text]));
  for (const { text, ...metadata } of notes) {
    const { path } = metadata;
    graph.put({ ...NO_METADATA, ...metadata });
    index.put(path, '', text);
  }
  return () => new Corpus(index, graph, (paths) => Promise.resolve(paths.map((path) => texts.get(path) ?? null)));
}

/** Each gold option against those that are not, since recall wants all of them and not only the easiest. */
function eachGold(options: Choice): Choice[] {
  const others = options.filter(({ isGold }) => !isGold);
  return options.filter(({ isGold }) => isGold).map((option) => [option, ...others]);
}

async function subjectChoices({ query, gold }: Question, corpus: Corpus): Promise<Choice[]> {
  const matches = new KeywordMatches(await parseQuery(query, corpus), corpus);
  const features = await Features.load(matches, candidatesOf(matches));
  const options = [...(await features.subject())].map(([path, values]) => ({
    vector: vectorOf('subject', values),
    isGold: gold.includes(path),
  }));
  return eachGold(options);
}

/** Which note to start from, then how to continue each chain of one or two gold notes. */
async function chainChoices({ query, gold }: Question, corpus: Corpus): Promise<Choice[]> {
  const matches = new KeywordMatches(await parseQuery(query, corpus), corpus);
  // Unpruned, or the only weak matches that it saw would be those that the other features favour.
  const candidates = candidatesOf(matches, [...new Set([...matches.pinned, ...matches.ranked])]);
  const features = await Features.load(matches, candidates);
  const choices: Choice[] = [
    candidates.starts.map((path) => ({ vector: vectorOf('start', features.start(path)), isGold: gold.includes(path) })),
  ];
  const chains = candidates.starts.filter((path) => gold.includes(path)).map((path) => [path]);
  for (const chain of chains) {
    await features.loadChain(chain);
    const next = [...features.next(chain)];
    choices.push(
      ...eachGold([
        ...next.map(([path, values]) => ({ vector: vectorOf('next', values), isGold: gold.includes(path) })),
        { vector: vectorOf('stop', features.stop(chain)), isGold: chain.length === gold.length },
      ]),
    );
    if (chain.length === 1) chains.push(...next.flatMap(([path]) => (gold.includes(path) ? [[...chain, path]] : [])));
  }
  return choices.filter((choice) => choice.some(({ isGold }) => isGold));
}

/** Of the penalised log-likelihood. */
function gradientAt(values: readonly number[], examples: readonly Example[]): number[] {
  const gradient = values.map((value) => -L2_PENALTY * value);
  for (const { choice, weight } of examples) {
    const shares = softmax(
      choice.map(({ vector }) => vector.reduce((sum, { at, feature }) => sum + feature * (values[at] ?? 0), 0)),
    );
    const goldShare = choice.reduce((sum, { isGold }, at) => (isGold ? sum + (shares[at] ?? 0) : sum), 0);
    choice.forEach(({ vector, isGold }, option) => {
      const error = weight * (shares[option] ?? 0) * (Number(isGold) / goldShare - 1);
      for (const { at, feature } of vector) gradient[at] = (gradient[at] ?? 0) + error * feature;
    });
  }
  return gradient;
}

/** Gradient ascent with Adam's step sizes. Every fitted feature speaks for a note, so no weight may turn negative. */
function fit(examples: readonly Example[]): Weights {
  const state = PARAMETERS.map((parameter) => ({ ...parameter, value: 0, mean: 0, square: 0 }));
  for (let round = 1; round <= ROUNDS; round++) {
    const values = state.map(({ value }) => value);
    const gradient = gradientAt(values, examples);
    state.forEach((entry, at) => {
      const slope = gradient[at] ?? 0;
      entry.mean = 0.9 * entry.mean + 0.1 * slope;
      entry.square = 0.9 * entry.square + 0.1 * slope ** 2;
      const step = (LEARNING_RATE * (1 - round / ROUNDS) * entry.mean) / (Math.sqrt(entry.square) + 1e-8);
      entry.value = Math.max(0, entry.value + step);
    });
  }
  const weights = structuredClone(WEIGHTS);
  for (const { table, name, value } of state) Object.assign(weights[table], { [name]: Number(value.toFixed(1)) });
  return weights;
}

async function main(): Promise<void> {
  const examplesByFold: Example[][] = [[], []];
  for (const { notes, folds } of SETS.map(readSet)) {
    const newCorpus = corpusOf(notes);
    for (const [fold, questions] of folds.entries()) {
      const stride = Math.ceil(questions.length / MAX_QUESTIONS_PER_FOLD);
      const sample = questions.filter((_, at) => at % stride === 0);
      for (const question of sample)
        examplesByFold[fold]?.push(...weighted(await chainChoices(question, newCorpus()), SET_WEIGHT / sample.length));
    }
  }
  // Each personal vault is a fold.
  for (const [fold, name] of VAULTS.entries()) {
    const { notes, questions } = await readVault(name);
    const newCorpus = corpusOf(notes);
    for (const question of questions) {
      // Their questions want one note, or one subject, and so say nothing of how to continue a chain.
      const choices = await (question.kind === 'topic' ? subjectChoices : chainChoices)(question, newCorpus());
      examplesByFold[fold]?.push(...weighted(question.kind === 'topic' ? choices : choices.slice(0, 1), 1));
    }
  }
  writeFileSync(FOLD_WEIGHTS, `${JSON.stringify(examplesByFold.map(fit), null, 2)}\n`);
  writeFileSync(SHIPPED_WEIGHTS, `${JSON.stringify(fit(examplesByFold.flat()), null, 2)}\n`);
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
