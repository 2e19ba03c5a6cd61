/** What the page asks of Node. A browser reaches it over a socket; Jest calls it directly. */
import type { CachedMetadata, DataWriteOptions, Stat } from 'obsidian';
import type { PluginFiles } from '../build';

export interface Entry extends Stat {
  path: string;
}

export interface ParsedNote {
  text: string;
  cache: CachedMetadata;
}

/** Paths are relative to the vault and in composed Unicode, however the disk spells them. */
export interface Disk {
  exists(path: string, caseSensitive: boolean): Promise<boolean>;
  stat(path: string): Promise<Stat | null>;
  /** A folder's children, hidden ones too. */
  list(path: string): Promise<Entry[]>;
  /** All that is visible below a folder, parents first. From then on `watch` covers it. */
  scan(path: string): Promise<Entry[]>;
  /** Reports paths that may have changed, until the signal aborts. */
  watch(onChange: (paths: string[]) => void, signal: AbortSignal): Promise<void>;
  read(path: string): Promise<Uint8Array>;
  /** Parses as many of the first notes as fit in a few milliseconds; `null` for one that cannot be read. */
  parse(paths: string[]): Promise<(ParsedNote | null)[]>;
  write(path: string, bytes: Uint8Array, options: DataWriteOptions & { append?: boolean }): Promise<void>;
  mkdir(path: string): Promise<void>;
  remove(path: string): Promise<void>;
  rmdir(path: string, recursive: boolean): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  copy(from: string, to: string): Promise<void>;
}

/** What Obsidian keeps on the device and never in the vault. Local storage holds JSON text. */
export type DeviceData = Record<'local' | 'secrets', Record<string, string>>;

export interface Device {
  load(): Promise<DeviceData>;
  save(area: keyof DeviceData, key: string, value: string | null): Promise<void>;
}

export interface Launch {
  vaultRoot: string;
  language: string;
  /** How long after a change its metadata arrives. */
  metadataDelayMs: number;
  plugin?: PluginFiles;
  tour?: 'offered' | 'running';
}

export interface Backend {
  disk: Disk;
  device: Device;
  launch(): Promise<Launch>;
  /** Starts the tour that is offered, and gives its address. */
  tour(): Promise<string>;
}
