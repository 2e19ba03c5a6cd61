import { titleOf } from '../../paths';
import { termsOf, wordsOf, type Word } from '../../text/words';
import { Associations, type Strength } from './associations';
import type { Candidates } from './candidates';
import type { KeywordMatches } from './keyword-matches';
import { isTemplate } from './link-graph';
import { memoize } from './memoize';
import { withoutQualifier } from './name-index';
import { ngramOverlap, shareOf } from './sentences';
import { brevityOf, subjectFeatures } from './subject';
import type { Weights } from './weights';

/** A note with more links is an index or a log, which touches on everything. */
const MAX_ORDINARY_LINKS = 40;
/** A longer note holds the words of many titles by chance. */
const TERMS_IN_SHORT_NOTE = 150;
/** A shared name weaker than this is not enough by itself. */
const MIN_SHARED_ALONE = 0.6;

/** What the ranking measures on a note. `WEIGHTS` describes each feature. */
export class Features {
  private constructor(
    private readonly keywords: KeywordMatches,
    private readonly candidates: Candidates,
    readonly associations: Associations,
  ) {}

  static async load(keywords: KeywordMatches, candidates: Candidates): Promise<Features> {
    await keywords.corpus.load(candidates.starts);
    return new Features(keywords, candidates, new Associations(keywords, candidates.starts));
  }

  /** Call it before `next` or `stop` is asked about a chain with these notes. */
  async loadChain(paths: readonly string[]): Promise<void> {
    await this.keywords.corpus.load(paths);
  }

  readonly start = memoize((path): Weights['start'] => {
    const { keywords } = this;
    const { query } = keywords;
    const titleTerms = new Set(termsOf(wordsOf(titleOf(path))));
    const inTitle = query.terms.map(({ term }) => titleTerms.has(term));
    const titleWords = this.titleWords(path);
    const inQuery = titleWords.filter((word) => query.terms.some(({ term }) => term === word.term));
    const sentences = keywords.sentences(path);
    return {
      relevance: keywords.relevance(path),
      coverage: keywords.coverage(path),
      named: keywords.nameStrength(path),
      sentence: Math.max(0, ...sentences.map(({ hasTerm }) => shareOf(query, (at) => hasTerm[at] || inTitle[at]))),
      ngrams: ngramOverlap(query, sentences),
      title: shareOf(query, (at) => inTitle[at]) * (inQuery.length / Math.max(1, titleWords.length)),
      ...this.penalties(path),
    };
  });

  /** Each note that could continue a chain, with its features. */
  next(chain: readonly string[]): Map<string, Weights['next']> {
    const { keywords } = this;
    const covered = keywords.query.terms.map((_, at) => chain.some((path) => keywords.scores(path)[at]));
    const associated = chain.map((path) => this.associations.from(path));
    const chainTerms = chain.map((path) => keywords.termsOfNote(path));
    const next = new Map<string, Weights['next']>();
    for (const path of new Set([...this.candidates.pool, ...associated.flatMap((others) => [...others.keys()])])) {
      if (chain.includes(path)) continue;
      const strongest = (kind: Strength | 'context'): number =>
        associated.reduce((best, others) => Math.max(best, others.get(path)?.[kind] ?? 0), 0);
      const [outward, inward, shared] = [strongest('outward'), strongest('inward'), strongest('shared')];
      const newTerms = keywords.scores(path).reduce((sum, score, at) => (covered[at] ? sum : sum + score), 0);
      const named = keywords.nameStrength(path);
      if (newTerms + outward + inward + named === 0 && shared < MIN_SHARED_ALONE) continue;
      next.set(path, {
        newTerms,
        named,
        outward,
        inward,
        shared,
        context: strongest('context'),
        titleInChain: this.titleInChain(path, chainTerms),
        associatedNewTerms: Math.max(outward, inward, shared) * Math.sqrt(newTerms),
        ...this.penalties(path),
      });
    }
    return next;
  }

  stop(chain: readonly string[]): Weights['stop'] {
    return { base: 1, answered: Math.max(...chain.map((path) => this.start(path).sentence)) };
  }

  async subject(): Promise<Map<string, Weights['subject']>> {
    const features = [...(await subjectFeatures(this.keywords, this.candidates.pool))];
    return new Map(features.map(([path, values]) => [path, { ...values, ...this.penalties(path) }]));
  }

  get brevity(): number {
    return brevityOf(this.keywords.query);
  }

  private penalties(path: string): { hub: number; template: number } {
    const links = this.keywords.corpus.graph.metadata(path)?.links.length ?? 1;
    return { hub: 1 - Math.min(1, MAX_ORDINARY_LINKS / links), template: Number(isTemplate(path)) };
  }

  /** Single characters are left out, as those of any title turn up in any long text. */
  private readonly titleWords = memoize((path) =>
    wordsOf(withoutQualifier(titleOf(path))).filter(({ script, stop }) => script === 'spaced' && !stop),
  );

  /** Catches a title that is shortened, inflected or reordered, and so is no exact mention. */
  private titleInChain(path: string, chainTerms: readonly Set<string>[]): number {
    const { corpus } = this.keywords;
    const rarity = (words: Word[]): number =>
      words.reduce((sum, { term }) => sum + corpus.rarity(corpus.frequency(term)), 0);
    const title = this.titleWords(path);
    const found = rarity(title.filter(({ term }) => chainTerms.some((terms) => terms.has(term))));
    const brevity = Math.min(1, ...chainTerms.map((terms) => TERMS_IN_SHORT_NOTE / terms.size));
    return found && (found / rarity(title)) ** 2 * Math.min(1, found) * brevity;
  }
}
