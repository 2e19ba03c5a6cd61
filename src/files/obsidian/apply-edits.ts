import type { App, TAbstractFile } from 'obsidian';
import type { FileEdit } from '../../diff/changes';
import { asObsidianSpells, folderOf, hasDotName, isAbsolute } from '../../paths';
import { isDiskFull } from '../../platform/errors';
import type { PlaceResolver } from '../../privacy/obsidian/places';
import { textOf } from '../../text/file-text';
import type { Files } from '../../vault/disk';
import { closeEditors, editorOf, saveEditors } from '../../vault/obsidian/editors';
import { DiskFullError } from '../../vault/vault';
import { checkEdits, stale } from './check-edits';
import { announce, writeOnDisk, writeThroughObsidian } from './write-file';
import { canMerge, writeOpenNote } from './write-open-note';

type Write = Extract<FileEdit, { kind: 'write' }>;

interface ApplyDeps {
  app: App;
  files: Files;
  places: PlaceResolver;
}

export async function applyEdits(
  deps: ApplyDeps,
  edits: readonly FileEdit[],
  onApplied?: (edit: FileEdit) => void,
): Promise<void> {
  await saveEditors(deps.app);
  await checkEdits(
    deps.files,
    deps.places,
    edits,
    async (edit, path, now) => !!editorOf(deps.app, path) && canMerge(edit, now),
  );
  for (const edit of edits) {
    if (edit.kind === 'write') await write(deps, edit);
    else if (edit.kind === 'move') await move(deps, edit.from, edit.to);
    else await trash(deps, edit.path);
    onApplied?.(edit);
  }
}

function fail(edit: Write, cause: Error): never {
  // The system's own message holds the path, and goes to the model.
  const message = edit.private
    ? 'A private note with a link to rewrite could not be written. Tell the user.'
    : cause.message;
  if (isDiskFull(cause)) throw new DiskFullError(message, { cause });
  throw edit.private ? new Error(message, { cause }) : cause;
}

/** A Node `Buffer` is a `Uint8Array` too, and its `slice` would share a larger pool. */
const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

/** Whether Obsidian can create something at this very path, and will show it. */
const obsidianCanCreate = (path: string): boolean =>
  !isAbsolute(path) && !hasDotName(path) && asObsidianSpells(path) === path;

/** Going through Obsidian keeps open tabs and other plugins in step. What it does not list is changed on disk. */
async function obsidianFileAt({ vault }: App, path: string): Promise<TAbstractFile | null> {
  const file = vault.getAbstractFileByPath(asObsidianSpells(path));
  return file && (file.path === path || (await vault.adapter.exists(file.path))) ? file : null;
}

/** That `createFolder` makes the folders above is not promised. */
async function makeFolder(app: App, path: string): Promise<void> {
  if (!path || (await app.vault.adapter.exists(path))) return;
  await makeFolder(app, folderOf(path));
  await app.vault.createFolder(path);
}

async function write(deps: ApplyDeps, edit: Write): Promise<void> {
  if (!(await tryWrite(deps, edit).catch((error: unknown) => fail(edit, error as Error)))) throw stale(edit);
}

async function tryWrite({ app, files }: ApplyDeps, edit: Write): Promise<boolean> {
  const { path, before, after } = edit;
  if (before === null && obsidianCanCreate(path)) {
    await makeFolder(app, folderOf(path));
    return writeThroughObsidian(files, edit, () => app.vault.createBinary(path, bufferOf(after)).then(() => true));
  }
  const file = before && (await obsidianFileAt(app, path));
  const view = file && editorOf(app, path);
  return view && [before, after].every((bytes) => textOf(bytes) !== null)
    ? writeOpenNote(app, files, view, edit)
    : writeOnDisk(app, files, edit, file?.path);
}

async function move({ app, files }: ApplyDeps, from: string, to: string): Promise<void> {
  const file = obsidianCanCreate(to) && (await obsidianFileAt(app, from));
  if (!file) {
    await files.rename(from, to);
    return obsidianCanCreate(to) ? announce(app, to) : undefined;
  }
  await makeFolder(app, folderOf(to));
  // Not `renameFile`, which would rewrite links that nobody has reviewed.
  await app.vault.rename(file, to);
}

async function trash({ app }: ApplyDeps, path: string): Promise<void> {
  if (isAbsolute(path)) throw new Error(`${path} is outside the vault, where there is no trash to put it in.`);
  await closeEditors(app, path);
  // Not `trashFile`, which follows a preference that can mean deleting for good.
  await app.vault.adapter.trashLocal(path);
}
