import { distinctBy } from '../../platform/collections';
import { formBigram, isUnspaced, keyOf, ngramsOf, pairTerm, withoutBreaks, wordsOf, type Word } from '../../text/words';
import type { Corpus } from './corpus';
import { withoutTypos, type Respelling } from './spelling';
import { TERM_WEIGHTS } from './weights';

export interface QueryTerm {
  term: string;
  /** As it stands in the query. */
  text: string;
  kind: keyof typeof TERM_WEIGHTS;
  /** Its share of what the query asks for. The shares add up to 1. */
  share: number;
}

export interface Query {
  text: string;
  words: Word[];
  terms: QueryTerm[];
  ngrams: ReadonlySet<number>;
  /** A direct match holds all the terms of one of these. */
  wholeWords: string[][];
  /** Quoted phrases that a direct match must hold. */
  phrases: Word[][];
  respelled: Respelling[];
}

/** Of a longer query, such as a whole message, the rarest terms are used. */
const MAX_TERMS = 64;
/** With more unquoted words than this, quotation marks only mark a title in a sentence, and require nothing. */
const MAX_WORDS_BESIDE_PHRASES = 4;
/** The characters that Japanese particles and endings are made of. */
const GRAMMAR = 'あいうかがくこさしすそただってでとどなにのはまもられるをん';
const PARTICLES = 'のはをにがでと';
const ASKING = new RegExp(
  String.raw`^(?:(?:find|show|list)(?: me)? )?(?:(?:all|any|the|my|of) )*(?:notes?|everything|anything|what I (?:wrote|know))(?: I (?:have|wrote))? (?:on|about|regarding|related to) ` +
    String.raw`|(?:について|に関して|に関する|関連|関係|まわり|という)?の?(?:書いた|まとめた|考えた)(?:もの|こと|メモ|ノート)$` +
    String.raw`|(?:について|に関する|関連|関係|まわり|という)の?(?:メモ|ノート|記事|話)?$|の(?:メモ|ノート|話)$|とは(?:何か?)?[?？]?$`,
  'gi',
);
const QUOTED = /"([^"]+)"|“([^”]+)”|「([^」]+)」/g;

function requiredPhrases(text: string): Word[][] {
  const normalized = text.normalize('NFKC');
  const loose = withoutBreaks(wordsOf(normalized.replace(QUOTED, ' ')));
  const looseCount = loose.reduce((sum, word) => sum + (isUnspaced(word) ? 0.5 : 1), 0);
  if (looseCount > MAX_WORDS_BESIDE_PHRASES) return [];
  return [...normalized.matchAll(QUOTED)]
    .map(([quoted]) => wordsOf(quoted.slice(1, -1)))
    .filter((words) => keyOf(words));
}

function kindOfPair(first: Word, second: Word): QueryTerm['kind'] {
  const grammar = [first, second].filter(({ text }) => GRAMMAR.includes(text)).length;
  if (first.stop || second.stop || grammar === 2) return 'grammar';
  return first.script === second.script ? 'letters' : grammar === 1 ? 'grammar' : 'part';
}

export function queryTermsOf(words: readonly Word[]): Omit<QueryTerm, 'share'>[] {
  const onlyStopWords = withoutBreaks(words).every(({ stop }) => stop);
  return words.flatMap((word, at) => {
    const [previous, next] = [words[at - 1], words[at + 1]];
    const terms: Omit<QueryTerm, 'share'>[] = [];
    const { term, text, script } = word;
    if (script === 'break') return [];
    if (!word.stop || onlyStopWords) {
      if (script === 'spaced' || (!isUnspaced(previous) && !isUnspaced(next))) terms.push({ term, text, kind: 'word' });
      else if (script === 'ideograph')
        terms.push({ term, text, kind: previous?.script === script || next?.script === script ? 'part' : 'letters' });
    }
    if (next && formBigram(word, next))
      terms.push({ term: text + next.text, text: text + next.text, kind: kindOfPair(word, next) });
    else if (script === 'spaced' && next?.script === 'spaced' && !word.stop && !next.stop) {
      terms.push({ term: pairTerm(word, next), text: `${text} ${next.text}`, kind: 'pair' });
    }
    return terms;
  });
}

/**
 * A pair of katakana is only part of a longer word. An ideograph among kana is a word in Japanese, and so beside other
 * words it counts only in a note with Japanese particles, not in a Chinese one.
 */
function wholeWordsOf(words: readonly Word[]): string[][] {
  const whole = queryTermsOf(words).filter(({ kind }) => kind === 'word' || kind === 'letters');
  const text = words.map((word) => (word.script === 'katakana' ? word.text : ' ')).join('');
  const katakana = text.split(' ').filter(({ length }) => length > 2);
  return whole.flatMap(({ term, kind }) => {
    if (kind === 'letters' && term.length === 1 && whole.length > 1) return [...PARTICLES].map((kana) => [term, kana]);
    const longer = kind === 'letters' ? katakana.find((word) => word.includes(term)) : undefined;
    if (!longer) return [[term]];
    const next = longer.charAt(longer.indexOf(term) + 2);
    return next ? [[term, term.slice(1) + next]] : [];
  });
}

/** The words of a query less those that only ask for notes, unless they are part of a title. */
function subjectOf(text: string, { graph }: Corpus): Word[] {
  const subject = wordsOf(text.trim().replace(ASKING, ''));
  return keyOf(subject) && graph.names.ownersOf(text).length === 0 ? subject : wordsOf(text);
}

/** Parses a typed query: quoted phrases are required, and typos are corrected. */
export async function parseQuery(text: string, corpus: Corpus): Promise<Query> {
  const phrases = requiredPhrases(text);
  if (phrases.length > 0) return { ...plainQuery(text, corpus), phrases };
  const { words, respelled } = await withoutTypos(subjectOf(text, corpus), corpus);
  return { ...plainQuery(text, corpus, words), respelled };
}

/** A query from any text, with no phrases or corrections. */
export function plainQuery(text: string, corpus: Corpus, words = wordsOf(text)): Query {
  const terms = distinctBy(queryTermsOf(words), ({ term }) => term)
    .filter(({ term }) => corpus.frequency(term) > 0)
    .map((term) => ({
      ...term,
      share: (corpus.rarity(corpus.frequency(term.term)) + 0.01) * TERM_WEIGHTS[term.kind],
    }));
  const kept = new Set(terms.toSorted((a, b) => b.share - a.share).slice(0, MAX_TERMS));
  const total = [...kept].reduce((sum, { share }) => sum + share, 0);
  const shared = terms.filter((term) => kept.has(term)).map((term) => ({ ...term, share: term.share / total }));
  const scored = new Set(shared.map(({ term }) => term));
  const wholeWords = wholeWordsOf(words).filter(([first = '']) => scored.has(first));
  return { text, words, terms: shared, ngrams: new Set(ngramsOf(words)), wholeWords, phrases: [], respelled: [] };
}
