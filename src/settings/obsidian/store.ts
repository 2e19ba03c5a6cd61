import equal from 'fast-deep-equal';
import type { Plugin } from 'obsidian';
import { DEFAULT_MODEL } from '../../model/catalogue';
import { EFFORTS } from '../../model/model';
import { getOrSet } from '../../platform/collections';
import { isRecord } from '../../platform/is-record';
import { Listeners } from '../../platform/listeners';
import { createQueue } from '../../platform/queue';
import {
  type DeviceRecords,
  isBehind,
  itemsIn,
  type RecordKind,
  type RecordsByDevice,
  recordsIn,
} from '../device-records';
import {
  type DeviceSettings,
  MEANING_CHOICES,
  type Settings,
  type SettingsStore,
  START_MODES,
  type VaultSettings,
} from '../settings';
import { ObsidianConnections } from './connections';

const FORMAT = 1;
const MCP_SECRET = 'consilience-mcp-servers';
const EMBEDDINGS_SECRET = 'consilience-embeddings-key';
const DEVICE_ITEM = 'consilience-device';
/** The vault's settings while `data.json` is being written, which a full disk or a crash can cut short. */
const UNSAVED_ITEM = 'consilience-unsaved';
/** `keptPrivate` as this device last knew it. */
const KEPT_ITEM = 'consilience-kept-private';
/** All of `data.json` as this device last knew it, since sync lets the last writer win. */
const KNOWN_ITEM = 'consilience-known';
const ID_ITEM = 'consilience-device-id';
const PRIVACY_LISTS = ['privateFolders', 'keptPrivate'] as const;

const VAULT_DEFAULTS: VaultSettings = {
  model: DEFAULT_MODEL,
  effort: 'medium',
  privateFolders: [],
  keptPrivate: [],
  learningsFolder: 'Consilience/Learnings',
  commandsFolder: 'Consilience/Commands',
  skillsFolder: 'Consilience/Skills',
  pauseAfterSteps: 50,
  pauseAfterCost: 5,
};

const DEVICE_DEFAULTS: Omit<DeviceSettings, 'mcpConfig' | 'embeddingsKey'> = {
  startMode: 'ask',
  editRules: [],
  lostFolders: [],
  heldBack: [],
  uncountedSince: 0,
  webSearch: true,
  screenControl: false,
  trustedServers: {},
  readOnlyTools: [],
  meaning: 'undecided',
  modelFolder: '',
  embeddingsUrl: '',
  embeddingsModel: '',
};

type Stored = Record<string, unknown>;

const isNewer = (stored: unknown): boolean => isRecord(stored) && Number(stored.format) > FORMAT;

function fits(key: string, value: unknown, fallback: unknown): boolean {
  if (key === 'effort') return EFFORTS.some((effort) => effort === value);
  if (key === 'startMode') return START_MODES.some((mode) => mode === value);
  if (key === 'meaning') return MEANING_CHOICES.some((choice) => choice === value);
  if (Array.isArray(fallback)) return Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (isRecord(fallback)) return isRecord(value);
  if (typeof fallback === 'number') return typeof value === 'number' && value > 0;
  return typeof value === typeof fallback && (value !== '' || fallback === '');
}

/** Only the known keys, each with its default unless the stored value is of the right kind. */
function withDefaults<T extends object>(defaults: T, stored: unknown): T {
  const values = isRecord(stored) ? stored : {};
  const entries = Object.entries(defaults) as [string, unknown][];
  return Object.fromEntries(
    entries.map(([key, fallback]) => [key, fits(key, values[key], fallback) ? values[key] : fallback]),
  ) as T;
}

/** When each setting was last changed, on any device. */
const changeTimesOf = (stored: unknown): Stored =>
  isRecord(stored) && isRecord(stored.changedAt) ? stored.changedAt : {};

/** The later change of each setting wins, but all that either version keeps private stays so. */
function merged(saved: unknown, local: Stored): Stored {
  const [theirs, ours] = [withDefaults(VAULT_DEFAULTS, saved), withDefaults(VAULT_DEFAULTS, local)];
  const [theirTimes, ourTimes] = [changeTimesOf(saved), changeTimesOf(local)];
  const later = (values: object): Stored =>
    Object.fromEntries(Object.entries(values).filter(([key]) => Number(theirTimes[key]) > Number(ourTimes[key] ?? 0)));
  return {
    ...local,
    ...later(theirs),
    ...Object.fromEntries(PRIVACY_LISTS.map((key) => [key, [...new Set([...ours[key], ...theirs[key]])]])),
    changedAt: { ...ourTimes, ...later(theirTimes) },
  };
}

/**
 * Merges where two devices wrote `data.json` unaware of each other. A file without records was written by hand or by
 * version 0.1.0, and is taken as it is.
 */
function reconciled(data: unknown, known: unknown): unknown {
  if (!isRecord(known) || !isBehind(data, known)) return data;
  return isRecord(data) && !data.devices ? data : merged(data, known);
}

/** Sync may bring a private note's new path before it moves the note, which then still lies at one of these. */
function pathsLeft(known: unknown, { keptPrivate }: VaultSettings): string[] {
  const before = new Set(withDefaults(VAULT_DEFAULTS, { keptPrivate: known }).keptPrivate);
  const now = new Set(keptPrivate);
  return keptPrivate.some((path) => !before.has(path)) ? [...before].filter((path) => !now.has(path)) : [];
}

const touches = (change: object, group: object): boolean => Object.keys(change).some((key) => key in group);

export class ObsidianSettings implements SettingsStore {
  problem: SettingsStore['problem'];
  private current: Settings = { ...VAULT_DEFAULTS, ...DEVICE_DEFAULTS, mcpConfig: '', embeddingsKey: '' };
  private saving = Promise.resolve();
  private readonly listeners = new Listeners();
  private readonly enqueue = createQueue();
  private devices: RecordsByDevice = {};
  private readonly others = new Map<RecordKind, ReadonlySet<string>>();
  private id = '';
  private changedAt: Stored = {};
  /** `data.json` as it was last read or written. */
  private onDisk?: string;
  private isDisposed = false;

  readonly connections: ObsidianConnections;

  constructor(private readonly plugin: Plugin) {
    this.connections = new ObsidianConnections(
      plugin.app,
      () => this.current.model,
      () => this.listeners.emit(),
    );
  }

  readonly onChange = this.listeners.subscribe;

  readonly records: DeviceRecords = {
    own: (kind) => itemsIn(this.devices[this.id], kind),
    others: (kind) =>
      getOrSet(this.others, kind, () => {
        const records = Object.entries(this.devices).filter(([id]) => id !== this.id);
        return new Set(records.flatMap(([, record]) => itemsIn(record, kind)));
      }),
    publish: (kind, items) => {
      const text = [...new Set(items)].sort().join(' ');
      return this.enqueue(() => this.publish(kind, text)).catch(() => {});
    },
    onChange: this.onChange,
  };

  async load(): Promise<void> {
    const { app, manifest } = this.plugin;
    const saved: unknown = await this.plugin.loadData().catch(() => null);
    const unsaved: unknown = app.loadLocalStorage(UNSAVED_ITEM);
    const data = isRecord(unsaved) && !isNewer(saved) ? merged(saved, unsaved) : saved;
    const device: unknown = app.loadLocalStorage(DEVICE_ITEM);
    // Falling back to no private folders would send them to the model, so that damage is always reported.
    const damaged = isRecord(data)
      ? PRIVACY_LISTS.some((key) => key in data && !fits(key, data[key], []))
      : await app.vault.adapter.exists(`${manifest.dir}/data.json`);
    this.problem = isNewer(data) || isNewer(device) ? 'newer' : damaged ? 'damaged' : undefined;
    const known: unknown = app.loadLocalStorage(KNOWN_ITEM);
    // What was private stays so for the calls that are under way, and once the user has the file written anew.
    const settled = this.problem && isRecord(known) ? merged(data, known) : reconciled(data, known);
    this.id ||= this.loadId();
    this.onDisk = JSON.stringify(saved);
    this.devices = recordsIn(known, data, saved);
    this.others.clear();
    this.changedAt = changeTimesOf(settled);
    this.current = {
      ...withDefaults(VAULT_DEFAULTS, settled),
      ...withDefaults(DEVICE_DEFAULTS, device),
      mcpConfig: app.secretStorage.getSecret(MCP_SECRET) ?? '',
      embeddingsKey: app.secretStorage.getSecret(EMBEDDINGS_SECRET) ?? '',
    };
    const left = pathsLeft(app.loadLocalStorage(KEPT_ITEM), this.current);
    if (left.length > 0) await this.update({ heldBack: [...new Set([...this.current.heldBack, ...left])] });
    if (!this.problem) app.saveLocalStorage(KEPT_ITEM, this.current.keptPrivate);
    if (!this.problem) app.saveLocalStorage(KNOWN_ITEM, this.synced());
    if (!this.problem) this.connections.load();
    this.listeners.emit();
    // If the disk is still full, the next start tries again.
    if ((isRecord(unsaved) || isBehind(saved, known)) && !this.problem) await this.saveSynced().catch(() => {});
  }

  /** Resolves once the records have been written. Later ones are dropped, and the next start makes them again. */
  dispose(): Promise<void> {
    return this.enqueue(() => Promise.resolve(void (this.isDisposed = true)));
  }

  get(): Settings {
    return this.current;
  }

  async update(change: Partial<Settings>): Promise<void> {
    const { app } = this.plugin;
    const next = { ...this.current, ...change };
    const [synced, device] = [withDefaults(VAULT_DEFAULTS, next), withDefaults(DEVICE_DEFAULTS, next)];
    const changed = Object.entries(synced).filter(([key, value]) => !equal(value, this.current[key as keyof Settings]));
    this.changedAt = { ...this.changedAt, ...Object.fromEntries(changed.map(([key]) => [key, Date.now()])) };
    this.current = { ...synced, ...device, mcpConfig: next.mcpConfig, embeddingsKey: next.embeddingsKey };
    if (this.problem === 'damaged' && change.privateFolders) this.problem = undefined;
    this.listeners.emit();
    if (this.problem === 'newer') return;
    if ('mcpConfig' in change) app.secretStorage.setSecret(MCP_SECRET, next.mcpConfig);
    if ('embeddingsKey' in change) app.secretStorage.setSecret(EMBEDDINGS_SECRET, next.embeddingsKey);
    if (touches(change, device)) app.saveLocalStorage(DEVICE_ITEM, { format: FORMAT, ...device });
    if (!touches(change, synced) || this.problem) return;
    await this.revise({});
  }

  private loadId(): string {
    const { app } = this.plugin;
    const stored: unknown = app.loadLocalStorage(ID_ITEM);
    if (typeof stored === 'string') return stored;
    const id = crypto.randomUUID();
    app.saveLocalStorage(ID_ITEM, id);
    return id;
  }

  private async publish(kind: RecordKind, text: string): Promise<void> {
    if (this.isDisposed || text === (this.devices[this.id]?.[kind] ?? '')) return;
    // Obsidian may not have said yet that sync has brought other settings, which this write would replace.
    const { saving } = this;
    await saving.catch(() => {});
    const saved: unknown = await this.plugin.loadData().catch(() => null);
    if (saving === this.saving && JSON.stringify(saved) !== this.onDisk) await this.load();
    if (!this.problem) await this.revise({ [kind]: text });
  }

  private revise(items: Partial<Record<RecordKind, string>>): Promise<void> {
    const own = this.devices[this.id];
    this.devices = { ...this.devices, [this.id]: { ...own, ...items, revision: (own?.revision ?? 0) + 1 } };
    return this.saveSynced();
  }

  private synced(): VaultSettings & Stored {
    const { changedAt, devices } = this;
    return { format: FORMAT, ...withDefaults(VAULT_DEFAULTS, this.current), changedAt, devices };
  }

  /** One write at a time, so that an earlier one cannot land last. */
  private saveSynced(): Promise<void> {
    const { app } = this.plugin;
    const stored = this.synced();
    this.onDisk = JSON.stringify(stored);
    app.saveLocalStorage(UNSAVED_ITEM, stored);
    app.saveLocalStorage(KNOWN_ITEM, stored);
    app.saveLocalStorage(KEPT_ITEM, stored.keptPrivate);
    const saving = (this.saving = this.saving.catch(() => {}).then(() => this.plugin.saveData(stored)));
    return saving.then(() => void (this.saving === saving && app.saveLocalStorage(UNSAVED_ITEM, null)));
  }
}
