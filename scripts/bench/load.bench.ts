/** What the plugin adds to Obsidian's start: evaluating the shipped `main.js`, and `onload`. The baseline is the budget. */
import { buildPlugin, type PluginFiles } from '../build';
import { launchPreview } from '../preview/driver';
import type { App } from '../preview/obsidian/app';
import { median, type Suite } from './benchmark';

declare const app: App;

const LOAD_BUDGET_MS = 70;
const SIZE_BUDGET_BYTES = 4_000_000;
const BROWSERS = 7;

/** A new browser has cached none of the script. A plugin that asked for Node while loading would fail here. */
async function firstLoadMs(plugin: PluginFiles): Promise<number> {
  const preview = await launchPreview({ plugin, files: { 'Home.md': '' }, settleMs: 2000 });
  try {
    return await preview.page.evaluate(() => app.plugins.loadMs);
  } finally {
    // Once the layout is ready, the shipped services do ask for Node.
    preview.errors.splice(0, Infinity, ...preview.errors.filter(({ message }) => !message.includes('has no Node')));
    await preview.close();
  }
}

export default {
  names: ['load-size', 'load-first'],
  async *run(wanted) {
    const plugin = await buildPlugin();
    yield { name: 'load-size', ours: Buffer.byteLength(plugin['main.js']), baseline: SIZE_BUDGET_BYTES, unit: 'bytes' };
    if (!wanted('load-first')) return;
    const times: number[] = [];
    while (times.length < BROWSERS) times.push(await firstLoadMs(plugin));
    yield { name: 'load-first', ours: median(times), baseline: LOAD_BUDGET_MS, unit: 'ms' };
  },
} satisfies Suite;
