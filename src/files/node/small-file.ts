import { closeSync, constants, lstatSync, openSync, readSync } from 'node:fs';
import { isPlaceholder, mayHavePlaceholders } from '../../platform/node/placeholder';

/** Up to this size, a file is read synchronously. */
export const SMALL_BYTES = 2 ** 16;

const buffer = Buffer.alloc(SMALL_BYTES);

/**
 * Reads with as few system calls as can be, into a buffer that the next call overwrites. Nothing for a file that is
 * large, in the cloud, a symlink or a pipe, or that cannot be read.
 */
export function readIfSmall(location: string): Buffer | undefined {
  let file: number | undefined;
  try {
    if (mayHavePlaceholders()) {
      const stats = lstatSync(location);
      if (!stats.isFile() || isPlaceholder(stats)) return undefined;
    }
    file = openSync(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    for (let length = 0; length < SMALL_BYTES;) {
      const count = readSync(file, buffer, length, SMALL_BYTES - length, length);
      if (count === 0) return buffer.subarray(0, length);
      length += count;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
