import { keyOf, withoutBreaks, wordsOf } from '../../text/words';
import type { KeywordMatches } from './keyword-matches';

const BATCH = 50;
/** Reading stops once this many notes hold the phrases, or this many have been read. */
const ENOUGH = 30;
const MAX_READ = 2000;

/** The notes that hold every phrase of the query, ignoring case, width and punctuation; the better matches first. */
export async function findPhrases(matches: KeywordMatches): Promise<{ paths: string[]; unchecked: boolean }> {
  const { corpus, ranked, relevance } = matches;
  const { phrases } = matches.query;
  const possible = new Set(corpus.index.pathsWithAll(withoutBreaks(phrases.flat()).map(({ term }) => term)));
  const keys = phrases.map((words) => ` ${keyOf(words)} `);
  const hasPhrases = (text: string): boolean => {
    const words = ` ${keyOf(wordsOf(text))} `;
    return keys.every((key) => words.includes(key));
  };
  const candidates = [...new Set([...ranked.filter(hasPhrases), ...possible])]
    .filter((path) => matches.allows(path))
    .sort((a, b) => relevance(b) - relevance(a));
  const paths: string[] = [];
  for (let start = 0; start < candidates.length && paths.length < ENOUGH; start += BATCH) {
    if (start >= MAX_READ) return { paths, unchecked: true };
    const batch = candidates.slice(start, start + BATCH);
    const contents = await corpus.contents(batch);
    paths.push(...batch.filter((path, at) => hasPhrases([path, contents[at] ?? ''].flat().join('\n'))));
  }
  return { paths, unchecked: false };
}
