import type { Stats } from 'node:fs';
import { open, readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { appDataDir } from '../../platform/node/app-data';
import { sha256 } from '../../platform/node/file-hash';
import { isPlaceholder } from '../../platform/node/placeholder';
import { tryLstat, canonicalPath } from '../../platform/node/real-path';
import { replaceFile } from '../../platform/node/replace-file';
import { fileIdOf, hasStableTimes } from '../../platform/node/stat-cache';
import { mapYielding } from '../../platform/yield-to-ui';
import type { DiskEntry } from '../../vault/disk';
import type { Fingerprint, IdentityDisk } from '../disk';

const HEAD_BYTES = 64 * 1024;
const SAMPLED_LINES = 32;
/** Shorter lines, such as "---", also occur in unrelated notes. */
const MIN_LINE_BYTES = 6;

export function diskEntry(stats: Stats): DiskEntry {
  const node = fileIdOf(stats);
  if (!stats.isDirectory()) return { kind: 'file', node, size: stats.size, stamp: `${stats.size}:${stats.mtimeMs}` };
  return { kind: 'folder', node, size: 0, stamp: hasStableTimes(stats) ? `${stats.mtimeMs}:${stats.ctimeMs}` : null };
}

export function createIdentityDisk(vaultRoot: string): IdentityDisk {
  const root = canonicalPath(resolve(vaultRoot));
  const file = join(appDataDir(), 'identity', `${sha256(root).slice(0, 32)}.jsonl`);
  return {
    stat: (paths) =>
      mapYielding(paths, (path) => {
        const stats = tryLstat(join(root, path));
        return stats ? diskEntry(stats) : null;
      }),
    list: (folders) => Promise.all(folders.map((folder) => readdir(join(root, folder)).catch(() => null))),
    fingerprint: (paths) => mapYielding(paths, (path) => fingerprintOf(join(root, path)).catch(() => null)),
    load: () => readFile(file, 'utf8').catch(() => null),
    save: (text) => replaceFile(file, text),
  };
}

async function fingerprintOf(location: string): Promise<Fingerprint | null> {
  const stats = tryLstat(location);
  if (!stats?.isFile() || isPlaceholder(stats)) return null;
  const file = await open(location);
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(Math.min(stats.size, HEAD_BYTES)))
    .finally(() => file.close());
  const head = buffer.toString('latin1', 0, bytesRead);
  if (head.trim() === '') return null;
  const lines = new Set(head.split(/[\r\n]+/).filter((line) => line.length >= MIN_LINE_BYTES));
  const hashes = [...lines].map((line) => parseInt(sha256(line).slice(0, 8), 16));
  return {
    digest: sha256(`${stats.size}:${head}`).slice(0, 24),
    lines: hashes.sort((a, b) => a - b).slice(0, SAMPLED_LINES),
  };
}
