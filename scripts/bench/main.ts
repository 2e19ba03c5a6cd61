import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Result, Suite } from './benchmark';

const rounded = (value: number): number => Number(value.toPrecision(4));

function format({ name, ours, baseline, unit, note }: Result, json: boolean): string {
  if (json) return JSON.stringify({ name, ours: rounded(ours), baseline: rounded(baseline), unit });
  const figures = `${rounded(ours)} / ${rounded(baseline)} ${unit}`;
  return `${name.padEnd(38)} ${figures.padEnd(28)}ratio ${(ours / baseline).toFixed(3)}${note ? `  (${note})` : ''}`;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
  const prefix = positionals[0] ?? '';
  const wanted = (name: string): boolean => name.startsWith(prefix);
  const files = readdirSync(__dirname).filter((file) => file.endsWith('.bench.ts'));
  const suites = await Promise.all(
    files.map(async (file) => ((await import(`./${file}`)) as { default: Suite }).default),
  );
  const chosen = suites.filter((suite) => suite.names.some(wanted));
  if (chosen.length === 0) {
    throw new Error(`No benchmark starts with "${prefix}". There are: ${suites.flatMap((s) => s.names).join(', ')}`);
  }
  for (const suite of chosen) {
    for await (const result of suite.run(wanted)) {
      if (wanted(result.name)) console.log(format(result, values.json === true));
    }
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
