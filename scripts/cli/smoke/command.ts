import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { vaultArgument } from '../vault-argument';
import { type ObsidianCli, smokeFailures } from './check';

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
  console.log('The plugin loads, and a whole turn, a restart and an undo work, with no errors.');
}
