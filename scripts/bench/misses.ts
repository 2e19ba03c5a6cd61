/** How recall is counted. */
import type { Found } from '../../src/search/search';
import type { Question } from './recall-data';

export const KINDS = ['keywords', 'question', 'topic', 'vague', 'cross'];

export type Ranker = (query: string) => Promise<string[]> | string[];

export const pathsOf = ({ hits }: Found): string[] => hits.map(({ path }) => path);

/** For each question, the share of its wanted notes that is missing. */
export async function misses(questions: readonly Question[], rank: Ranker): Promise<number[]> {
  const shares: number[] = [];
  for (const { query, gold, any } of questions) {
    const top = (await rank(query)).slice(0, 5);
    const found = gold.filter((path) => top.includes(path)).length;
    shares.push(1 - (any ? Math.min(1, found) : found / gold.length));
  }
  return shares;
}

export const percent = (shares: readonly number[]): number =>
  (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
