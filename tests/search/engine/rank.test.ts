import { NO_METADATA } from '../../../scripts/bench/engine-of';
import { foldsOf } from '../../../scripts/bench/recall-data';
import { mergeCandidates, type CandidateSource } from '../../../src/search/engine/candidates';
import { Corpus } from '../../../src/search/engine/corpus';
import { Features } from '../../../src/search/engine/features';
import { KeywordMatches } from '../../../src/search/engine/keyword-matches';
import { LinkGraph } from '../../../src/search/engine/link-graph';
import { plainQuery } from '../../../src/search/engine/query';
import { rank } from '../../../src/search/engine/rank';
import { ResultSelector } from '../../../src/search/engine/select-results';
import { TextIndex } from '../../../src/search/engine/text-index';
import { WEIGHTS } from '../../../src/search/engine/weights';

const NOTES: Record<string, string> = { 'a.md': 'A car.', 'b.md': 'An automobile.', 'c.md': 'A pear.' };

async function results(query: string, others: CandidateSource[]) {
  const [index, graph] = [new TextIndex(), new LinkGraph()];
  for (const [path, text] of Object.entries(NOTES)) {
    graph.put({ ...NO_METADATA, path });
    index.put(path, '', text);
  }
  const corpus = new Corpus(index, graph, async (paths) => paths.map((path) => NOTES[path] ?? null));
  const matches = new KeywordMatches(plainQuery(query, corpus), corpus);
  const candidates = mergeCandidates([matches, ...others]);
  const features = await Features.load(matches, candidates);
  const ranked = await rank(candidates, features, WEIGHTS);
  return [...(await new ResultSelector(matches, candidates, features.associations, ranked, false).select(10)).keys()];
}

test('a second source brings in notes that hold no word of the query', async () => {
  const synonyms: CandidateSource = { ranked: ['b.md'], relevance: (path) => Number(path === 'b.md') };
  expect(await results('car', [])).toEqual(['a.md']);
  expect(await results('car', [synonyms])).toEqual(['a.md', 'b.md']);
  expect(await results('自動車', [synonyms])).toEqual(['b.md']);
});

test('the folds for fitting the weights share no article, even through another question', () => {
  const golds = [['A.md'], ['B.md'], ['C.md'], ['A (2).md', 'B.md'], ['D.md']];
  const folds = foldsOf(golds.map((gold, at) => ({ query: String(at), gold })));
  expect(folds.map((fold) => fold.map(({ query }) => query).join(''))).toEqual(['013', '24']);
});
