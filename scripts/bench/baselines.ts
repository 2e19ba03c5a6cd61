/** The rivals of our search. Each gets our tokeniser, for notes and for queries. */
import type { Options } from 'minisearch';
import { titleOf } from '../../src/paths';
import { queryTermsOf } from '../../src/search/engine/query';
import { termsOf, wordsOf } from '../../src/text/words';
import type { Note } from './engine-of';

const noteTerms = (text: string): string[] => termsOf(wordsOf(text));
const queryTerms = (text: string): string[] => [...new Set(queryTermsOf(wordsOf(text)).map(({ term }) => term))];

export const MINISEARCH_OPTIONS: Options = {
  fields: ['title', 'text'],
  tokenize: noteTerms,
  // MiniSearch scans a tree node's children one by one. A prefix spreads the thousands of kanji over short lists.
  processTerm: (term) => String.fromCharCode(0x100 + (term.charCodeAt(0) >> 7)) + term,
  searchOptions: { tokenize: queryTerms },
};

const K1 = 1.2;
const B = 0.75;

/** Textbook BM25, with the title counted twice. The function returned gives paths, best first. */
export function bm25(notes: readonly Note[]): (query: string) => string[] {
  const postings = new Map<string, Map<string, number>>();
  const lengths = new Map<string, number>();
  for (const { path, text } of notes) {
    const terms = [titleOf(path), titleOf(path), text].flatMap(noteTerms);
    lengths.set(path, terms.length);
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<string, number>();
      postings.set(term, counts.set(path, (counts.get(path) ?? 0) + 1));
    }
  }
  const averageLength = [...lengths.values()].reduce((sum, length) => sum + length, 0) / notes.length;
  return (query) => {
    const scores = new Map<string, number>();
    for (const counts of queryTerms(query).flatMap((term) => postings.get(term) ?? [])) {
      const idf = Math.log(1 + (notes.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [path, count] of counts) {
        const norm = 1 - B + (B * (lengths.get(path) ?? 0)) / averageLength;
        scores.set(path, (scores.get(path) ?? 0) + (idf * count * (K1 + 1)) / (count + K1 * norm));
      }
    }
    return [...scores].sort(([, first], [, second]) => second - first).map(([path]) => path);
  };
}
