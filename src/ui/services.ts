import type { App } from 'obsidian';
import type { Chat, Chats, SlashCommand } from '../core/chats';
import type { Checkpoints } from '../core/checkpoints';
import type { McpServers } from '../core/mcp';
import type { Media } from '../core/media';
import type { Model } from '../core/model';
import type { Planted } from '../core/planted';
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
  planted: Planted;
  settings: SettingsStore;
  system: System;
  vault: Vault;
  slashCommands(): Promise<SlashCommand[]>;
  /** While a message is written: evaluates the tools and the SDK, serialises the chat and finds the learnings. */
  warmUp(chat: Chat): void;
}

/** The services are built on first use, so that loading the plugin is only registrations. */
export type LazyServices = () => Promise<Services>;
