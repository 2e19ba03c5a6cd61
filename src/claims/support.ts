import type { Span } from '../text/span';
import { termsOf, wordsOf } from '../text/words';
import { missingFrom } from './check';
import { sentencesOf } from './sentences';

/** A figure or a quotation ties two sentences together more than a word does, and also across languages. */
const FIGURE_WEIGHT = 3;
/** With less in common, picking a sentence would be a guess. */
const LEAST_SCORE = 2;
export const MAX_SENTENCES = 2000;

const meaningfulTerms = (text: string): Set<string> =>
  new Set(termsOf(wordsOf(text).filter(({ stop }) => !stop)).filter((term) => !/^(?:\p{sc=Hiragana}+|.)$/u.test(term)));

const sentencesIn = (text: string): Span[] =>
  [...text.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index }) =>
    sentencesOf(line).map(([start, end]): Span => [index + start, index + end]),
  );

/** Scores sentences by how well they support a claim. */
export function supportFor(claim: string): (sentence: string) => number {
  const terms = meaningfulTerms(claim);
  const figures = missingFrom(claim, ['']).length;
  return (sentence) => {
    const shared = [...meaningfulTerms(sentence)].filter((term) => terms.has(term)).length;
    const held = figures > 0 ? Math.max(0, figures - missingFrom(claim, [sentence]).length) : 0;
    return shared + FIGURE_WEIGHT * held;
  };
}

/** The first of the sentences with the best score. Undefined when none clearly supports the claim. */
export const bestSupport = <Sentence>(
  sentences: readonly Sentence[],
  scores: readonly number[],
): Sentence | undefined => sentences[scores.indexOf(Math.max(LEAST_SCORE, ...scores))];

/** Where in a passage the sentence stands that best supports a claim. */
export function supportingSentence(passage: string, claim: string): Span | undefined {
  const [spans, score] = [sentencesIn(passage).slice(0, MAX_SENTENCES), supportFor(claim)];
  return bestSupport(
    spans,
    spans.map((span) => score(passage.slice(...span))),
  );
}
