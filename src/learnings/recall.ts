import { titleOf } from '../paths';
import type { Planted } from '../planted/planted';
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
const MAX_TOKENS_EACH = 600;

/** On the high side: a token is about four Latin letters, or one Japanese character. */
const tokensIn = (text: string): number =>
  [...text].reduce((sum, character) => sum + (character < '\u0080' ? 1 / 3 : 1.2), 0);

function truncate(text: string): string {
  let kept = text.slice(0, MAX_TOKENS_EACH * 3);
  while (tokensIn(kept) > MAX_TOKENS_EACH) kept = kept.slice(0, -50);
  return kept === text ? text : `${kept.toWellFormed()}… (cut short: read the note for the rest)`;
}

/** The best of the candidates that fit the budget, as their notes read now. */
export async function learningsAmong(
  candidates: readonly { path: string; words: string[] }[],
  source: NoteSource,
  planted?: Planted,
): Promise<Learning[]> {
  const paths = candidates.map(({ path }) => path);
  const [texts, sealed] = await Promise.all([source.texts(paths), source.hiddenAmong(paths)]);
  const hidden = [...sealed, ...((await planted?.among(paths)) ?? [])];
  const learnings: Learning[] = [];
  let budget = TOKEN_BUDGET;
  for (const [at, { path, words }] of candidates.entries()) {
    const { body, unverified } = await parseLearning(texts[at] ?? '');
    // The names of properties stand in every learning, and are no reason to recall one.
    if (hidden.includes(path) || !body || !sharesWords(`${titleOf(path)}\n${body}`, words)) continue;
    const text = truncate(body);
    const cost = tokensIn(path + text + unverified.join(', '));
    if (cost > budget) continue;
    budget -= cost;
    if (learnings.push({ path, text, unverifiedHosts: unverified }) === MAX_LEARNINGS) break;
  }
  return learnings;
}
