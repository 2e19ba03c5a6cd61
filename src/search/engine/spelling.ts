import { runsOf, stemOf, termsOf, textOfRun, wordsOf, type Word } from '../../text/words';
import type { Corpus } from './corpus';
import english from './english-stems.json';

export interface Respelling {
  typed: string;
  as: string;
}

export const MIN_TYPO_LENGTH = 5;
const MAX_TYPOS = 4;
/** How many of the likeliest terms are looked for, and in how many notes each. */
const MAX_GUESSES = 3;
const MAX_READ = 10;
const MAX_ABSENT = 5;

/** In a shorter word, one letter for another too often makes another real word. */
const MIN_CHANGED_LENGTH = 8;

let englishStems: Set<string> | undefined;
const isEnglish = ({ term }: Word): boolean => (englishStems ??= new Set(english.stems.split(' '))).has(term);

/** The spellings that one slip leads from: a letter added, dropped, swapped or changed. The first is seldom wrong. */
function editsOf(text: string): Set<string> {
  const spellings = new Set<string>();
  for (let at = 0; at <= text.length; at++) {
    const [head, tail] = [text.slice(0, at), text.slice(at)];
    spellings.add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    if (at === 0) continue;
    spellings.add(head + tail.slice(1));
    for (const letter of 'abcdefghijklmnopqrstuvwxyz') {
      spellings.add(head + letter + tail);
      if (text.length >= MIN_CHANGED_LENGTH) spellings.add(head + letter + tail.slice(1));
    }
  }
  return spellings;
}

/**
 * The commonest word one edit away. The index holds only stems, which many non-words share, so the word must be seen
 * in a note. That note must also hold another word of the query, or any correct but absent word would be replaced.
 */
async function correctionOf({ text }: Word, others: readonly Word[], corpus: Corpus): Promise<Word | undefined> {
  const { index } = corpus;
  const edits = editsOf(text);
  const terms = new Set([...edits].flatMap((edit) => stemOf(edit) ?? []));
  const pathsWith = (term: string): string[] => [...index.pathsWith(term, 'title'), ...index.pathsWith(term)];
  const guesses = [...terms].filter((term) => corpus.frequency(term) > 0);
  const withOtherWord = new Set(guesses.length > 0 ? others.flatMap(({ term }) => pathsWith(term)) : []);
  for (const term of guesses.sort((a, b) => corpus.frequency(b) - corpus.frequency(a)).slice(0, MAX_GUESSES)) {
    const paths = pathsWith(term)
      .filter((path) => others.length === 0 || withOtherWord.has(path))
      .slice(0, MAX_READ);
    const contents = await corpus.contents(paths);
    for (const [at, path] of paths.entries()) {
      const correction = wordsOf([path, contents[at] ?? ''].flat().join('\n')).find(
        (word) => word.term === term && (edits.has(word.text) || edits.has(`${word.text}s`)),
      );
      if (correction) return correction;
    }
  }
  return undefined;
}

/** The words of a query, with those that are neither English nor in a note replaced by their likely corrections. */
export async function withoutTypos(
  typed: readonly Word[],
  corpus: Corpus,
): Promise<{ words: Word[]; respelled: Respelling[] }> {
  const content = typed.filter(({ stop, script }) => !stop && script === 'spaced');
  const known = content.filter(({ term }) => corpus.frequency(term) > 0);
  const suspects = content.filter(
    (word) =>
      word.text.length >= MIN_TYPO_LENGTH && /^[a-z]+$/.test(word.text) && !known.includes(word) && !isEnglish(word),
  );
  const corrections = new Map<Word, Word>();
  for (const word of [...new Set(suspects)].slice(0, MAX_TYPOS)) {
    const correction = await correctionOf(word, known, corpus);
    if (correction) corrections.set(word, { ...correction, capital: word.capital });
  }
  return {
    words: typed.map((word) => corrections.get(word) ?? word),
    respelled: [...corrections].map(([word, correction]) => ({ typed: word.text, as: correction.text })),
  };
}

const isAbsent = (run: readonly Word[], corpus: Corpus): boolean =>
  termsOf(run).some((term) => corpus.frequency(term) === 0);

/** The words of a query that no note holds. */
export function absentWords(words: readonly Word[], corpus: Corpus): string[] {
  const absent = runsOf(words).filter((run) => isAbsent(run, corpus));
  return [...new Set(absent.map(textOfRun))].slice(0, MAX_ABSENT);
}

/** The share of the words that some note holds. */
export function knownShare(words: readonly Word[], corpus: Corpus): number {
  const runs = runsOf(words);
  return 1 - runs.filter((run) => isAbsent(run, corpus)).length / Math.max(1, runs.length);
}
