/** The ranking's tuned numbers: one set for all vaults and both languages. */
import fitted from './weights.json';

/** How much each kind of term counts. A Japanese word yields several terms where an English one yields one. */
export const TERM_WEIGHTS = {
  word: 1,
  /** Two words in a row, which are also terms on their own. */
  pair: 0.5,
  /** Two characters of one script, or an ideograph that stands alone among kana. */
  letters: 0.5,
  /** Less than a word, or lying across two. It adds to a match, but does not make one. */
  part: 0.5,
  /** Particles and endings, which do not make a match either. */
  grammar: 0.15,
};

export const BM25 = { k: 1.2, b: 0.6, delta: 0.5, boost: { text: 1, title: 0.7 } };

/** What counts against a note. The data for fitting has too few of either, so their weights are set by judgement. */
type Penalties = Record<'hub' | 'template', number>;

/** Features are multiplied by these and added up as log-odds. */
export interface Weights {
  /** For the first note of a chain. */
  start: Penalties & {
    /** Its BM25 score, where the best note's is 1. */
    relevance: number;
    /** The share of the query that it holds. */
    coverage: number;
    /** The query holds its title or alias. */
    named: number;
    /** The share of the query in its best sentence and its title. */
    sentence: number;
    /** The share of the query's n-grams that it holds. */
    ngrams: number;
    /** The overlap of the query's words and its title's. */
    title: number;
  };
  /** For each further note. */
  next: Penalties & {
    /** Its score for the terms that the chain lacks. */
    newTerms: number;
    named: number;
    /** For these four, see `Association`. */
    outward: number;
    inward: number;
    shared: number;
    context: number;
    /** The words of its title occur in the chain's notes. */
    titleInChain: number;
    /** An association counts for much more when the note also has new terms. */
    associatedNewTerms: number;
  };
  /** For ending the chain. `answered` is the best `sentence` in it. */
  stop: { base: number; answered: number };
  /** For a note on the query's subject, whatever the other results hold. See `SubjectFeatures`. */
  subject: Penalties & Record<'relevance' | 'inName' | 'linked' | 'feedback' | 'sibling', number>;
}

/** Written by `scripts/bench/fit-weights.ts`. */
export const WEIGHTS: Weights = fitted;

/** How much the second and the third position in a chain count, where the first counts 1. */
export const POSITION_WEIGHTS = [1.2, 0.3];
