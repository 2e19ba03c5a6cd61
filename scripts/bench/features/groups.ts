import { DEFAULT_MODEL } from '../../../src/model/catalogue';
import type { PreviewOptions } from '../../preview/driver';
import type { App } from '../../preview/obsidian/app';
import type { VaultFiles } from '../../preview/scratch-vault';
import { composer, withPane } from '../in-pane';
import { CHANGING } from './changing';
import { type Bench, type Case, driverOf } from './driving';
import { FINDING, MEANING, REMOTE_MCP } from './finding';
import { REPLYING, streaming } from './replying';
import { startServers } from './servers';
import { featureVault } from './vault';

declare const app: App;

/** Cases that share a browser, and run in this order. */
export interface Group {
  cases: Record<string, Case>;
  files: (scale: number) => VaultFiles;
  options?: PreviewOptions;
}

export const GROUPS: Group[] = [
  // An MCP server and search by meaning stay on, so they come last.
  { cases: { ...FINDING, ...CHANGING, ...REPLYING, ...REMOTE_MCP, ...MEANING }, files: featureVault },
  ...['chat', 'responses'].map((api) => ({
    cases: { [`stream-${api}`]: streaming },
    files: () => ({}),
    options: { api, model: DEFAULT_MODEL },
  })),
];

export async function withBench<T>(
  scale: number,
  { files, options }: Group,
  use: (bench: Bench) => Promise<T>,
): Promise<T> {
  const servers = await startServers(scale);
  return withPane(
    files(scale),
    async ({ page, vault }, api) => {
      const driver = driverOf(page, api);
      await driver.say('The first turn loads code that all share.');
      return use({ ...driver, scale, vault, servers });
    },
    options,
  ).finally(() => servers.close());
}

export async function startAfresh({ page, command, find, setMode }: Bench): Promise<void> {
  await page.keyboard.press('Escape');
  await page.evaluate(() => {
    for (const type of ['markdown', 'consilience-related', 'consilience-learnings'])
      app.workspace.detachLeavesOfType(type);
  });
  await command('new-chat');
  await find('.csl-welcome');
  await composer(page).fill('');
  await setMode('Auto-edit');
}
