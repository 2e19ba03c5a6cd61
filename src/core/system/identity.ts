/** A file or folder as the disk describes it. A symlink counts as a file. */
export interface DiskEntry {
  kind: 'file' | 'folder';
  /** Inode and birth time, which a rename keeps. Some disks have neither. */
  node?: string;
  size: number;
  /** Changes with a file's content or a folder's names. Null when the change is too recent for that to hold. */
  stamp: string | null;
}

/** Enough to recognise a file's content, but not to read it. */
export interface Fingerprint {
  digest: string;
  /** A sample of its lines' hashes, most of which outlast an edit. */
  lines: number[];
}

/** What following files needs of the disk. Paths are relative to the vault. */
export interface IdentityDisk {
  stat(paths: string[]): Promise<(DiskEntry | null)[]>;
  /** The names in each folder; null where it cannot be listed. */
  list(folders: string[]): Promise<(string[] | null)[]>;
  /** Null for a file that is blank, unreadable or only in the cloud. */
  fingerprint(paths: string[]): Promise<(Fingerprint | null)[]>;
  /** What `save` last stored for this vault on this device. */
  load(): Promise<string | null>;
  save(text: string): Promise<void>;
}
