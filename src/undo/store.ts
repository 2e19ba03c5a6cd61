/** `hash` is null where the content was not read: the file is huge, unreadable or only in the cloud. */
export interface FileState {
  kind: 'file';
  hash: string | null;
  size: number;
  mtime: number;
  mode: number;
  /** Inode and birth time, which a file keeps when it is renamed. */
  node?: string;
}

export type PathState =
  FileState | { kind: 'symlink'; target: string } | { kind: 'folder'; mode: number } | { kind: 'absent' };

export const ABSENT: PathState = { kind: 'absent' };

/** Larger files are neither merged nor shown. */
export const MAX_TEXT_BYTES = 20e6;

/** Scans do not enter folders of these names, nor read such files. */
export const UNSCANNED = new Set(['.git', 'node_modules', '__pycache__', '.cache', '.DS_Store']);

/** Paths are `Place` paths: relative to the vault, or absolute outside it. */
export const isOutside = (path: string): boolean => /^([a-z]:[\\/]|[\\/])/i.test(path);

export function sameContent(a: PathState, b: PathState): boolean {
  if (a.kind === 'file' && b.kind === 'file') {
    return a.hash && b.hash ? a.hash === b.hash : a.size === b.size && a.mtime === b.mtime;
  }
  return a.kind === 'symlink' && b.kind === 'symlink' ? a.target === b.target : a.kind === b.kind;
}

export const sameState = (a: PathState, b: PathState): boolean =>
  sameContent(a, b) && (!('mode' in a && 'mode' in b) || a.mode === b.mode);

export interface PathChange {
  path: string;
  before: PathState;
  after: PathState;
}

/** A file that has vanished from its path, with its last change and the time of that. */
export interface LostFile extends PathChange {
  since: number;
}

/** A change to one file or folder. `before` is the state at `from` if it moved, and otherwise at `path`. */
export interface Delta extends PathChange {
  /** The operation's id, a mark that is unique for the path, and the path, joined by colons. */
  id: string;
  from?: string;
  /** A parent folder or a trash copy. It is never shown, and is undone with the change that caused it. */
  hidden?: boolean;
  /** For a trash copy: the id of its deletion. */
  accompanies?: string;
  /** It happened during a command or MCP call that did not name this path, so someone else may have made it. */
  uncertain?: boolean;
  /** The user typed in the file meanwhile, so only they can say what to keep. */
  mixed?: boolean;
  /** `after` is exactly what a file tool wrote. */
  written?: boolean;
  /** Text moved between this file and the other `tied` ones of its operation. */
  tied?: boolean;
  /** In an undo: the file that this removes goes to the trash. */
  trash?: boolean;
  /** Ids of the deltas that this takes back. */
  undoes?: string[];
  /** Those of `undoes` that are still in the file, in whole or in part, because the user chose so. */
  partly?: string[];
  /** An undone version that was put beside the file, and is not the file itself. */
  beside?: boolean;
}

/** One tool call or one undo. Its deltas take effect at once, so one may use the path that another leaves. */
export interface Operation {
  id: string;
  chatId: string;
  work: 'change' | 'undo';
  time: number;
  deltas: Delta[];
  /** Set if it was interrupted and recovered later. */
  outcome?: 'finished' | 'rolled-back';
}

export interface ChangeIntent {
  work: 'change';
  id: string;
  chatId: string;
  /** Whether anything in the vault may change, or only `paths`. */
  scan: boolean;
  /** Set when it cannot change a private note. */
  sparesPrivate?: boolean;
  /** The change has been made already, so the earlier state is what the store last saw. */
  late?: boolean;
  paths: string[];
  moves: { from: string; to: string }[];
  /** The content that a file tool is going to write, by final path. */
  writes?: { path: string; hash: string; size: number }[];
}

export interface UndoIntent {
  work: 'undo';
  id: string;
  chatId: string;
  deltas: Delta[];
  /** The files in the way of others have been moved aside. */
  cleared?: boolean;
  /** It takes back an interrupted tool call that no chat knows of. */
  rollback?: boolean;
}

/** The journal entry of the operation in progress. */
export type Intent = ChangeIntent | UndoIntent;

export interface PathSnapshot {
  state: PathState;
  /** For a folder: the names in it. */
  names?: string[];
}

/** The checkpoint store of one vault, which several windows may use at once. */
export interface CheckpointStore {
  /** Waits for the vault's write lock, calls `onHeld`, and keeps the lock until `signal` aborts. */
  holdLock(onHeld: () => void, signal: AbortSignal): Promise<void>;
  /** Saves the vault's files in advance. Resolves when it is done, or when a scan has taken over. */
  buildBaseline(): Promise<void>;
  /** Sets the private files and folders. They are saved only for work that can change them, and only until `tidy`. */
  setPrivatePaths(paths: string[]): Promise<void>;
  /** Records the state of these paths without saving their content. */
  recordMetadata(paths: string[]): Promise<void>;
  /** Whether it holds copies of private notes, or of a deleted chat's, that `tidy` would remove. */
  needsTidy(): Promise<boolean>;

  /** Makes the intent and the present state of all that it covers durable, or throws. Needs the lock. */
  begin(intent: Intent, signal?: AbortSignal): Promise<void>;
  /** The operation that has begun and not ended. With the lock, that is one's own or one that was interrupted. */
  pending(): Promise<Intent | null>;
  /** What differs from when the pending change began. */
  observe(): Promise<PathChange[]>;
  /** Ends the pending operation. On a full disk it is kept in memory and written as soon as there is room. */
  end(operation: Operation): Promise<void>;
  /** The operations that have an `outcome` and that no earlier call returned. */
  takeRecovered(): Promise<Operation[]>;

  /** Oldest first, from the first operation that holds one of these deltas; all of them by default. */
  history(deltaIds?: string[]): Promise<Operation[]>;
  /** The state of exactly these paths, following no symlink. Saves their content, except for large binaries. */
  snapshot(paths: string[]): Promise<PathSnapshot[]>;
  /** The current path of each `node`. Null unless it is at exactly one path outside the trash. */
  find(nodes: string[]): Promise<(string | null)[]>;
  /**
   * For each, the file made since then that holds most of its text, if that is at least half of it and half of what its
   * last change added. It looks among the files that `find` last saw.
   */
  findLookalikes(lost: LostFile[]): Promise<(string | null)[]>;
  /** Null when the content is missing or damaged. */
  read(hash: string): Promise<Uint8Array | null>;
  /** Whether each content was saved and is not known to be damaged. */
  hasBlobs(hashes: string[]): Promise<boolean[]>;
  /** Whether each content can be read back. */
  verifyBlobs(hashes: string[]): Promise<boolean[]>;
  save(bytes: Uint8Array): Promise<string>;
  /** How many notes the recorded changes added this address to, minus those they removed it from. */
  countNotesWithAddress(address: string): Promise<number>;
  /** The files that are saved only when a call names them, and the `node_modules` folders, which never are. */
  notSavedAhead(): Promise<string[]>;
  /** Returns a function that adds to `countNotesWithAddress` all the addresses in the notes that have changed since. */
  watchAddresses(): Promise<() => Promise<void>>;
  /** The same for the notes that have changed since a time. Both throw unless the count is on disk. */
  countAddressesSince(time: number): Promise<void>;
  /** For each address whose count is above zero, the start of its SHA-256. */
  addedAddresses(): Promise<string[]>;

  /** Turns `before` into `after` in one atomic step, or throws. A folder is removed only when it is empty. */
  put(change: PathChange): Promise<void>;
  /** Never overwrites. */
  rename(from: string, to: string): Promise<void>;

  share(deltaIds: string[], chatId: string): Promise<void>;
  forget(chatId: string): Promise<void>;
  /** Applies the retention limits and gives back the space of what nothing refers to. Needs the lock. */
  tidy(): Promise<void>;
  /** Changes whenever a `tidy`, in any window, has rewritten the log. */
  logVersion(): Promise<number>;
  sizeInBytes(): Promise<number>;
}
