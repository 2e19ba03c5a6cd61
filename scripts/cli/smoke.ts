import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { id } from '../../manifest.json';
import { vaultArgument } from './vault-argument';

/** Runs one command of Obsidian's own command line and gives its output. */
export type ObsidianCli = (...args: string[]) => Promise<string>;

const ATTEMPTS = 20;
const PANE = `app.workspace.getLeavesOfType('${id}-chat')[0]?.view.containerEl`;

/** What should hold, and an expression that is true in the app when it does. */
const CHECKS = {
  'The plugin is loaded': `app.plugins.plugins['${id}']`,
  'The chat pane shows its composer': `${PANE}.querySelector('textarea').isShown()`,
  'Excluded files can be read': `typeof app.vault.getConfig === 'function'`,
  'Secret storage is there': `app.secretStorage.getSecret('${id}-smoke') === null`,
};

async function holdsSoon(cli: ObsidianCli, expression: string): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // The word is put together in the app, so that an error which quotes the code cannot pass.
    const output = await cli('eval', `code=(${expression}) ? 'con' + 'firmed' : 'no'`).catch(() => '');
    if (output.includes('confirmed')) return true;
    await pause(250);
  }
  return false;
}

/** Reloads the plugin and opens its pane. It sends no message and changes no note. Gives the checks that failed. */
export async function smokeFailures(cli: ObsidianCli): Promise<string[]> {
  await cli('dev:errors', 'clear');
  await cli('plugin:reload', `id=${id}`);
  await holdsSoon(cli, `app.commands.executeCommandById('${id}:open-chat')`);
  const failures: string[] = [];
  for (const [claim, expression] of Object.entries(CHECKS)) {
    if (!(await holdsSoon(cli, expression))) failures.push(`Not so: ${claim}.`);
  }
  const errors = await cli('dev:errors');
  return errors.includes(`plugin:${id}`) ? [...failures, `The plugin raised errors:\n${errors}`] : failures;
}

export async function smoke(args: string[]): Promise<void> {
  const vault = vaultArgument(parseArgs({ args, allowPositionals: true }).positionals);
  // Obsidian's command line acts on the vault that it is run in, or else on whichever is active.
  const cli: ObsidianCli = async (...words) =>
    (await promisify(execFile)('obsidian', words, { cwd: vault, timeout: 60_000 })).stdout;
  const active = await cli('vault', 'info=path').catch(() => {
    throw new Error(
      '"obsidian" did not answer. Start Obsidian, and turn on Settings → General → Command line interface.',
    );
  });
  if (!active.split('\n').some((line) => line.trim() === vault)) {
    throw new Error(`Open ${vault} in Obsidian first. It answered: ${active.trim()}`);
  }
  const failures = await smokeFailures(cli);
  const screenshot = join(mkdtempSync(join(tmpdir(), 'consilience-')), 'obsidian.png');
  await cli('dev:screenshot', `path=${screenshot}`);
  console.log(`Screenshot: ${screenshot}`);
  if (failures.length > 0) throw new Error(failures.join('\n'));
  console.log('The plugin loads and its pane opens, with no errors.');
}
