import type { Change } from '../diff/changes';
import type { Checkpoints } from '../undo/checkpoints';

/** A file that can steer the agent or run code, and that came or changed while a command or server ran. */
export interface PlantedFile {
  path: string;
  /** Differs whenever the content does. */
  version: string;
  /** Set for an ordinary note: the code and the remote embeds that it gained. */
  active?: string[];
}

/** What a process is not suspected of. */
export interface WatchScope {
  /** Places that it was approved to write, or that the sandbox closes to it. */
  except: string[];
  /** Whether dot names count. Those of a copy, a clone or a checkout are part of what was asked for. */
  dotNames: boolean;
}

/** Keeps what a process may have planted from being obeyed until the user has accepted it. It never touches a file. */
export interface Planted {
  /** Runs `act`, which hands control to another process. Also returns the paths that were planted meanwhile. */
  watch<Result>(scope: WatchScope, act: () => Promise<Result>): Promise<{ result: Result; planted: string[] }>;
  /** Looks for code and remote embeds among the changes that a process made. */
  inspect(changes: readonly Change[], checkpoints: Pick<Checkpoints, 'versions'>): Promise<void>;
  /** All that waits for the user, also from a process that is still running. */
  list(): Promise<PlantedFile[]>;
  /** Those of the paths that must not be obeyed: they are, hold or lie in something planted. */
  among(paths: string[]): Promise<string[]>;
  /** Accepts these very versions. */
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
