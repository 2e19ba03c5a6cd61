import { statSync, type Stats } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { tryOr } from '../../platform/errors';
import { appDataDir } from '../../platform/node/app-data';
import { sha256 } from '../../platform/node/file-hash';
import { tryLstat, canonicalPath } from '../../platform/node/real-path';
import { replaceFile } from '../../platform/node/replace-file';
import { StatCache } from '../../platform/node/stat-cache';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import { OWN_FOLDER } from '../../vault/place';
import type { PlantedDisk } from '../planted';

/** Larger files are identified by size and modification time. */
const MAX_HASHED_BYTES = 2 ** 20;

const hashOf = (data: string | Uint8Array): string => sha256(data).slice(0, 32);

const readIfThere = (file: string): Promise<string | null> =>
  readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
    throw error;
  });

export function createPlantedDisk(vaultRoot: string): PlantedDisk {
  const root = canonicalPath(resolve(vaultRoot));
  const hashes = new StatCache<Promise<string>>();

  function fileVersion(location: string, stats: Stats): Promise<string> {
    const stamp = `${stats.size}:${stats.mtimeMs}`;
    if (stats.size > MAX_HASHED_BYTES) return Promise.resolve(stamp);
    return hashes.get(location, stats, () => readFile(location).then(hashOf, () => stamp));
  }

  async function visit(path: string, found: [string, string][]): Promise<void> {
    if (shouldYield()) await yieldToUi();
    const location = join(root, path);
    const own = tryLstat(location);
    const stats = own?.isSymbolicLink() ? tryOr(undefined, () => statSync(location)) : own;
    if (stats?.isFile()) found.push([path, await fileVersion(location, stats)]);
    else if (own?.isSymbolicLink()) found.push([path, `link ${await readlink(location).catch(() => '')}`]);
    else if (own?.isDirectory())
      for (const name of await readdir(location).catch(() => []))
        if (name !== '.DS_Store') await visit(`${path}/${name}`, found);
  }

  /** Stored under both the vault's path and its id, so that the record survives a change of either. */
  async function recordFiles(): Promise<string[]> {
    const id = await readFile(join(root, OWN_FOLDER, 'vault-id'), 'utf8').catch(() => null);
    return [root, ...(id ? [id] : [])].map((key) => join(appDataDir(), 'planted', `${hashOf(key)}.json`));
  }

  return {
    async versions(paths) {
      const found: [string, string][] = [];
      for (const path of paths) await visit(path, found);
      return Object.fromEntries(found);
    },
    loadPlanted: async () =>
      (await Promise.all((await recordFiles()).map(readIfThere))).find((text) => text !== null) ?? null,
    async savePlanted(text) {
      await Promise.all((await recordFiles()).map((file) => replaceFile(file, text)));
    },
  };
}
