import { closeSync, existsSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import { isOutside, type Operation, sameContent } from '../store';
import { tallyAddresses } from './addresses';
import { BLOCK_BYTES, blockReader, looseFolder, packBlock } from './blobs';
import { scanVault, type OpenStore } from './capture';
import { type Entry, isText, type Limits, withinBudget } from './entry';
import { encodeFrame, newHeader } from './frames';
import type { Block, StoredOperation, StoreIndex, LogRecord } from './store-index';
import { isRunning } from './lock';
import { flushFile, flushFolder, type StoreLog, type OpenLog, writeAll } from './log';

/** The store has no turns, so a chat's operations this close to its latest one count as the latest turn. */
const TURN_MS = 3600_000;
/** The log is rewritten once this share of it is garbage. */
const WASTE_SHARE = 0.25;
const WASTE_BYTES = 1e6;
/** A generous figure for what a manifest entry, a blob's address or a delta takes in the log. */
const RECORD_BYTES = 200;

/** Undoing a move needs no content, so none is kept for a moved private note. */
const hashesOf = (index: StoreIndex, { deltas }: Operation): string[] =>
  deltas
    .filter(({ path, before, after }) => !sameContent(before, after) || !index.isPrivate(path))
    .flatMap(({ before, after }) => [before, after])
    .flatMap((state) => (state.kind === 'file' && state.hash) || []);

async function baselineOf(index: StoreIndex, limits: Limits): Promise<Set<string>> {
  const hashes = new Set<string>();
  const binaries: { size: number; hash: string | null }[] = [];
  for (const [path, entry] of index.entries) {
    if (shouldYield()) await yieldToUi();
    if (entry.kind !== 'file' || isOutside(path) || index.isPrivate(path)) continue;
    if (!isText(path)) binaries.push(entry);
    else if (entry.hash && entry.size < limits.fileBytes) hashes.add(entry.hash);
  }
  for (const { hash } of withinBudget(binaries, limits)) if (hash) hashes.add(hash);
  return hashes;
}

/** The operations within the limits, oldest first. Adds their contents to `live`. */
function retain(index: StoreIndex, live: Set<string>, limits: Limits): StoredOperation[] {
  const { operations, blobs } = index;
  const newestFirst = [...operations.values()].reverse();
  const latest = newestFirst[0]?.operation;
  let bytes = 0;
  const kept = newestFirst.filter(({ operation }) => {
    const own = new Set(hashesOf(index, operation).filter((hash) => !live.has(hash)));
    for (const hash of own) bytes += blobs.get(hash)?.size ?? 0;
    const inLatestTurn = operation.chatId === latest?.chatId && latest.time - operation.time < TURN_MS;
    if (!inLatestTurn && (bytes > limits.historyBytes || Date.now() - operation.time > limits.historyMs)) return false;
    for (const hash of own) live.add(hash);
    return true;
  });
  return kept.reverse();
}

export async function tidy(store: OpenStore): Promise<void> {
  // A note that has been moved to a private place is still listed under its old path.
  if (await store.log.read(({ index }) => index.mustPurge && !index.pending && index.privatePaths?.size))
    await scanVault(store, { strict: false, background: true }, null);
  await tallyAddresses(store.log);
  await purge(store);
}

/** Removes unreferenced data, without scanning the vault. */
export function purge(store: Pick<OpenStore, 'log' | 'limits'>): Promise<void> {
  return store.log.use(async (log) => {
    const { index } = log;
    if (index.pending || index.untallied.size > 0) return;
    const live = await baselineOf(index, store.limits);
    const kept = retain(index, live, store.limits);
    const due = index.mustPurge || kept.length < index.operations.size || (await isWasteful(store.log, live, kept));
    if (due) await rewrite(store.log, log, live, kept);
    sweep(store.log, (hash) => index.blobs.has(hash) && (!due || live.has(hash)));
  });
}

async function isWasteful(log: StoreLog, live: Set<string>, kept: StoredOperation[]): Promise<boolean> {
  const { blobs, entries } = log.index;
  let total = log.size;
  let needed = RECORD_BYTES * kept.reduce((sum, { operation }) => sum + 2 * operation.deltas.length, entries.size);
  for (const [hash, { size, block }] of blobs) {
    if (shouldYield()) await yieldToUi();
    if (!block) total += size;
    if (live.has(hash)) needed += block ? (block.extent.length * size) / Math.max(1, block.size) : size;
  }
  return total - needed > Math.max(WASTE_BYTES, WASTE_SHARE * needed);
}

/** Writes a new log beside the old one, and swaps it in once it is durable. */
async function rewrite(
  { path, folder }: StoreLog,
  log: OpenLog,
  live: Set<string>,
  kept: StoredOperation[],
): Promise<void> {
  log.write();
  const fd = openSync(`${path}.new`, 'w', 0o600);
  try {
    let size = 0;
    const append = (bytes: Buffer): void => {
      writeAll(fd, bytes, size);
      size += bytes.length;
    };
    try {
      append(newHeader());
      for await (const [record, data] of liveRecords(log, live, kept)) {
        append(encodeFrame(record, data));
        await yieldToUi();
      }
    } finally {
      closeSync(fd);
    }
    await flushFile(`${path}.new`);
    log.close();
    renameSync(`${path}.new`, path);
    await flushFolder(folder);
  } finally {
    rmSync(`${path}.new`, { force: true });
  }
}

async function* liveRecords(
  log: OpenLog,
  live: Set<string>,
  kept: StoredOperation[],
): AsyncGenerator<[LogRecord, Buffer?]> {
  yield* liveBlobs(log, live);
  let entries: [string, Entry][] = [];
  for (const seen of log.index.entries) {
    if (isOutside(seen[0]) || entries.push(seen) < 500) continue;
    yield [{ type: 'seen', entries }];
    entries = [];
  }
  yield [{ type: 'seen', entries }];
  const { privatePaths, addresses } = log.index;
  if (privatePaths) yield [{ type: 'withhold', paths: [...privatePaths] }];
  yield [{ type: 'tally', operations: [], counts: [...addresses].filter(([, notes]) => notes !== 0) }];
  for (const { operation, chats, reported } of kept)
    yield [{ type: 'end', operation, chats: [...chats], reported, tallied: true }];
}

/** A block that is wholly in use is copied as it is; the others are packed anew. */
async function* liveBlobs(log: OpenLog, live: Set<string>): AsyncGenerator<[LogRecord, Buffer?]> {
  const blocks = new Map<Block, string[]>();
  for (const [hash, { block, size }] of log.index.blobs) {
    if (shouldYield()) await yieldToUi();
    if (!live.has(hash)) continue;
    if (!block) yield [{ type: 'loose', hash, size }];
    else if (!blocks.get(block)?.push(hash)) blocks.set(block, [hash]);
  }
  const read = blockReader(log);
  let [batch, batchBytes]: [[string, Buffer][], number] = [[], 0];
  for (const [block, hashes] of blocks) {
    await yieldToUi();
    if (hashes.length === block.blobs.length) {
      yield [{ type: 'block', blobs: block.blobs }, log.data(block.extent)];
      continue;
    }
    for (const hash of hashes) {
      const bytes = read(hash);
      if (bytes) batch.push([hash, bytes]);
      batchBytes += bytes?.length ?? 0;
    }
    if (batchBytes < BLOCK_BYTES) continue;
    yield packBlock(batch);
    [batch, batchBytes] = [[], 0];
  }
  if (batch.length > 0) yield packBlock(batch);
}

/** Removes the large files that nothing refers to, and what killed processes left. */
function sweep(log: StoreLog, inUse: (hash: string) => boolean): void {
  rmSync(`${log.path}.new`, { force: true });
  if (!existsSync(looseFolder(log))) return;
  for (const name of readdirSync(looseFolder(log))) {
    const keep = name.endsWith('.new') ? isRunning(Number.parseInt(name, 10)) : inUse(name);
    if (!keep) rmSync(join(looseFolder(log), name), { force: true });
  }
}
