/** Notes that are like a text, by the words that set that text apart. */
import { nameOf } from '../../paths';
import { runsOf, termsOf, textOfRun, type Word } from '../../text/words';
import type { Corpus } from './corpus';
import { KeywordMatches } from './keyword-matches';
import { isTemplate } from './link-graph';
import { plainQuery } from './query';
import { proseOf } from './sentences';
import type { Scope } from './term-scores';

const KEY_WORDS = 20;
/** Only the start of a longer note is compared. */
const MAX_LENGTH = 50_000;
/** A word that more notes hold says nothing of a subject. */
const MIN_RARITY = 0.2;
/** A note is alike if it scores this much of the second-best one's score: the best may be nearly a copy. */
const MIN_RELEVANCE = 0.45;
const HTML_TAG = /<\/?[a-z][^<>]{0,500}>/gi;

/** Two pictures have nothing in common for ending in `.jpg`. */
const bareName = (path: string): string => nameOf(path).replace(/\.[^.]+$/, '');

/**
 * A loaded note's title, tags, prose and the titles that it links to. The links are not taken as written, since they
 * may name a private note.
 */
export function textOfNote(path: string, corpus: Corpus): string {
  const { graph } = corpus;
  const prose = corpus.blocksOf(path).flatMap(({ role, text }) => (role === 'properties' ? [] : [text]));
  const linked = graph.linksFrom(path).flatMap(({ target, unresolved }) => (unresolved ? [] : [bareName(target)]));
  const tags = (graph.metadata(path)?.tags ?? []).map((tag) => tag.slice(1));
  return [bareName(path), ...tags, ...new Set(linked), ...prose].join('\n');
}

/** Numbers and single characters are shared by chance. */
const isTelling = (run: readonly Word[]): boolean => textOfRun(run).length > 1 && /\p{L}/u.test(textOfRun(run));

/** The words that are frequent in a text and rare in the vault, and that some note besides `source` holds. */
export function keyWords(text: string, source: string, corpus: Corpus): string[] {
  const counts = new Map<string, { run: Word[]; count: number }>();
  for (const run of runsOf(proseOf({ text: text.slice(0, MAX_LENGTH).replace(HTML_TAG, '|') })).filter(isTelling)) {
    const key = run.map(({ term }) => term).join('');
    counts.set(key, { run, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  const isElsewhere = (term: string): boolean =>
    corpus.frequency(term) > 1 ||
    (['text', 'title'] as const).some((field) => corpus.index.pathsWith(term, field).some((path) => path !== source));
  return [...counts.values()]
    .map(({ run, count }) => {
      const terms = termsOf(run).filter(({ length }) => length > 1);
      const rarity = terms.every(isElsewhere)
        ? Math.max(...terms.map((term) => corpus.rarity(corpus.frequency(term))))
        : 0;
      return { word: textOfRun(run), score: rarity >= MIN_RARITY ? rarity * (1 + Math.log(count)) : 0 };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, KEY_WORDS)
    .map(({ word }) => word);
}

export interface Alike {
  matches: KeywordMatches;
  /** Best first, each with the words that it shares, the most telling first. */
  notes: { path: string; words: string[] }[];
}

/** The notes in scope that share the key words of a text, which is all or part of the note `source`. */
export function alike(text: string, source: string, count: number, corpus: Corpus, scope?: Scope): Alike {
  const words = keyWords(text, source, corpus);
  const matches = new KeywordMatches(plainQuery(words.join('|'), corpus), corpus, {
    has: (path) => path !== source && !isTemplate(path) && (scope?.has(path) ?? true),
  });
  const least = MIN_RELEVANCE * matches.relevance(matches.ranked[1] ?? '');
  const notes = matches.ranked
    .slice(0, count)
    .filter((path) => matches.relevance(path) >= least)
    .map((path) => ({ path, words: matches.termsIn(path).filter((word) => words.includes(word)) }))
    .filter((note) => note.words.length > 0);
  return { matches, notes };
}
