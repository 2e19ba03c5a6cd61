/** Installs the helper from the files of a release, which the user has downloaded. */
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { version } from '../../../manifest.json';
import { sha256OfFile } from '../../platform/node/file-hash';
import type { HelperRelease, InstallProblem } from '../screen';

/** As the release workflow names them. Windows on Arm runs the x64 build. */
const SYSTEMS: Record<string, string> = {
  'linux-x64': 'linux-x64',
  'win32-x64': 'windows-x64',
  'win32-arm64': 'windows-x64',
  'darwin-x64': 'macos-x64',
  'darwin-arm64': 'macos-arm64',
};

/** Makes the folder, so that the user has somewhere to put the files. Null if no helper is built for this system. */
export async function helperRelease(executable: string): Promise<HelperRelease | null> {
  const system = SYSTEMS[`${process.platform}-${process.arch}`];
  if (!system) return null;
  const folder = dirname(executable);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return { version, folder, archive: `consilience-helper-${version}-${system}.gz`, checksums: 'SHA256SUMS' };
}

/** Nothing is unpacked unless the checksum is right, and a helper that is there is replaced only by a whole one. */
export async function installRelease(executable: string): Promise<InstallProblem | null> {
  const release = await helperRelease(executable);
  if (!release) return 'archive-missing';
  const [archive, checksums] = [join(release.folder, release.archive), join(release.folder, release.checksums)];
  if (!existsSync(archive)) return 'archive-missing';
  // Some browsers add an extension to a text file.
  const list = [checksums, `${checksums}.txt`].find((path) => existsSync(path));
  if (!list) return 'checksums-missing';
  const line = (await readFile(list, 'utf8')).split('\n').find((entry) => entry.trim().endsWith(release.archive));
  if (!line) return 'other-release';
  if (!line.includes(await sha256OfFile(archive))) return 'damaged';

  const draft = `${executable}.new`;
  try {
    await pipeline(createReadStream(archive), createGunzip(), createWriteStream(draft, { mode: 0o755 }));
    await rename(draft, executable);
  } finally {
    await rm(draft, { force: true });
  }
  // Left there, they would make a browser save those of the next release under other names.
  await Promise.all([archive, list].map((path) => rm(path)));
  return null;
}
