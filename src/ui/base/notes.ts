import { type App, type Editor, MarkdownView, normalizePath, type TFile, type TFolder } from 'obsidian';
import { paneText } from '../../i18n/pane';
import { asVaultPath, fileStemFor, isWithin, zoneKey } from '../../paths';
import type { Zone } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import type { Services } from '../services';

/** The vault file that the user was last in. While the pane has focus, that is not the active view. */
export function currentFile({ workspace, vault }: App): TFile | null {
  const file = workspace.getActiveFile();
  // A file from outside the vault can be open too.
  return file && vault.getFileByPath(file.path) === file ? file : null;
}

/** The editor of `currentFile`, unless it is in reading view. */
export function currentEditor(app: App): Editor | null {
  const file = currentFile(app);
  const view = [app.workspace.getMostRecentLeaf(), ...app.workspace.getLeavesOfType('markdown')]
    .map((leaf) => leaf?.view)
    .find((candidate) => candidate instanceof MarkdownView && candidate.file === file);
  return view instanceof MarkdownView && view.getMode() === 'source' ? view.editor : null;
}

/** Agents read the first two as instructions, in any folder. Windows keeps the others for devices. */
const RESERVED_NAME = /^(agents|claude|claude\.local|con|prn|aux|nul|com\d|lpt\d)\.md$/i;
const FORBIDDEN_ZONES: Zone[] = ['ours', 'protected', 'learnings'];
/** When this many free names in a row are refused, it is the folder that is protected. */
const NAMES_TRIED = 5;

/** An unused path in the folder, at which a note is not read as instructions. */
async function freePathIn(vault: Vault, folder: TFolder, stem: string, extension: string): Promise<string | undefined> {
  const taken = new Set(folder.children.map(({ name }) => zoneKey(name)));
  const paths: string[] = [];
  for (let copy = 0; paths.length < NAMES_TRIED; copy++) {
    const name = copy === 0 ? `${stem}.${extension}` : `${stem} ${copy}.${extension}`;
    if (!taken.has(zoneKey(name)) && !RESERVED_NAME.test(name)) paths.push(normalizePath(`${folder.path}/${name}`));
  }
  // A protected folder that is also private, as an excluded templates folder is, has the zone `private`.
  const guarded = (await vault.guardedNames()).map(zoneKey);
  for (const path of paths.filter((one) => !guarded.some((name) => isWithin(zoneKey(one), name)))) {
    const { zone, kind, symlink } = await vault.locate(asVaultPath(path));
    if (kind === 'absent' && !symlink && !FORBIDDEN_ZONES.includes(zone)) return path;
  }
  return undefined;
}

/** Creates and opens a note where Obsidian puts new ones or, if that place is protected, at the vault's root. */
export async function createNote(
  { app, vault }: Services,
  title: string,
  text: string,
  extension = 'md',
): Promise<void> {
  const folder = app.fileManager.getNewFileParent(currentFile(app)?.path ?? '');
  const stem = fileStemFor(title) || 'Consilience';
  const path =
    (await freePathIn(vault, folder, stem, extension)) ??
    (await freePathIn(vault, app.vault.getRoot(), stem, extension));
  if (!path) throw new Error(paneText.nowhereToSave());
  await app.workspace.getLeaf('tab').openFile(await app.vault.create(path, text));
}
