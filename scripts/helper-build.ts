import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { executableName } from '../helper/protocol';
import { helperPath } from '../src/screen/node/screen';
import { noticesFor } from './notices';

const SOURCE = join(__dirname, '..', 'helper');
const DIST = join(SOURCE, 'dist');
const SEA_FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

export interface Target {
  platform: NodeJS.Platform;
  arch: string;
  /** A Node executable for that system, of the very version that runs this script. */
  node: string;
}

const HERE: Target = { platform: process.platform, arch: process.arch, node: process.execPath };

const digest = (parts: (string | Uint8Array)[]): string =>
  parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);

/** Makes `folder` once. It appears whole or not at all, so builds may be interrupted or run side by side. */
async function once(folder: string, make: (staging: string) => void | Promise<void>): Promise<string> {
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(DIST, { recursive: true });
  const staging = fs.mkdtempSync(join(DIST, 'staging-'));
  try {
    await make(staging);
    fs.renameSync(staging, folder);
  } catch (error) {
    fs.rmSync(staging, { recursive: true, force: true });
    if (!fs.existsSync(folder)) throw error;
  }
  removeOthersLike(folder);
  return folder;
}

/** Folders are named `<kind>-<hash>`, and only the latest of a kind is of any use. */
function removeOthersLike(folder: string): void {
  const kind = basename(folder).replace(/[^-]+$/, '');
  for (const name of fs.readdirSync(DIST).filter((other) => other.startsWith(kind) && other !== basename(folder))) {
    fs.rmSync(join(DIST, name), { recursive: true, force: true });
  }
}

/** Installs the helper's own packages if need be, and gives their `node_modules`. None needs its install script. */
export async function helperPackages({ platform, arch }: Target = HERE): Promise<string> {
  const manifests = ['package.json', 'package-lock.json'];
  const hash = digest(manifests.map((name) => fs.readFileSync(join(SOURCE, name))));
  const folder = await once(join(DIST, `packages-${platform}-${arch}-${hash}`), (staging) => {
    for (const name of manifests) fs.copyFileSync(join(SOURCE, name), join(staging, name));
    const flags = `--prefix . --ignore-scripts --no-audit --no-fund --os=${platform} --cpu=${arch}`;
    execSync(`npm ci ${flags}`, { cwd: staging, stdio: 'pipe' });
    for (const name of manifests) fs.rmSync(join(staging, name));
  });
  return join(folder, 'node_modules');
}

/** The files to embed, by the names that `helper/addons.ts` knows them under. */
function nativeFiles(packages: string, { platform, arch }: Target): Record<string, string> {
  const system = `${platform}-${arch}`;
  if (!['linux-x64', 'win32-x64', 'darwin-x64', 'darwin-arm64'].includes(system)) {
    throw new Error(`The screen helper cannot be built for ${system}: nut-js has no binary for it.`);
  }
  const abi = system + (platform === 'linux' ? '-gnu' : platform === 'win32' ? '-msvc' : '');
  const libnut = join(packages, `@nut-tree-fork/libnut-${platform}/build/Release`);
  const runtimes = fs.readdirSync(libnut).filter((name) => /^(msvcp|vcruntime).*\.dll$/.test(name));
  return {
    'libnut.node': join(libnut, 'libnut.node'),
    'image.node': join(packages, `@napi-rs/image-${abi}/image.${abi}.node`),
    ...(platform !== 'linux' && {
      'koffi.node': join(packages, `@koromix/koffi-${system}/${platform}_${arch}/koffi.node`),
      'screenshots.node': join(packages, `node-screenshots-${abi}/node-screenshots.${abi}.node`),
    }),
    ...Object.fromEntries(runtimes.map((name) => [name, join(libnut, name)])),
  };
}

/** The executable is a copy of Node, whose licence lies beside it on Windows and a folder above it elsewhere. */
function nodeNotice({ node }: Target): string {
  const file = ['..', '../..'].map((up) => join(node, up, 'LICENSE')).find((path) => fs.existsSync(path));
  return `== Node.js ==\n\n${file ? fs.readFileSync(file, 'utf8') : 'https://github.com/nodejs/node/blob/main/LICENSE'}\n`;
}

async function bundle(packages: string, assets: Record<string, string>, target: Target): Promise<string> {
  const hash = digest(Object.values(assets).map((file) => fs.readFileSync(file)));
  const { outputFiles, metafile } = await build({
    entryPoints: [join(SOURCE, 'main.ts')],
    absWorkingDir: SOURCE,
    bundle: true,
    platform: 'node',
    target: 'node20',
    nodePaths: [packages],
    define: { EMBEDDED: JSON.stringify({ hash, files: Object.keys(assets) }) },
    write: false,
    metafile: true,
  });
  const sources = [...Object.keys(metafile.inputs).map((path) => resolve(SOURCE, path)), ...Object.values(assets)];
  const notices = `${noticesFor(sources)}\n${nodeNotice(target)}`;
  return `"use strict";\nconst NOTICES = ${JSON.stringify(notices)};\n${outputFiles.map(({ text }) => text).join('')}`;
}

/** Builds the single executable unless it is up to date, and gives its path. */
export async function buildHelper(target: Target = HERE): Promise<string> {
  const packages = await helperPackages(target);
  const assets = nativeFiles(packages, target);
  const script = await bundle(packages, assets, target);
  const name = executableName(target.platform);
  const hash = digest([script, process.version]);

  const folder = await once(join(DIST, `${target.platform}-${target.arch}-${hash}`), async (staging) => {
    const executable = join(staging, name);
    const config = { main: 'main.js', output: 'sea.blob', assets, disableExperimentalSEAWarning: true };
    fs.writeFileSync(join(staging, config.main), script);
    fs.writeFileSync(join(staging, 'sea.json'), JSON.stringify(config));
    execFileSync(process.execPath, ['--experimental-sea-config', 'sea.json'], { cwd: staging, stdio: 'pipe' });
    fs.copyFileSync(target.node, executable);
    fs.chmodSync(executable, 0o755);
    if (!fs.readFileSync(executable).includes(SEA_FUSE)) {
      throw new Error(`${target.node} cannot be made into a single executable. Use a Node from nodejs.org.`);
    }
    const codesign = (...args: string[]): unknown =>
      target.platform === 'darwin' && execFileSync('codesign', [...args, executable]);
    codesign('--remove-signature');
    const postject = createRequire(join(packages, 'postject')).resolve('postject/dist/cli.js');
    const options = ['--sentinel-fuse', SEA_FUSE, '--macho-segment-name', 'NODE_SEA'];
    execFileSync(process.execPath, [postject, name, 'NODE_SEA_BLOB', config.output, ...options], {
      cwd: staging,
      stdio: 'pipe',
    });
    codesign('--sign', '-');
    for (const file of [config.main, config.output, 'sea.json']) fs.rmSync(join(staging, file));
  });
  return join(folder, name);
}

/** Puts the executable where the plugin looks for it, outside any vault, and gives that path. */
export async function installHelper(): Promise<string> {
  const [built, path] = [await buildHelper(), helperPath()];
  fs.rmSync(dirname(path), { recursive: true, force: true });
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  fs.copyFileSync(built, path);
  return path;
}

if (basename(process.argv[1] ?? '') === 'helper-build.ts') {
  (process.argv.includes('--install') ? installHelper() : buildHelper()).then(console.log, (error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
