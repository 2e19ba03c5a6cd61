import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildPlugin, type PluginFiles } from '../build';
import { checkedApi } from '../preview/server/device';
import { describe, run } from './run';

const SEEDS_NAMED = 12;

function readPlugin(folder: string): PluginFiles {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  return { 'main.js': read('main.js'), 'manifest.json': read('manifest.json'), 'styles.css': '' };
}

async function main(): Promise<void> {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { sequences: text, seed: text, api: text, plugin: text, 'no-shrink': { type: 'boolean' } },
  });
  const [sequences, seed] = [Number(values.sequences ?? (values.seed ? 1 : 100)), Number(values.seed ?? 1)];
  if (![sequences, seed].every((value) => Number.isInteger(value) && value > 0)) {
    throw new Error('--sequences and --seed take whole numbers above 0.');
  }
  const { failures, actions } = await run({
    plugin: values.plugin ? readPlugin(values.plugin) : await buildPlugin(),
    api: checkedApi(values.api, '--api'),
    seed,
    sequences,
    shrink: !values['no-shrink'],
    onOutcome(outcome, isNewKind) {
      const done = outcome.seed - seed + 1;
      if (isNewKind || sequences === 1) console.log(describe(outcome));
      if (done % 100 === 0) console.error(`${done} / ${sequences}`);
    },
  });
  const counts = Object.entries(actions).sort(([, a], [, b]) => b - a);
  console.log(`Steps: ${counts.map(([action, count]) => `${action} ${count}`).join(', ')}.\n`);
  for (const [kind, seeds] of Object.entries(failures))
    console.log(`${String(seeds.length).padStart(5)}  ${kind}. Seeds: ${seeds.slice(0, SEEDS_NAMED).join(', ')}`);
  const failed = Object.values(failures).flat().length;
  console.log(`${failed} of ${sequences} sequences failed.`);
  if (failed > 0) process.exitCode = 1;
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
