import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice)([-.][\w.-]+)?$/i;
const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** The notices from the package's folder down to the file's, since a package may carry code of others. */
function noticesAbove(file: string, root: string): string[] {
  const names = file.slice(root.length).split(/[\\/]/).slice(0, -1);
  return names
    .map((_, at) => join(root, ...names.slice(0, at + 1)))
    .flatMap((folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name) && !/\.[cm]?[jt]s$/.test(entry.name))
        .map(({ name }) => readFileSync(join(folder, name), 'utf8').replaceAll('\r', '').trim()),
    );
}

/** For a package that names its licence and ships no text of it. */
function declaredNotice({ name, license, author }: Manifest): string {
  if (!license) throw new Error(`${name} has no licence, so it cannot be shipped.`);
  const holder = typeof author === 'object' ? author.name : author;
  return `Copyright ${holder ?? 'its authors'}. Licensed under ${license}: https://spdx.org/licenses/`;
}

/** The licences of the packages that these files belong to, each text once, under the packages that share it. */
export function noticesFor(files: Iterable<string>): string {
  const holders = new Map<string, Set<string>>();
  for (const file of files) {
    const root = PACKAGE_FOLDER.exec(file)?.[0];
    if (!root) continue;
    const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as Manifest;
    const found = noticesAbove(file, root);
    for (const text of found.length > 0 ? found : [declaredNotice(manifest)])
      holders.set(text, (holders.get(text) ?? new Set<string>()).add(`${manifest.name} ${manifest.version}`));
  }
  return [...holders]
    .map(([text, packages]) => `== ${[...packages].sort().join(', ')} ==\n\n${text}\n`)
    .sort()
    .join('\n');
}
