/** The `grep` tool in Chromium against ripgrep, on the same generated vault. `BENCH_NOTES` sets its size. */
import { spawnSync } from 'node:child_process';
import type { Page } from 'playwright-core';
import { launchPreview } from '../preview/driver';
import { createScratchVault } from '../preview/scratch-vault';
import { timeMs, typicalMs, type Result, type Suite } from './benchmark';
import type { GrepProbe } from './grep-plugin';
import { stopRecordingTraffic } from './in-pane';
import { largeVault, writeLargeVault } from './large-vault';

declare const probe: GrepProbe;

const NOTES = Number(process.env.BENCH_NOTES ?? 50_000);

const word =
  [...largeVault(20)]
    .map(({ text }) => text)
    .join('')
    .match(/ ([a-z]{8,}) /)?.[1] ?? 'note';
const PATTERNS = {
  'grep.absent': 'zzqxj',
  'grep.word': word,
  'grep.japanese': '会議|予算',
  'grep.common': '\\[\\[[^\\]]+\\]\\]',
  'grep.no-literal': '[a-z]{12,} [a-z]{12,}',
  'grep.date': '\\d{4}-\\d{2}-\\d{2}',
  'grep.email': '[\\w.+-]+@[\\w-]+\\.[\\w.]+',
  'grep.number': '[a-z]+\\s\\d+',
  'grep.katakana': '[ァ-ヶー]{5,}',
  'grep.task': '^\\s*- \\[ \\]',
  'grep.line-end': '\\s+$',
  'grep.words': 'todo|fixme|deadline|urgent|later|someday',
  'grep.dot-star': `.*${word}.*`,
};

/** Counts matching lines, which is ripgrep's quickest way to do the whole job. */
function ripgrep(pattern: string, folder: string): number {
  const { stdout, error } = spawnSync('rg', ['--no-config', '-ic', '--no-filename', '-e', pattern, folder], {
    encoding: 'utf8',
  });
  if (error) throw new Error('This benchmark needs ripgrep (rg).');
  return stdout.split('\n').reduce((sum, count) => sum + Number(count), 0);
}

/** Each is timed in a plugin that has just started, and has neither checked a file's privacy nor read its text. */
const FIRST = { 'grep.first': word, 'grep.first-no-literal': PATTERNS['grep.no-literal'] };

async function* inNewPreview(folder: string, use: (page: Page) => AsyncGenerator<Result>): AsyncGenerator<Result> {
  const preview = await launchPreview({ folder, entry: 'scripts/bench/grep-plugin.ts' });
  try {
    await stopRecordingTraffic(preview.page);
    await preview.indexed();
    yield* use(preview.page);
  } finally {
    await preview.close();
  }
}

const grep = (page: Page, pattern: string): Promise<string> => page.evaluate((text) => probe.grep(text), pattern);

function checkCount(answer: string, pattern: string, folder: string): void {
  const [lines, expected] = [Number(/(\d+) matching line/.exec(answer)?.[1] ?? 0), ripgrep(pattern, folder)];
  if (lines !== expected) throw new Error(`${pattern}: ${lines} matching lines, but ripgrep finds ${expected}.`);
}

export default {
  names: [...Object.keys(FIRST), ...Object.keys(PATTERNS), 'grep.file-list'],
  async *run(wanted) {
    const scratch = createScratchVault({});
    const { root } = scratch;
    try {
      writeLargeVault(root, NOTES);
      for (const [name, pattern] of Object.entries(FIRST).filter(([name]) => wanted(name)))
        yield* inNewPreview(root, async function* (page) {
          // Before ours, which goes on loading text after it has answered and would slow ripgrep down.
          const baseline = await typicalMs(() => ripgrep(pattern, root));
          let answer = '';
          const ours = await timeMs(async () => (answer = await grep(page, pattern)));
          checkCount(answer, pattern, root);
          yield { name, ours, baseline, unit: 'ms' };
        });

      const warm = Object.entries(PATTERNS).filter(([name]) => wanted(name));
      if (warm.length === 0 && !wanted('grep.file-list')) return;
      yield* inNewPreview(root, async function* (page) {
        // A pattern with no literal loads all text before it answers.
        await grep(page, PATTERNS['grep.no-literal']);
        for (const [name, pattern] of warm) {
          checkCount(await grep(page, pattern), pattern, root);
          const ours = await typicalMs(() => grep(page, pattern));
          yield { name, ours, baseline: await typicalMs(() => ripgrep(pattern, root)), unit: 'ms' };
        }
        if (wanted('grep.file-list')) {
          const ours = await typicalMs(() => page.evaluate(() => probe.countFiles()));
          const baseline = await typicalMs(() =>
            spawnSync('rg', ['--no-config', '--files', root], { stdio: 'ignore' }),
          );
          yield { name: 'grep.file-list', ours, baseline, unit: 'ms' };
        }
      });
    } finally {
      scratch.remove();
    }
  },
} satisfies Suite;
