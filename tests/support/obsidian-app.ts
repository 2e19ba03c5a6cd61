/**
 * The preview host's App over a real folder, inside Jest, with a DOM. No docblock or setup is needed: `obsidian` is
 * mapped to the host's module, and `worker:` imports run on threads. Import this file before the code under test.
 *
 *   const { app, root, indexed } = await openApp({ files: { 'a.md': '[[b]]' } });
 *   await indexed(); // metadata is asynchronous, as in Obsidian
 *
 * `plugin` loads a Plugin class, or with 'shipped' the real `main.js`, built in memory, with Node's own `require`.
 * What `openApp` opens is closed after the test, which fails if a listener threw. There is one App at a time, and
 * there is no PDF.js, layout or pop-out window: use `browser.ts` for those.
 */
import { domErrors, resetDom } from './dom';
import type { App as ObsidianApp } from 'obsidian';
import { pathToFileURL } from 'node:url';
import manifest from '../../manifest.json';
import { buildPlugin } from '../../scripts/build';
import { App } from '../../scripts/preview/obsidian/app';
import type { VaultFiles } from '../../scripts/preview/scratch-vault';
import { type DeviceOptions, openDevice } from '../../scripts/preview/server/device';
import { openDisk } from '../../scripts/preview/server/disk';
import { evaluatePlugin } from '../../scripts/preview/shell/plugin-loader';
import { inRenderer } from './renderer';
import { tempVault } from './temp-vault';

export interface AppOptions extends DeviceOptions {
  files?: VaultFiles;
  /** A folder to copy as the vault, such as `sampleVault`. */
  copyOf?: string;
  /** A folder to use in place. */
  folder?: string;
  plugin?: 'shipped' | (new (...args: any[]) => unknown);
  lang?: 'en' | 'ja';
  metadataDelayMs?: number;
}

let running: App | undefined;

async function stop() {
  await running?.stop();
  running = undefined;
}

afterEach(async () => {
  await stop();
  if (domErrors.length > 0) throw domErrors.splice(0)[0];
});

async function packageOf(plugin: AppOptions['plugin']) {
  if (plugin === 'shipped') return evaluatePlugin(inRenderer(await buildPlugin()), require);
  return plugin && { manifest, styles: '', evaluate: () => plugin as any };
}

export async function openApp(options: AppOptions = {}) {
  process.env.CONSILIENCE_DATA_DIR ??= tempVault();
  const root = options.folder ?? tempVault(options.files, options.copyOf);
  const device = openDevice(options);
  const plugin = await packageOf(options.plugin);

  async function start() {
    await stop();
    resetDom();
    const host = (running = new App({
      vaultRoot: root,
      language: options.lang ?? 'en',
      metadataDelayMs: options.metadataDelayMs ?? 5,
      disk: openDisk(root),
      device,
      stored: await device.load(),
      resourceUrl: (path) => pathToFileURL(`${root}/${path}`).href,
      loadPdfJs: () => Promise.reject(new Error('PDF.js is there only in the browser.')),
    }));
    await host.start(plugin);
    return {
      app: host as unknown as ObsidianApp,
      /** The same object, with the host's own types. */
      host,
      root,
      plugin: host.plugins.plugins[manifest.id] as any,
      indexed: () => host.metadataCache.settled(),
      /** Unloads the plugin and gives a new App on the same vault and device. */
      restart: start,
      close: stop,
    };
  }
  return start();
}
