import type { App, TAbstractFile, TFile } from 'obsidian';
import type { FileEdit } from '../../core/changes';
import { bytesOf, sameBytes, textOf } from '../../core/file-text';
import { asObsidianSpells, folderOf, isAbsolute } from '../../core/place';
import type { Files } from '../../core/system/files';
import { DiskFullError, StaleFileError } from '../../core/vault';
import { checkEdits, stale } from './check-edits';
import { saveEditors } from './editors';
import type { Places } from './places';

type Write = Extract<FileEdit, { kind: 'write' }>;

interface Disk {
  app: App;
  files: Files;
  places: Places;
}

export async function applyEdits(
  disk: Disk,
  edits: readonly FileEdit[],
  onApplied?: (edit: FileEdit) => void,
): Promise<void> {
  await saveEditors(disk.app);
  await checkEdits(disk.files, disk.places, edits);
  for (const edit of edits) {
    if (edit.kind === 'write') await write(disk, edit).catch((error: unknown) => fail(disk, edit, error as Error));
    else if (edit.kind === 'move') await move(disk, edit.from, edit.to);
    else await trash(disk, edit.path);
    onApplied?.(edit);
  }
}

async function fail({ files }: Disk, edit: Write, cause: Error): Promise<never> {
  if (cause instanceof StaleFileError) throw cause;
  // The system's own message holds the path, and goes to the model.
  const message = edit.private
    ? 'A private note with a link to rewrite could not be written. Tell the user.'
    : cause.message;
  const isMended = /ENOSPC|EDQUOT/.test(cause.message) && (await mend(files, edit).catch(() => false));
  throw isMended ? new DiskFullError(message, { cause }) : edit.private ? new Error(message, { cause }) : cause;
}

/** Obsidian writes in place. The earlier bytes need only the room that they had, where a checkpoint may need more. */
async function mend(files: Files, { path, before, after }: Write): Promise<boolean> {
  const now = await files.read(path);
  if (sameBytes(now, before)) return true;
  if (!now || !sameBytes(now, after.subarray(0, now.length))) return false;
  await (before ? files.write(path, before) : files.remove(path));
  return true;
}

/** A Node `Buffer` is a `Uint8Array` too, and its `slice` would share a larger pool. */
const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

/** Whether Obsidian can create something at this very path, and will show it. */
const isOrdinary = (path: string): boolean =>
  !isAbsolute(path) && !/(^|\/)\./.test(path) && asObsidianSpells(path) === path;

/** Going through Obsidian keeps open tabs and other plugins in step. What it does not list is changed on disk. */
async function listed({ vault }: App, path: string): Promise<TAbstractFile | null> {
  const file = vault.getAbstractFileByPath(asObsidianSpells(path));
  return file && (file.path === path || (await vault.adapter.exists(file.path))) ? file : null;
}

/** That `createFolder` makes the folders above is not promised. */
async function makeFolder(app: App, path: string): Promise<void> {
  if (!path || (await app.vault.adapter.exists(path))) return;
  await makeFolder(app, folderOf(path));
  await app.vault.createFolder(path);
}

async function write({ app, files }: Disk, edit: Write): Promise<void> {
  const { path, before, after } = edit;
  if (before === null && isOrdinary(path)) {
    await makeFolder(app, folderOf(path));
    return void (await app.vault.createBinary(path, bufferOf(after)));
  }
  const file: TFile | null = before && (await listed(app, path)) && app.vault.getFileByPath(asObsidianSpells(path));
  const [old, text] = [before && textOf(before), textOf(after)];
  // `process` is atomic, but may drop a byte order mark.
  if (file && old !== null && text !== null && ![old, text].some((version) => version.startsWith('\uFEFF'))) {
    return void (await app.vault.process(file, (current) => {
      if (!sameBytes(bytesOf(current), before)) throw stale(edit);
      return text;
    }));
  }
  if (!sameBytes(await files.read(path), before)) throw stale(edit);
  await (file ? app.vault.modifyBinary(file, bufferOf(after)) : files.write(path, after));
}

async function move({ app, files }: Disk, from: string, to: string): Promise<void> {
  const file = isOrdinary(to) && (await listed(app, from));
  if (!file) return files.rename(from, to);
  await makeFolder(app, folderOf(to));
  // Not `renameFile`, which would rewrite links that nobody has reviewed.
  await app.vault.rename(file, to);
}

async function trash({ app }: Disk, path: string): Promise<void> {
  if (isAbsolute(path)) throw new Error(`${path} is outside the vault, where there is no trash to put it in.`);
  // Not `trashFile`, which follows a preference that can mean deleting for good.
  await app.vault.adapter.trashLocal(path);
}
