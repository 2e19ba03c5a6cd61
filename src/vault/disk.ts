import type { Place } from './place';
import type { Writes } from './writes';

/** What the disk says about a path. Paths are relative to the vault, or absolute outside it, and use `/`. */
export interface ResolvedPath {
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
  /** It is not UTF-8, so only its ASCII is right. */
  misread?: true;
}

/** A regular expression that is known to compile. */
export interface Pattern {
  source: string;
  flags: string;
}

/** Above this a file is refused without being loaded. */
export const MAX_FILE_BYTES = 100 * 2 ** 20;

/** The disk, for what Obsidian cannot tell or reach. It checks no permission: that is `Vault.locate` and the gate. */
export interface Files extends Writes {
  resolve(paths: string[]): Promise<ResolvedPath[]>;
  /** Paths of all that lies under a folder, dot names included. Symlinks are listed, not followed. */
  walk(folder: string): Promise<string[]>;
  /**
   * All that is in the vault at this moment, down to the first dot name, whatever Obsidian has noticed: the notes
   * that say `private: true`, and the other files and folders.
   */
  scanPrivateNotes(): Promise<{ marked: string[]; others: string[] }>;
  /** Whether a cloud drive would have to download some text file for it to be read. Downloads nothing. */
  hasNotesInCloud(): Promise<boolean>;
  /** The names in a folder; none if it cannot be listed. */
  names(folder: string): Promise<string[]>;
  /** The dot names and symlinks of the vault, without looking inside them. Not for the model. */
  dotNamesAndLinks(): Promise<string[]>;
  /** For each path, what tells the file there from one that takes its place. */
  identify(paths: string[]): Promise<string[]>;
  /** For each path, whether this program may write the file and nobody has marked it read-only. */
  areWritable(paths: string[]): Promise<boolean[]>;
  /** Null when there is no such file. */
  read(path: string): Promise<Uint8Array | null>;
  /** Null for each file that is missing, binary or larger than `maxBytes`. */
  readTexts(paths: string[], maxBytes: number): Promise<(FileText | null)[]>;
  /**
   * For each file, whether a quick look shows that its text has no match. False where it would not be quick. The
   * pattern runs on the interface's thread, so it must be short and have no repeats.
   */
  lack(paths: string[], literal: Pattern): Promise<boolean[]>;
  /** Creates parent folders. */
  rename(from: string, to: string): Promise<void>;
}

/** A file or folder as the disk describes it. A symlink counts as a file. */
export interface DiskEntry {
  kind: 'file' | 'folder';
  /** Inode and birth time, which a rename keeps. Some disks have neither. */
  node?: string;
  size: number;
  /** Changes with a file's content or a folder's names. Null when the change is too recent for that to hold. */
  stamp: string | null;
}

export interface VaultLocation {
  /** Absolute path of the vault. */
  vaultRoot: string;
  /** Obsidian's configuration folder, relative to the vault. */
  configDir: string;
}
