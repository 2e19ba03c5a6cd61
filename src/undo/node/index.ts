import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, nameOf } from '../../paths';
import { isWithinAny } from '../../paths/ancestors';
import { appDataDir } from '../../platform/node/app-data';
import { sha256 } from '../../platform/node/file-hash';
import { tryFlush } from '../../platform/node/flush';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import type { VaultLocation } from '../../vault/disk';
import { TRASH } from '../../vault/place';
import { type CheckpointStore, isOutside, type Intent, type Operation, type PathSnapshot, UNSCANNED } from '../store';
import { addedAddresses, giveAddresses, countNotesWithAddress, tallyAddresses } from './addresses';
import { checkBlobs, readBlob, saveBlobs } from './blobs';
import { beginChange, beginUndo, observe, scanPaths, scanVault, type OpenStore } from './capture';
import { opaqueFolderState, type Limits, LIMITS, stateOf } from './entry';
import { put, rename } from './files';
import type { StoreIndex } from './store-index';
import { locateStore } from './location';
import { acquireLock } from './lock';
import { StoreLog, type LogView, type OpenLog } from './log';
import { findLookalikes } from './lookalikes';
import { purge, tidy } from './tidy';
import { VaultTree } from './tree';
import { addressesSince, notSavedAhead, watchAddresses } from './unsaved';

async function openStore({ vaultRoot, configDir }: VaultLocation, stores: string, limits: Limits): Promise<OpenStore> {
  mkdirSync(stores, { recursive: true, mode: 0o700 });
  const root = realpathSync.native(vaultRoot);
  const tree = new VaultTree(root, configDir, realpathSync.native(stores));
  const { folder, leftBehind } = await locateStore(stores, root);
  if (leftBehind) await dropBaseline(new StoreLog(leftBehind), limits).catch(() => undefined);
  return { tree, limits, log: new StoreLog(folder) };
}

/** An abandoned store is not told when notes become private, so it must not keep copies. */
async function dropBaseline(log: StoreLog, limits: Limits): Promise<void> {
  await tallyAddresses(log);
  await log.use((open) => logPrivatePaths(open, ['']));
  await purge({ log, limits });
}

function logPrivatePaths(log: OpenLog, paths: string[]): void {
  const { privatePaths, blobs } = log.index;
  const grows = !privatePaths || paths.some((path) => !isWithinAny(path, privatePaths));
  if (grows && blobs.size > 0) log.add({ type: 'purge' });
  if (grows || paths.length !== privatePaths.size || !paths.every((path) => privatePaths.has(path)))
    log.add({ type: 'withhold', paths });
}

/** A flush can take 20 ms, so the files of a larger operation are left to the system. The log has both versions. */
const MAX_FLUSHED = 64;

async function flushChanged(tree: VaultTree, { deltas }: Operation): Promise<void> {
  if (deltas.length > MAX_FLUSHED) return;
  const files = deltas.flatMap(({ path, after }) => (after.kind === 'file' ? tree.absolute(path) : []));
  const folders = deltas.flatMap(({ path, from = path }) => [path, from]).map((path) => dirname(tree.absolute(path)));
  await tryFlush([...files, ...folders]);
}

const pathsSavedFor = (intent: Intent): string[] =>
  intent.work === 'undo' ? intent.deltas.map(({ path }) => path) : intent.scan ? [] : intent.paths;

/**
 * Touches the disk only on first use. `dispose` stops the baseline and gives up the write lock. `isCheckpointed` says
 * whether the operation in progress has made a file's earlier state durable.
 */
export function createCheckpointStore(
  options: VaultLocation,
  limits: Limits = LIMITS,
): CheckpointStore & { dispose(): Promise<void>; isCheckpointed: (path: string) => boolean } {
  const stores = join(appDataDir(), 'checkpoints');
  const disposal = new AbortController();
  let opening: Promise<OpenStore> | undefined;
  let lastRead: { index?: object; version: number } = { version: 0 };
  let checkpointed = new Set<string>();
  let baseline: { stop: AbortController; done: Promise<void> } | undefined;

  const open = (): Promise<OpenStore> => {
    opening ??= openStore(options, stores, limits);
    opening.catch(() => (opening = undefined));
    return opening;
  };
  const use = async <T>(task: (log: OpenLog) => T | Promise<T>): Promise<T> => (await open()).log.use(task);
  const read = async <T>(task: (log: LogView) => T): Promise<T> => (await open()).log.read(task);
  const stopBaseline = async (): Promise<void> => {
    baseline?.stop.abort();
    await baseline?.done.catch(() => undefined);
  };

  return {
    async holdLock(onHeld, signal) {
      disposal.signal.throwIfAborted();
      const release = await acquireLock(join((await open()).log.folder, 'write-lock'), signal);
      await holdUntilAborted([signal, disposal.signal], onHeld).finally(release);
    },
    async buildBaseline() {
      await stopBaseline();
      const stop = new AbortController();
      const scan = { strict: true, background: true, signal: stop.signal };
      if (disposal.signal.aborted) return;
      baseline = { stop, done: open().then((store) => scanVault(store, scan, 'baseline')) };
      await baseline.done.catch((error: unknown) => {
        if (!stop.signal.aborted) throw error;
      });
    },
    setPrivatePaths: (paths) => use((log) => logPrivatePaths(log, paths)),
    recordMetadata: async (paths) => scanPaths(await open(), paths, { strict: false, background: true }, () => null),
    needsTidy: () => read(({ index }) => index.mustPurge),
    async begin(intent, signal) {
      if (intent.work === 'change' && intent.scan) await stopBaseline();
      await (intent.work === 'undo' ? beginUndo(await open(), intent) : beginChange(await open(), intent, signal));
      checkpointed = new Set(pathsSavedFor(intent));
    },
    isCheckpointed: (path) => checkpointed.has(path),
    pending: () => read(({ index }) => index.pending?.intent ?? null),
    async observe() {
      const pending = await read(({ index }) => index.pending);
      if (pending?.intent.work !== 'change') throw new Error('The checkpoint was removed while the change was made.');
      return observe(await open(), pending.intent, pending.trash);
    },
    async end(operation) {
      checkpointed.clear();
      // Until the operation has ended, the next start mends what a power cut left of its files.
      await flushChanged((await open()).tree, operation);
      await use(async (log) => {
        log.add({ type: 'end', operation, chats: [operation.chatId], reported: !operation.outcome });
        // The change has happened and must be reported. If it cannot be written now, the next `begin` fails instead.
        await log.flush().catch(() => undefined);
      });
    },
    takeRecovered: () =>
      use((log) => {
        const fresh = [...log.index.operations.values()].filter(({ reported }) => !reported);
        if (fresh.length > 0) log.add({ type: 'reported' });
        return fresh.map(({ operation }) => operation);
      }),
    history: (deltaIds) =>
      read(({ index }) => {
        const all = operationsOf(index);
        const first = deltaIds ? all.findIndex(holdsAny(deltaIds)) : 0;
        return first < 0 ? [] : all.slice(first);
      }),
    async snapshot(paths) {
      const store = await open();
      await scanPaths(store, new Set(paths), { strict: false, shallow: true, private: true }, () => 'small');
      return paths.map((path) => snapshotOf(store, path));
    },
    find: async (nodes) => find(await open(), nodes),
    findLookalikes: async (lost) => findLookalikes(await open(), lost),
    read: async (hash) => readBlob((await open()).log, hash),
    hasBlobs: (hashes) => read(({ index }) => hashes.map((hash) => index.blobs.has(hash))),
    verifyBlobs: async (hashes) => checkBlobs((await open()).log, hashes),
    async save(bytes) {
      const hash = sha256(bytes);
      await checkBlobs((await open()).log, [hash]);
      await use((log) => saveBlobs(log, [[hash, bytes]]));
      return hash;
    },
    countNotesWithAddress: async (address) => countNotesWithAddress((await open()).log, address),
    notSavedAhead: async () => notSavedAhead((await open()).tree, limits),
    async watchAddresses() {
      const { log, tree } = await open();
      const written = await watchAddresses(tree);
      return async () => giveAddresses(log, await written());
    },
    async countAddressesSince(time) {
      const { log, tree } = await open();
      await giveAddresses(log, await addressesSince(tree, time));
    },
    addedAddresses: async () => addedAddresses((await open()).log),
    put: async (change) => put(await open(), change),
    rename: async (from, to) => rename(await open(), from, to),
    share: (deltaIds, chatId) =>
      use((log) => {
        const others = [...log.index.operations.values()].filter(({ chats }) => !chats.has(chatId));
        const operations = others.map(({ operation }) => operation).filter(holdsAny(deltaIds));
        if (operations.length > 0) log.add({ type: 'share', operations: operations.map(({ id }) => id), chatId });
      }),
    forget: (chatId) => use((log) => log.add({ type: 'forget', chatId })),
    tidy: async () => tidy(await open()),
    logVersion: () =>
      read(({ index }) => {
        // A rewritten log gets a new index.
        if (index !== lastRead.index) lastRead = { index, version: lastRead.version + 1 };
        return lastRead.version;
      }),
    async sizeInBytes() {
      const { log } = await open();
      return log.use(({ index }) =>
        [...index.blobs.values()].reduce((sum, b) => sum + (b.block ? 0 : b.size), log.size),
      );
    },
    async dispose() {
      disposal.abort();
      await stopBaseline();
      if (opening) await use((log) => log.write()).catch(() => undefined);
    },
  };
}

const operationsOf = ({ operations }: StoreIndex): Operation[] =>
  [...operations.values()].map(({ operation }) => operation);

function snapshotOf({ log: { index }, tree }: OpenStore, path: string): PathSnapshot {
  const state = stateOf(index.entries.get(path));
  if (state.kind !== 'folder') return { state };
  const node = UNSCANNED.has(nameOf(path)) && tree.nodeAt(path);
  const movedWhole = ({ deltas }: Operation): boolean =>
    deltas.some(({ after }) => after.kind === 'file' && after.node === node);
  return node && operationsOf(index).some(movedWhole)
    ? { state: opaqueFolderState(node) }
    : { state, names: tree.names(path) ?? [] };
}

function holdsAny(deltaIds: string[]): (operation: Operation) => boolean {
  const wanted = new Set(deltaIds);
  return ({ deltas }) => deltas.some(({ id }) => wanted.has(id));
}

async function holdUntilAborted(signals: AbortSignal[], meanwhile: () => void): Promise<void> {
  for (const signal of signals) signal.throwIfAborted();
  let wake = (): void => {};
  await new Promise<void>((resolve) => {
    wake = () => resolve();
    for (const signal of signals) signal.addEventListener('abort', wake);
    meanwhile();
  });
  for (const signal of signals) signal.removeEventListener('abort', wake);
}

async function find(store: OpenStore, nodes: string[]): Promise<(string | null)[]> {
  await scanVault(store, { strict: false, background: true }, null);
  const places = new Map(nodes.map((node): [string, string[]] => [node, []]));
  for (const [path, entry] of store.log.index.entries) {
    if (shouldYield()) await yieldToUi();
    const found = entry.kind === 'file' && entry.node ? places.get(entry.node) : undefined;
    if (found && !isOutside(path) && !isWithin(path, TRASH)) found.push(path);
  }
  return nodes.map((node) => {
    const [path = null, ...others] = places.get(node) ?? [];
    return others.length === 0 ? path : null;
  });
}
