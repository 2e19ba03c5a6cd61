/** The `history` tool's answers, as text. */
import { fold } from '../text/fold';
import type { PastChange } from './changes';
import type { Exchange } from './disclosure';

/** Swedish is the locale that writes dates as ISO 8601 does. */
const localTime = (at: number): string => new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });

export const shortId = (chatId: string): string => chatId.slice(0, 8);

/** About `length` characters on one line, around the first of the words that the text holds. */
export function excerpt(text: string, length: number, words: string[] = []): string {
  const line = text.replace(/\s+/g, ' ');
  const found = words.map((word) => fold(line).indexOf(word)).find((index) => index >= 0) ?? 0;
  const start = Math.max(0, Math.min(found - Math.floor(length / 3), line.length - length));
  const end = start + length;
  return `${start > 0 ? '…' : ''}${line.slice(start, end).toWellFormed()}${end < line.length ? '…' : ''}`;
}

/** `now` is the file's present path. */
export function changeLine(change: PastChange, now: string | null): string {
  const { kind, path, from, added, removed, undoneBy, kept, uncertain } = change;
  const facts = [
    added + removed > 0 && `+${added} -${removed}`,
    undoneBy && (kept ? 'partly undone' : 'undone'),
    uncertain && 'while a command ran, so possibly not by you',
    now !== null && now !== path && now !== from && kind !== 'deleted' && `now ${now}`,
  ].filter(Boolean);
  return `- ${kind}: ${from ? `${from} → ` : ''}${path}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}`;
}

export const turnHeading = (at: number, chat: string, asked?: string): string =>
  `${localTime(at)}, ${chat}${asked ? `: ${JSON.stringify(excerpt(asked, 100))}` : ''}`;

export const exchangeText = (chatId: string, { at, asked, answered }: Exchange): string =>
  `${turnHeading(at, `chat ${shortId(chatId)}`)}\nUser: ${asked}\nYou: ${answered}`;
