import type { Extension } from '@codemirror/state';
import type { Command, HoverLinkSource, PluginManifest } from 'obsidian';
import type { App } from './app';
import { Component } from './events';
import { iconButton } from './icons';
import type { PluginSettingTab } from './settings-modal';
import type { ViewCreator } from './workspace';

export type PluginClass = new (app: App, manifest: PluginManifest) => Plugin;

export interface PluginPackage {
  manifest: PluginManifest;
  styles: string;
  /** Runs the plugin's script afresh. */
  evaluate(): PluginClass;
}

const dataPath = ({ manifest }: Plugin): string => `${manifest.dir}/data.json`;

/** Each plugin's `data.json` as it last saw it, to tell its own writes from those of others. */
const knownData = new WeakMap<Plugin, string | null>();

const readData = (plugin: Plugin): Promise<string | null> =>
  plugin.app.vault.adapter.read(dataPath(plugin)).catch(() => null);

export class Plugin extends Component {
  onExternalSettingsChange?(): unknown;

  constructor(
    readonly app: App,
    readonly manifest: PluginManifest,
  ) {
    super();
  }

  addRibbonIcon(icon: string, title: string, onClick: (event: MouseEvent) => unknown): HTMLElement {
    const button = iconButton(this.app.workspace.ribbonEl, 'side-dock-ribbon-action', icon, title, onClick);
    this.register(() => button.remove());
    return button;
  }

  addCommand(command: Command): Command {
    Object.assign(command, { id: `${this.manifest.id}:${command.id}`, name: `${this.manifest.name}: ${command.name}` });
    this.app.commands.addCommand(command);
    this.register(() => this.app.commands.removeCommand(command.id));
    return command;
  }

  addSettingTab(tab: PluginSettingTab): void {
    this.app.setting.tab = tab;
    this.register(() => {
      this.app.setting.close();
      this.app.setting.tab = undefined;
    });
  }

  registerView(type: string, create: ViewCreator): void {
    const { viewCreators } = this.app.workspace;
    if (viewCreators.has(type)) throw new Error(`Attempting to register an existing view type "${type}"`);
    viewCreators.set(type, create);
    this.register(() => viewCreators.delete(type));
  }

  registerHoverLinkSource(id: string, source: HoverLinkSource): void {
    this.app.workspace.hoverLinkSources.set(id, source);
    this.register(() => this.app.workspace.hoverLinkSources.delete(id));
  }

  registerEditorExtension(extension: Extension): void {
    const { workspace } = this.app;
    workspace.editorExtensions.push(extension);
    workspace.updateOptions();
    this.register(() => {
      workspace.editorExtensions.remove(extension);
      workspace.updateOptions();
    });
  }

  /** Null without a file; undefined when the file is not JSON. */
  async loadData(): Promise<unknown> {
    const text = await readData(this);
    knownData.set(this, text);
    try {
      return JSON.parse(text ?? 'null');
    } catch {
      return undefined;
    }
  }

  async saveData(data: unknown): Promise<void> {
    const text = JSON.stringify(data, null, 2);
    const { adapter } = this.app.vault;
    knownData.set(this, text);
    await Promise.all([adapter.mkdir(this.manifest.dir ?? ''), adapter.write(dataPath(this), text)]);
  }
}

/** Runs the one plugin under preview. */
export class Plugins {
  readonly plugins: Record<string, Plugin> = {};
  /** How long the last load took, from evaluating the script to the end of `onload`. */
  loadMs = NaN;
  private installed?: PluginPackage;

  constructor(private readonly app: App) {}

  async enable(installed: PluginPackage): Promise<void> {
    this.installed = installed;
    const { vault, workspace } = this.app;
    const start = performance.now();
    const manifest = { ...installed.manifest, dir: `${vault.configDir}/plugins/${installed.manifest.id}` };
    const plugin = (this.plugins[manifest.id] = new (installed.evaluate())(this.app, manifest));
    await plugin.load();
    this.loadMs = performance.now() - start;
    const style = document.head.createEl('style', { text: installed.styles });
    plugin.register(() => style.remove());
    plugin.registerEvent(vault.on('raw', (path: string) => path === dataPath(plugin) && this.onDataFile(plugin)));
    await workspace.loadShownLeaves();
  }

  async disable(): Promise<void> {
    for (const [id, plugin] of Object.entries(this.plugins)) {
      delete this.plugins[id];
      plugin.unload();
    }
    await this.app.workspace.suspendOrphanedViews();
  }

  async reload(): Promise<void> {
    await this.disable();
    if (this.installed) await this.enable(this.installed);
  }

  private async onDataFile(plugin: Plugin): Promise<void> {
    const known = knownData.get(plugin);
    const text = await readData(plugin);
    if (text === known || known !== knownData.get(plugin)) return;
    knownData.set(plugin, text);
    await plugin.onExternalSettingsChange?.();
  }
}
