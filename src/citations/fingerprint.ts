/** A hash of each line tells where a passage stood among the others, and keeps no text that the model was not given. */
import { shortHash } from '../text/short-hash';
import type { Reading, Surroundings } from './anchor';

const HASH_LENGTH = 5;
const BLANK = '.';
const ENTRY = new RegExp(`\\${BLANK}|\\w{${HASH_LENGTH}}`, 'g');

/** Blind to indentation, line endings and Unicode form. Empty for a blank line. */
export function lineHash(line: string): string {
  const text = line.trim().normalize();
  return text && shortHash(text).toString(36).padStart(HASH_LENGTH, '0').slice(-HASH_LENGTH);
}

export const fingerprintOf = (text: string): string =>
  text
    .split('\n')
    .map((line) => lineHash(line) || BLANK)
    .join('');

/** By line from 0. Without a fingerprint, only the lines that were given have one. */
function hashesOf({ fingerprint, passages }: Reading): string[] {
  if (fingerprint) return (fingerprint.match(ENTRY) ?? []).map((hash) => (hash === BLANK ? '' : hash));
  const hashes: string[] = [];
  for (const { lines, text } of passages)
    if (lines) text.split('\n').forEach((line, index) => (hashes[lines[0] - 1 + index] = lineHash(line)));
  return hashes;
}

export function surroundingsOf(reading: Reading, [first, last]: [number, number]): Surroundings {
  const hashes = hashesOf(reading);
  const part = (start: number, end?: number): string[] => hashes.slice(start, end).filter(Boolean);
  return {
    before: part(0, first - 1),
    own: part(first - 1, last),
    after: part(last),
    ...(!reading.fingerprint && { partial: true }),
  };
}
