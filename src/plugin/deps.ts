import type { AgentDeps } from '../agent/turn';
import { TrustedServers } from '../mcp/trusted-servers';
import type { Planted } from '../planted/planted';
import type { Meaning } from '../search/meaning/meaning';
import type { Search } from '../search/search';
import { ObsidianSettings } from '../settings/obsidian/store';
import { createCheckpoints } from '../undo/create-checkpoints';
import type { LateWrites } from '../workspace/late-writes';
import type { Workspace } from '../workspace/workspace';
import type { System } from './system';

/** The services that do I/O, created once for the plugin. */
export interface PluginDeps extends Omit<
  AgentDeps,
  'loadTools' | 'describeVault' | 'expandCommand' | 'readPrompt' | 'readResource'
> {
  checkpoints: ReturnType<typeof createCheckpoints>;
  search: Search;
  lateWrites: LateWrites;
  meaning: Meaning;
  mcp: TrustedServers;
  planted: Planted;
  settings: ObsidianSettings;
  system: System;
  workspace: Workspace;
}
