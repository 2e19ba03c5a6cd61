import { constants } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { clearTimeout, setTimeout } from 'node:timers';
import { fetchOver } from '../../../network/fetch';
import type { Http } from '../../../network/http';
import { sha256OfFile } from '../../../platform/node/file-hash';
import type { PinnedFile } from '../model/files';

const MAX_REDIRECTS = 5;
/** A connection that brings nothing for this long has been lost. */
const STALL_MS = 60_000;

interface Download {
  url: string;
  path: string;
  file: PinnedFile;
  http: Http;
  /** How many of the file's bytes are on disk. */
  onProgress(bytes: number): void;
  signal: AbortSignal;
}

/** `HF_ENDPOINT` names a mirror, as it does for Hugging Face's own tools. */
export const hubUrl = (model: string, revision: string, name: string): string =>
  `${process.env.HF_ENDPOINT?.replace(/\/$/, '') || 'https://huggingface.co'}/${model}/resolve/${revision}/${name}`;

const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

export const isIntact = async (path: string, { size, sha256 }: PinnedFile): Promise<boolean> =>
  (await sizeOf(path)) === size && (await sha256OfFile(path)) === sha256;

async function request(http: Http, url: string, from: number, signal: AbortSignal): Promise<Response> {
  for (let redirects = 0; ; redirects++) {
    const response = await fetchOver(http)(url, { headers: from > 0 ? { range: `bytes=${from}-` } : {}, signal });
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (response.ok && !isPage) return response;
    await response.body?.cancel();
    if (response.ok)
      throw new Error(`${new URL(url).host} answered with a web page. The network may need you to sign in.`);
    const location = response.headers.get('location');
    if (!location || redirects === MAX_REDIRECTS) throw new Error(`${new URL(url).host} answered ${response.status}.`);
    url = new URL(location, url).href;
  }
}

/** Each byte is written at its own place, so two windows that download at once do each other no harm. */
async function fetchRest({ url, file, http, ...download }: Download, draft: string, from: number): Promise<void> {
  const stall = new AbortController();
  const handle = await open(draft, constants.O_WRONLY | constants.O_CREAT);
  const deadline = setTimeout(() => stall.abort(), STALL_MS);
  try {
    const response = await request(http, url, from, AbortSignal.any([download.signal, stall.signal]));
    const reader = response.body?.getReader();
    // A server that knows no ranges sends the whole file.
    let position = response.status === 206 ? from : 0;
    for (let chunk; position < file.size && (chunk = (await reader?.read())?.value);) {
      position += (await handle.write(chunk, 0, chunk.length, position)).bytesWritten;
      download.onProgress(position);
      deadline.refresh();
    }
    if (position < file.size) throw new Error(`${new URL(url).host} sent only a part of ${file.name}.`);
  } finally {
    clearTimeout(deadline);
    stall.abort();
    await handle.close();
  }
}

/** Goes on from what an earlier try left. The file gets its name only once its hash is right. */
export async function download(options: Download): Promise<void> {
  const { path, file, signal } = options;
  const draft = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  for (let size; (size = await sizeOf(draft)) < file.size;) {
    try {
      await fetchRest(options, draft, size);
      break;
    } catch (error) {
      if (signal.aborted || (await sizeOf(draft)) <= size) throw error;
    }
  }
  try {
    if (!(await isIntact(draft, file))) throw new Error(`The download of ${file.name} has the wrong hash.`);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    // Another window may have finished first.
    if (!(await isIntact(path, file))) throw error;
  }
}
