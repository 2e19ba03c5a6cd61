import type { CachePart, IndexCache } from '../cache';
import type { IndexProgress } from '../search';
import type { ByteRange } from './model/tensors';

/** Turns texts into vectors, on this device or at an endpoint. */
export interface Embedder {
  /** How many passages it takes at once, which is about a second's work. */
  readonly batchSize: number;
  /** Goes ahead of any passages. */
  query(text: string): Promise<Float32Array>;
  passages(texts: readonly string[]): Promise<Float32Array[]>;
  /** There are no more passages for now, so what only they need can be released. */
  rest?(): void;
}

/** `bytes` belong at `offset` in the file of vectors. */
export type Patch = Omit<CachePart, 'total'>;

/** What search by meaning keeps on this device. An empty `folder` stands for the downloaded model. */
export interface MeaningDisk {
  /**
   * Checks the model's files against their hashes, and downloads what is missing unless a folder is given.
   * Then it returns the path of the first file that is not right.
   */
  prepareModel(folder: string, onProgress: (bytes: number) => void, signal: AbortSignal): Promise<string | undefined>;
  readModel(folder: string, name: string, ranges: ByteRange[]): Promise<Uint8Array>;
  /** Whether any of it has been downloaded. */
  hasModel(): Promise<boolean>;
  removeModel(): Promise<void>;
  readVectors: IndexCache['read'];
  writeVectors(patches: Patch[]): Promise<void>;
  /** The list of each note's passages, which saves reading every note at each start. */
  readNotes: IndexCache['read'];
  writeNotes: IndexCache['write'];
  /** Deletes this vault's vectors and list. */
  clear(): Promise<void>;
}

export type MeaningStatus =
  /** `offered` is off too, after a search in which words fell short. */
  | { state: 'off' | 'offered' | 'starting' }
  /** In bytes for a download, and otherwise in passages. */
  | ({ state: 'downloading' | 'indexing' | 'ready' } & IndexProgress)
  /** `wrongFile` is in the user's model folder, and missing or not the model's. */
  | { state: 'failed'; detail: string; wrongFile?: string };

/** Search by meaning, as the interface sees it. The settings turn it on and off. */
export interface Meaning {
  status(): MeaningStatus;
  subscribe: (listener: () => void) => () => void;
  /** Goes on from where it failed. */
  retry(): void;
  hasModel: MeaningDisk['hasModel'];
  /** Deletes the downloaded model, which all vaults on this device share. */
  removeModel(): Promise<void>;
}
