/** The names of private notes in text that is not a note: a command's output, or a file in a dot-folder. */
import { isWithinAny } from '../core/ancestors';
import { asObsidianSpells, extensionOf, folderOf, nameOf, titleOf } from '../core/place';
import type { Vault } from '../core/vault';

export const PRIVATE_NAME = '[private]';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const isFile = (path: string): boolean => extensionOf(path) !== '';

/** Obsidian's own files that name notes, and hold none of their text. */
const LISTS = /^(workspaces?(-mobile)?|bookmarks|starred|app|graph|daily-notes|templates|zk-prefixer)(\.json)?$/;

/** Whether a file in a dot-folder that names a note may hold its text too, as a plugin's index does. */
export const mayQuoteNotes = (vault: Vault, path: string): boolean =>
  !(folderOf(path) === vault.configDir && LISTS.test(nameOf(path))) && !/(\.md|(^|\/)\.\w*ignore)$/i.test(path);

export class PrivateNames {
  private constructor(
    private readonly paths: string[],
    private readonly open: Set<string>,
  ) {}

  /** Of these private files and folders, and of the files in those folders. */
  static async of(vault: Vault, privatePaths: string[]): Promise<PrivateNames> {
    if (privatePaths.length === 0) return new PrivateNames([], new Set());
    const given = new Set(privatePaths.map(asObsidianSpells));
    const inside = vault.links.targets().filter((path) => isWithinAny(path, given));
    const open = (await vault.files()).flatMap(({ path }) => [path, nameOf(path), titleOf(path)]);
    const paths = new Set([...privatePaths.map((path) => path.normalize('NFC')), ...inside]);
    return new PrivateNames([...paths], new Set(open));
  }

  namesNote(text: string): boolean {
    const composed = text.normalize('NFC');
    return this.pattern(composed, this.paths.filter(isFile), false)?.test(composed) ?? false;
  }

  /** With `titles`, also a note's name without its extension, where that is a whole string or line. */
  hide(text: string, titles: boolean): string {
    const composed = text.normalize('NFC');
    const pattern = this.pattern(composed, this.paths, titles);
    const hidden = pattern ? composed.replace(pattern, PRIVATE_NAME) : composed;
    return hidden === composed ? text : hidden;
  }

  private pattern(text: string, paths: string[], titles: boolean): RegExp | null {
    const patterns = paths.flatMap((path) => {
      const [name, title, encoded] = [nameOf(path), titleOf(path), encodeURIComponent(path.toWellFormed())];
      const asAddress = encoded !== path && text.includes(encoded) ? [escaped(encoded)] : [];
      if (!text.includes(title)) return asAddress;
      // A folder's name may be an ordinary word, so it counts only where it stands as a path.
      if (!isFile(path)) return [...asAddress, `${escaped(path)}/[^\\n'"]*|(?<=^|['"/])${escaped(name)}(?=$|['":])`];
      // An open note may bear the same name.
      const spellings = [this.open.has(name) ? path : name].filter((each) => !this.open.has(each)).map(escaped);
      const asTitle = titles && !this.open.has(title) ? [`(?<=^|["/[])${escaped(title)}(?=$|["#|\\]])`] : [];
      return [...asAddress, ...spellings, ...asTitle];
    });
    return patterns.length > 0 ? new RegExp(`(?<!\\w)(${patterns.join('|')})`, 'gm') : null;
  }
}
