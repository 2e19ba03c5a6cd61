/** The time for ten times the input, against ten times the time for the usual input. In Node, on awkward shapes. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TextStore } from '../../src/files/grep/text-store';
import { createFiles } from '../../src/files/node/disk';
import { classify } from '../../src/shell/classifier/classify';
import { createShell } from '../../src/shell/node';
import { createScratchVault } from '../preview/scratch-vault';
import { growthSuite, typicalMs, type CostAt } from './benchmark';

/** Sets up an input of that scale in an empty folder, and returns the work to time. */
type Case = (scale: number, root: string) => () => unknown;

const numbers = (count: number): number[] => [...Array(count).keys()];

const CASES: Record<string, Case> = {
  'growth-grep-line'(scale) {
    const store = new TextStore();
    store.put([['a.md', { text: `${'some words '.repeat(scale * 50_000)}\r end`, marked: false }]]);
    return () =>
      store.grep(['a.md'], { source: '.*end', flags: 'i', offset: 0, limit: 9, context: 0, filesOnly: false });
  },

  /** New notes in a vault that has no folders, each of which might be there under another spelling. */
  'growth-locate-flat'(scale, root) {
    for (const number of numbers(scale * 2000)) writeFileSync(join(root, `${number}.md`), '');
    const files = createFiles(root);
    return () => files.resolve(numbers(scale * 200).map((number) => `new ${number}.md`));
  },

  'growth-classify'(scale) {
    const command = numbers(scale * 300).map((number) => `v${number}=a; cat $v${number} > b`);
    return () => classify(command.join('\n'), 'bash', { workspace: '/vault', home: '/home/user' });
  },

  /** A command that may write, with a private note in each of many folders. */
  'growth-sandbox-folders'(scale, root) {
    const secrets = numbers(scale * 300).map((number) => {
      mkdirSync(join(root, String(number)));
      writeFileSync(join(root, `${number}/a.md`), '');
      return { path: `${number}/a.md`, access: 'secret' as const };
    });
    const confinement = { rules: [{ path: '', access: 'write' as const }, ...secrets], reserved: [], network: false };
    const shell = createShell(root);
    return async () => {
      const request = { command: 'true', timeoutMs: 60_000, confinement };
      const { exitCode, output } = await shell.run(request, () => {}, new AbortController().signal);
      if (exitCode !== 0) throw new Error(output);
    };
  },
};

const inScratchFolder =
  (prepare: Case): CostAt =>
  async (scale) => {
    const scratch = createScratchVault({});
    try {
      return await typicalMs(prepare(scale, scratch.root));
    } finally {
      scratch.remove();
    }
  };

export default growthSuite(
  Object.fromEntries(Object.entries(CASES).map(([name, prepare]) => [name, inScratchFolder(prepare)])),
);
