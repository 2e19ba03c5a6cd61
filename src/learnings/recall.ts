import { titleOf } from '../paths';
import type { Planted } from '../planted/planted';
import { excerptOf, tokensIn } from './excerpt';
import { parseLearning, sharesWords } from './learning-note';

interface NoteSource {
  texts(paths: readonly string[]): Promise<(string | null)[]>;
  hiddenAmong(paths: readonly string[]): Promise<string[]>;
}

export const MAX_LEARNINGS = 8;
const TOKEN_BUDGET = 1500;

/** Nearly every learning speaks of "the user", so that word ties a message to none of them. */
export const subjectOf = (message: string): string => message.replace(/\buser(?:s|['’]s)?\b|ユーザー?/gi, ' ');

/** The paths of the best of the candidates that fit the budget, as their notes read now. */
export async function learningsAmong(
  candidates: readonly { path: string; words: string[]; isNear?: true }[],
  source: NoteSource,
  planted?: Planted,
): Promise<string[]> {
  const paths = candidates.map(({ path }) => path);
  const [texts, sealed] = await Promise.all([source.texts(paths), source.hiddenAmong(paths)]);
  const hidden = [...sealed, ...((await planted?.among(paths)) ?? [])];
  const learnings: string[] = [];
  let budget = TOKEN_BUDGET;
  for (const [at, { path, words, isNear }] of candidates.entries()) {
    const { title = '', body, unverified } = await parseLearning(texts[at] ?? '');
    // The names of properties stand in every learning, and are no reason to recall one.
    const isRelevant = isNear ?? sharesWords(`${titleOf(path)}\n${title}\n${body}`, words);
    if (hidden.includes(path) || !body || !isRelevant) continue;
    const cost = tokensIn(path + excerptOf(body) + unverified.join(', '));
    if (cost > budget) continue;
    budget -= cost;
    if (learnings.push(path) === MAX_LEARNINGS) break;
  }
  return learnings;
}
