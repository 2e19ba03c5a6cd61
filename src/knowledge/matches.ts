import { titleOf } from '../core/place';
import type { Library } from './library';
import { isFile, namesOf } from './link-graph';
import { withoutQualifier } from './names';
import type { Query } from './query';
import { runsOf, sentencesOf, shareOf, type Sentence } from './reading';
import { TermScores, type Scope } from './term-scores';
import type { OwnSigns } from './weights';
import { adjoin, keyOf, termsOf, wordsOf } from './words';

const MAX_ORDINARY_LINKS = 40;
const TEMPLATE_FOLDER = /(^|\/)[\W\d_]*(templates?|テンプレート)\//i;

function remember<Value>(compute: (path: string) => Value): (path: string) => Value {
  const values = new Map<string, Value>();
  return (path) => {
    if (!values.has(path)) values.set(path, compute(path));
    return values.get(path) as Value;
  };
}

/** How well each note matches a query by its own words. */
export class Matches {
  /** Every path in scope that holds a term or is named by the query, best first. */
  readonly ranked: string[];
  /** Notes whose title or alias is the whole query. */
  readonly titled: string[];
  private readonly byTerm: TermScores;
  private readonly named = new Map<string, number>();
  private readonly best: number;
  private readonly runs: Set<number>;

  constructor(
    readonly query: Query,
    readonly library: Library,
    private readonly scope?: Scope,
  ) {
    this.byTerm = new TermScores(query.terms, library, scope);
    this.runs = runsOf(query.words);
    const ranked = this.byTerm.ranked();
    this.best = this.byTerm.of(ranked[0] ?? '').reduce((sum, score) => sum + score, 0) || 1;
    this.findNames();
    this.titled = this.findTitled();
    this.complete([...this.named.keys(), ...this.titled]);
    // 会 alone makes a note about 会社 no match for 会議, where there is a real one.
    const whole = ranked.filter((path) => this.holdsWholeWord(path));
    this.ranked = whole.length > 0 ? whole : ranked;
  }

  /** The notes that the query names most clearly. */
  mostNamed(count: number): string[] {
    const strength = (path: string): number => (this.named.get(path) ?? 0) + this.lexical(path);
    return [...this.named.keys()].sort((a, b) => strength(b) - strength(a)).slice(0, count);
  }

  /** Needed before asking about notes that are not among the best matches. */
  complete(paths: readonly string[]): void {
    this.byTerm.complete(paths);
  }

  allows(path: string): boolean {
    return this.scope?.has(path) ?? true;
  }

  /** For each term, its part in a note's score, where the best note scores 1. */
  readonly scores = remember((path) => this.byTerm.of(path).map((score) => score / this.best));

  readonly lexical = remember((path) => this.scores(path).reduce((sum, score) => sum + score, 0));

  /** The note must have been opened. */
  readonly sentences = remember((path): Sentence[] => sentencesOf(this.library.blocksOf(path), this.query));

  /** The note must have been opened. */
  readonly termsHeld = remember(
    (path) => new Set(this.sentences(path).flatMap(({ words }) => words.map(({ term }) => term))),
  );

  /** Single characters are left out, as those of any title turn up in any long text. */
  readonly titleWords = remember((path) =>
    wordsOf(withoutQualifier(titleOf(path))).filter(({ script, stop }) => script === 'spaced' && !stop),
  );

  holdsWholeWord(path: string): boolean {
    return this.query.terms.some(
      ({ kind }, at) => kind !== 'part' && kind !== 'grammar' && this.byTerm.holds(path, at),
    );
  }

  /** The share of the query that a note holds. */
  coverage(path: string): number {
    const scores = this.scores(path);
    return shareOf(this.query, (at) => scores[at] !== 0);
  }

  naming(path: string): number {
    return this.named.get(path) ?? 0;
  }

  /** From 0 for an ordinary note towards 1 for an index or a log, which touches on everything. */
  hubness(path: string): number {
    return 1 - Math.min(1, MAX_ORDINARY_LINKS / (this.library.graph.facts(path)?.links.length ?? 1));
  }

  isTemplate(path: string): boolean {
    return TEMPLATE_FOLDER.test(path);
  }

  /** The note must have been opened. */
  readonly signs = remember((path): OwnSigns => {
    const { query } = this;
    const title = new Set(termsOf(wordsOf(titleOf(path))));
    const inTitle = query.terms.map(({ term }) => title.has(term));
    const sentences = this.sentences(path);
    const runs = runsOf(sentences.flatMap(({ words }) => words));
    const inTitleShare = shareOf(query, (at) => inTitle[at]);
    const titleWords = this.titleWords(path);
    const askedShare =
      titleWords.filter((word) => query.terms.some(({ term }) => term === word.term)).length /
      Math.max(1, titleWords.length);
    return {
      lexical: this.lexical(path),
      coverage: this.coverage(path),
      named: this.naming(path),
      sentence: Math.max(0, ...sentences.map(({ holds }) => shareOf(query, (at) => holds[at] || inTitle[at]))),
      wording: [...this.runs].filter((run) => runs.has(run)).length / Math.max(1, this.runs.size),
      title: inTitleShare * askedShare,
      hub: this.hubness(path),
      template: Number(this.isTemplate(path)),
    };
  });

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
      const isPair = next !== undefined && adjoin(word, next) && held.has(word.text + next.text);
      if (isJoined) found[found.length - 1] += word.text;
      else if (isPair || held.has(word.term)) found.push(word.text);
      isJoined = isPair;
    }
    return [...new Set(found)];
  }

  private findNames(): void {
    for (const { words, paths, distinct } of this.library.graph.names.find(this.query.words)) {
      const strength = (this.library.nameRarity(words) * (distinct ? 1 : 0.4)) / paths.length ** 0.25;
      for (const path of paths) {
        if (this.allows(path)) this.named.set(path, Math.max(strength, this.naming(path)));
      }
    }
  }

  private findTitled(): string[] {
    const { graph } = this.library;
    const typed = this.query.text
      .trim()
      .replace(/^(?:\[\[|")(.*)(?:\]\]|")$/, '$1')
      .normalize('NFC');
    const key = keyOf(this.query.words);
    const closeness = (path: string): number => {
      const facts = graph.facts(path);
      const names = facts ? namesOf(facts).map((name) => name.normalize('NFC')) : [];
      if (!names.some((name) => keyOf(wordsOf(name)) === key)) return 0;
      return (names[0] === typed ? 4 : names.includes(typed) ? 3 : 2) - (this.isTemplate(path) ? 0.5 : 0);
    };
    const owners = graph.names.ownersOf(key).filter((path) => closeness(path) > 0);
    return [
      ...[typed, `${typed}.md`].filter((path) => graph.has(path) && isFile(path)),
      ...owners.sort((a, b) => closeness(b) - closeness(a) || graph.sourcesOf(b).size - graph.sourcesOf(a).size),
    ].filter((path) => this.allows(path));
  }
}
