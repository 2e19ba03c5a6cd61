/** How the results by words and those by meaning become one list. `docs/benchmarks.md` says how it was fitted. */
import type { NearPassage } from '../search';
import { fuse } from './fusion';
import type { KeywordMatches } from './keyword-matches';
import type { Reason } from './select-results';
import { knownShare } from './spelling';
import { brevityOf } from './subject';

/** How many notes search by meaning is asked for. */
export const NEAR_COUNT = 20;
/** Some note is always the nearest. One that is less similar than this, or than this share of the nearest, is no result. */
const MIN_SIMILARITY = { absolute: 0.1, relative: 0.6 };
/**
 * The weight of words where they are fully trusted; meaning gets the rest. A question's second note is often reached
 * through a mention, and is not close to it in meaning.
 */
const MAX_WORD_WEIGHT = { subject: 0.8, question: 0.9 };
/** High enough that a note which both put sixth passes one that only words put fourth. */
const RANK_OFFSET = 8;

export interface Fused {
  /** Of the notes that are shown for their words. */
  reasons: Map<string, Reason>;
  near: NearPassage[];
  /** Best first. */
  order: string[];
}

/** Words are trusted as far as their best note holds the query, is named in it, or is close in meaning too. */
function trustIn(best: string, matches: KeywordMatches, near: readonly NearPassage[]): number {
  const agreement = (near.find(({ path }) => path === best)?.similarity ?? 0) / (near[0]?.similarity ?? 1);
  // Coverage leaves out the words that no note has, so one stray word of a question would count as all of it.
  const held = matches.coverage(best) * knownShare(matches.query.words, matches.corpus);
  return Math.max(held, matches.nameStrength(best), agreement) ** 2;
}

/** `reasons` and `nearest` are both best first. */
export function withMeaning(
  matches: KeywordMatches,
  reasons: Map<string, Reason>,
  nearest: readonly NearPassage[],
): Fused {
  const least = Math.max(MIN_SIMILARITY.absolute, MIN_SIMILARITY.relative * (nearest[0]?.similarity ?? 0));
  const near = nearest.filter(({ similarity }) => similarity >= least);
  const [byWords, byMeaning] = [[...reasons.keys()], near.map(({ path }) => path)];
  if (near.length === 0) return { reasons, near, order: byWords };
  const titled = matches.titled.filter((path) => reasons.has(path));
  const { subject, question } = MAX_WORD_WEIGHT;
  const trust = titled.length > 0 ? 1 : trustIn(byWords[0] ?? '', matches, near);
  const weight = trust * (question + (subject - question) * brevityOf(matches.query));
  return {
    // Where meaning leads, a few stray words are not why a note is there, nor the passage to show.
    reasons: weight < 0.5 ? new Map([...reasons].filter(([path]) => !byMeaning.includes(path))) : reasons,
    near,
    order: [
      ...new Set([...titled, ...fuse([byWords, byMeaning], { weights: [weight, 1 - weight], offset: RANK_OFFSET })]),
    ],
  };
}

/** Whether a note is near enough to be called related. */
export const isClose = ({ similarity }: NearPassage): boolean => similarity >= 0.4;
