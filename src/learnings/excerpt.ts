import { latestEntry } from './learning-note';

const MAX_TOKENS = 600;
/** What is kept of the earlier text, however long the latest entry is. */
const MIN_EARLIER_TOKENS = 150;
const CUT = '\n… (cut short: read the note for the rest) …\n';

/** On the high side: a token is about four Latin letters, or one Japanese character. */
export const tokensIn = (text: string): number =>
  [...text].reduce((sum, character) => sum + (character < '\u0080' ? 1 / 3 : 1.2), 0);

/** The middle goes, since a correction is mostly written above or below what it corrects. */
function shorten(text: string, tokens: number): string {
  if (text.length <= tokens * 3 && tokensIn(text) <= tokens) return text;
  const ends = (length: number): string => text.slice(0, length) + CUT + text.slice(-length);
  let length = Math.floor(Math.min(text.length, tokens * 3) / 2);
  while (length > 25 && tokensIn(ends(length)) > tokens) length -= 25;
  return ends(length).toWellFormed();
}

/** A learning's text within its budget, which goes to the latest entry first. */
export function excerptOf(body: string): string {
  const latest = latestEntry(body);
  const kept = shorten(latest, MAX_TOKENS);
  const room = Math.max(MIN_EARLIER_TOKENS, MAX_TOKENS - tokensIn(kept));
  return shorten(body.slice(0, body.length - latest.length), room) + kept;
}
