import { MARKDOWN_LINK, WIKI_LINK } from '../../markdown/link-syntax';
import { extendHash, termsOf, withoutAccents, withoutBreaks, wordsOf, type Word } from '../../text/words';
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
const MAX_BLOCKS = 16;
const SENTENCE_END = /(?<=[。！？\n])|(?<=[a-z\d)"”]{2}[.!?]) +(?![a-z])/;
const NOT_PROSE = new RegExp(
  String.raw`${WIKI_LINK}|${MARKDOWN_LINK}|\x60[^\x60\n]*\x60|https?:\S+|(?<!\S)#[^\s#]+`,
  'g',
);

/** The words outside links, tags, addresses and code, where a name is a plain mention. */
export const proseOf = (text: string): Word[] => wordsOf(text.replace(NOT_PROSE, '|'));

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
  return likeliest(blocks, query).flatMap((block) =>
    block.text.split(SENTENCE_END).map((text) => {
      const words = wordsOf(text);
      const terms = new Set(termsOf(words));
      return { block, text, words, hasTerm: query.terms.map(({ term }) => terms.has(term)) };
    }),
  );
}

/** The share of the query that the passing terms make up. */
export const shareOf = ({ terms }: Query, passes: (at: number) => boolean | undefined): number =>
  terms.reduce((sum, { share }, at) => (passes(at) ? sum + share : sum), 0);

/** Hashes of each two words, or four characters, in a row. */
function ngramsOf(words: readonly Word[]): Set<number> {
  const content = withoutBreaks(words).filter(({ stop }) => !stop);
  const ngrams = new Set<number>();
  for (const [start, { script }] of content.entries()) {
    const end = start + (script === 'spaced' ? 2 : 4);
    if (end <= content.length) ngrams.add(content.slice(start, end).reduce(extendHash, 0));
  }
  return ngrams;
}

/** The share of the query's n-grams that the sentences hold: high only if they are worded alike. */
export function ngramOverlap(query: Query, sentences: readonly Sentence[]): number {
  const wanted = [...ngramsOf(query.words)];
  const ngrams = ngramsOf(sentences.flatMap(({ words }) => words));
  return wanted.filter((ngram) => ngrams.has(ngram)).length / Math.max(1, wanted.length);
}
