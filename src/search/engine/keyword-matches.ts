import { parseWikiLink } from '../../markdown/link-syntax';
import { formBigram, keyOf, wordsOf } from '../../text/words';
import type { Corpus } from './corpus';
import { isFile, isTemplate, namesOf } from './link-graph';
import { memoize } from './memoize';
import type { Query } from './query';
import { sentencesOf, shareOf, type Sentence } from './sentences';
import { TermScores, type Scope } from './term-scores';

const MAX_RANKED = 150;
const MAX_PINNED_TITLED = 24;
const MAX_PINNED_NAMED = 8;

/** How well each note matches a query by its own words. */
export class KeywordMatches {
  /** The best paths in scope that hold a whole word of the query, best first. */
  readonly ranked: string[];
  /** Notes whose title or alias is the whole query. */
  readonly titled: string[];
  private readonly byTerm: TermScores;
  private readonly named = new Map<string, number>();
  private readonly best: number;

  constructor(
    readonly query: Query,
    readonly corpus: Corpus,
    private readonly scope?: Scope,
  ) {
    this.byTerm = new TermScores(query, corpus.index);
    this.ranked = this.byTerm.best(MAX_RANKED, scope);
    this.best = this.byTerm.of(this.ranked[0] ?? '').reduce((sum, score) => sum + score, 0) || 1;
    this.findNames();
    this.titled = this.findTitled();
  }

  /** Notes to score in full wherever they rank: those that the query names. */
  get pinned(): string[] {
    const strength = (path: string): number => this.nameStrength(path) + this.relevance(path);
    const named = [...this.named.keys()].sort((a, b) => strength(b) - strength(a));
    return [...this.titled.slice(0, MAX_PINNED_TITLED), ...named.slice(0, MAX_PINNED_NAMED)];
  }

  allows(path: string): boolean {
    return this.scope?.has(path) ?? true;
  }

  /** For each term, its part in a note's score, where the best note scores 1. */
  readonly scores = memoize((path) => this.byTerm.of(path).map((score) => score / this.best));

  readonly relevance = memoize((path) => this.scores(path).reduce((sum, score) => sum + score, 0));

  /** The note must have been loaded. */
  readonly sentences = memoize((path): Sentence[] => sentencesOf(this.corpus.blocksOf(path), this.query));

  /** The note must have been loaded. */
  readonly termsOfNote = memoize(
    (path) => new Set(this.sentences(path).flatMap(({ words }) => words.map(({ term }) => term))),
  );

  hasWholeWord(path: string): boolean {
    return this.byTerm.hasWholeWord(path);
  }

  /** The share of the query that a note holds. */
  coverage(path: string): number {
    const scores = this.scores(path);
    return shareOf(this.query, (at) => scores[at] !== 0);
  }

  /** How clearly the query holds the note's title or alias, from 0 to 1. */
  nameStrength(path: string): number {
    return this.named.get(path) ?? 0;
  }

  /** The query's words that a note holds, with overlapping pairs of characters joined up again. */
  termsIn(path: string): string[] {
    const scores = this.scores(path);
    const held = new Set(
      this.query.terms.flatMap(({ kind, term }, at) =>
        scores[at] && (kind === 'word' || kind === 'letters') ? [term] : [],
      ),
    );
    const found: string[] = [];
    let isJoined = false;
    for (const [at, word] of this.query.words.entries()) {
      const next = this.query.words[at + 1];
      const isPair = next !== undefined && formBigram(word, next) && held.has(word.text + next.text);
      if (isJoined) found[found.length - 1] += word.text;
      else if (isPair || held.has(word.term)) found.push(word.text);
      isJoined = isPair;
    }
    return [...new Set(found)];
  }

  private findNames(): void {
    for (const match of this.corpus.graph.names.find(this.query.words)) {
      const strength = this.corpus.nameStrength(match);
      for (const path of match.paths) {
        if (this.allows(path)) this.named.set(path, Math.max(strength, this.nameStrength(path)));
      }
    }
  }

  private findTitled(): string[] {
    const { graph } = this.corpus;
    const text = this.query.text.trim().normalize('NFC');
    const typed = parseWikiLink(text)?.target ?? text.replace(/^"(.*)"$/, '$1');
    const key = keyOf(this.query.words);
    const closeness = (path: string): number => {
      const metadata = graph.metadata(path);
      const names = metadata ? namesOf(metadata).map((name) => name.normalize('NFC')) : [];
      if (!names.some((name) => keyOf(wordsOf(name)) === key)) return 0;
      return (names[0] === typed ? 4 : names.includes(typed) ? 3 : 2) - (isTemplate(path) ? 0.5 : 0);
    };
    const owners = graph.names.ownersOf(key).filter((path) => closeness(path) > 0);
    return [
      ...[typed, `${typed}.md`].filter((path) => graph.has(path) && isFile(path)),
      ...owners.sort((a, b) => closeness(b) - closeness(a) || graph.sourcesOf(b).size - graph.sourcesOf(a).size),
    ].filter((path) => this.allows(path));
  }
}
