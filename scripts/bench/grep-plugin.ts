/** The file tools alone, as a plugin, so that they can be timed in the page without a model. */
import { Plugin } from 'obsidian';
import { grepTool } from '../../src/files/tools/grep';
import { answerOf, vaultWithPrivateDiary } from './probe';

export interface GrepProbe {
  grep(pattern: string): Promise<string>;
  countFiles(): Promise<number>;
}

export default class GrepPlugin extends Plugin {
  override onload(): void {
    const vault = vaultWithPrivateDiary(this.app);
    const probe: GrepProbe = {
      grep: (pattern) => answerOf(grepTool(vault), { pattern }),
      countFiles: async () => (await vault.files()).length,
    };
    Object.assign(window, { probe });
  }
}
