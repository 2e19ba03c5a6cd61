import type { DiskEntry } from '../vault/disk';

/** Enough to recognise a file's content, but not to read it. */
export interface Fingerprint {
  digest: string;
  /** A sample of line hashes, so that an edited file can still be recognised. */
  lines: number[];
}

/** The file system calls of move tracking. Paths are relative to the vault. */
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
