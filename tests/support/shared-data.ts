import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Third-party data sets are not part of the project. They are read from a sibling folder where it exists. */
export const sharedPath = (...parts: string[]) => resolve(__dirname, '../../../shared', ...parts);

/** `describe`, or a skipped one that says why, when the data is missing. */
export function describeWithData(part: string, name: string, body: () => void) {
  if (existsSync(sharedPath(part))) describe(name, body);
  else test.skip(`${name} (skipped: the data set ${part} is not present)`, () => {});
}

/** The files of a packed vault, by path. */
export function sharedVault(name: string): Record<string, Buffer> {
  const root = mkdtempSync(join(tmpdir(), `${name}-`));
  execFileSync('tar', ['xzf', sharedPath(`data/vaults/${name}.tar.gz`), '-C', root, '--strip-components=1']);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1));
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]));
  rmSync(root, { recursive: true });
  return files;
}
