import type { Device, DeviceData, Disk, Launch } from '../backend';
import { Commands } from './commands';
import { installDomHelpers } from './dom';
import { Events } from './events';
import { FileManager } from './file-manager';
import { Keymap, Scope } from './keymap';
import { MetadataCache } from './metadata-cache';
import { useHost } from './platform';
import { Plugins, type PluginPackage } from './plugin';
import { SettingsModal } from './settings-modal';
import { showTooltipsIn } from './tooltip';
import { Vault } from './vault';
import { Workspace } from './workspace';

/** What differs between the host in a browser and the host in Node. */
export interface Host extends Omit<Launch, 'plugin'> {
  /** The version of Obsidian that it claims to be, if not the oldest that the plugin supports. */
  apiVersion?: string;
  disk: Disk;
  device: Device;
  stored: DeviceData;
  resourceUrl(path: string): string;
  loadPdfJs(): Promise<unknown>;
}

function store(host: Host, area: keyof DeviceData, key: string, value: string | null): void {
  if (value === null) delete host.stored[area][key];
  else host.stored[area][key] = value;
  host.device.save(area, key, value).catch(console.error);
}

class SecretStorage extends Events {
  constructor(private readonly host: Host) {
    super();
  }

  setSecret(id: string, secret: string): void {
    if (!/^[a-z0-9-]+$/.test(id)) throw new Error('A secret ID takes only lowercase letters, digits and dashes.');
    store(this.host, 'secrets', id, secret);
  }

  getSecret(id: string): string | null {
    return this.host.stored.secrets[id] ?? null;
  }
}

export class App {
  readonly scope = new Scope();
  readonly keymap = new Keymap(() => this.workspace.activeLeaf?.view.scope ?? this.scope);
  readonly commands = new Commands(this);
  readonly fileManager = new FileManager(this);
  readonly plugins = new Plugins(this);
  readonly vault: Vault;
  readonly metadataCache: MetadataCache;
  readonly secretStorage: SecretStorage;
  readonly workspace: Workspace;
  readonly setting: SettingsModal;
  private readonly running = new AbortController();

  constructor(private readonly host: Host) {
    useHost(host, this.keymap);
    installDomHelpers(window, globalThis);
    this.attend(window);
    this.vault = new Vault(host);
    this.metadataCache = new MetadataCache(this.vault, host, this.running.signal);
    this.secretStorage = new SecretStorage(host);
    this.workspace = new Workspace(this);
    this.setting = new SettingsModal(this);
  }

  /** In Obsidian's order: the plugin loads before the vault has any files, and the layout comes last. */
  async start(plugin?: PluginPackage): Promise<void> {
    await this.vault.loadConfig();
    if (plugin) await this.plugins.enable(plugin);
    await this.vault.load(this.running.signal);
    await this.workspace.restoreLayout();
  }

  async stop(): Promise<void> {
    await this.plugins.disable();
    this.running.abort();
  }

  /** Gives a window its hotkeys and tooltips. */
  attend(win: Window): void {
    win.addEventListener('keydown', (event) => this.keymap.handle(event), true);
    showTooltipsIn(win.document);
  }

  isDarkMode(): boolean {
    return document.body.hasClass('theme-dark');
  }

  loadLocalStorage(key: string): unknown {
    return JSON.parse(this.host.stored.local[key] ?? 'null');
  }

  /** Any falsy value clears the entry, the worse reading of "null clears". */
  saveLocalStorage(key: string, value: unknown): void {
    store(this.host, 'local', key, value ? JSON.stringify(value) : null);
  }
}
