import type { Span } from '../text/span';
import { termsOf, wordsOf } from '../text/words';
import { missingFrom } from './check';
import { sentencesOf } from './sentences';

/** A figure or a quotation ties two sentences together more than a word does, and also across languages. */
const FIGURE_WEIGHT = 3;
/** With less in common, picking a sentence would be a guess. */
const LEAST_SCORE = 2;
const MAX_SENTENCES = 2000;

const meaningfulTerms = (text: string): Set<string> =>
  new Set(termsOf(wordsOf(text).filter(({ stop }) => !stop)).filter((term) => !/^(?:\p{sc=Hiragana}+|.)$/u.test(term)));

export const sentencesIn = (text: string): Span[] =>
  [...text.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index }) =>
    sentencesOf(line).map(([start, end]): Span => [index + start, index + end]),
  );

/** Where in a passage the sentence stands that best supports a claim. Undefined when none clearly does. */
export function supportingSentence(passage: string, claim: string): Span | undefined {
  const terms = meaningfulTerms(claim);
  const figures = missingFrom(claim, ['']).length;
  let best: { span?: Span; score: number } = { score: LEAST_SCORE - 1 };
  for (const span of sentencesIn(passage).slice(0, MAX_SENTENCES)) {
    const sentence = passage.slice(...span);
    const shared = [...meaningfulTerms(sentence)].filter((term) => terms.has(term)).length;
    const held = figures > 0 ? Math.max(0, figures - missingFrom(claim, [sentence]).length) : 0;
    const score = shared + FIGURE_WEIGHT * held;
    if (score > best.score) best = { span, score };
  }
  return best.span;
}
