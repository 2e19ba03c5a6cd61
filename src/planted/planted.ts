import type { Change } from '../diff/changes';
import type { Checkpoints } from '../undo/checkpoints';

/** A file that can instruct the agent or run code, and that was added or changed while a command or server ran. */
export interface PlantedFile {
  path: string;
  /** Differs whenever the content does. */
  version: string;
  /** Set for an ordinary note: the code and the remote embeds that it gained. */
  active?: string[];
}

/** Which changes count as planted. */
export interface WatchScope {
  /** Places that it was approved to write, or that the sandbox closes to it. */
  except: string[];
  /** Whether new dot files count. Those from a copy, clone or checkout are expected. */
  dotNames: boolean;
}

/** Tracks files that a process may have planted, so that they are ignored until the user accepts them. Read-only. */
export interface Planted {
  /** Runs `act`, which hands control to another process. Also returns the paths that were planted meanwhile. */
  watch<Result>(scope: WatchScope, act: () => Promise<Result>): Promise<{ result: Result; planted: string[] }>;
  /** Looks for code and remote embeds among the changes that a process made. */
  inspect(changes: readonly Change[], checkpoints: Pick<Checkpoints, 'versions'>): Promise<void>;
  /** The files that await the user's acceptance, including those of a running process. */
  list(): Promise<PlantedFile[]>;
  /** Returns the paths that are, contain or are inside a planted file or folder. */
  among(paths: string[]): Promise<string[]>;
  /** Accepts exactly these versions. */
  accept(files: PlantedFile[]): Promise<void>;
  /** The listener is called when `list` may have changed. */
  subscribe(listener: () => void): () => void;
}

export interface PlantedDisk {
  /** A version for each file at or under these paths. A link to a folder counts as a file. */
  versions(paths: string[]): Promise<Record<string, string>>;
  /** What `savePlanted` last stored for this vault on this device. */
  loadPlanted(): Promise<string | null>;
  savePlanted(text: string): Promise<void>;
}
