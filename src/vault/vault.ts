import type { FileEdit } from '../diff/changes';
import type { TaskLine } from '../markdown/tasks';
import type { Span } from '../text/span';
import type { Conventions } from './conventions';
import type { Pattern } from './disk';
import type { NoteFacts } from './note-filter';
import type { Place, Zone } from './place';

export interface FileInfo {
  path: string;
  size: number;
  ctime: number;
  mtime: number;
}

export type Note = FileInfo & NoteFacts;

/** The file is no longer what an edit was computed from. */
export class StaleFileError extends Error {
  constructor(readonly path: string) {
    super(`${path} changed after this edit was prepared, so it was not applied. Read it again and redo the edit.`);
  }
}

/** The disk filled up during a write. That file is as it was, but the edits before it have been applied. */
export class DiskFullError extends Error {}

export type VaultEvent =
  { kind: 'changed' | 'deleted'; path: string } | { kind: 'renamed'; path: string; from: string };

export interface GrepQuery extends Pattern {
  /** How many matching lines to pass over, and how many to return after those. */
  offset: number;
  limit: number;
  /** Lines to add on each side of a match. */
  context: number;
  /** Count and return files, not lines. */
  filesOnly: boolean;
}

export interface GrepResult {
  files: { path: string; matches: number; lines: { number: number; text: string }[] }[];
  /** Of all files, whatever the offset and limit. */
  total: { lines: number; files: number };
  /** How many lines, or files, the limit and the size of the answer left room for. */
  returned: number;
  /** Text files that were too large to search. */
  skipped: string[];
  /** Text files that are not UTF-8, in which matches may be missed. */
  misread: string[];
}

/** A note or canvas that may hold links of interest. It can be private, so it is not for the model. */
export interface LinkSource {
  /** As Obsidian spells it. */
  path: string;
  place: Place;
  bytes: Uint8Array;
  /** First and last line, from 0, of each code block; nothing in there is a link. */
  codeLines: Span[];
  readOnly?: boolean;
}

export interface Links {
  /** Every file that a link can lead to, private ones included, as Obsidian spells it. */
  targets(): string[];
  /** Where Obsidian takes a link, given without its `#` part. */
  resolve(linkpath: string, sourcePath: string): string | null;
  /** A note's links as Obsidian has indexed them: those in its properties, then those in its text, then its embeds. */
  from(path: string): { target: string; display?: string; isEmbed: boolean }[];
  /**
   * The files at `paths`, all canvases and bases, each note with a link that ends in the name of one of `paths`, and
   * each with a query that names part of a `moving` file or folder.
   */
  sources(paths: string[], signal: AbortSignal, moving?: string[]): Promise<LinkSource[]>;
}

/** What a file would do on being opened: one entry for each piece of code that runs and each address that loads. */
export interface ActiveContent {
  scripts: string[];
  remotes: string[];
}

/** The user's notes, through Obsidian. Paths are `Place` paths. */
export interface Vault {
  /** Obsidian's configuration folder. */
  readonly configDir: string;
  readonly links: Links;
  /** The one path check. Takes anything a model or a user may write; judges privacy from the file itself. */
  locate(path: string): Promise<Place>;
  /** The same for many paths, at far less cost for each. */
  locateAll(paths: string[]): Promise<Place[]>;
  /** Where the file or folder that was at `path` at that time is now, be it in the trash. Null when it is gone. */
  follow(path: string, time: number): Promise<string | null>;
  /** Every file that Obsidian shows, less the private ones. */
  files(): Promise<FileInfo[]>;
  /** `files()` with tags and properties. Waits a bounded time for Obsidian's index; `unindexed` files have neither. */
  notes(signal: AbortSignal): Promise<{ notes: Note[]; unindexed: number }>;
  /** The tasks of every note that has some, by its path, less the private notes. */
  taskLines(signal: AbortSignal): Promise<Map<string, TaskLine[]>>;
  /** Waits at most this long for Obsidian to read the links and properties of the notes just saved. */
  indexed(limitMs: number, signal: AbortSignal): Promise<void>;
  /** Read from disk each time. A folder or template that they name may be private. */
  conventions(): Promise<Conventions>;
  /** Every folder that Obsidian shows, less the private ones. */
  folders(): Promise<string[]>;
  /** What stands directly in a folder on disk, dot names included, less what is private or ours. */
  children(folder: string, wanted?: (name: string) => boolean): Promise<Place[]>;
  /** The strictest zone of a file, or of a folder with all that is in it: as it is, or were it moved `to` a path. */
  strictestZone(place: Place, to?: Place): Promise<Zone>;
  /** Searches those of `paths` that are text and not private, in order. Rejects when the pattern takes too long. */
  grep(paths: string[], query: GrepQuery, signal: AbortSignal): Promise<GrepResult>;
  /** Paths of the notes and canvases that hold exactly this text, less the private ones. */
  notesContaining(text: string): Promise<string[]>;
  activeContent(path: string, text: string): Promise<ActiveContent>;
  /** The same object for as long as the settings that say what is private stay the same. */
  privacyRules(): Promise<object>;
  /** What a sandbox must hide: the private folders, and the private files outside them. */
  privatePaths(): Promise<string[]>;
  /** The same without a scan of the disk, so it agrees with `files()`. It differs if Obsidian has missed a change. */
  privatePathsAsListed(): Promise<string[]>;
  /**
   * `privatePaths`, or those of `among` that are private, by what is on disk. It saves no editor, which right after
   * another program's write would overwrite that.
   */
  privateOnDisk(among?: string[]): Promise<string[]>;
  /** The paths that a private note has left since that time, be it by a move that made it private. */
  formerlyPrivate(since?: number): Promise<string[]>;
  /**
   * Where the protected places and the learnings folder are looked for, whether or not they exist, and any other
   * spelling of those on disk. One may be a symlink. Dot names are protected too, but are not listed.
   */
  guardedNames(): Promise<string[]>;
  /** Saves editors that have the file open first, so that unsaved typing counts. */
  read(path: string): Promise<Uint8Array>;
  saveEditors(): Promise<void>;
  /** The same before a file is removed. Its tabs close, so that nothing more can be typed in it. */
  closeEditors(path: string): Promise<void>;
  /**
   * Checks every edit against the disk, throwing `StaleFileError` before any is applied; then applies them in order,
   * creating parent folders. A write names its file by the path that it has at that step.
   */
  apply(edits: readonly FileEdit[], onApplied?: (edit: FileEdit) => void): Promise<void>;
  /** Returns the function that stops listening. */
  watch(listener: (event: VaultEvent) => void): () => void;
  /** Stops listening to Obsidian and ends the search worker. */
  dispose(): Promise<void>;
}
