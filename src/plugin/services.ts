import { FileSystemAdapter, Notice, type Plugin } from 'obsidian';
import { OpenChats } from '../agent/open-chats';
import type { AgentDeps } from '../agent/turn';
import { createVault } from '../files/obsidian/vault';
import { describeError } from '../i18n/errors';
import { pluginText, recoveryText, settingsProblemText } from '../i18n/plugin';
import { SignIns } from '../mcp/sign-ins';
import { TrustedServers } from '../mcp/trusted-servers';
import { createMedia } from '../media/obsidian';
import { connect } from '../model/connect';
import { ModelError } from '../model/model';
import { USUAL_LOCAL_ADDRESSES } from '../model/providers';
import { PlantedFiles } from '../planted/planted-files';
import { once } from '../platform/once';
import { createMeaning } from '../search/meaning/obsidian/create';
import { createSearch } from '../search/obsidian/service';
import { ObsidianSettings } from '../settings/obsidian/store';
import { UserPrompts } from '../skills/obsidian/user-prompts';
import { placeIn } from '../ui/markdown/open';
import type { Services } from '../ui/services';
import type { Checkpoints } from '../undo/checkpoints';
import { createCheckpoints } from '../undo/create-checkpoints';
import { watchTyping } from '../undo/obsidian/watch-typing';
import { VaultMap } from '../vault-map/obsidian/vault-map';
import { LateWrites } from '../workspace/late-writes';
import { createWorkspace } from '../workspace/obsidian/workspace';
import type { PluginDeps } from './deps';
import { createSystem } from './node/system';
import type { System } from './system';

export interface RunningServices extends Services {
  settings: ObsidianSettings;
  system: System;
  /** Settles once crash recovery has finished and the chats have recorded its results. */
  recovered: Promise<void>;
  dispose(): Promise<void>;
}

const reportCheckpoints = (error: unknown): void =>
  void new Notice(pluginText.checkpointsFailed({ detail: describeError(error) }), 0);

async function createDeps(
  plugin: Plugin,
  firstTurn: Promise<void>,
): Promise<PluginDeps & { mayReadAhead: Promise<void> }> {
  const { app } = plugin;
  const { adapter, configDir } = app.vault;
  if (!(adapter instanceof FileSystemAdapter)) throw new Error(pluginText.notAFolder());
  const settings = new ObsidianSettings(plugin);
  await settings.load();
  const system = createSystem({ vaultRoot: adapter.getBasePath(), configDir });
  // Reading ahead would download the notes that a cloud drive has taken off the disk, for a user who asked for nothing.
  const mayReadAhead = Promise.race([
    firstTurn,
    system.files.hasNotesInCloud().then(
      (inCloud) => (inCloud ? firstTurn : undefined),
      () => undefined,
    ),
  ]);
  const media = createMedia();
  const vault = createVault({ app, system, settings, following: { disk: system.identity, settings } });
  const connectTo: AgentDeps['connect'] = (connection) => {
    // Without readable settings it is not known what is private.
    if (settings.problem) throw new ModelError('bad-settings', settingsProblemText[settings.problem](), false);
    return connect(system.http, connection);
  };
  const planted = new PlantedFiles({ system, vault }, settings.records);
  const meaning = createMeaning(plugin, { settings, system });
  const search = createSearch({ app, meaning, system, settings, vault, media, planted, mayReadAhead });
  const typing = watchTyping(plugin);
  const checkpoints = createCheckpoints({
    system,
    settings,
    // Without readable settings anything may be private.
    vault: {
      ...vault,
      privateOnDisk: async (among) => (settings.problem ? (among ?? ['']) : vault.privateOnDisk(among)),
    },
    watchTyping: typing,
    mayReadAhead,
    onError: reportCheckpoints,
  });
  const mcp = new TrustedServers({ settings, signIns: new SignIns(app.secretStorage), system, vault });
  const workspace = createWorkspace(plugin, placeIn);
  return {
    checkpoints,
    lateWrites: new LateWrites({ checkpoints, planted, settings, system, vault }, typing),
    search,
    meaning,
    mcp,
    media,
    connect: connectTo,
    planted,
    settings,
    system,
    vault,
    workspace,
    mayReadAhead,
  };
}

async function recover(checkpoints: Checkpoints, chats: OpenChats): Promise<void> {
  for (const recovery of await checkpoints.start()) {
    new Notice(recoveryText[`${recovery.work} ${recovery.outcome}`](), 0);
    await chats.recover(recovery);
  }
}

export async function startServices(plugin: Plugin): Promise<RunningServices> {
  let onTurn = (): void => {};
  const { mayReadAhead, ...deps } = await createDeps(plugin, new Promise((resolve) => (onTurn = resolve)));
  const { checkpoints, search, settings, system, vault } = deps;
  const prompts = new UserPrompts(vault, settings, deps.planted);
  const map = new VaultMap(plugin.app, vault);
  const toolLoader = once(async () => (await import('./turn-tools')).createToolLoader(deps, prompts, chats));
  const chats: OpenChats = new OpenChats(system.chats, {
    ...deps,
    async loadTools(signal) {
      onTurn();
      return (await toolLoader())(signal);
    },
    // A chat can do without the map.
    describeVault: () => map.describe().catch(() => null),
    expandCommand: (text) => prompts.expandCommand(text),
    readPrompt: async (text, signal) => (await import('../mcp/material')).readPrompt(deps, text, signal),
    readResource: async (resource, signal) => (await import('../mcp/material')).readResource(deps, resource, signal),
  });
  if (settings.problem) new Notice(settingsProblemText[settings.problem](), 0);

  return {
    ...deps,
    app: plugin.app,
    localAddresses: USUAL_LOCAL_ADDRESSES,
    chats,
    recovered: recover(checkpoints, chats).catch(reportCheckpoints),
    slashCommands: () => prompts.commands(),
    // What fails here fails again, and is shown, when the message is sent.
    preload: () =>
      void Promise.allSettled([
        toolLoader(),
        mayReadAhead.then(() => map.prepare()),
        import('../model/anthropic/sdk-model'),
      ]),
    async dispose() {
      const stopped = chats.dispose();
      search.dispose();
      map.dispose();
      deps.mcp.dispose();
      await stopped;
      deps.lateWrites.dispose();
      await checkpoints.dispose();
      await vault.dispose();
      await settings.dispose();
      await system.dispose();
    },
  };
}
