import { createReadStream } from 'node:fs';
import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { appDataDir } from '../../platform/node/app-data';
import { sha256 } from '../../platform/node/file-hash';
import { CACHE_PART_BYTES, type IndexCache } from '../cache';

export const indexFolder = (vaultRoot: string): string =>
  join(appDataDir(), 'index', sha256(resolve(vaultRoot)).slice(0, 32));

export const createIndexCache = (vaultRoot: string): IndexCache => cacheIn(indexFolder(vaultRoot));

export function cacheIn(folder: string): IndexCache & { file: string } {
  // One name, so that the next save overwrites a draft that a crash left behind.
  const [file, draft] = [join(folder, 'index.bin'), join(folder, 'draft.bin')];
  return {
    file,

    async read(onPart) {
      try {
        const { size: total } = await stat(file);
        let offset = 0;
        for await (const chunk of createReadStream(file, { highWaterMark: CACHE_PART_BYTES, end: total - 1 })) {
          const bytes = new Uint8Array(chunk as Buffer);
          onPart({ bytes, offset, total });
          offset += bytes.length;
        }
      } catch {
        // What is missing fails the index's checksum, and it is built again.
      }
    },

    async write({ bytes, offset, total }) {
      if (offset === 0) await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(draft, bytes, { mode: 0o600, flag: offset === 0 ? 'w' : 'a' });
      if (offset + bytes.length === total) await rename(draft, file);
    },
  };
}
