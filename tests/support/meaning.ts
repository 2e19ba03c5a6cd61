/** Search by meaning in the shipped plugin, with its real workers and files. */
import { openApp, type AppOptions } from './obsidian-app';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunningServices } from '../../src/plugin/services';
import { indexFolder } from '../../src/search/node/cache';
import type { SearchOptions } from '../../src/search/search';
import type { Settings } from '../../src/settings/settings';

async function handlesOf(opened: Awaited<ReturnType<typeof openApp>>) {
  const services: RunningServices = await opened.plugin.services();
  const find = (query: string, options?: SearchOptions) =>
    services.search.find(query, new window.AbortController().signal, options);
  const fileIn = (folder: string) => join(indexFolder(opened.root), folder, 'index.bin');
  return {
    ...opened,
    ...services,
    find,
    paths: async (query: string, options?: SearchOptions) => (await find(query, options)).hits.map(({ path }) => path),
    settled: async () => (await opened.indexed(), services.search.settled()),
    vectorsFile: fileIn('vectors'),
    passagesFile: fileIn('passages'),
    /** The keys of the vectors on disk, which have 256 dimensions. */
    storedKeys() {
      const bytes = existsSync(fileIn('vectors')) ? readFileSync(fileIn('vectors')) : Buffer.alloc(0);
      const records = Array.from({ length: (bytes.length - 16) / 272 }, (_, at) =>
        bytes.subarray(16 + 272 * at).subarray(0, 272),
      );
      return records.filter((record) => record.some(Boolean)).map((record) => record.readDoubleLE(8));
    },
    storedFolders: () => readdirSync(indexFolder(opened.root)).filter((name) => !name.includes('.')),
    /** `meanwhile` runs while the plugin is off. */
    async restart(meanwhile?: () => unknown): Promise<any> {
      await opened.close();
      await meanwhile?.();
      return handlesOf(await opened.restart());
    },
  };
}

export type WithMeaning = Awaited<ReturnType<typeof handlesOf>>;

export async function openMeaning(files: AppOptions['files'], settings: Partial<Settings> = {}) {
  const opened = await handlesOf(await openApp({ files, plugin: 'shipped' }));
  await opened.settings.update(settings);
  return opened;
}
