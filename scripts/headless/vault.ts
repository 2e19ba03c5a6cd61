/** The plugin's search over a folder, with the preview host's vault and metadata but no page. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from 'obsidian';
import type * as PdfJs from 'pdfjs-dist';
import { createHttp } from '../../src/network/node/http';
import type { IndexCache } from '../../src/search/cache';
import { createMeaningDisk } from '../../src/search/meaning/node/disk';
import { indexFolder } from '../../src/search/node/cache';
import type { Search } from '../../src/search/search';
import { buildPlugin, projectRoot } from '../build';
import type { Host } from '../preview/obsidian/app';
import { TFile, TFolder } from '../preview/obsidian/file-tree';
import { MetadataCache } from '../preview/obsidian/metadata-cache';
import { resolveSubpath } from '../preview/obsidian/subpath';
import { Vault } from '../preview/obsidian/vault';
import { openDisk } from '../preview/server/disk';
import type * as Services from './services';
import { Thread } from './thread';

const projectRequire = createRequire(join(projectRoot, 'package.json'));

export const NO_CACHE: IndexCache = { read: () => Promise.resolve(), write: () => Promise.resolve() };

/** It downloads the model if that is missing, and keeps the vectors in memory alone. */
export function meaningSystem(root: string): Services.WithMeaning['system'] {
  const [http, nothing] = [createHttp(), (): Promise<void> => Promise.resolve()];
  const unsaved = { readVectors: nothing, writeVectors: nothing, readNotes: nothing, writeNotes: nothing };
  return { http, meaning: { ...createMeaningDisk(indexFolder(root), http), ...unsaved } };
}

async function loadPdfJs(): Promise<Pick<typeof PdfJs, 'getDocument' | 'PDFWorker'>> {
  const pdfJs = (await import('pdfjs-dist/legacy/build/pdf.mjs')) as typeof PdfJs;
  const cMapUrl = join(dirname(projectRequire.resolve('pdfjs-dist/package.json')), 'cmaps/');
  return {
    PDFWorker: pdfJs.PDFWorker,
    getDocument: (source) => pdfJs.getDocument({ ...(source as object), cMapUrl, verbosity: 0 }),
  };
}

/** The two of Obsidian's additions to JavaScript that this code uses. Its timers do not keep the process alive. */
function installGlobals(): void {
  Object.assign(globalThis, { sleep: (ms: number) => sleep(ms, undefined, { ref: ms < 1000 }) });
  Object.defineProperty(Array.prototype, 'remove', {
    configurable: true,
    value(this: unknown[], item: unknown) {
      if (this.includes(item)) this.splice(this.indexOf(item), 1);
    },
  });
}

async function loadServices(): Promise<typeof Services> {
  const { 'main.js': code } = await buildPlugin({ entry: 'scripts/headless/services.ts', minify: false });
  const module = { exports: {} };
  const require = (name: string): unknown =>
    name === 'obsidian' ? { TFile, TFolder, loadPdfJs, resolveSubpath } : projectRequire(name);
  new Function('module', 'require', 'window', 'Worker', code)(module, require, globalThis, Thread);
  return module.exports as typeof Services;
}

/** Starts search, as the plugin does on loading, and ends it after `use`. */
type WithSearch = <Result>(
  cache: IndexCache,
  use: (search: Search, listNotes: Services.ListNotes) => Promise<Result>,
  withMeaning?: Services.WithMeaning,
) => Promise<Result>;

/** Resolves once the metadata is complete. */
async function openApp(root: string): Promise<{ app: App; services: typeof Services }> {
  installGlobals();
  const host = {
    vaultRoot: root,
    metadataDelayMs: 0,
    disk: { ...openDisk(root), watch: () => Promise.resolve() },
  } as unknown as Host;
  const { signal } = new AbortController();
  const vault = new Vault(host);
  const metadataCache = new MetadataCache(vault, host, signal);
  const workspace = { layoutReady: true, onLayoutReady: (start: () => void) => start(), iterateAllLeaves: () => {} };
  const [services] = await Promise.all([loadServices(), vault.loadConfig().then(() => vault.load(signal))]);
  await metadataCache.settled();
  return { app: { vault, metadataCache, workspace } as unknown as App, services };
}

/** A folder's notes with their links, tags and aliases, as the index is given them. */
export async function readNotes(root: string): ReturnType<typeof Services.notesOf> {
  const { app, services } = await openApp(root);
  return services.notesOf(app, root);
}

export async function openHeadless(root: string): Promise<WithSearch> {
  const { app, services } = await openApp(root);
  return (cache, use, withMeaning) => services.withSearch({ app, root, cache, withMeaning }, use);
}
