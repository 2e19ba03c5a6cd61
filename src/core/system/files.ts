import type { Place } from '../place';
import type { DiskEntry } from './identity';
import type { Writes } from './writes';

/** What the disk says about a path. Paths are relative to the vault, or absolute outside it, and use `/`. */
export interface Resolved {
  /** Symlinks followed, case and Unicode form as on disk. */
  path: string;
  kind: Place['kind'];
  outside: boolean;
  /** The path as it stood before each symlink on the way was followed. */
  aliases: string[];
  /** The last name of the path is itself a symlink. */
  symlink: boolean;
  /** It holds this device's keys, rules or checkpoints. */
  deviceData: boolean;
  /** A text file whose properties say that it is private. */
  marked: boolean;
  entry?: DiskEntry;
  /** The same for all names of a hard-linked file, and absent for any other. */
  inode?: string;
}

export interface FileText {
  text: string;
  marked: boolean;
}

/** Above this a file is refused without being loaded. */
export const MAX_FILE_BYTES = 100 * 2 ** 20;

/** The disk, for what Obsidian cannot tell or reach. It checks no permission: that is `Vault.locate` and the gate. */
export interface Files extends Writes {
  resolve(paths: string[]): Promise<Resolved[]>;
  /** Paths of all that lies under a folder, dot names included. Symlinks are listed, not followed. */
  walk(folder: string): Promise<string[]>;
  /**
   * All that is in the vault at this moment, down to the first dot name, whatever Obsidian has noticed: the notes
   * that say `private: true`, and the other files and folders.
   */
  census(): Promise<{ marked: string[]; others: string[] }>;
  /** The names in a folder; none if it cannot be listed. */
  names(folder: string): Promise<string[]>;
  /** Null when there is no such file. */
  read(path: string): Promise<Uint8Array | null>;
  /** Null for each file that is missing, binary or larger than `maxBytes`. */
  readTexts(paths: string[], maxBytes: number): Promise<(FileText | null)[]>;
  /** Creates parent folders. */
  rename(from: string, to: string): Promise<void>;
}
