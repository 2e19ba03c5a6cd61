import type { Corpus } from './corpus';
import type { QueryTerm } from './query';
import type { DocumentMask } from './text-index';
import { TERM_WEIGHTS } from './weights';

/** The only paths that may be found. */
export type Scope = ReadonlySet<string>;

/** Terms are searched for everywhere, the rarest first, until this many notes have matched. */
const ENOUGH_MATCHES = 1000;
/** Each commoner term is then searched for among the leading notes, which halve each time down to this many. */
const FEWEST_LEADERS = 250;

const bestFirst = (paths: readonly string[], scores: ReadonlyMap<string, number>): string[] =>
  paths
    .map((path) => ({ path, score: scores.get(path) ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);

/** Each note's BM25 score for each term. Common terms cost most and decide least, so they are pruned. */
export class TermScores {
  private readonly byTerm: Map<string, number>[];
  private readonly totals = new Map<string, number>();
  /** The share of the query that each note holds. It picks the leaders, as it does not count against a long note. */
  private readonly coverage = new Map<string, number>();
  /** The terms that were not searched for everywhere, and the notes that were tried for all of them. */
  private readonly pruned: number[] = [];
  private readonly completed: Set<string>;

  constructor(
    private readonly terms: readonly QueryTerm[],
    private readonly corpus: Corpus,
    scope?: Scope,
  ) {
    const { index } = corpus;
    this.byTerm = terms.map(() => new Map<string, number>());
    const inScope = scope && index.mask(scope);
    const rarestFirst = terms
      .map(({ term }, at) => ({ at, frequency: corpus.frequency(term) }))
      .sort((a, b) => a.frequency - b.frequency);
    let leaders: string[] | undefined;
    for (const { at } of rarestFirst) {
      if (this.totals.size < ENOUGH_MATCHES) this.search(at, inScope);
      else {
        leaders = leaders ? this.narrow(leaders) : [...this.totals.keys()];
        this.pruned.push(at);
        this.search(at, index.mask(leaders));
      }
    }
    this.completed = new Set(leaders);
  }

  ranked(): string[] {
    return bestFirst([...this.totals.keys()], this.totals);
  }

  /** For each term, the weighted score. Unless the note leads or was given to `complete`, common terms may be missing. */
  of(path: string): number[] {
    return this.byTerm.map((scores) => scores.get(path) ?? 0);
  }

  has(path: string, at: number): boolean {
    return this.byTerm[at]?.has(path) ?? false;
  }

  complete(paths: readonly string[]): void {
    const missing = paths.filter((path) => !this.completed.has(path));
    if (missing.length === 0 || this.pruned.length === 0) return;
    const mask = this.corpus.index.mask(missing);
    for (const at of this.pruned) this.search(at, mask);
    for (const path of missing) this.completed.add(path);
  }

  /** The better half, and all that tie for first place. */
  private narrow(leaders: readonly string[]): string[] {
    const sorted = bestFirst(leaders, this.coverage);
    const [kept, best] = [Math.max(FEWEST_LEADERS, sorted.length / 2), this.coverage.get(sorted[0] ?? '')];
    return sorted.filter((path, place) => place < kept || this.coverage.get(path) === best);
  }

  private search(at: number, among?: DocumentMask): void {
    const [term, known] = [this.terms[at], this.byTerm[at]];
    if (!term || !known) return;
    for (const [path, score] of this.corpus.index.scores(term.term, among)) {
      if (known.has(path)) continue;
      known.set(path, score * TERM_WEIGHTS[term.kind]);
      this.coverage.set(path, (this.coverage.get(path) ?? 0) + term.share);
      this.totals.set(path, (this.totals.get(path) ?? 0) + score * TERM_WEIGHTS[term.kind]);
    }
  }
}
