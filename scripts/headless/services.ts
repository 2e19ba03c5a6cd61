/** The plugin's side of `vault.ts`, which bundles it, since it imports `obsidian` and a worker's text. */
import type { App, Plugin } from 'obsidian';
import { createKnowledge, type KnowledgeService } from '../../src/adapters/knowledge';
import { createMedia } from '../../src/adapters/media';
import { ObsidianSettings } from '../../src/adapters/settings';
import { createVault } from '../../src/adapters/vault';
import type { IndexCache } from '../../src/core/system/cache';
import { createFiles } from '../../src/system/files';

export async function withKnowledge<Result>(
  { app, root, cache }: { app: App; root: string; cache: IndexCache },
  use: (knowledge: KnowledgeService) => Promise<Result>,
): Promise<Result> {
  const system = { files: createFiles(root), cache };
  // Never loaded, so they are the defaults.
  const settings = new ObsidianSettings({ app } as Plugin);
  const vault = createVault({ app, system, settings });
  const knowledge = createKnowledge({ app, vault, system, settings, media: createMedia() });
  try {
    return await use(knowledge);
  } finally {
    knowledge.dispose();
    await vault.dispose();
  }
}
