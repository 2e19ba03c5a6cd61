import { type FileSystemAdapter, Plugin } from 'obsidian';
import { createVault } from '../../src/files/obsidian/vault';
import { createSystem } from '../../src/plugin/node/system';
import { ObsidianSettings } from '../../src/settings/obsidian/store';
import { createCheckpoints } from '../../src/undo/create-checkpoints';
import { watchTyping } from '../../src/undo/obsidian/watch-typing';

/** Checkpoints on the real vault adapter, as `window.probe`. */
export default class Probe extends Plugin {
  async onload() {
    const { app } = this;
    const settings = new ObsidianSettings(this);
    await settings.load();
    const vaultRoot = (app.vault.adapter as FileSystemAdapter).getBasePath();
    const system = createSystem({ vaultRoot, configDir: app.vault.configDir });
    const vault = createVault({ app, system, settings });
    const checkpoints = createCheckpoints({ system, vault, watchTyping: watchTyping(this) });
    const record = async (scope, act) => {
      const { changes, error } = await checkpoints.record('chat', scope, act, new AbortController().signal);
      if (error) throw error;
      return changes;
    };
    const probe = {
      record,
      tool: (edits) =>
        record(
          {
            kind: 'files',
            paths: edits.flatMap(({ path, from, to }) => path ?? [from, to]),
            moves: edits.filter(({ kind }) => kind === 'move'),
            edits,
          },
          () => vault.apply(edits),
        ),
      writing: async (path, text) => ({
        kind: 'write',
        path,
        before: await vault.read(path),
        after: new TextEncoder().encode(text),
      }),
      undo: async (changes) => checkpoints.undo('chat', await checkpoints.planUndo(changes.map(({ id }) => id)), {}),
    };
    Object.assign(window, { probe });
  }
}
