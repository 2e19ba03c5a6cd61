import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { sha256, sha256OfFile } from '../../platform/node/file-hash';
import { isPlaceholder } from '../../platform/node/placeholder';
import { messageOf, tryOr } from '../../platform/errors';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import { isOutside } from '../store';
import { saveBlobs, saveLoose } from './blobs';
import { type Entry, fileEntry, isRacy, isText, type Limits, matches, withinBudget } from './entry';
import type { StoreLog } from './log';
import type { VaultTree } from './tree';

/** Which contents to save: all, all but large binaries, or those of the baseline. */
export type SaveLevel = 'all' | 'small' | 'baseline';

export interface ScanOptions {
  /** Fail when a content cannot be written or, unless in the background, read. */
  strict: boolean;
  /** Other scans may run at the same time, so entries are checked again before they are recorded. */
  background?: boolean;
  /** Whether to include this folder's children that scans normally skip. */
  everything?: (folder: string) => boolean;
  /** Also save private notes. */
  private?: boolean;
  signal?: AbortSignal;
}

export interface FoundFile {
  path: string;
  size: number;
  stats: Stats;
}

const SMALL_BYTES = 4e6;
const BATCH_ENTRIES = 500;
const BATCH_BYTES = 256 * 1024;
const READ_ATTEMPTS = 3;
const USER = process.getuid?.();

const targetOf = (link: string): string | null => tryOr(null, () => readlinkSync(link));

/**
 * Brings the manifest up to date with the disk, saving contents on the way. It makes synchronous calls, which are several
 * times faster than promises, in slices short enough for the interface's thread.
 */
export class Scan {
  private entries: [string, Entry | null][] = [];
  private blobs = new Map<string, Uint8Array>();
  private blobBytes = 0;
  /** The files whose contents are in this batch. */
  private saved: string[] = [];
  private readonly binaries: FoundFile[] = [];
  private outsideEntries = 0;
  /** One batch is compressed in the thread pool while the next is read. */
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly log: StoreLog,
    private readonly tree: VaultTree,
    private readonly limits: Limits,
    private readonly options: ScanOptions,
  ) {}

  /** Records `root` and, unless `shallow`, all under it. A path that the disk spells otherwise is absent. */
  async visit(root: string, depth: (path: string) => SaveLevel | null, shallow = false): Promise<void> {
    const queue = [new Map([[root, this.tree.absolute(root)]])];
    if (this.tree.spelling(root) !== root) return this.drop(root, true);
    const outside = isOutside(root);
    for (let listing = queue.pop(); listing; listing = queue.pop()) {
      if (outside) this.countOutside(root, listing.size);
      for (const [path, absolute] of listing) {
        if (shouldYield() || this.batchIsFull()) await this.pause();
        const stats = this.lstat(absolute);
        if (stats === null) continue;
        if (stats?.isDirectory()) {
          const inside = this.folder(path, stats, shallow);
          if (inside) queue.push(inside);
          continue;
        }
        const known = this.log.index.entries.get(path);
        if (known?.kind !== 'file') this.drop(path, false);
        if (stats?.isFile()) {
          if (this.shouldRead(path, stats, known, depth(path))) await this.capture(path, stats);
        } else if (stats?.isSymbolicLink()) this.symlink(path, absolute, known);
        else this.drop(path, true);
      }
    }
  }

  /** Saves the binaries that fit the budget, and writes what is left. */
  async finish(): Promise<void> {
    const chosen = new Set(withinBudget(this.binaries, this.limits));
    for (const binary of this.binaries) {
      if (shouldYield() || this.batchIsFull()) await this.pause();
      const { path, stats } = binary;
      const known = this.log.index.entries.get(path);
      const depth = chosen.has(binary) && !isPlaceholder(stats) ? 'all' : null;
      if (this.shouldRead(path, stats, known, depth)) await this.capture(path, stats);
    }
    await this.writing;
    await this.write();
  }

  /** Null on an error such as denied access, which does not mean that the path is absent. */
  private lstat(absolute: string): Stats | undefined | null {
    try {
      return this.tree.lstat(absolute);
    } catch (error) {
      return this.onReadError(error);
    }
  }

  /** Before a change, an unreadable file is an error, since it could not be restored. */
  private onReadError(cause: unknown): null {
    const { code } = cause as NodeJS.ErrnoException;
    if (!this.options.strict || this.options.background || code === 'ENOENT') return null;
    throw new Error(`A file could not be read for the checkpoint: ${messageOf(cause)}`, { cause });
  }

  private list(path: string, stats: Stats): ReturnType<VaultTree['list']> | null {
    try {
      return this.tree.list(path, stats, this.options.everything?.(path) ?? false);
    } catch (error) {
      // Another account's folder, such as `lost+found`, is closed to commands too.
      const isForeign = stats.uid !== USER && /^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '');
      return isForeign ? null : this.onReadError(error);
    }
  }

  private countOutside(root: string, count: number): void {
    const most = this.limits.outsideEntries;
    if ((this.outsideEntries += count) > most && this.options.strict) {
      throw new Error(
        `${root} holds more than ${most} files, which is more than a checkpoint takes outside the vault.`,
      );
    }
  }

  private folder(path: string, stats: Stats, shallow: boolean): Map<string, string> | null {
    const { entries, children } = this.log.index;
    const known = entries.get(path);
    const listing = shallow ? null : this.list(path, stats);
    const was = known?.kind === 'folder' ? known : undefined;
    const [mode, unlisted] = [stats.mode & 0o7777, shallow ? (was?.unlisted ?? false) : !listing];
    const unscanned = (listing ?? was)?.unscanned;
    const isSame =
      was?.mode === mode && was.unlisted === unlisted && JSON.stringify(was.unscanned) === JSON.stringify(unscanned);
    if (path !== '' && !isSame) this.entries.push([path, { kind: 'folder', mode, unlisted, unscanned }]);
    if (!listing) return null;
    for (const child of children.get(path) ?? []) {
      if (!listing.paths.has(child)) this.drop(child, true);
    }
    return listing.paths;
  }

  private symlink(path: string, absolute: string, known: Entry | undefined): void {
    const target = targetOf(absolute);
    if (target === null) return this.drop(path, true);
    if (known?.kind !== 'symlink' || known.target !== target) this.entries.push([path, { kind: 'symlink', target }]);
  }

  private drop(path: string, itself: boolean): void {
    const { index } = this.log;
    if (!index.children.has(path) && !(itself && index.entries.has(path))) return;
    for (const under of [...index.under(path)].reverse()) this.entries.push([under, null]);
    if (itself) this.entries.push([path, null]);
  }

  /** Whether to read the file now. If not, only its metadata is recorded. */
  private shouldRead(path: string, stats: Stats, known: Entry | undefined, depth: SaveLevel | null): boolean {
    const { size } = stats;
    const text = isText(path);
    if (depth === 'baseline' && !text) {
      this.binaries.push({ path, size, stats });
      return false;
    }
    const fits = size < SMALL_BYTES || (size < this.limits.fileBytes && text);
    const wanted =
      depth !== null &&
      (this.options.private || !this.log.index.isPrivate(path)) &&
      (depth === 'all' || fits) &&
      (!isPlaceholder(stats) || (depth === 'all' && fits));
    if (known?.kind === 'file' && matches(known, stats)) {
      return wanted && (known.racy || !this.log.index.holds(known));
    }
    if (!wanted) this.entries.push([path, fileEntry(stats, null)]);
    return wanted;
  }

  private async capture(path: string, first: Stats): Promise<void> {
    const absolute = this.tree.absolute(path);
    let stats = first;
    for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
      const racy = isRacy(stats);
      const hash =
        stats.size < (isText(path) ? SMALL_BYTES : BATCH_BYTES) && !isPlaceholder(stats)
          ? this.read(absolute)
          : await this.copy(path, absolute, stats);
      if (hash && !this.log.index.blobs.has(hash)) this.saved.push(path);
      const entry = fileEntry(stats, hash, racy);
      // A background scan checks this when it writes the batch.
      const now = this.options.background ? stats : this.lstat(absolute);
      if (!now?.isFile()) return now === null ? undefined : this.drop(path, true);
      if (matches(entry, now)) return this.keep(path, entry);
      stats = now;
    }
    this.onReadError(new Error(`${path} keeps changing.`));
    this.keep(path, fileEntry(stats, null));
  }

  private keep(path: string, entry: Entry): void {
    const known = this.log.index.entries.get(path);
    if (!known || JSON.stringify(known) !== JSON.stringify(entry)) this.entries.push([path, entry]);
  }

  /** Null when the file cannot be read. */
  private read(absolute: string): string | null {
    try {
      const bytes = readFileSync(absolute);
      const hash = sha256(bytes);
      this.blobs.set(hash, bytes);
      this.blobBytes += bytes.length;
      return hash;
    } catch (error) {
      return this.onReadError(error);
    }
  }

  private async copy(path: string, absolute: string, { size }: Stats): Promise<string | null> {
    const hash = await sha256OfFile(absolute).catch((error: unknown) => this.onReadError(error));
    if (hash === null || this.log.index.blobs.has(hash)) return hash;
    if (this.log.index.isPrivate(path)) await this.log.use((log) => log.add({ type: 'purge' }));
    await saveLoose(this.log, absolute, hash, size).catch((error: unknown) => {
      if (this.options.strict && this.lstat(absolute)) throw error;
    });
    return hash;
  }

  private batchIsFull(): boolean {
    return this.entries.length >= BATCH_ENTRIES || this.blobBytes >= BATCH_BYTES;
  }

  private async pause(): Promise<void> {
    if (this.batchIsFull()) {
      await this.writing;
      this.writing = this.write();
      // A failure is thrown where the write is next awaited.
      this.writing.catch(() => undefined);
    }
    await yieldToUi();
    this.options.signal?.throwIfAborted();
  }

  private async write(): Promise<void> {
    const { entries, blobs, saved } = this;
    [this.entries, this.blobs, this.blobBytes, this.saved] = [[], new Map<string, Uint8Array>(), 0, []];
    if (entries.length === 0 && blobs.size === 0) return;
    await this.log.use(async (log) => {
      if (saved.some((path) => this.log.index.isPrivate(path))) log.add({ type: 'purge' });
      await saveBlobs(log, blobs);
      for (let at = 0; at < entries.length; at += BATCH_ENTRIES) {
        await yieldToUi();
        const batch = entries.slice(at, at + BATCH_ENTRIES);
        log.add({
          type: 'seen',
          entries: this.options.background ? batch.filter((seen) => this.isStillCurrent(...seen)) : batch,
        });
      }
      if (this.options.strict) log.write();
    });
  }

  private isStillCurrent(path: string, entry: Entry | null): boolean {
    const absolute = this.tree.absolute(path);
    const stats = this.lstat(absolute);
    if (!stats || !entry) return stats === undefined && !entry;
    if (entry.kind === 'file') return matches(entry, stats);
    if (entry.kind === 'folder') return stats.isDirectory() && (stats.mode & 0o7777) === entry.mode;
    return targetOf(absolute) === entry.target;
  }
}
