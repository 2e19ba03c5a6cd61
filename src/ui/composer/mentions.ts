import { type App, getAllTags, parseFrontMatterAliases, type TAbstractFile, TFile } from 'obsidian';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import { fold } from '../../text/fold';
import type { Candidate } from './completion';

export type Mention = Candidate & { target: TAbstractFile | string; alias?: string };

function mentionOf(target: TAbstractFile | string): Mention {
  const path = fold(typeof target === 'string' ? target : target.path).replace(/\.md$/, '');
  const nameStart = typeof target === 'string' ? 1 : path.lastIndexOf('/') + 1;
  return { target, path, nameStart, recency: target instanceof TFile ? target.stat.mtime : 0 };
}

/** Every file, folder and tag. Works in slices, so that typing goes on meanwhile in a large vault. */
export async function listMentions({ vault, metadataCache }: App): Promise<Mention[]> {
  const mentions: Mention[] = [];
  const tags = new Map<string, string>();
  for (const file of vault.getAllLoadedFiles()) {
    if (file.parent) mentions.push(mentionOf(file));
    const cache = file instanceof TFile && metadataCache.getFileCache(file);
    for (const alias of (cache && parseFrontMatterAliases(cache.frontmatter ?? null)) || [])
      mentions.push({ ...mentionOf(file), path: fold(alias), nameStart: 0, alias });
    for (const tag of (cache && getAllTags(cache)) || []) tags.set(tag.toLowerCase(), tag);
    if (shouldYield()) await yieldToUi();
  }
  return mentions.concat([...tags.values()].map(mentionOf));
}
