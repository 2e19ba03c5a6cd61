/** The real embedding model, which is fetched once. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const FETCH = `require('./scripts/headless/downloads').fetchModel().then((folder) => process.stdout.write(folder))`;

/** `describe`, or a skipped test that says why. Jest must know that before any test runs, so another process fetches. */
export function describeWithModel(name: string, body: (folder: string) => void) {
  const options = { cwd: resolve(__dirname, '../..'), encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', '-e', FETCH], options);
  if (status === 0) return describe(name, () => body(stdout));
  const [reason] = /The connection to \S+ failed|\S+ answered \d+/.exec(stderr) ?? [];
  if (!reason) throw new Error(stderr);
  console.warn(`Skipped "${name}", since the model could not be fetched: ${reason}.`);
  test.skip(`${name} (skipped: the model could not be fetched)`, () => {});
}
