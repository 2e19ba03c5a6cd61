/** A file from outside the vault that came with a message. It has no path, so its readings bear one that no file can. */
import type { Reading } from './anchor';

const PREFIX = 'attachment:/';
/** It is searched whole for each sentence that cites it. */
const MAX_SEARCHED_LENGTH = 100_000;

/** Undefined for a file of the vault. */
export const attachmentName = (path: string): string | undefined =>
  path.startsWith(PREFIX) ? path.slice(PREFIX.length) : undefined;

export function readingAttached({ name, text }: { name: string; text?: string }, at: number): Reading {
  const path = PREFIX + name;
  if (!text || text.length > MAX_SEARCHED_LENGTH) return { path, at, passages: [] };
  return { path, at, passages: [{ path, text, lines: [1, text.split('\n').length] }] };
}
