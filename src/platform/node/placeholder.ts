import type { Stats } from 'node:fs';

/** Some disks keep a file this small inside its inode, so it has no blocks although it is there. */
const INLINE_BYTES = 4096;

/** iCloud and OneDrive leave stand-ins for files. Linux's disks have other reasons to report no blocks. */
export const mayHavePlaceholders = (): boolean => process.platform !== 'linux';

/** A cloud drive's stand-in for a file. Reading downloads it, which can take seconds, so it is never read synchronously. */
export const isPlaceholder = (stats: Stats): boolean =>
  mayHavePlaceholders() && stats.blocks === 0 && stats.size > (process.platform === 'win32' ? INLINE_BYTES : 0);
