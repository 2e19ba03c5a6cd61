import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync, statSync, type Stats } from 'node:fs';
import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { diskEntry } from '../../identity/node/disk';
import { foldPath, mayBeText } from '../../paths';
import { deviceFolders } from '../../platform/node/app-data';
import { isPlaceholder, mayHavePlaceholders } from '../../platform/node/placeholder';
import {
  isWithinOnDisk,
  namesIn,
  realPath,
  tryLstat,
  canonicalPath,
  type LookupCache,
} from '../../platform/node/real-path';
import { StatCache } from '../../platform/node/stat-cache';
import { visibleTree } from '../../platform/node/visible-tree';
import { eachYielding, mapYielding, shouldYield, yieldToUi } from '../../platform/yield-to-ui';
import { PrivateMarkCache } from '../../privacy/node/marks';
import { hasPrivateMark } from '../../privacy/private-mark';
import { MAX_FILE_BYTES, type Files, type FileText, type ResolvedPath } from '../../vault/disk';
import { createWrites } from '../../vault/node/writes';
import { searchable } from '../grep/searchable';
import { readIfSmall, SMALL_BYTES } from './small-file';

/** They hold no user data, and protecting them would only stop their folders from being moved. */
const OS_METADATA_FILES = new Set(['.DS_Store', '.gitkeep', '.keep', '.localized']);

const decoder = new TextDecoder();

/** Over many small files it uses synchronous calls, which are several times faster, with pauses. */
export function createFiles(vaultRoot: string, isCheckpointed?: (path: string) => boolean): Files {
  const root = canonicalPath(resolve(vaultRoot));
  const at = (path: string): string => resolve(root, path);
  const marks = new PrivateMarkCache();
  const spellings: LookupCache['spellings'] = new StatCache();

  return {
    ...createWrites(root, isCheckpointed),

    resolve(paths) {
      const lookups: LookupCache = { folders: new Map(), spellings };
      const deviceDataFolders = deviceFolders().map((folder) =>
        foldPath(realPath(root, resolve(folder), lookups).location),
      );
      return mapYielding(paths, (path) => describe(root, path, { lookups, deviceDataFolders, marks }));
    },

    walk: (folder) => walk(at(folder), folder, []),

    scanPrivateNotes: () => scanPrivateNotes(root, marks),

    hasNotesInCloud: async () => mayHavePlaceholders() && hasNotesInCloud(root),

    names: (folder) => Promise.resolve(namesIn(at(folder))),

    dotNamesAndLinks: async () =>
      (await visibleTree(root))
        .filter(({ type }) => (type.name.startsWith('.') ? !OS_METADATA_FILES.has(type.name) : type.isSymbolicLink()))
        .map(({ path }) => path),

    identify: (paths) =>
      mapYielding(paths, (path) => {
        const stats = tryLstat(resolve(root, path));
        // An inode's number is soon used again.
        return stats ? `${stats.ino}:${stats.birthtimeMs}` : '';
      }),

    areWritable: (paths) => mapYielding(paths, (path) => isWritable(at(path))),

    async read(path) {
      await yieldToUi();
      const stats = statIfPresent(at(path));
      if (!stats) return null;
      // Opening a pipe or a device could wait for ever.
      if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`);
      if (stats.size > MAX_FILE_BYTES) throw new Error(`${path} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
      return new Uint8Array(await contentOf(at(path), stats));
    },

    readTexts: (paths, maxBytes) => mapYielding(paths, (path) => readText(at(path), maxBytes)),

    async lack(paths, { source, flags }) {
      const literal = new RegExp(source, flags);
      const lacking: boolean[] = [];
      await eachYielding(paths, (path) => {
        const bytes = readIfSmall(at(path));
        lacking.push(
          bytes !== undefined &&
            isUtf8(bytes) &&
            !bytes.includes(0) &&
            !literal.test(searchable(decoder.decode(bytes))),
        );
      });
      return lacking;
    },

    async rename(from, to) {
      await mkdir(dirname(at(to)), { recursive: true });
      await rename(at(from), at(to));
    },
  };
}

async function describe(
  root: string,
  given: string,
  {
    lookups,
    deviceDataFolders: guarded,
    marks,
  }: { lookups: LookupCache; deviceDataFolders: string[]; marks: PrivateMarkCache },
): Promise<ResolvedPath> {
  const { location, stats, aliases, symlink } = realPath(root, given, lookups);
  const pathOf = (full: string): string =>
    (isWithinOnDisk(full, root) ? full.slice(root.length).replace(/^[\\/]/, '') : full).replaceAll(sep, '/');
  const path = pathOf(location);
  const outside = !isWithinOnDisk(location, root);
  const folded = foldPath(location);
  // Obsidian's own sample vault lies inside its data folder, and is a vault like any other.
  const isGuarded = (folder: string): boolean =>
    isWithinOnDisk(folded, folder) && (outside || !isWithinOnDisk(foldPath(root), folder));
  return {
    path,
    kind: !stats ? 'absent' : stats.isDirectory() ? 'folder' : 'file',
    outside,
    aliases: aliases.map(pathOf),
    symlink,
    deviceData: guarded.some(isGuarded) || /^\/proc\/\d+\/(task\/\d+\/)?(environ|mem)$/.test(location),
    marked: mayBeText(path) && (await marks.has(location, stats)),
    entry: stats && diskEntry(stats),
    ...(stats?.isFile() && stats.nlink > 1 && { inode: `${stats.dev}:${stats.ino}` }),
  };
}

const contentOf = (location: string, stats: Stats): Buffer | Promise<Buffer> =>
  stats.size > SMALL_BYTES || isPlaceholder(stats) ? readFile(location) : readFileSync(location);

function statIfPresent(location: string): Stats | undefined {
  try {
    return statSync(location);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

function isWritable(location: string): boolean {
  try {
    accessSync(location, constants.W_OK);
    // An administrator may write any file, whatever its mode.
    return (statSync(location).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

async function walk(location: string, path: string, found: string[]): Promise<string[]> {
  for (const entry of await readdir(location, { withFileTypes: true })) {
    const child = path ? `${path}/${entry.name}` : entry.name;
    found.push(child);
    if (entry.isDirectory()) await walk(join(location, entry.name), child, found);
  }
  return found;
}

async function scanPrivateNotes(root: string, marks: PrivateMarkCache): ReturnType<Files['scanPrivateNotes']> {
  const [marked, others]: [string[], string[]] = [[], []];
  for (const { path } of await visibleTree(root)) {
    const location = join(root, path);
    (mayBeText(path) && (await marks.has(location, tryLstat(location))) ? marked : others).push(path);
    if (shouldYield()) await yieldToUi();
  }
  return { marked, others };
}

async function hasNotesInCloud(root: string): Promise<boolean> {
  for (const { path } of await visibleTree(root)) {
    const stats = mayBeText(path) ? tryLstat(join(root, path)) : undefined;
    if (stats?.isFile() && isPlaceholder(stats)) return true;
    if (shouldYield()) await yieldToUi();
  }
  return false;
}

async function readText(location: string, maxBytes: number): Promise<FileText | null> {
  let bytes: Buffer;
  try {
    const stats = statSync(location);
    if (!stats.isFile() || stats.size > maxBytes) return null;
    bytes = await contentOf(location, stats);
  } catch {
    return null;
  }
  if (bytes.includes(0)) return null;
  const text = decoder.decode(bytes);
  return { text, marked: await hasPrivateMark(text), ...(!isUtf8(bytes) && { misread: true }) };
}
