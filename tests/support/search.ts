/** Search as the plugin has it: the host's vault and metadata, the real worker, the real cache and the tools. */
import { openApp, type AppOptions } from './obsidian-app';
import { createFiles } from '../../src/files/node/disk';
import { createVault } from '../../src/files/obsidian/vault';
import { learnTool } from '../../src/learnings/tool';
import type { Media } from '../../src/media/media';
import { createIndexCache } from '../../src/search/node/cache';
import { createSearch } from '../../src/search/obsidian/service';
import { graphTool } from '../../src/search/tools/graph';
import { searchTool } from '../../src/search/tools/search';
import type { CallContext } from '../../src/tools/tool';

const running: (() => void)[] = [];

afterEach(() => running.splice(0).forEach((stop) => stop()));

interface Options extends AppOptions {
  pdfText?: Media['pdfText'];
  /** Returns without waiting for the metadata and the index. */
  cold?: boolean;
}

export async function openSearch(files: AppOptions['files'], options: Options = {}) {
  const values = {
    privateFolders: [] as string[],
    learningsFolder: 'Consilience/Learnings',
    commandsFolder: 'Consilience/Commands',
    skillsFolder: 'Consilience/Skills',
  };
  const listeners = new Set<() => void>();
  const settings = {
    get: () => values,
    onChange: (listener: () => void) => (listeners.add(listener), () => void listeners.delete(listener)),
  };

  async function start(opened: Awaited<ReturnType<typeof openApp>>) {
    const { app, root } = opened;
    const disk = createFiles(root);
    /** Every path whose text was read from the disk. */
    const reads: string[] = [];
    const readTexts = (paths: string[], limit: number) => (reads.push(...paths), disk.readTexts(paths, limit));
    const cache = createIndexCache(root);
    const vault = createVault({ app, system: { files: disk }, settings });
    const media = { pdfText: options.pdfText ?? (() => Promise.reject(new Error('damaged'))) };
    const search = createSearch({ app, vault, media, settings, system: { cache, files: { readTexts } } });
    const tools = [searchTool(search, vault), graphTool(search), learnTool({ search, vault, settings })];
    const stop = () => (search.dispose(), vault.dispose());
    running.push(stop);
    const settled = async () => (await opened.indexed(), search.settled());
    const signal = new AbortController().signal;

    function prepare(name: string, input: unknown, context: Partial<CallContext> = {}) {
      const chat = { chatId: 'c', versionSeen: () => undefined, userWrote: () => false, webSources: [], seenPaths: [] };
      return tools.find((tool) => tool.name === name)!.prepare(input, { ...chat, name, signal, ...context });
    }

    async function call(name: string, input: unknown, context?: Partial<CallContext>) {
      const prepared = await prepare(name, input, context);
      await vault.apply(prepared.edits ?? []);
      const output = await prepared.run({ leftOut: [] } as any);
      return { ...output, text: output.content.map((part) => (part.type === 'text' ? part.text : '')).join('') };
    }

    if (!options.cold) await settled();
    return {
      app,
      root,
      search,
      async readCache() {
        const parts: Uint8Array[] = [];
        await cache.read(({ bytes }) => parts.push(bytes));
        return Buffer.concat(parts);
      },
      writeCache: (bytes: Uint8Array) => cache.write({ bytes, offset: 0, total: bytes.length }),
      reads,
      settled,
      prepare,
      call,
      paths: async (query: string, filter = {}) =>
        (await search.find(query, signal, { filter })).hits.map(({ path }) => path),
      setPrivateFolders(folders: string[]) {
        values.privateFolders = folders;
        listeners.forEach((listener) => listener());
      },
      /** `meanwhile` runs while the plugin is off. */
      async restart(meanwhile?: () => unknown): Promise<any> {
        stop();
        await opened.close();
        await meanwhile?.();
        return start(await opened.restart());
      },
    };
  }
  return start(await openApp({ files, ...options }));
}
