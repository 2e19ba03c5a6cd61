// Behind the npm scripts that users run. It needs only Node, and first installs what is missing or outdated.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const STDERR = 2;

/** @type {(...path: string[]) => any} */
const jsonAt = (...path) => existsSync(join(root, ...path)) && JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** @returns {void} */
function installMissingPackages() {
  const { dependencies, devDependencies } = jsonAt('package.json');
  const folders = Object.keys({ ...dependencies, ...devDependencies }).map((name) => `node_modules/${name}`);
  const { packages: locked } = jsonAt('package-lock.json');
  /** @type {(folder: string) => boolean} */
  const isCurrent = (folder) => jsonAt(folder, 'package.json').version === locked[folder]?.version;
  // npm writes .package-lock.json last, so an interrupted install is started again.
  if (existsSync(join(root, 'node_modules/.package-lock.json')) && folders.every(isCurrent)) return;
  console.error('Installing the packages that Consilience needs. This happens once.');
  // Standard input and output belong to the command that follows. A shell finds npm.cmd on Windows.
  const options = { cwd: root, shell: true, stdio: ['ignore', STDERR, STDERR] };
  if (spawnSync('npm install --include=dev --no-save --no-audit --no-fund --loglevel=error', options).status === 0)
    return;
  console.error('The packages could not be installed. Check the network, then run "npm install".');
  process.exit(1);
}

installMissingPackages();

// The script runs in this process, as if Node had been given it, so that signals and exit codes need no passing on.
process.argv.splice(1, 2, join(root, process.argv[2]));
await import('tsx');
(await import('node:module')).runMain();
