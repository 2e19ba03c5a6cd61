/** What is written stays in the system's memory for a while, and a power cut loses any part of it, in any order. */
import fs from 'node:fs';

/** Windows flushes only what is open for writing, and so no folder. */
const FLAGS = process.platform === 'win32' ? 'r+' : fs.constants.O_RDONLY | fs.constants.O_NONBLOCK;

/** For files and folders that may be gone, or on a disk that cannot flush them, where nothing more can be done. */
export async function tryFlush(paths: Iterable<string>): Promise<void> {
  const flush = async (path: string): Promise<void> => {
    const file = await fs.promises.open(path, FLAGS);
    await file.sync().finally(() => file.close());
  };
  await Promise.allSettled([...new Set(paths)].map(flush));
}

export function tryFlushSync(paths: string[]): void {
  for (const path of paths) {
    let file: number | undefined;
    try {
      fs.fsyncSync((file = fs.openSync(path, FLAGS)));
    } catch {
      // As for `tryFlush`.
    } finally {
      if (file !== undefined) fs.closeSync(file);
    }
  }
}
