/** What the plugins that time one tool in the page have in common. */
import type { App, FileSystemAdapter } from 'obsidian';
import { createVault } from '../../src/files/obsidian/vault';
import { createSystem } from '../../src/plugin/node/system';
import type { CallContext, RunContext, Tool } from '../../src/tools/tool';
import type { Vault } from '../../src/vault/vault';

export const systemOf = ({ vault }: App): ReturnType<typeof createSystem> =>
  createSystem({ vaultRoot: (vault.adapter as FileSystemAdapter).getBasePath(), configDir: vault.configDir });

export function vaultWithPrivateDiary(app: App): Vault {
  const settings = { privateFolders: ['Diary'], learningsFolder: '', commandsFolder: '', skillsFolder: '' };
  return createVault({ app, system: systemOf(app), settings: { get: () => settings } });
}

export async function answerOf(tool: Tool, input: object): Promise<string> {
  const context: Partial<CallContext> = { signal: new AbortController().signal, webSources: [] };
  const running: Partial<RunContext> = { progress() {} };
  const prepared = await tool.prepare(input, context as CallContext);
  const [answer] = (await prepared.run(running as RunContext)).content;
  return answer?.type === 'text' ? answer.text : '';
}
