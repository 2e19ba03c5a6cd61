import { randomUUID } from 'node:crypto';
import { constants, renameSync } from 'node:fs';
import { chmod, copyFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deflateRaw, deflateRawSync, inflateRawSync } from 'node:zlib';
import { tryOr } from '../../platform/errors';
import { sha256, sha256OfFile } from '../../platform/node/file-hash';
import { yieldToUi } from '../../platform/yield-to-ui';
import type { Block, BlockRecord } from './store-index';
import { flushFile, flushFolder, type StoreLog, type LogView, type OpenLog } from './log';

/** A block is closed at this size, so that reading one note back stays cheap. */
export const BLOCK_BYTES = 64 * 1024;
const SAMPLE_BYTES = 2048;

export const looseFolder = (log: StoreLog): string => join(log.folder, 'large');

/** Pictures and recordings are compressed already, and deflating them again is slow. */
function isIncompressible(bytes: Buffer): boolean {
  const sample = bytes.subarray(bytes.length >> 1, (bytes.length >> 1) + SAMPLE_BYTES);
  return sample.length === SAMPLE_BYTES && deflateRawSync(sample).length >= SAMPLE_BYTES;
}

export async function packBlock(blobs: [string, Uint8Array][]): Promise<[BlockRecord, Buffer]> {
  const whole = Buffer.concat(blobs.map(([, bytes]) => bytes));
  // Small blocks are deflated synchronously and in one chunk, because the thread pool costs more than it saves.
  const options = { level: isIncompressible(whole) ? 0 : 1, chunkSize: whole.length + 1024 };
  const data =
    whole.length < BLOCK_BYTES ? deflateRawSync(whole, options) : await promisify(deflateRaw)(whole, options);
  return [{ type: 'block', blobs: blobs.map(([hash, bytes]) => [hash, bytes.length]) }, data];
}

export async function saveBlobs(log: OpenLog, blobs: Iterable<[string, Uint8Array]>): Promise<void> {
  const blocks: [string, Uint8Array][][] = [];
  let filled = BLOCK_BYTES;
  for (const [hash, bytes] of blobs) {
    if (log.index.blobs.has(hash)) continue;
    if (filled >= BLOCK_BYTES) {
      blocks.push([]);
      filled = 0;
    }
    blocks.at(-1)?.push([hash, bytes]);
    filled += bytes.length;
  }
  for (const packed of await Promise.all(blocks.map(packBlock))) log.add(...packed);
}

/** Clones the file where the disk can. The log stays free for others during the copy. */
export async function saveLoose(log: StoreLog, source: string, hash: string, size: number): Promise<void> {
  const copy = join(looseFolder(log), `${process.pid}.${randomUUID()}.new`);
  try {
    await mkdir(looseFolder(log), { recursive: true, mode: 0o700 });
    await copyFile(source, copy, constants.COPYFILE_FICLONE);
    await chmod(copy, 0o600);
    await flushFile(copy);
    await log.use(async (open) => {
      renameSync(copy, join(looseFolder(log), hash));
      await flushFolder(looseFolder(log));
      open.add({ type: 'loose', hash, size });
    });
  } finally {
    await rm(copy, { force: true });
  }
}

/** Reads blobs out of blocks, inflating a block once for a run of its blobs. Null for what fails its hash. */
export function blockReader(log: LogView): (hash: string) => Buffer | null {
  let last: { block: Block; bytes: Buffer } | undefined;
  return (hash) => {
    const { block, offset = 0, size = 0 } = log.index.blobs.get(hash) ?? {};
    if (!block) return null;
    if (last?.block !== block) last = { block, bytes: inflate(log.data(block.extent), block.size) };
    const bytes = last.bytes.subarray(offset, offset + size);
    return sha256(bytes) === hash ? bytes : null;
  };
}

function inflate(data: Buffer, size: number): Buffer {
  return tryOr(Buffer.alloc(0), () => inflateRawSync(data, { chunkSize: size + 1024 }));
}

export async function readBlob(log: StoreLog, hash: string): Promise<Uint8Array | null> {
  const packed = await log.read((open) => blockReader(open)(hash));
  if (packed) return new Uint8Array(packed);
  if (!(await checkBlobs(log, [hash]))[0]) return null;
  return new Uint8Array(await readFile(join(looseFolder(log), hash)));
}

/** Whether each blob exists and matches its hash. Damaged ones are dropped, so that they can be saved again. */
export async function checkBlobs(log: StoreLog, hashes: string[]): Promise<boolean[]> {
  const damaged: string[] = [];
  const loose: string[] = [];
  await log.read(async (open) => {
    const read = blockReader(open);
    for (const hash of new Set(hashes)) {
      await yieldToUi();
      const blob = open.index.blobs.get(hash);
      if (blob && !blob.block) loose.push(hash);
      else if (blob && !read(hash)) damaged.push(hash);
    }
  });
  for (const hash of loose) {
    if ((await sha256OfFile(join(looseFolder(log), hash)).catch(() => null)) !== hash) damaged.push(hash);
  }
  if (damaged.length > 0) await log.use((open) => open.add({ type: 'damaged', hashes: damaged }));
  return hashes.map((hash) => log.index.blobs.has(hash));
}
