import { MARKDOWN_LINK, WIKI_LINK } from '../../markdown/link-syntax';
import { ngramsOf, termsOf, withoutAccents, wordsOf, type Word } from '../../text/words';
import type { Block } from './blocks';
import type { Query } from './query';

export interface Sentence {
  block: Block;
  text: string;
  words: Word[];
  /** Whether it holds each of the query's terms. */
  hasTerm: boolean[];
}

/** Of a longer note, only the blocks most likely to match are split into sentences. */
export const MAX_BLOCKS = 16;
const SENTENCE_END = /(?<=[。！？\n])|(?<=[a-z\d)"”]{2}[.!?]) +(?![a-z])/;
const NOT_PROSE = new RegExp(
  String.raw`${WIKI_LINK}|${MARKDOWN_LINK}|\x60[^\x60\n]*\x60|https?:\S+|(?<!\S)#[^\s#]+`,
  'g',
);

/** The words outside links, tags, addresses and code, where a name is a plain mention. */
export function proseOf({ text, words }: { text: string; words?: Word[] }): Word[] {
  const prose = text.replace(NOT_PROSE, '|');
  return prose === text && words ? words : wordsOf(prose);
}

function likeliest(blocks: readonly Block[], { terms }: Query): readonly Block[] {
  if (blocks.length <= MAX_BLOCKS) return blocks;
  // A stem can end in a letter that the word does not have.
  const needles = terms.map(({ term, text, share }) => ({
    share,
    needle: text.startsWith(term) ? term : term.slice(0, -1),
  }));
  const scored = blocks.map((block) => {
    const text = withoutAccents(block.text).toLowerCase();
    return { block, score: needles.reduce((sum, { needle, share }) => sum + (text.includes(needle) ? share : 0), 0) };
  });
  const kept = new Set(scored.toSorted((a, b) => b.score - a.score).slice(0, MAX_BLOCKS));
  return scored.filter((entry) => kept.has(entry)).map(({ block }) => block);
}

export function sentencesOf(blocks: readonly Block[], query: Query): Sentence[] {
  const places = new Map(query.terms.map(({ term }, at) => [term, at]));
  return likeliest(blocks, query).flatMap((block) =>
    block.text.split(SENTENCE_END).map((text) => {
      const words = wordsOf(text);
      const hasTerm = query.terms.map(() => false);
      for (const term of termsOf(words)) {
        const at = places.get(term);
        if (at !== undefined) hasTerm[at] = true;
      }
      return { block, text, words, hasTerm };
    }),
  );
}

/** The share of the query that the passing terms make up. */
export const shareOf = ({ terms }: Query, passes: (at: number) => boolean | undefined): number =>
  terms.reduce((sum, { share }, at) => (passes(at) ? sum + share : sum), 0);

/** The share of the query's n-grams that the sentences hold: high only if they are worded alike. */
export function ngramOverlap({ ngrams }: Query, sentences: readonly Sentence[]): number {
  const held = new Set<number>();
  const words = ([] as Word[]).concat(
    ...sentences.map((sentence) => (sentence.hasTerm.includes(true) ? sentence.words : [])),
  );
  for (const ngram of ngramsOf(words)) if (ngrams.has(ngram)) held.add(ngram);
  return held.size / Math.max(1, ngrams.size);
}
