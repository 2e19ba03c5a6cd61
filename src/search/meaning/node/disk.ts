import { constants, existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Http } from '../../../network/http';
import { appDataDir } from '../../../platform/node/app-data';
import { createQueue } from '../../../platform/queue';
import { cacheIn } from '../../node/cache';
import type { MeaningDisk } from '../meaning';
import { MODEL_NAME, MODEL_REVISION, TOKENIZER, WEIGHTS } from '../model/files';
import { download, hubUrl, isIntact } from './download';

const PROGRESS_STEP_BYTES = 2 ** 20;

const modelsFolder = (): string => join(appDataDir(), 'models');

const modelPath = (folder: string, name: string): string =>
  join(folder ? folder.replace(/^~(?=[\\/])/, homedir) : join(modelsFolder(), MODEL_REVISION), name);

/** `indexFolder` is the vault's own. The model is shared by all vaults. */
export function createMeaningDisk(indexFolder: string, http: Http): MeaningDisk {
  const [vectorsFolder, notesFolder] = [join(indexFolder, 'vectors'), join(indexFolder, 'passages')];
  const [vectors, notes] = [cacheIn(vectorsFolder), cacheIn(notesFolder)];
  // A record is erased and used again, so the order of writes matters.
  const enqueue = createQueue();
  return {
    async prepareModel(folder, onProgress, signal) {
      let [done, reported] = [0, -Infinity];
      const report = (bytes: number): void => {
        if (Math.abs(done + bytes - reported) >= PROGRESS_STEP_BYTES) onProgress((reported = done + bytes));
      };
      for (const file of [TOKENIZER, WEIGHTS]) {
        const path = modelPath(folder, file.name);
        if (!(await isIntact(path, file))) {
          if (folder) return path;
          onProgress((reported = done));
          await download({
            url: hubUrl(MODEL_NAME, MODEL_REVISION, file.name),
            path,
            file,
            http,
            onProgress: report,
            signal,
          });
        }
        done += file.size;
      }
      return undefined;
    },

    async readModel(folder, name, ranges) {
      const bytes = new Uint8Array(ranges.reduce((sum, [, length]) => sum + length, 0));
      const handle = await open(modelPath(folder, name));
      let end = 0;
      await Promise.all(
        ranges.map(([start, length]) => handle.read(bytes, (end += length) - length, length, start)),
      ).finally(() => handle.close());
      return bytes;
    },

    hasModel: () => Promise.resolve(existsSync(modelsFolder())),
    removeModel: () => rm(modelsFolder(), { recursive: true, force: true }),

    readVectors: (onPart) => enqueue(() => vectors.read(onPart)),

    writeVectors: (patches) =>
      enqueue(async () => {
        if (patches.length === 0) return;
        await mkdir(vectorsFolder, { recursive: true, mode: 0o700 });
        const handle = await open(vectors.file, constants.O_WRONLY | constants.O_CREAT, 0o600);
        try {
          for (const { bytes, offset } of patches) await handle.write(bytes, 0, bytes.length, offset);
        } finally {
          await handle.close();
        }
      }),

    readNotes: (onPart) => enqueue(() => notes.read(onPart)),
    writeNotes: (part) => enqueue(() => notes.write(part)),

    clear: () =>
      enqueue(async () => {
        for (const folder of [vectorsFolder, notesFolder]) await rm(folder, { recursive: true, force: true });
      }),
  };
}
