/** The shell tool alone, as a plugin, so that it can be timed in the page without a model. */
import { Plugin, type FileSystemAdapter } from 'obsidian';
import { createVault } from '../../src/files/obsidian/vault';
import { PlantedFiles } from '../../src/planted/planted-files';
import { createSystem } from '../../src/plugin/node/system';
import type { Settings } from '../../src/settings/settings';
import { shellTool } from '../../src/shell/tool';
import type { CallContext, RunContext } from '../../src/tools/tool';

export interface ShellProbe {
  run(command: string): Promise<string>;
}

export default class ShellPlugin extends Plugin {
  override onload(): void {
    const { app } = this;
    const system = createSystem({
      vaultRoot: (app.vault.adapter as FileSystemAdapter).getBasePath(),
      configDir: app.vault.configDir,
    });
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
    const context: Partial<CallContext> = { signal: new AbortController().signal, webSources: [] };
    const probe: ShellProbe = {
      async run(command) {
        if (!(await system.shell.status()).sandbox) throw new Error('This benchmark needs a sandbox.');
        const prepared = await tool.prepare({ command }, context as CallContext);
        const running: Partial<RunContext> = { progress() {} };
        const [answer] = (await prepared.run(running as RunContext)).content;
        return answer?.type === 'text' ? answer.text : '';
      },
    };
    Object.assign(window, { probe });
  }
}
