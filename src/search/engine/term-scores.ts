import { memoize } from './memoize';
import type { Query } from './query';
import type { TextIndex } from './text-index';
import { TERM_WEIGHTS } from './weights';

/** The only paths that may be found. */
export type Scope = Pick<ReadonlySet<string>, 'has'>;

/** Each note's BM25 score for each term of a query. */
export class TermScores {
  private readonly byTerm = new Map<string, Float32Array>();
  private readonly totals: Float32Array;

  constructor(
    private readonly query: Query,
    private readonly index: TextIndex,
  ) {
    const totals = (this.totals = new Float32Array(index.numberLimit));
    for (const { term, kind } of query.terms) {
      const [scores, weight] = [new Float32Array(index.numberLimit), TERM_WEIGHTS[kind]];
      index.score(term, (number, score) => {
        scores[number] = (scores[number] ?? 0) + weight * score;
        totals[number] = (totals[number] ?? 0) + weight * score;
      });
      this.byTerm.set(term, scores);
    }
  }

  /** The best paths that hold a whole word of the query, best first. */
  best(count: number, scope?: Scope): string[] {
    const { totals, index } = this;
    let best: { path: string; score: number }[] = [];
    let least = 0;
    const trim = (): void => {
      best = best.sort((a, b) => b.score - a.score).slice(0, count);
      least = best[count - 1]?.score ?? 0;
    };
    totals.forEach((score, number) => {
      const path = score > least && this.holdsWord(number) ? index.pathOf(number) : undefined;
      if (path !== undefined && (scope?.has(path) ?? true) && best.push({ path, score }) === 2 * count) trim();
    });
    trim();
    return best.map(({ path }) => path);
  }

  /** For each term, the weighted score. */
  of(path: string): number[] {
    const number = this.index.numberOf(path) ?? -1;
    return this.query.terms.map(({ term }) => this.byTerm.get(term)?.[number] ?? 0);
  }

  hasWholeWord(path: string): boolean {
    return this.holdsWord(this.index.numberOf(path) ?? -1);
  }

  private holdsWord(number: number): boolean {
    return this.query.wholeWords.some((terms) =>
      terms.every((term) => (this.byTerm.get(term) ?? this.holders(term))[number]),
    );
  }

  /** For a term that is not scored: 1 for each document that holds it. */
  private readonly holders = memoize((term) => {
    const holders = new Uint8Array(this.totals.length);
    this.index.score(term, (number) => (holders[number] = 1));
    return holders;
  });
}
