/**
 * The `shell` tool in Chromium, from the call to its result, less the checkpoint. One note in eleven is separately
 * private, except in `open`, where none is. The baseline is the budget. The times include the preview's socket between
 * page and Node, which Obsidian does not have. `BENCH_NOTES` sets the larger size.
 */
import { launchPreview } from '../preview/driver';
import { median, type Result, type Suite, timeMs } from './benchmark';
import { largeVault } from './large-vault';
import type { ShellProbe } from './shell-plugin';

declare const probe: ShellProbe;

const LARGE = Number(process.env.BENCH_NOTES ?? 50_000);
const SIZES = { medium: 5000, large: LARGE, open: LARGE };
const PRIVATE_EVERY = 11;
const BUDGET_MS = 1000;
const RUNS = 5;
/** Each with something that it must print. */
const COMMANDS = { ls: ['ls', 'Projects'], script: ['bash <<< "echo done"', 'done'] } as const;

async function* measure(size: string, count: number): AsyncIterable<Result> {
  const notes = [...largeVault(count)].map(({ path, text }, index): [string, string] => [
    path,
    size !== 'open' && index % PRIVATE_EVERY === 0 ? text.replace('---\n', '---\nprivate: true\n') : text,
  ]);
  const preview = await launchPreview({ files: Object.fromEntries(notes), entry: 'scripts/bench/shell-plugin.ts' });
  try {
    await preview.indexed();
    for (const [name, [command, expected]] of Object.entries(COMMANDS)) {
      const run = async (): Promise<void> => {
        const output = await preview.page.evaluate((text) => probe.run(text), command);
        if (!output.includes(expected)) throw new Error(`${command}: ${output}`);
      };
      // The first call also tests the sandbox and checks each file's privacy.
      await run();
      const times: number[] = [];
      while (times.length < RUNS) times.push(await timeMs(run));
      yield { name: `shell-${size}-${name}`, ours: median(times), baseline: BUDGET_MS, unit: 'ms' };
    }
  } finally {
    await preview.close();
  }
}

const namesOf = (size: string): string[] => Object.keys(COMMANDS).map((name) => `shell-${size}-${name}`);

export default {
  names: Object.keys(SIZES).flatMap(namesOf),
  async *run(wanted) {
    for (const [size, count] of Object.entries(SIZES)) if (namesOf(size).some(wanted)) yield* measure(size, count);
  },
} satisfies Suite;
