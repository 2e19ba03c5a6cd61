import type { NearPassage } from '../search';
import type { Features } from './features';
import { fuse } from './fusion';
import type { KeywordMatches } from './keyword-matches';
import type { Reason } from './select-results';

/** What one phrasing finds by its words. */
export interface WordResults {
  matches: KeywordMatches;
  features: Features;
  /** Best first. */
  reasons: Map<string, Reason>;
}

/** How many notes search by meaning is asked for. */
export const NEAR_COUNT = 20;

/** One phrasing's results by words and by meaning, in one order. */
export function withMeaning(words: WordResults, near: readonly NearPassage[]): string[] {
  return fuse([[...words.reasons.keys()], near.map(({ path }) => path)]);
}

/** Whether a note is near enough to be called related. */
export const isClose = ({ similarity }: NearPassage): boolean => similarity >= 0.5;
