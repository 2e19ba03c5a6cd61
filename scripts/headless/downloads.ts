/** Models for tests and benchmarks, kept in the system's temporary folder between runs. */
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createHttp } from '../../src/network/node/http';
import { MODEL_NAME, MODEL_REVISION, TOKENIZER, WEIGHTS, type PinnedFile } from '../../src/search/meaning/model/files';
import { download, hubUrl, isIntact } from '../../src/search/meaning/node/download';

export const DOWNLOADS = join(tmpdir(), 'consilience-models');

/** Returns the folder that holds the files. */
export async function fetchFiles(model: string, revision: string, files: PinnedFile[]): Promise<string> {
  const folder = join(DOWNLOADS, revision);
  const { signal } = new AbortController();
  for (const file of files) {
    const [path, url] = [join(folder, file.name), hubUrl(model, revision, file.name)];
    if (!(await isIntact(path, file))) await download({ url, path, file, signal, http: createHttp(), onProgress() {} });
  }
  return folder;
}

export const fetchModel = (): Promise<string> => fetchFiles(MODEL_NAME, MODEL_REVISION, [TOKENIZER, WEIGHTS]);
