/** One way of finding notes for a query, such as by keywords. The ranking takes any number of them. */
export interface CandidateSource {
  /** The notes that match, best first. Only these can be shown as direct matches. */
  readonly ranked: readonly string[];
  /** Notes to score in full wherever they rank, such as those that the query names. */
  readonly pinned?: readonly string[];
  /** 1 for the best match, and 0 for a note that does not match. */
  relevance(path: string): number;
}

/** The candidates of all sources together. */
export interface Candidates {
  /** The notes that may start a chain. Their text is read. */
  starts: string[];
  /** The notes that may continue a chain, beginning with the starts. */
  pool: string[];
  matching: ReadonlySet<string>;
  relevance(path: string): number;
}

const STARTS_PER_SOURCE = 24;
const POOL_PER_SOURCE = 150;

export function mergeCandidates(sources: readonly CandidateSource[]): Candidates {
  const top = (count: number): string[] =>
    sources.flatMap(({ pinned = [], ranked }) => [...pinned, ...ranked.slice(0, count)]);
  const starts = [...new Set(top(STARTS_PER_SOURCE))];
  return {
    starts,
    pool: [...new Set([...starts, ...top(POOL_PER_SOURCE)])],
    matching: new Set(sources.flatMap(({ ranked }) => ranked)),
    relevance: (path) => Math.max(...sources.map((source) => source.relevance(path))),
  };
}
