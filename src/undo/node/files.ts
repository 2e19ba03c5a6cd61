import { constants, createReadStream, createWriteStream, renameSync, type Stats } from 'node:fs';
import { chmod, copyFile, link, mkdir, readlink, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { folderOf, foldPath } from '../../paths';
import { OWN_FOLDER } from '../../vault/place';
import { type FileState, type PathChange, type PathState, sameContent } from '../store';
import { checkBlobs, looseFolder, readBlob } from './blobs';
import type { OpenStore } from './capture';
import { flushFile } from './log';
import { RESTORING, type VaultTree } from './tree';

/** A folder that has become a link since would lead the write somewhere else. */
function checkParents(tree: VaultTree, path: string): string {
  const folder = folderOf(path);
  if (foldPath(tree.spelling(folder, true)) !== foldPath(folder)) throw new Error(`${folder} is now a link.`);
  return tree.absolute(path);
}

async function checkUnchanged(tree: VaultTree, path: string, expected: PathState): Promise<void> {
  const absolute = tree.absolute(path);
  const linked = expected.kind === 'symlink' && (await readlink(absolute).catch(() => null)) === expected.target;
  if (!linked && !fits(tree.lstat(absolute), expected)) throw new Error(`${path} changed while it was being restored.`);
}

function fits(stats: Stats | undefined, state: PathState): boolean {
  if (!stats) return state.kind === 'absent';
  if (state.kind === 'file') return stats.isFile() && stats.size === state.size && stats.mtimeMs === state.mtime;
  return state.kind === 'folder' && stats.isDirectory();
}

export async function put(store: OpenStore, { path, before, after }: PathChange): Promise<void> {
  const { tree } = store;
  const absolute = checkParents(tree, path);
  await checkUnchanged(tree, path, before);
  if (after.kind === 'absent') return before.kind === 'folder' ? rmdir(absolute) : unlink(absolute);
  await mkdir(after.kind === 'folder' ? absolute : dirname(absolute), { recursive: true });
  if (after.kind === 'folder' || (after.kind === 'file' && sameContent(before, after))) {
    return chmod(absolute, after.mode);
  }
  const draft = join(dirname(absolute), RESTORING);
  const original = tree.absolute(`${OWN_FOLDER}/${RESTORING}`);
  const tidy = (): Promise<unknown> => Promise.all([draft, original].map((each) => rm(each, { force: true })));
  try {
    await tidy();
    await (after.kind === 'symlink' ? symlink(after.target, draft) : extract(store, after, draft));
    const isKept = before.kind === 'file' && after.kind === 'file' && (await keep(tree, absolute, original));
    await checkUnchanged(tree, path, before);
    renameSync(draft, absolute);
    // The content is in place, so a failure here costs only the creation time.
    if (isKept) await putBack(tree, original, absolute).catch(() => {});
  } finally {
    await tidy();
  }
}

/** Gives a file a second name. Not one that has others, as they would change with it, nor on a disk without hard links. */
const keep = async (tree: VaultTree, file: string, name: string): Promise<boolean> =>
  tree.lstat(file)?.nlink === 1 &&
  link(file, name).then(
    () => true,
    () => false,
  );

/** A creation time cannot be set. So the file that has it is filled while its stand-in is in place, and then returns. */
async function putBack(tree: VaultTree, original: string, standIn: string): Promise<void> {
  const stats = tree.lstat(standIn);
  if (!stats) return;
  await chmod(original, 0o600);
  await pipeline(createReadStream(standIn), createWriteStream(original));
  await flushFile(original);
  await chmod(original, stats.mode);
  const now = tree.lstat(standIn);
  if (now?.ino === stats.ino && now.ctimeMs === stats.ctimeMs) renameSync(original, standIn);
}

async function extract({ log }: OpenStore, { hash, mode }: FileState, to: string): Promise<void> {
  if (!hash || !(await checkBlobs(log, [hash]))[0]) throw new Error('The checkpoint is missing or damaged.');
  const bytes = log.index.blobs.get(hash)?.block && (await readBlob(log, hash));
  if (bytes) await writeFile(to, bytes, { mode: 0o600 });
  else await copyFile(join(looseFolder(log), hash), to, constants.COPYFILE_FICLONE);
  await flushFile(to);
  await chmod(to, mode);
}

export async function rename({ tree }: OpenStore, from: string, to: string): Promise<void> {
  const [source, target] = [checkParents(tree, from), checkParents(tree, to)];
  await mkdir(dirname(target), { recursive: true });
  if (tree.lstat(target)) throw new Error(`${to} already exists.`);
  renameSync(source, target);
}
