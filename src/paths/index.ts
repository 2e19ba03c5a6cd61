export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** Obsidian shows nothing under a name that starts with a dot. */
export const hasDotName = (path: string): boolean => /(^|\/)\./.test(path);

/** In lower case and without the dot. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot + 1).toLowerCase() : '';
}

/** Not worth opening to find out that they are not text. */
const BINARY =
  /^(pdf|png|jpe?g|gif|webp|avif|bmp|heic|tiff?|mp[34]|m4a|wav|flac|og[gv]|opus|webm|mov|mkv|3gp|zip|gz|epub|docx?|xlsx?|pptx?)$/;

export const mayBeText = (path: string): boolean => !BINARY.test(extensionOf(path));

/** Normalises a folder as typed into a setting. */
export const tidyFolder = (folder: string): string =>
  folder
    .trim()
    .replace(/[\\/]+/g, '/')
    .replace(/^\.?\/|\/\**$/g, '');

/** The name as Obsidian shows it: notes lose their `.md`. */
export const titleOf = (path: string): string => nameOf(path).replace(/\.md$/i, '');

/** Spellings that a person, or a case-insensitive disk, takes for the same name get the same key. */
export const foldPath = (path: string): string => path.normalize('NFC').toLowerCase();

/** Whether `path` is `folder` or lies under it, comparing whole segments exactly. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === '' || path === folder || (path[folder.length] === '/' && path.startsWith(folder));

/** Obsidian composes the characters of a name, and reads its no-break spaces as ordinary ones. */
export const asObsidianSpells = (path: string): string => path.replace(/[\u00a0\u202f]/g, ' ').normalize('NFC');

/** The same for all spellings that some disk takes for one path, since the vault may sync to that disk. */
export const zoneKey = (path: string): string =>
  foldPath(asObsidianSpells(path)).replace(/(?<=[^/. ])[. ]+(?=\/|$)|::\$\w+$/g, '');

/** Whether a `Place` path lies outside the vault. */
export const isAbsolute = (path: string): boolean => /^([a-z]:)?\//i.test(path);

/** Whether either path is, or lies under, the other. */
export const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** With "./", a note called "~" is not taken for the home folder. */
export const asVaultPath = (path: string): string => `./${path}`;

/** For locating a path that a `Place` gave, which may lie outside the vault. */
export const asLiteralPath = (path: string): string => (isAbsolute(path) ? path : asVaultPath(path));

/** Where `path` is once `from`, a file or a folder, has moved to `to`. */
export const movedPath = (path: string, from: string, to: string): string =>
  isWithin(path, from) ? to + path.slice(from.length) : path;

export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** In Japanese this makes 180 bytes, of the 255 that disks allow a name. */
const MAX_STEM_LENGTH = 60;

/** A title as the name of a file that every system takes, and that a link can lead to. It may be empty. */
export const fileStemFor = (title: string): string =>
  [...title.replace(/[\p{Cc}\\/:*?"<>|#^[\]\s]+/gu, ' ')]
    .slice(0, MAX_STEM_LENGTH)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '');
