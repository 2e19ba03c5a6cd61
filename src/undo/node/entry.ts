import type { Stats } from 'node:fs';
import { extensionOf } from '../../paths';
import { fileIdOf } from '../../platform/node/stat-cache';
import { ABSENT, type FileState, type PathState } from '../store';

/** The `node` of each child that scans skip, by name. */
export type Nodes = Record<string, string>;

/** A path's last scanned state, with the timestamps that tell whether to read it again. */
export type Entry =
  | (FileState & { ctime: number; ino: number; racy?: boolean })
  | { kind: 'symlink'; target: string }
  | { kind: 'folder'; mode: number; unlisted?: boolean; unscanned?: Nodes };

export type FileEntry = Extract<Entry, { kind: 'file' }>;

export interface Limits {
  /** The baseline holds no file of this size or more. */
  fileBytes: number;
  /** The baseline holds all text, and this much of other files, smallest first. */
  binaryBytes: number;
  /** What one tool call may add by naming files that the baseline lacks. */
  namedBytes: number;
  /** How many files and folders a command may name outside the vault. */
  outsideEntries: number;
  historyMs: number;
  historyBytes: number;
}

export const LIMITS: Limits = {
  fileBytes: 100e6,
  binaryBytes: 1e9,
  namedBytes: 2e9,
  outsideEntries: 20_000,
  historyMs: 30 * 24 * 3600_000,
  historyBytes: 2e9,
};

/** FAT's timestamp resolution. A file read this soon after a write can change again with the same timestamp. */
const RACY_MS = 2000;

const TEXT = new Set(
  'md markdown txt canvas base json csv tsv yaml yml toml xml html css js ts py sh tex bib org excalidraw'.split(' '),
);

export const isText = (path: string): boolean => path.endsWith('.md') || TEXT.has(extensionOf(path));

export const isRacy = ({ mtimeMs, ctimeMs }: Stats): boolean =>
  Math.abs(Date.now() - ctimeMs) < RACY_MS || Math.abs(Date.now() - mtimeMs) < RACY_MS;

export function fileEntry(stats: Stats, hash: string | null, racy = false): FileEntry {
  const { size, mtimeMs: mtime, ctimeMs: ctime, ino } = stats;
  return { kind: 'file', hash, size, mtime, ctime, ino, mode: stats.mode & 0o7777, node: fileIdOf(stats), racy };
}

export const matches = (entry: FileEntry, stats: Stats): boolean =>
  entry.mtime === stats.mtimeMs &&
  entry.ctime === stats.ctimeMs &&
  entry.size === stats.size &&
  entry.ino === stats.ino;

export function stateOf(entry: Entry | null | undefined): PathState {
  if (!entry) return ABSENT;
  if (entry.kind === 'symlink') return entry;
  if (entry.kind === 'folder') return { kind: 'folder', mode: entry.mode };
  const { hash, size, mtime, mode, node } = entry;
  return { kind: 'file', hash, size, mtime, mode, node };
}

/** A folder that scans skip is identified by its `node`, and is moved like a single file of unknown content. */
export const opaqueFolderState = (node: string): FileState => ({
  kind: 'file',
  hash: null,
  size: 0,
  mtime: 0,
  mode: 0,
  node,
});

/** Of these binaries, those that the baseline holds. */
export function withinBudget<T extends { size: number }>(binaries: T[], limits: Limits): T[] {
  let total = 0;
  return binaries
    .filter(({ size }) => size < limits.fileBytes)
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => (total += size) <= limits.binaryBytes);
}
