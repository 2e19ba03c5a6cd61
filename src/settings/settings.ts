import type { Effort } from '../model/model';
import type { Connections } from './connection-store';
import type { DeviceRecords } from './device-records';

/** Travels with the vault, so nothing here can grant a permission or redirect notes. */
export interface VaultSettings {
  /** For the first connection, unless this device has chosen one for it. */
  model: string;
  effort: Effort;
  privateFolders: string[];
  /** What was private where it lay before it was moved. It stays so until the user says otherwise. */
  keptPrivate: string[];
  learningsFolder: string;
  commandsFolder: string;
  skillsFolder: string;
  /** A turn pauses to ask each time it has taken this many more steps, or cost this many more dollars. */
  pauseAfterSteps: number;
  pauseAfterCost: number;
}

/** Never Full access, which is chosen for one chat at a time. */
export const START_MODES = ['ask', 'auto-edit', 'plan'] as const;

/** Where search by meaning gets its vectors. Until the user has decided, the pane may offer it. */
export const MEANING_CHOICES = ['undecided', 'off', 'device', 'endpoint'] as const;

/** Stays on this device, so a synced or cloned vault cannot set it. */
export interface DeviceSettings {
  /** The mode that new chats start in. */
  startMode: (typeof START_MODES)[number];
  /** Folders, or files at the root, where edits are always allowed. */
  editRules: string[];
  /** Private folders that vanished, and we did not see where to. */
  lostFolders: string[];
  /** New files that may be private ones of which we lost track. They count as private until the user has said. */
  heldBack: string[];
  /** Since when the agent may have written web addresses into notes that are not counted yet, or else 0. */
  uncountedSince: number;
  webSearch: boolean;
  screenControl: boolean;
  /** The usual `{"mcpServers": {…}}` JSON, as typed. It often holds keys, so it is kept in secret storage. */
  mcpConfig: string;
  /** Server name to the fingerprint of the configuration that was trusted. */
  trustedServers: Record<string, string>;
  /** `server/tool` names that the user marked as read-only. */
  readOnlyTools: string[];
  meaning: (typeof MEANING_CHOICES)[number];
  /** Holds the embedding model's files, in place of the download. */
  modelFolder: string;
  embeddingsUrl: string;
  embeddingsModel: string;
  /** Kept in secret storage. */
  embeddingsKey: string;
}

export type Settings = VaultSettings & DeviceSettings;

export interface SettingsStore {
  /** The stored settings cannot be trusted, so nothing is sent. Setting `privateFolders` mends `damaged`. */
  readonly problem: 'newer' | 'damaged' | undefined;
  get(): Settings;
  update(change: Partial<Settings>): Promise<void>;
  readonly connections: Connections;
  readonly records: DeviceRecords;
  onChange: (listener: () => void) => () => void;
}
