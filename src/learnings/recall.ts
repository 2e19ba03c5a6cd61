import { titleOf } from '../paths';
import type { Planted } from '../planted/planted';
import { excerptOf, tokensIn } from './excerpt';
import { parseLearning, sharesWords } from './learning-note';

export interface Learning {
  path: string;
  text: string;
  /** Hosts read before it was saved; when there are any, it reaches the model marked as unverified. */
  unverifiedHosts: string[];
}

interface NoteSource {
  texts(paths: readonly string[]): Promise<(string | null)[]>;
  hiddenAmong(paths: readonly string[]): Promise<string[]>;
}

export const MAX_LEARNINGS = 8;
const TOKEN_BUDGET = 1500;

/** Nearly every learning speaks of "the user", so that word ties a message to none of them. */
export const subjectOf = (message: string): string => message.replace(/\buser(?:s|['’]s)?\b|ユーザー?/gi, ' ');

/** The best of the candidates that fit the budget, as their notes read now. */
export async function learningsAmong(
  candidates: readonly { path: string; words: string[]; isNear?: true }[],
  source: NoteSource,
  planted?: Planted,
): Promise<Learning[]> {
  const paths = candidates.map(({ path }) => path);
  const [texts, sealed] = await Promise.all([source.texts(paths), source.hiddenAmong(paths)]);
  const hidden = [...sealed, ...((await planted?.among(paths)) ?? [])];
  const learnings: Learning[] = [];
  let budget = TOKEN_BUDGET;
  for (const [at, { path, words, isNear }] of candidates.entries()) {
    const { title = '', body, unverified } = await parseLearning(texts[at] ?? '');
    // The names of properties stand in every learning, and are no reason to recall one.
    const isRelevant = isNear ?? sharesWords(`${titleOf(path)}\n${title}\n${body}`, words);
    if (hidden.includes(path) || !body || !isRelevant) continue;
    const text = excerptOf(body);
    const cost = tokensIn(path + text + unverified.join(', '));
    if (cost > budget) continue;
    budget -= cost;
    if (learnings.push({ path, text, unverifiedHosts: unverified }) === MAX_LEARNINGS) break;
  }
  return learnings;
}
