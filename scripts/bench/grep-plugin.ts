/** The file tools alone, as a plugin, so that they can be timed in the page without a model. */
import { Plugin, type FileSystemAdapter } from 'obsidian';
import { createVault } from '../../src/files/obsidian/vault';
import { grepTool } from '../../src/files/tools/grep';
import { createSystem } from '../../src/plugin/node/system';
import type { CallContext, RunContext } from '../../src/tools/tool';

export interface GrepProbe {
  grep(pattern: string): Promise<string>;
  countFiles(): Promise<number>;
}

export default class GrepPlugin extends Plugin {
  override onload(): void {
    const { app } = this;
    const system = createSystem({
      vaultRoot: (app.vault.adapter as FileSystemAdapter).getBasePath(),
      configDir: app.vault.configDir,
    });
    const settings = { privateFolders: ['Diary'], learningsFolder: '', commandsFolder: '', skillsFolder: '' };
    const vault = createVault({ app, system, settings: { get: () => settings } });
    const probe: GrepProbe = {
      async grep(pattern) {
        const prepared = await grepTool(vault).prepare({ pattern }, {
          signal: new AbortController().signal,
        } as CallContext);
        const [answer] = (await prepared.run({} as RunContext)).content;
        return answer?.type === 'text' ? answer.text : '';
      },
      countFiles: async () => (await vault.files()).length,
    };
    Object.assign(window, { probe });
  }
}
