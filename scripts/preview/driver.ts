/** The preview host in headless Chromium, for tests and benchmarks. `tests/support/browser.ts` shows its use. */
import { chromium, type Page } from 'playwright-core';
import type { PluginBuild, PluginFiles } from '../build';
import { findChromium } from './chromium';
import type { App } from './obsidian/app';
import { createScratchVault, sampleVault, type VaultFiles } from './scratch-vault';
import type { DeviceOptions } from './server/device';
import { buildPreviewPlugin, type ServerOptions, startServer } from './server/server';

export interface PreviewOptions
  extends Pick<PluginBuild, 'entry' | 'minify'>, Omit<DeviceOptions, 'storageFile'>, Pick<ServerOptions, 'startTour'> {
  /** The vault's files, written over `copyOf`. With neither these, `copyOf` nor `folder`: the sample vault. */
  files?: VaultFiles;
  /** A folder to copy as the vault. */
  copyOf?: string;
  /** A folder to use in place. It is not removed afterwards. */
  folder?: string;
  /** A build to load in place of the preview's own. `false` runs the host without a plugin. */
  plugin?: PluginFiles | false;
  lang?: 'en' | 'ja';
  theme?: 'light' | 'dark';
  metadataDelayMs?: number;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
  /** Time for the new browser's own processes to finish starting before the page loads. */
  settleMs?: number;
}

export interface Preview {
  page: Page;
  url: string;
  /** Absolute path of the vault. */
  vault: string;
  /** Uncaught errors and rejections in any window. `close` throws if any are left here. */
  errors: Error[];
  /** Like killing Obsidian and opening it again: the plugin gets no `onunload`. `page` stays valid. */
  restart(): Promise<void>;
  /** Like switching the plugin off and on. */
  reloadPlugin(): Promise<void>;
  /** Waits until the metadata of every note that the vault knows of is complete. */
  indexed(): Promise<void>;
  setTheme(theme: 'light' | 'dark'): Promise<void>;
  setSidebarWidth(pixels: number): Promise<void>;
  close(): Promise<void>;
}

declare const app: App;

const TIMEOUT_MS = 60_000;
const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing', '--disable-quic'];
const builds = new Map<string, Promise<PluginFiles>>();

function buildOnce({ entry, minify }: PreviewOptions): Promise<PluginFiles> {
  const key = JSON.stringify([entry, minify]);
  const build = builds.get(key) ?? buildPreviewPlugin({ entry, minify });
  builds.set(key, build);
  return build;
}

async function load(page: Page, url: string): Promise<void> {
  await page.goto(url, { timeout: TIMEOUT_MS });
  const body = page.locator('body[data-state]');
  await body.waitFor({ state: 'attached', timeout: 2 * TIMEOUT_MS });
  if ((await body.getAttribute('data-state')) !== 'ready') throw new Error(await body.innerText());
}

export async function launchPreview(options: PreviewOptions = {}): Promise<Preview> {
  const { files, folder, copyOf = files || folder ? undefined : sampleVault } = options;
  const cleanups: (() => unknown)[] = [];
  const cleanUp = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    const scratch = createScratchVault(files ?? {}, copyOf);
    cleanups.push(() => scratch.remove());
    if (!process.env.CONSILIENCE_DATA_DIR) {
      process.env.CONSILIENCE_DATA_DIR = scratch.dataDir;
      cleanups.push(() => delete process.env.CONSILIENCE_DATA_DIR);
    }
    const vault = folder ?? scratch.root;
    const plugin = options.plugin === false ? undefined : (options.plugin ?? (await buildOnce(options)));
    const server = await startServer({ ...options, vaultRoot: vault, language: options.lang, plugin });
    cleanups.push(() => server.close());
    const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
    cleanups.push(() => browser.close());
    const context = await browser.newContext({
      viewport: options.viewport ?? { width: 1280, height: 800 },
      deviceScaleFactor: options.deviceScaleFactor,
      colorScheme: options.theme ?? 'light',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const errors: Error[] = [];
    context.on('weberror', (event) => errors.push(event.error()));
    // tsx wraps named functions in this helper, also those that are sent to the page.
    await context.addInitScript('globalThis.__name = (value) => value');
    const page = await context.newPage();
    await page.waitForTimeout(options.settleMs ?? 0);
    await load(page, server.url);
    return { ...controls(page, server.url, errors, cleanUp), vault };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

function controls(page: Page, url: string, errors: Error[], cleanUp: () => Promise<void>): Omit<Preview, 'vault'> {
  return {
    page,
    url,
    errors,
    restart: () => load(page, url),
    reloadPlugin: () => page.evaluate(() => app.plugins.reload()),
    indexed: () => page.evaluate(() => app.metadataCache.settled()),
    async setTheme(theme) {
      await page.emulateMedia({ colorScheme: theme });
      await page.locator(`body.theme-${theme}`).waitFor();
    },
    setSidebarWidth: (pixels) => page.evaluate((width) => app.workspace.rightSplit.setSize(width), pixels),
    async close() {
      const uncaught = errors.splice(0).map((error) => error.stack || error.message);
      await cleanUp();
      if (uncaught.length > 0) throw new Error(`Uncaught in the page:\n${uncaught.join('\n')}`);
    },
  };
}
