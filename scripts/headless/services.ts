/** The plugin's side of `vault.ts`, which bundles it, since it imports `obsidian` and a worker's text. */
import type { App, Plugin } from 'obsidian';
import { createFiles } from '../../src/files/node/disk';
import { createVault } from '../../src/files/obsidian/vault';
import { createMedia } from '../../src/media/obsidian';
import type { IndexCache } from '../../src/search/cache';
import { hasText, type FileMetadata } from '../../src/search/engine/link-graph';
import type { MeaningStatus } from '../../src/search/meaning/meaning';
import { MeaningService, type MeaningOptions } from '../../src/search/meaning/service';
import { IndexSource } from '../../src/search/obsidian/index-source';
import { createSearch } from '../../src/search/obsidian/service';
import type { Search } from '../../src/search/search';
import { ObsidianSettings } from '../../src/settings/obsidian/store';
import type { Settings } from '../../src/settings/settings';
import type { Vault } from '../../src/vault/vault';

/** The searchable files that are not private, the most linked to first. */
export type ListNotes = () => Promise<string[]>;

async function mostLinked({ metadataCache }: App, vault: Vault): Promise<string[]> {
  const paths = (await vault.files()).map(({ path }) => path).filter(hasText);
  const backlinks = new Map<string, number>();
  for (const target of paths.flatMap((path) => Object.keys(metadataCache.resolvedLinks[path] ?? {})))
    backlinks.set(target, (backlinks.get(target) ?? 0) + 1);
  return paths.sort().sort((a, b) => (backlinks.get(b) ?? 0) - (backlinks.get(a) ?? 0));
}

export async function notesOf(app: App, root: string): Promise<(FileMetadata & { text: string })[]> {
  const system = { files: createFiles(root) };
  const vault = createVault({ app, system, settings: new ObsidianSettings({ app } as Plugin) });
  const source = new IndexSource({ app, vault, system, media: createMedia() });
  try {
    const files = (await source.visiblePaths()).sort().flatMap((path) => source.file(path) ?? []);
    const texts = await source.texts(files.map(({ path }) => path));
    return await Promise.all(
      files.map(async (file, at) => ({ ...(await source.metadata(file)), text: texts[at] ?? '' })),
    );
  } finally {
    await vault.dispose();
  }
}

/** Turns search by meaning on, with the model on this device unless `settings` say otherwise. */
export interface WithMeaning
  extends Pick<MeaningOptions, 'system' | 'maxThreads'>, Partial<Pick<MeaningOptions, 'isTyping'>> {
  settings?: Partial<Settings>;
  onStatus(status: MeaningStatus): void;
}

function meaningOf(defaults: Settings, { onStatus, ...options }: WithMeaning): MeaningService {
  const chosen: Settings = { ...defaults, meaning: 'device', ...options.settings };
  const settings = { get: () => chosen, onChange: () => () => {}, problem: undefined };
  const meaning = new MeaningService({ isTyping: () => false, ...options, settings });
  meaning.subscribe(() => onStatus(meaning.status()));
  return meaning;
}

export async function withSearch<Result>(
  { app, root, cache, withMeaning }: { app: App; root: string; cache: IndexCache; withMeaning?: WithMeaning },
  use: (search: Search, listNotes: ListNotes) => Promise<Result>,
): Promise<Result> {
  const system = { files: createFiles(root), cache };
  // Never loaded, so they are the defaults.
  const settings = new ObsidianSettings({ app } as Plugin);
  const vault = createVault({ app, system, settings });
  const meaning = withMeaning && meaningOf(settings.get(), withMeaning);
  const search = createSearch({ app, vault, system, settings, meaning, media: createMedia() });
  try {
    return await use(search, () => mostLinked(app, vault));
  } finally {
    search.dispose();
    await vault.dispose();
  }
}
