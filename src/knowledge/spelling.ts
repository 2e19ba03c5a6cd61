import type { Library } from './library';
import { stemOf, termsOf, wordsOf, type Word } from './words';

export interface Respelling {
  typed: string;
  as: string;
}

const MIN_TYPO_LENGTH = 5;
const MAX_TYPOS = 4;
/** How many of the likeliest terms are looked for, and in how many notes each. */
const MAX_GUESSES = 3;
const MAX_READ = 10;
const MAX_ABSENT = 5;

/** Every spelling that is one slip of the hand away: a letter added, dropped, changed or swapped. */
function slipsOf(text: string): Set<string> {
  const spellings = new Set<string>();
  for (let at = 0; at <= text.length; at++) {
    const [head, tail] = [text.slice(0, at), text.slice(at)];
    spellings.add(head + tail.slice(1)).add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    for (const letter of 'abcdefghijklmnopqrstuvwxyz')
      spellings.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  return spellings;
}

/**
 * The commonest word one slip away. The index holds only stems, which many non-words share, so the word must be seen
 * in a note. It must also stand in one with another word of the query: "change" is no typo for lack of a note with it.
 */
async function meantBy({ text }: Word, others: readonly Word[], library: Library): Promise<Word | undefined> {
  const { index } = library;
  const slips = slipsOf(text);
  const terms = new Set([...slips].flatMap((slip) => stemOf(slip) ?? []));
  const holders = (term: string): string[] => [...index.holders(term, 'title'), ...index.holders(term)];
  const guesses = [...terms].filter((term) => library.frequency(term) > 0);
  const company = new Set(guesses.length > 0 ? others.flatMap(({ term }) => holders(term)) : []);
  for (const term of guesses.sort((a, b) => library.frequency(b) - library.frequency(a)).slice(0, MAX_GUESSES)) {
    const paths = holders(term)
      .filter((path) => others.length === 0 || company.has(path))
      .slice(0, MAX_READ);
    const contents = await library.contents(paths);
    for (const [at, path] of paths.entries()) {
      const meant = wordsOf([path, contents[at] ?? ''].flat().join('\n')).find(
        (word) => word.term === term && (slips.has(word.text) || slips.has(`${word.text}s`)),
      );
      if (meant) return meant;
    }
  }
  return undefined;
}

/** The words of a query, with those that no note holds replaced by what was probably meant. */
export async function withoutTypos(
  typed: readonly Word[],
  library: Library,
): Promise<{ words: Word[]; respelled: Respelling[] }> {
  const content = typed.filter(({ stop, script }) => !stop && script === 'spaced');
  const known = content.filter(({ term }) => library.frequency(term) > 0);
  const suspects = content.filter(
    (word) => word.text.length >= MIN_TYPO_LENGTH && /^[a-z]+$/.test(word.text) && !known.includes(word),
  );
  const meanings = new Map<Word, Word>();
  for (const word of [...new Set(suspects)].slice(0, MAX_TYPOS)) {
    const meant = await meantBy(word, known, library);
    if (meant) meanings.set(word, { ...meant, capital: word.capital });
  }
  return {
    words: typed.map((word) => meanings.get(word) ?? word),
    respelled: [...meanings].map(([word, meant]) => ({ typed: word.text, as: meant.text })),
  };
}

/** The words of a query that no note holds. In Japanese, a run of ideographs or of katakana counts as a word. */
export function absentWords(words: readonly Word[], library: Library): string[] {
  const runs: Word[][] = [];
  for (const [at, word] of words.entries()) {
    if (word.stop || word.script === 'break' || word.script === 'syllable') continue;
    const previous = words[at - 1];
    if (word.script !== 'spaced' && previous?.script === word.script && !previous.stop) runs.at(-1)?.push(word);
    else runs.push([word]);
  }
  const absent = runs.filter((run) => termsOf(run).some((term) => library.frequency(term) === 0));
  return [...new Set(absent.map((run) => run.map(({ text }) => text).join('')))].slice(0, MAX_ABSENT);
}
