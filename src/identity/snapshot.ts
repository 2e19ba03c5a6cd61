import { folderOf, nameOf } from '../paths';
import { mapYielding } from '../platform/yield-to-ui';
import type { DiskEntry } from '../vault/disk';
import type { Fingerprint, IdentityDisk } from './disk';

export interface Entry extends DiskEntry {
  path: string;
  /** A folder's children. */
  names?: string[];
  /** Set for private files, and for new files that may be private. Null if the file is blank or unreadable. */
  content?: Fingerprint | null;
}

export interface SnapshotDiff {
  /** Entries that are gone from their path. A file that replaced one is in `added`. */
  removed: Entry[];
  added: Entry[];
  /** The same files, with other contents. */
  edited: Entry[];
  /** Those of them that were blank. Many programs create a file first and fill it afterwards. */
  filled: Entry[];
}

const childOf = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** The vault's files and folders as they were last seen on disk. */
export class VaultSnapshot {
  readonly entries = new Map<string, Entry>();

  constructor(private readonly isSkipped: (path: string) => boolean) {}

  /** The entry at `path` and all under it, from the top down. */
  subtree(path: string): Entry[] {
    const entry = this.entries.get(path);
    return entry ? [entry, ...(entry.names ?? []).flatMap((name) => this.subtree(childOf(path, name)))] : [];
  }

  /** Applies a rename that Obsidian reported, so that the next comparison does not detect it again. */
  rename(from: string, to: string): void {
    for (const entry of this.subtree(from)) {
      this.entries.delete(entry.path);
      entry.path = to + entry.path.slice(from.length);
      this.entries.set(entry.path, entry);
    }
    const parent = this.entries.get(folderOf(to));
    if (parent?.names && !parent.names.includes(nameOf(to))) parent.names.push(nameOf(to));
  }

  /**
   * Updates the snapshot from disk. It checks every folder, but only the files that were added or removed, are in
   * `changed`, or are `watched` and in a changed folder.
   */
  async update(disk: IdentityDisk, changed: string[], watched: (entry: Entry) => boolean): Promise<SnapshotDiff> {
    const difference: SnapshotDiff = { removed: [], added: [], edited: [], filled: [] };
    const folders = [...this.entries.values()].filter(({ kind }) => kind === 'folder').map(({ path }) => path);
    const visited = new Set<string>();
    for (let paths = ['', ...folders, ...changed]; paths.length > 0;) {
      paths = [...new Set(paths)].filter((path) => !visited.has(path) && !this.isSkipped(path));
      for (const path of paths) visited.add(path);
      const found = await disk.stat(paths);
      // A missing root means an unplugged disk, not deleted files.
      if (paths[0] === '' && !found[0]) break;
      const outdated = await mapYielding([...paths.entries()], ([at, path]) =>
        this.put(path, found[at] ?? null, difference),
      );
      paths = await this.relist(disk, outdated.flat(), watched);
    }
    return difference;
  }

  /** Returns the new and the old entry if this is a folder that must be listed again. */
  private put(path: string, now: DiskEntry | null, difference: SnapshotDiff): [Entry, Entry | undefined][] {
    const { removed, added, edited, filled } = difference;
    const old = this.entries.get(path);
    const isSame = old?.kind === now?.kind && old?.node === now?.node;
    if (isSame && (!now || (now.stamp !== null && now.stamp === old?.stamp))) return [];
    if (old && !isSame) {
      for (const entry of now?.kind === 'folder' ? [old] : this.subtree(path)) {
        removed.push(entry);
        this.entries.delete(entry.path);
      }
    }
    if (!now) return [];
    const entry: Entry = { ...now, path, names: now.kind === 'folder' ? old?.names : undefined };
    this.entries.set(path, entry);
    if (!isSame) added.push(entry);
    else if (now.kind === 'file') edited.push(entry);
    if (isSame && old?.content === null) filled.push(entry);
    return now.kind === 'folder' ? [[entry, old]] : [];
  }

  /** Returns the paths to look at next. */
  private async relist(
    disk: IdentityDisk,
    folders: [Entry, Entry | undefined][],
    watched: (entry: Entry) => boolean,
  ): Promise<string[]> {
    const listings = folders.length > 0 ? await disk.list(folders.map(([{ path }]) => path)) : [];
    return folders.flatMap(([folder, old], at) => {
      const [before, now] = [folder.names ?? [], listings[at]];
      if (!now) return ((folder.stamp = null), []);
      folder.names = now;
      const present = new Set(now);
      return [...now, ...before.filter((name) => !present.has(name))].flatMap((name) => {
        const path = childOf(folder.path, name);
        const entry = this.entries.get(path);
        return entry && present.has(name) && old?.node === folder.node && !watched(entry) ? [] : [path];
      });
    });
  }
}
