/**
 * A diff by value that keeps to lines and sentences. A shortest diff may match one row's 500 with the next row's, and a
 * merge would then put the user's correction in the wrong row.
 */
import { shiftSplices, type Splice } from './splice';
import { passageDifferences, splicesBetween } from './tokens';

/** Split into values: words, numbers, dates, links. */
type Sentence = string[];

const MAX_COMPARISONS = 250_000;
/** A diff across sentences that keeps this share of the text shows that they were only joined or split. */
const RESPLIT_RATIO = 0.9;
const WORD = /[\p{L}\p{N}]/u;

const lengthOf = (values: string[]): number => values.reduce((sum, { length }) => sum + length, 0);

const letterCount = (text: string): number => text.replace(/[^\p{L}\p{N}]+/gu, '').length;

/** What turns one list of values into the other. */
export function valueSplices(oldValues: string[], nextValues: string[]): Splice[] {
  const [old, next] = [sentencesOf(oldValues), sentencesOf(nextValues)];
  const [oldTexts = [], nextTexts = []] = [old, next].map((side) => side.map((sentence) => sentence.join('')));
  let [done, offset] = [0, 0];
  return passageDifferences(oldTexts, nextTexts).flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
    offset += lengthOf(oldTexts.slice(done, (done = oldStart)));
    return shiftSplices(passageSplices(old.slice(oldStart, oldEnd), next.slice(newStart, newEnd)), offset);
  });
}

function sentencesOf(values: string[]): Sentence[] {
  const sentences: Sentence[] = [];
  let start = 0;
  values.forEach((value, at) => {
    const isEnd = value.endsWith('\n') || value === '。' || (value === ' ' && /^[.!?;]$/.test(values[at - 1] ?? ''));
    if (isEnd || at === values.length - 1) sentences.push(values.slice(start, (start = at + 1)));
  });
  return sentences;
}

function passageSplices(old: Sentence[], next: Sentence[]): Splice[] {
  const comparisons = old.length * next.length;
  const [oldValues, nextValues] = [old.flat(), next.flat()];
  const across = splicesBetween(oldValues, nextValues);
  if (comparisons <= 1 || comparisons > MAX_COMPARISONS) return across;
  let offset = 0;
  const within = alignSentences(old, next).flatMap(([from, to]) => {
    const start = offset;
    offset += lengthOf(from);
    return shiftSplices(splicesBetween(from, to), start);
  });
  const text = oldValues.join('');
  const lost = (splices: Splice[]): number =>
    letterCount(splices.map(({ start, end }) => text.slice(start, end)).join(''));
  if (lost(within) <= lost(across)) return within;
  const shorter = Math.min(letterCount(text), letterCount(nextValues.join('')));
  return letterCount(text) - lost(across) >= RESPLIT_RATIO * shorter ? across : within;
}

/** Both sides in order, as pairs: the sentences that are most alike, and what lies between them. */
function alignSentences(old: Sentence[], next: Sentence[]): [Sentence, Sentence][] {
  const wordsOf = (sentence: Sentence): string[] => sentence.filter((value) => WORD.test(value));
  const [oldWords, nextWords] = [old.map(wordsOf), next.map((sentence) => new Set(wordsOf(sentence)))];
  // One close match beats two loose ones, and the first word mostly names what a row is about.
  const similarity = (i: number, j: number): number => {
    const [words = [], others = new Set()] = [oldWords[i], nextWords[j]];
    const shared = words.filter((word) => others.has(word)).length;
    return shared && (shared + (words[0] === others.values().next().value ? 2 : 0)) ** 2;
  };
  const width = next.length + 1;
  const scores = new Float64Array((old.length + 1) * width);
  const best = (i: number, j: number): number => scores[i * width + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--)
      scores[i * width + j] = Math.max(best(i + 1, j), best(i, j + 1), best(i + 1, j + 1) + similarity(i, j));
  }
  const pairs: [Sentence, Sentence][] = [];
  let [oldDone, nextDone] = [0, 0];
  const take = (i: number, j: number): void =>
    void pairs.push([old.slice(oldDone, (oldDone = i)).flat(), next.slice(nextDone, (nextDone = j)).flat()]);
  for (let i = 0, j = 0; best(i, j) > 0;) {
    if (similarity(i, j) > 0 && best(i, j) === best(i + 1, j + 1) + similarity(i, j)) {
      take(i, j);
      take(++i, ++j);
    } else if (best(i, j) === best(i + 1, j)) i++;
    else j++;
  }
  take(old.length, next.length);
  return pairs;
}
