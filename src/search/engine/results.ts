/** What one phrasing of a query, or one text to compare with, finds by its words and by its meaning. */
import type { NearPassage, Nearest } from '../search';
import { Associations } from './associations';
import { candidatesOf } from './candidates';
import type { Corpus } from './corpus';
import { Features } from './features';
import { fuse } from './fusion';
import { KeywordMatches } from './keyword-matches';
import { alike, textOfNote } from './like';
import { findPhrases } from './phrases';
import { parseQuery } from './query';
import { rank } from './rank';
import { ResultSelector, type Reason } from './select-results';
import type { Scope } from './term-scores';
import type { Weights } from './weights';
import { isClose, NEAR_COUNT, withMeaning, type Fused } from './with-meaning';

/** What all the phrasings of one search have in common. */
export interface SearchRequest {
  corpus: Corpus;
  weights: Weights;
  limit: number;
  /** The paths that pass the filter, if there is one. */
  filtered?: ReadonlySet<string>;
  excluded: ReadonlySet<string>;
}

export interface Results extends Fused {
  matches: KeywordMatches;
  associations: Associations;
  phrases?: Awaited<ReturnType<typeof findPhrases>>;
}

const scopeOf = ({ filtered, excluded }: SearchRequest): Scope => ({
  has: (path) => !excluded.has(path) && (filtered?.has(path) ?? true),
});

async function nearest(to: Parameters<Nearest>[0], request: SearchRequest): Promise<NearPassage[]> {
  const { corpus, filtered, excluded } = request;
  const near = await corpus.nearest(to, NEAR_COUNT + excluded.size, filtered && [...filtered]);
  return near.filter(({ path }) => corpus.graph.has(path) && scopeOf(request).has(path));
}

export async function resultsFor(text: string, request: SearchRequest): Promise<Results> {
  const { corpus, weights, limit } = request;
  const query = await parseQuery(text, corpus);
  // Quoted phrases ask for those very words.
  const byMeaning = query.phrases.length > 0 ? [] : nearest({ text }, request);
  const matches = new KeywordMatches(query, corpus, scopeOf(request));
  const phrases = query.phrases.length > 0 ? await findPhrases(matches) : undefined;
  const candidates = candidatesOf(matches, phrases?.paths);
  const features = await Features.load(matches, candidates);
  const { associations } = features;
  const ranked = await rank(candidates, features, weights);
  const reasons = await new ResultSelector(matches, candidates, associations, ranked, phrases !== undefined).select(
    limit,
  );
  return { matches, associations, phrases, ...withMeaning(matches, reasons, await byMeaning) };
}

/** The notes like a note or, with `part`, like that text of it. */
export async function resultsLike(path: string, request: SearchRequest, part?: string): Promise<Results> {
  const { corpus, limit } = request;
  const [all] = await Promise.all([nearest(part ? { text: part } : { path }, request), corpus.load([path])]);
  const near = all.filter(isClose);
  const { matches, notes } = alike(part ?? textOfNote(path, corpus), path, limit, corpus, scopeOf(request));
  const reasons = new Map<string, Reason>(notes.map((note) => [note.path, { match: 'direct', terms: note.words }]));
  const order = fuse([[...reasons.keys()], near.map((passage) => passage.path)]);
  return { matches, associations: new Associations(matches, []), reasons, near, order };
}
