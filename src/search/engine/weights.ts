/** The ranking's tuned numbers: one set for all vaults and both languages. */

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

/** Features are multiplied by these and added up as log-odds. `scripts/bench/fit-weights.ts` fits such a set. */
export const WEIGHTS = {
  /** For the first note of a chain. */
  start: {
    /** Its best score from any candidate source. */
    relevance: 7,
    /** The share of the query that it holds. */
    coverage: 8,
    /** The query holds its title or alias. */
    named: 6,
    /** The share of the query in its best sentence and its title. */
    sentence: 7,
    /** The share of the query's n-grams that it holds. */
    ngrams: 7,
    /** The overlap of the query's words and its title's. */
    title: 5,
    hub: -4,
    template: -8,
  },
  /** For each further note. */
  next: {
    /** Its score for the terms that the chain lacks. */
    newTerms: 12,
    named: 9,
    /** For these four, see `Association`. */
    outward: 3,
    inward: 1,
    shared: 5.5,
    context: 6,
    /** The words of its title occur in the chain's notes. */
    titleInChain: 4,
    /** An association counts for much more when the note also has new terms. */
    associatedNewTerms: 8,
    hub: -4,
    template: -8,
  },
  /** For ending the chain. `answered` is the best `sentence` in it. */
  stop: { base: 10, answered: 8 },
};
export type Weights = typeof WEIGHTS;

/** How much the second and the third position in a chain count, where the first counts 1. */
export const POSITION_WEIGHTS = [1.2, 0.3];
