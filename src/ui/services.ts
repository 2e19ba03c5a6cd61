import type { App } from 'obsidian';
import type { Chat, Chats, SlashCommand } from '../core/chats';
import type { Checkpoints } from '../core/checkpoints';
import type { McpServers } from '../core/mcp';
import type { Media } from '../core/media';
import type { Model } from '../core/model';
import type { SettingsStore } from '../core/settings';
import type { Knowledge } from '../core/sources';
import type { System } from '../core/system';
import type { Vault } from '../core/vault';

/** All that the interface is given. */
export interface Services {
  app: App;
  chats: Chats;
  checkpoints: Checkpoints;
  knowledge: Knowledge;
  mcp: McpServers;
  media: Media;
  model: Model;
  settings: SettingsStore;
  system: System;
  vault: Vault;
  slashCommands(): Promise<SlashCommand[]>;
  /** Evaluates the tools and the SDK, and serialises the chat, while a message is being written, so that sending need not. */
  warmUp(chat: Chat): void;
}

/** The services are built on first use, so that loading the plugin is only registrations. */
export type LazyServices = () => Promise<Services>;
