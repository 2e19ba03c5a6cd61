import type { KeywordMatches } from './keyword-matches';

/** The notes that the ranking chooses among, besides those that they lead to. */
export interface Candidates {
  /** The notes that may start a chain. Their text is read. */
  starts: string[];
  /** The notes that may continue a chain, beginning with the starts. */
  pool: string[];
  /** Only these can be shown as direct matches. */
  isMatch(path: string): boolean;
}

const MAX_STARTS = 24;
/** Reading notes is most of a search's time, so past the first few a start must come close to the best in either way. */
const MIN_STARTS = 5;
const MIN_START_RELEVANCE = 0.6;
const MIN_START_COVERAGE = 0.8;

/** `holders` are the notes with the query's quoted phrases, which exclude all others. */
export function candidatesOf(matches: KeywordMatches, holders?: string[]): Candidates {
  if (holders)
    return { starts: holders.slice(0, MAX_STARTS), pool: holders, isMatch: (path) => holders.includes(path) };
  const { pinned, ranked, titled } = matches;
  const leastCoverage = MIN_START_COVERAGE * matches.coverage(ranked[0] ?? '');
  const likely = ranked
    .slice(0, MAX_STARTS)
    .filter(
      (path, place) =>
        place < MIN_STARTS || matches.relevance(path) >= MIN_START_RELEVANCE || matches.coverage(path) >= leastCoverage,
    );
  const starts = [...new Set([...pinned, ...likely])];
  return {
    starts,
    pool: [...new Set([...starts, ...ranked])],
    isMatch: (path) => titled.includes(path) || matches.hasWholeWord(path),
  };
}
