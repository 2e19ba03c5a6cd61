import type { Plugin } from 'obsidian';
import { awaitsAddress, CLAUDE_API } from '../../model/api-key';
import { DEFAULT_MODEL } from '../../model/catalogue';
import { EFFORTS, type Connection } from '../../model/model';
import { isRecord } from '../../platform/is-record';
import { Listeners } from '../../platform/listeners';
import { type DeviceSettings, type Settings, type SettingsStore, START_MODES, type VaultSettings } from '../settings';

const FORMAT = 1;
const KEY_SECRET = 'consilience-api-key';
/** The origin that the key was entered for. */
const KEY_ORIGIN_SECRET = 'consilience-api-key-origin';
const MCP_SECRET = 'consilience-mcp-servers';
const ADDRESS_ITEM = 'consilience-base-url';
const DEVICE_ITEM = 'consilience-device';
/** The vault's settings while `data.json` is being written, which a full disk or a crash can cut short. */
const UNSAVED_ITEM = 'consilience-unsaved';
/** `keptPrivate` as this device last knew it. */
const KEPT_ITEM = 'consilience-kept-private';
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

const DEVICE_DEFAULTS: Omit<DeviceSettings, 'baseUrl' | 'mcpConfig'> = {
  startMode: 'ask',
  editRules: [],
  lostFolders: [],
  heldBack: [],
  webSearch: true,
  screenControl: false,
  trustedServers: {},
  readOnlyTools: [],
};

type Stored = Record<string, unknown>;

const isNewer = (stored: unknown): boolean => isRecord(stored) && Number(stored.format) > FORMAT;

function fits(key: string, value: unknown, fallback: unknown): boolean {
  if (key === 'effort') return EFFORTS.some((effort) => effort === value);
  if (key === 'startMode') return START_MODES.some((mode) => mode === value);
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

/** Sync may have brought further private places in the meantime. */
function withPrivacyOf(saved: unknown, unsaved: Stored): Stored {
  const [theirs, ours] = [withDefaults(VAULT_DEFAULTS, saved), withDefaults(VAULT_DEFAULTS, unsaved)];
  return {
    ...unsaved,
    ...Object.fromEntries(PRIVACY_LISTS.map((key) => [key, [...new Set([...ours[key], ...theirs[key]])]])),
  };
}

/** Sync may bring a private note's new path before it moves the note, which then still lies at one of these. */
function pathsLeft(known: unknown, { keptPrivate }: VaultSettings): string[] {
  const before = new Set(withDefaults(VAULT_DEFAULTS, { keptPrivate: known }).keptPrivate);
  const now = new Set(keptPrivate);
  return keptPrivate.some((path) => !before.has(path)) ? [...before].filter((path) => !now.has(path)) : [];
}

const originOf = (baseUrl: string): string => (URL.canParse(baseUrl) ? new URL(baseUrl).origin : baseUrl || CLAUDE_API);

const touches = (change: object, group: object): boolean => Object.keys(change).some((key) => key in group);

export class ObsidianSettings implements SettingsStore {
  problem: SettingsStore['problem'];
  private current: Settings = { ...VAULT_DEFAULTS, ...DEVICE_DEFAULTS, baseUrl: '', mcpConfig: '' };
  private saving = Promise.resolve();
  private readonly listeners = new Listeners();

  constructor(private readonly plugin: Plugin) {}

  readonly onChange = this.listeners.subscribe;

  async load(): Promise<void> {
    const { app, manifest } = this.plugin;
    const saved: unknown = await this.plugin.loadData().catch(() => null);
    const unsaved: unknown = app.loadLocalStorage(UNSAVED_ITEM);
    const data = isRecord(unsaved) && !isNewer(saved) ? withPrivacyOf(saved, unsaved) : saved;
    const device: unknown = app.loadLocalStorage(DEVICE_ITEM);
    const address: unknown = app.loadLocalStorage(ADDRESS_ITEM);
    // Falling back to no private folders would send them to the model, so that damage is always reported.
    const damaged = isRecord(data)
      ? PRIVACY_LISTS.some((key) => key in data && !fits(key, data[key], []))
      : await app.vault.adapter.exists(`${manifest.dir}/data.json`);
    this.problem = isNewer(data) || isNewer(device) ? 'newer' : damaged ? 'damaged' : undefined;
    this.current = {
      ...withDefaults(VAULT_DEFAULTS, data),
      ...withDefaults(DEVICE_DEFAULTS, device),
      baseUrl: typeof address === 'string' ? address : '',
      mcpConfig: app.secretStorage.getSecret(MCP_SECRET) ?? '',
    };
    const left = pathsLeft(app.loadLocalStorage(KEPT_ITEM), this.current);
    if (left.length > 0) await this.update({ heldBack: [...new Set([...this.current.heldBack, ...left])] });
    if (!this.problem) app.saveLocalStorage(KEPT_ITEM, this.current.keptPrivate);
    this.listeners.emit();
    // If the disk is still full, the next start tries again.
    if (isRecord(unsaved) && !this.problem) await this.saveSynced().catch(() => {});
  }

  get(): Settings {
    return this.current;
  }

  async update(change: Partial<Settings>): Promise<void> {
    const { app } = this.plugin;
    const next = { ...this.current, ...change };
    if ('baseUrl' in change) this.bindKey(next.baseUrl.trim());
    const [synced, device] = [withDefaults(VAULT_DEFAULTS, next), withDefaults(DEVICE_DEFAULTS, next)];
    this.current = { ...synced, ...device, baseUrl: next.baseUrl.trim(), mcpConfig: next.mcpConfig };
    if (this.problem === 'damaged' && change.privateFolders) this.problem = undefined;
    this.listeners.emit();
    if (this.problem === 'newer') return;
    if ('baseUrl' in change) app.saveLocalStorage(ADDRESS_ITEM, this.current.baseUrl || null);
    if ('mcpConfig' in change) app.secretStorage.setSecret(MCP_SECRET, next.mcpConfig);
    if (touches(change, device)) app.saveLocalStorage(DEVICE_ITEM, { format: FORMAT, ...device });
    if (touches(change, synced) && !this.problem) await this.saveSynced();
  }

  connection(): Connection {
    const { secretStorage } = this.plugin.app;
    const { baseUrl } = this.current;
    const isForHere = this.keyOrigin() === originOf(baseUrl);
    return { apiKey: (isForHere && secretStorage.getSecret(KEY_SECRET)) || null, baseUrl: baseUrl || null };
  }

  setApiKey(key: string): void {
    const { secretStorage } = this.plugin.app;
    secretStorage.setSecret(KEY_SECRET, key.trim());
    secretStorage.setSecret(KEY_ORIGIN_SECRET, originOf(this.current.baseUrl));
    this.listeners.emit();
  }

  /** A key that was stored without its origin is for the address that is set. */
  private keyOrigin(): string {
    return this.plugin.app.secretStorage.getSecret(KEY_ORIGIN_SECRET) || originOf(this.current.baseUrl);
  }

  private bindKey(nextUrl: string): void {
    const origin = awaitsAddress(this.connection()) ? originOf(nextUrl) : this.keyOrigin();
    this.plugin.app.secretStorage.setSecret(KEY_ORIGIN_SECRET, origin);
  }

  /** One write at a time, so that an earlier one cannot land last. */
  private saveSynced(): Promise<void> {
    const { app } = this.plugin;
    const stored = { format: FORMAT, ...withDefaults(VAULT_DEFAULTS, this.current) };
    app.saveLocalStorage(UNSAVED_ITEM, stored);
    app.saveLocalStorage(KEPT_ITEM, stored.keptPrivate);
    const saving = (this.saving = this.saving.catch(() => {}).then(() => this.plugin.saveData(stored)));
    return saving.then(() => void (this.saving === saving && app.saveLocalStorage(UNSAVED_ITEM, null)));
  }
}
