import type { App } from 'obsidian';
import type { ChatFiles } from '../chat/chat-files';
import type { Chats } from '../chat/chats';
import { type McpProcesses } from '../mcp/processes';
import type { McpServers } from '../mcp/servers';
import type { Media } from '../media/media';
import type { Connection } from '../model/connection';
import type { Model } from '../model/model';
import type { LocalAddresses } from '../model/providers';
import type { Planted } from '../planted/planted';
import { type ScreenSystem } from '../screen/screen';
import type { Meaning } from '../search/meaning/meaning';
import type { Search } from '../search/search';
import type { SettingsStore } from '../settings/settings';
import { type ShellSystem } from '../shell/shell';
import type { SlashCommand } from '../skills/skill';
import type { Checkpoints } from '../undo/checkpoints';
import { type Files } from '../vault/disk';
import type { Vault } from '../vault/vault';

/** All that the interface is given. */
export interface Services {
  app: App;
  chats: Chats;
  checkpoints: Checkpoints;
  search: Search;
  meaning: Meaning;
  mcp: McpServers;
  media: Media;
  connect: (connection: Connection) => Model;
  /** Where to look for servers on this device. */
  localAddresses: LocalAddresses;
  planted: Planted;
  settings: SettingsStore;
  system: {
    chats: Pick<ChatFiles, 'fileEvents'>;
    files: Pick<Files, 'names' | 'read'>;
    mcp?: Pick<McpProcesses, 'hasSandbox'>;
    screen?: ScreenSystem;
    shell?: Pick<ShellSystem, 'status' | 'failingPrograms'>;
  };
  vault: Vault;
  slashCommands(): Promise<SlashCommand[]>;
  /** Loads the code of the tools and the SDK while the first message is being written. */
  preload(): void;
}

/** The services are built on first use, so that loading the plugin is only registrations. */
export type LazyServices = () => Promise<Services>;
