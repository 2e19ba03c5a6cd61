import { lstatSync, readdirSync, realpathSync, statfsSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { folderOf, isWithin, nameOf } from '../../paths';
import { tryOr } from '../../platform/errors';
import { fileIdOf } from '../../platform/node/stat-cache';
import { OWN_FOLDER } from '../../vault/place';
import { UNSCANNED } from '../store';
import { isRacy, type Nodes } from './entry';

/** A file is restored under this name and then renamed into place. */
export const RESTORING = '.consilience-restoring';

const SKIPPED_NAMES = new Set([OWN_FOLDER, RESTORING, ...UNSCANNED]);
const SKIPPED_CONFIG = /^(workspace(-mobile)?(\.json)?|cache|plugins\/consilience)$/;
/** ext4, Btrfs, XFS, tmpfs, overlayfs, ZFS and F2FS, which update a folder's mtime whenever its entries change. */
const RELIABLE_DISKS = new Set([0xef53, 0x9123683e, 0x58465342, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010]);

interface Listing {
  /** The paths in a folder, each with its absolute form. */
  paths: Map<string, string>;
  unscanned?: Nodes;
}

/** File system access to the vault. All paths use `/`, including absolute ones outside it. */
export class VaultTree {
  private readonly listings = new Map<string, { stats: Stats; listing: Listing }>();
  private readonly reliableDevice: number | undefined;
  private readonly stores: string;

  /** `root` and `stores` are real paths. */
  constructor(
    private readonly root: string,
    private readonly configDir: string,
    stores: string,
  ) {
    const { dev } = statSync(root);
    const reliable =
      process.platform === 'linux' ? RELIABLE_DISKS.has(statfsSync(root).type) : dev === statSync(homedir()).dev;
    this.reliableDevice = reliable ? dev : undefined;
    this.stores = this.toPath(stores);
  }

  absolute(path: string): string {
    return resolve(this.root, path);
  }

  /** Obsidian writes in place, so a disk that fills up under it would leave half a note. */
  requireRoom(sizes: number[]): void {
    const { blocks, bavail, bsize } = statfsSync(this.root);
    const needed = sizes.reduce((sum, size) => sum + size + bsize, 0);
    // Some network disks report no size at all.
    if (blocks > 0 && bavail * bsize < needed) throw new Error('ENOSPC: the disk that holds the vault is full');
  }

  /** Undefined if the path is absent. Throws if access is denied. */
  lstat(absolute: string): Stats | undefined {
    try {
      return lstatSync(absolute, { throwIfNoEntry: false });
    } catch (error) {
      if (['ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
      throw error;
    }
  }

  /** The path as the disk spells it, with links among its parents followed. A link at its end stays, unless `follow`. */
  spelling(path: string, follow = false): string {
    return this.toPath(this.real(this.absolute(path), follow));
  }

  /** Whether scans leave this path out, given that they enter its folder. */
  skips(path: string): boolean {
    if (SKIPPED_NAMES.has(nameOf(path)) || path === this.stores) return true;
    return isWithin(path, this.configDir) && SKIPPED_CONFIG.test(path.slice(this.configDir.length + 1));
  }

  /** Whether a scan that starts at the folder `from` gets to `path`. */
  reaches(path: string, from = ''): boolean {
    if (path === from) return true;
    return path !== '' && !this.skips(path) && this.reaches(folderOf(path), from);
  }

  /** Less what scans skip, unless `everything`. Throws when the folder cannot be read. */
  list(folder: string, stats: Stats, everything: boolean): Listing {
    const cached = everything ? undefined : this.listings.get(folder);
    const { ino, mtimeMs, ctimeMs } = cached?.stats ?? {};
    if (cached && ino === stats.ino && mtimeMs === stats.mtimeMs && ctimeMs === stats.ctimeMs) return cached.listing;
    const reusable = !everything && stats.dev === this.reliableDevice && !isRacy(stats);
    const absolute = this.absolute(folder) + sep;
    const listing: Listing = { paths: new Map() };
    for (const name of readdirSync(absolute)) {
      const path = folder === '' ? name : `${folder}/${name}`;
      if (everything || !this.skips(path)) listing.paths.set(path, absolute + name);
      else if (UNSCANNED.has(name)) {
        const node = this.nodeAt(path);
        if (node) listing.unscanned = { ...listing.unscanned, [name]: node };
      }
    }
    if (reusable) this.listings.set(folder, { stats, listing });
    return listing;
  }

  nodeAt(path: string): string | undefined {
    const stats = this.lstat(this.absolute(path));
    return stats && fileIdOf(stats);
  }

  names(folder: string): string[] | null {
    return tryOr(null, () => readdirSync(this.absolute(folder)));
  }

  private real(absolute: string, follow: boolean): string {
    try {
      if (follow || this.lstat(absolute)?.isSymbolicLink() === false) return realpathSync.native(absolute);
    } catch {
      // It does not exist, so only its ancestors can be resolved.
    }
    return dirname(absolute) === absolute ? absolute : join(this.real(dirname(absolute), true), basename(absolute));
  }

  private toPath(absolute: string): string {
    const inside = absolute === this.root || absolute.startsWith(this.root + sep);
    return (inside ? absolute.slice(this.root.length + 1) : absolute).replaceAll(sep, '/');
  }
}
