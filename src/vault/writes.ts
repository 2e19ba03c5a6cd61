import { sameBytes } from '../text/file-text';

/** A write that fails leaves the old bytes. One that a crash interrupts is rolled back at the next start. */
export interface Writes {
  /** False, with nothing written, when the file does not hold `before`; null stands for no file. Creates parent folders. */
  replace(path: string, before: Uint8Array | null, after: Uint8Array): Promise<boolean>;
  /** Gives the same protection to a write that Obsidian is about to make. Null when the file does not hold `before`. */
  beginWrite(path: string, before: Uint8Array | null, after: Uint8Array): Promise<string | null>;
  endWrite(id: string, failed: boolean): Promise<void>;
}

/**
 * Whether a write that was cut short, be it ours or one that first empties the file, can have left `now`. A power cut
 * can leave either length, and zeros where the disk had not been written yet.
 */
export function isTorn(before: Uint8Array | null, after: Uint8Array, now: Uint8Array): boolean {
  if (sameBytes(now, before) || sameBytes(now, after)) return false;
  if (sameBytes(now, after.subarray(0, now.length))) return true;
  const fits = now.length === after.length || now.length >= (before?.length ?? 0);
  return fits && now.every((byte, at) => byte === before?.[at] || byte === after[at] || byte === 0);
}
