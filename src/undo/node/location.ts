import { randomUUID } from 'node:crypto';
import {
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { copyFile, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { tryOr } from '../../platform/errors';
import { sha256 } from '../../platform/node/file-hash';
import { tryFlush } from '../../platform/node/flush';
import { fileIdOf } from '../../platform/node/stat-cache';
import { OWN_FOLDER } from '../../vault/place';
import { readHeader } from './frames';
import { acquireLock } from './lock';
import { StoreLog } from './log';

/** Which vault a store belongs to. */
interface StoreOwner {
  id: string;
  root: string;
  node?: string;
  /** Set once another folder, such as a restored backup, has taken the vault's path and with it the store. */
  firstNode?: string;
}

interface KnownStore {
  folder: string;
  was: StoreOwner;
}

const OWNER_FILE = 'vault.json';
const ID_FILE = 'vault-id';
/** Long enough for a vault on a disk that is rarely plugged in. */
const ORPHAN_MS = 90 * 24 * 3600_000;

export interface Location {
  folder: string;
  /** The store that `folder` was just copied from, if no vault is known to use that. */
  leftBehind?: string;
}

/**
 * Finds the store for the vault at the real path `root`. A vault moved within its disk keeps its store, and a copy
 * whose original still exists gets an empty one. A vault on another disk could be a backup, so it gets a copy of the
 * store.
 */
export async function locateStore(stores: string, root: string): Promise<Location> {
  const release = await acquireLock(join(stores, 'lock'));
  try {
    const owner: StoreOwner = { id: idOf(root) ?? assignId(root), root, node: nodeAt(root) };
    const known = readdirSync(stores).flatMap((name): KnownStore[] => {
      const was = ownerOf(join(stores, name));
      return was ? [{ folder: join(stores, name), was }] : [];
    });
    const related = known.filter(({ was }) => was.id === owner.id).sort((a, b) => lastUse(b) - lastUse(a));
    const found =
      related.find(({ was }) => was.node && was.node === owner.node && (was.root === root || !isInPlace(was))) ??
      related.find(({ was }) => was.root === root) ??
      // Sync or a clean-up replaced the id, but it is the same folder.
      known.find(({ was }) => was.root === root && was.node === owner.node);
    const location = found ?? (await createStore(stores, owner, related));
    const firstNode = found?.was.firstNode ?? (found && found.was.node !== owner.node ? found.was.node : undefined);
    const record = JSON.stringify({ ...owner, firstNode });
    if (JSON.stringify(found?.was) !== record) {
      writeFileSync(join(location.folder, `${OWNER_FILE}.new`), record);
      renameSync(join(location.folder, `${OWNER_FILE}.new`), join(location.folder, OWNER_FILE));
      // Without these, the store would not be found after a power cut.
      const id = [join(root, OWN_FOLDER, ID_FILE), join(root, OWN_FOLDER), root];
      await tryFlush([join(location.folder, OWNER_FILE), location.folder, stores, dirname(stores), ...id]);
    }
    for (const store of known) if (store !== found) await removeIfOrphaned(store.folder, store.was);
    return location;
  } finally {
    release();
  }
}

async function createStore(stores: string, { id, root, node }: StoreOwner, related: KnownStore[]): Promise<Location> {
  const named = join(stores, sha256(`${id}\n${root}`).slice(0, 16));
  const folder = ownerOf(named) ? join(stores, randomUUID()) : named;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const displaced = related.find(({ was }) => node && was.firstNode === node);
  const origin = displaced ?? related.find(({ was }) => idOf(was.root) !== id);
  if (!origin) return { folder };
  // Under the lock, so that the log is not rewritten meanwhile.
  await new StoreLog(origin.folder).use(async () => {
    const large = join(origin.folder, 'large');
    mkdirSync(join(folder, 'large'), { recursive: true, mode: 0o700 });
    for (const name of ['log', ...(existsSync(large) ? readdirSync(large).map((each) => join('large', each)) : [])]) {
      await copyFile(join(origin.folder, name), join(folder, name), constants.COPYFILE_FICLONE);
      await tryFlush([join(folder, name)]);
    }
  });
  return { folder, ...(!displaced && { leftBehind: origin.folder }) };
}

function nodeAt(root: string): string | undefined {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats && fileIdOf(stats);
}

const isInPlace = ({ id, root, node }: StoreOwner): boolean => idOf(root) === id && nodeAt(root) === node;

const lastUse = ({ folder }: KnownStore): number =>
  statSync(join(folder, 'log'), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A store holds copies of notes, so it is removed once its vault has long been gone. */
async function removeIfOrphaned(folder: string, owner: StoreOwner): Promise<void> {
  const log = join(folder, 'log');
  try {
    if (Date.now() - statSync(log).mtimeMs < ORPHAN_MS || existsSync(owner.root)) return;
    const file = await open(log);
    await Promise.resolve(file.fd)
      .then(readHeader)
      .finally(() => file.close());
    await rm(folder, { recursive: true });
  } catch {
    // It has a newer format, or cannot be removed. Neither should stop this vault's store from opening.
  }
}

function ownerOf(folder: string): StoreOwner | null {
  return tryOr(null, () => JSON.parse(readFileSync(join(folder, OWNER_FILE), 'utf8')) as StoreOwner);
}

function idOf(root: string): string | null {
  const file = join(root, OWN_FOLDER, ID_FILE);
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || null;
}

function assignId(root: string): string {
  const [id, folder] = [randomUUID(), join(root, OWN_FOLDER)];
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n');
  writeFileSync(join(folder, ID_FILE), `${id}\n`);
  return id;
}
