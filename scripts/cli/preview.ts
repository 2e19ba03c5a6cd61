import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { appDataDir } from '../../src/platform/node/app-data';
import { createScratchVault, sampleVault } from '../preview/scratch-vault';
import { type DeviceOptions, modelSettings } from '../preview/server/device';
import { buildPreviewPlugin, startServer } from '../preview/server/server';
import { startTour } from '../preview/tour/server';
import { vaultArgument } from './vault-argument';

function readOptions(args: string[]): { vault?: string; port: number; language: 'en' | 'ja'; opens: boolean } {
  const options = { 'no-open': { type: 'boolean' }, port: { type: 'string' }, lang: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { port = '0', lang = Intl.DateTimeFormat().resolvedOptions().locale.startsWith('ja') ? 'ja' : 'en' } = values;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port takes a number up to 65535, not "${port}".`);
  if (lang !== 'en' && lang !== 'ja') throw new Error(`--lang takes en or ja, not "${lang}".`);
  const vault = positionals.length > 0 ? vaultArgument(positionals) : undefined;
  return { vault, port: Number(port), language: lang, opens: !values['no-open'] };
}

/** Takes this product's own variables, and hides them and Anthropic's from all that the server runs. */
function takeModelSettings(): DeviceOptions {
  const given = modelSettings(process.env);
  for (const name of Object.keys(process.env)) {
    if (/^(ANTHROPIC_|CONSILIENCE_(API|API_KEY|BASE_URL|MODEL)$)/i.test(name)) delete process.env[name];
  }
  return given;
}

/** A copy of the sample vault that goes, with its checkpoints and caches, when the process ends. */
function useSampleVault(): string {
  const scratch = createScratchVault({}, sampleVault);
  process.on('exit', () => scratch.remove());
  process.env.CONSILIENCE_DATA_DIR ||= scratch.dataDir;
  return scratch.root;
}

export async function preview(args: string[]): Promise<void> {
  const model = takeModelSettings();
  const { vault, port, language, opens } = readOptions(args);
  const vaultRoot = vault ?? useSampleVault();
  const storageFile =
    vault && join(appDataDir(), 'preview', `${createHash('sha256').update(vault).digest('hex').slice(0, 16)}.json`);
  const plugin = await buildPreviewPlugin();
  const hasModel = Boolean(model.apiKey || model.baseUrl);
  const tour = vault || hasModel ? {} : { startTour: () => startTour(language, plugin) };
  const server = await startServer({ ...model, ...tour, vaultRoot, port, language, storageFile, plugin }).catch(
    (error: unknown) => {
      const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      throw isTaken ? new Error(`Port ${port} is in use. Give another, or leave --port out.`) : error;
    },
  );
  let closing: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void (closing ??= server.close().finally(() => process.exit())));
  }
  // Obsidian logs a stray rejection in the plugin and carries on. Node would end the process.
  process.on('unhandledRejection', (error) => console.error(error));

  console.error(
    vault ? `Previewing ${vault}. Changes are made to these files.` : 'Previewing a scratch copy of the sample vault.',
  );
  if (!hasModel) console.error('Without CONSILIENCE_API_KEY the pane answers from search alone.');
  console.error('Open this address, and press Ctrl+C here to stop:');
  console.log(server.url);
  if (opens)
    await import('open')
      .then(({ default: open }) => open(server.url))
      .catch(() => console.error('No browser could be opened.'));
}
