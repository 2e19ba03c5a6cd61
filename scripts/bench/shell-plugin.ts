/** The shell tool alone, as a plugin, so that it can be timed in the page without a model. */
import { Plugin } from 'obsidian';
import { createVault } from '../../src/files/obsidian/vault';
import { PlantedFiles } from '../../src/planted/planted-files';
import type { Settings } from '../../src/settings/settings';
import { shellTool } from '../../src/shell/tool';
import { answerOf, systemOf } from './probe';

export interface ShellProbe {
  run(command: string): Promise<string>;
}

export default class ShellPlugin extends Plugin {
  override onload(): void {
    const { app } = this;
    const system = systemOf(app);
    const folders = { privateFolders: [], learningsFolder: 'Learnings', commandsFolder: '', skillsFolder: '' };
    const settings = { get: () => folders as unknown as Settings, update: async () => {} };
    const vault = createVault({ app, system, settings });
    const tool = shellTool(
      {
        checkpoints: { versions: async () => null, notSavedAhead: () => system.checkpoints.notSavedAhead() },
        planted: new PlantedFiles({ system, vault }),
        vault,
        system,
        settings,
      },
      'bash',
    );
    const probe: ShellProbe = {
      async run(command) {
        if (!(await system.shell.status()).sandbox) throw new Error('This benchmark needs a sandbox.');
        return answerOf(tool, { command });
      },
    };
    Object.assign(window, { probe });
  }
}
