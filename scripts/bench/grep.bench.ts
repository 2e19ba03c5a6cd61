/** The `grep` tool in Chromium against ripgrep, on the same generated vault. `BENCH_NOTES` sets its size. */
import { spawnSync } from 'node:child_process';
import { launchPreview } from '../preview/driver';
import { createScratchVault } from '../preview/scratch-vault';
import { timeMs, typicalMs, type Suite } from './benchmark';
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

export default {
  names: ['grep.first', ...Object.keys(PATTERNS), 'grep.file-list'],
  async *run(wanted) {
    const scratch = createScratchVault({});
    writeLargeVault(scratch.root, NOTES);
    const preview = await launchPreview({ folder: scratch.root, entry: 'scripts/bench/grep-plugin.ts' });
    try {
      await stopRecordingTraffic(preview.page);
      await preview.indexed();
      const grep = (pattern: string): Promise<string> => preview.page.evaluate((text) => probe.grep(text), pattern);
      const against = async (pattern: string): Promise<{ baseline: number; unit: string }> => ({
        baseline: await typicalMs(() => ripgrep(pattern, scratch.root)),
        unit: 'ms',
      });

      // The first search needs each file's privacy, which the whole plugin checks as it starts, and loads all text.
      const checking = await timeMs(() => preview.page.evaluate(() => probe.countFiles()));
      const first = checking + (await timeMs(() => grep(word)));
      if (wanted('grep.first')) {
        const note = `${Math.round(checking)} ms of it checks privacy`;
        yield { name: 'grep.first', ours: first, ...(await against(word)), note };
      }

      for (const [name, pattern] of Object.entries(PATTERNS).filter(([name]) => wanted(name))) {
        const lines = Number(/(\d+) matching line/.exec(await grep(pattern))?.[1] ?? 0);
        const expected = ripgrep(pattern, scratch.root);
        if (lines !== expected) throw new Error(`${pattern}: ${lines} matching lines, but ripgrep finds ${expected}.`);
        const note = `warm; the first call took ${Math.round(first)} ms`;
        yield { name, ours: await typicalMs(() => grep(pattern)), ...(await against(pattern)), note };
      }

      if (wanted('grep.file-list')) {
        const ours = await typicalMs(() => preview.page.evaluate(() => probe.countFiles()));
        const baseline = await typicalMs(() =>
          spawnSync('rg', ['--no-config', '--files', scratch.root], { stdio: 'ignore' }),
        );
        yield { name: 'grep.file-list', ours, baseline, unit: 'ms' };
      }
    } finally {
      await preview.close();
      scratch.remove();
    }
  },
} satisfies Suite;
