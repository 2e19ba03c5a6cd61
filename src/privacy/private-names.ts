/** Finds and redacts the names of private notes in command output and in files of dot-folders. */
import { asObsidianSpells, extensionOf, folderOf, nameOf, titleOf } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import { escapeRegExp } from '../text/escape-regexp';
import type { Vault } from '../vault/vault';

export const PRIVATE_NAME = '[private]';

const FIELD_START = /(?<=^|["'/[\t]|[-*:,|\d] )/.source;
const FIELD_END = /(?=$|["'#|\]\t:,]| [-(|\d])/.source;

/** As in JSON, Python, git and addresses. */
const ESCAPED_BYTES = /(?:\\x[\da-f]{2}|\\[0-3][0-7]{2}|%[\da-f]{2})+/gi;

const byteOf = (escape: string): number =>
  /^\\\d/.test(escape) ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(-2), 16);

const unescaped = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(ESCAPED_BYTES, (run) => new TextDecoder().decode(Uint8Array.from(run.split(/(?=[\\%])/), byteOf)));

/** A name is looked for in the text as it stands, and with its escapes read. */
const READINGS = [(text: string): string => text, unescaped];

const isFile = (path: string): boolean => extensionOf(path) !== '';

/** Obsidian's own files that name notes, and hold none of their text. */
const LISTS = /^(workspaces?(-mobile)?|bookmarks|starred|app|graph|daily-notes|templates|zk-prefixer)(\.json)?$/;

/** Whether a file in a dot-folder that names a note may hold its text too, as a plugin's index does. */
export const mayQuoteNotes = (vault: Vault, path: string): boolean =>
  !(folderOf(path) === vault.configDir && LISTS.test(nameOf(path))) && !/(\.md|(^|\/)\.\w*ignore)$/i.test(path);

/**
 * Which notes are also matched by title, as a whole field. A title can be a date or a common word, so titles in private
 * folders are matched only in text that could have exposed them.
 */
export type Titles = 'none' | 'outside-folders' | 'all';

export class PrivateNames {
  private openNames?: Set<string>;

  private constructor(
    private readonly paths: string[],
    private readonly given: Set<string>,
    private readonly openFiles: readonly { path: string }[],
  ) {}

  /** Covers these private files and folders, and the files in those folders. */
  static async of(vault: Vault, privatePaths: string[]): Promise<PrivateNames> {
    if (privatePaths.length === 0) return new PrivateNames([], new Set(), []);
    const given = new Set(privatePaths.map(asObsidianSpells));
    const inside = vault.links.targets().filter((path) => isWithinAny(path, given));
    const paths = new Set([...privatePaths.map((path) => path.normalize('NFC')), ...inside]);
    return new PrivateNames([...paths], given, await vault.files());
  }

  namesNote(text: string): boolean {
    return READINGS.some((read) => {
      const composed = read(text).normalize('NFC');
      return this.pattern(composed, this.paths.filter(isFile), 'none')?.test(composed);
    });
  }

  /** For the text of a database, in which a path follows other bytes with nothing between. */
  holdsPath(text: string): boolean {
    const composed = text.normalize('NFC');
    return this.paths.some((path) => isFile(path) && composed.includes(path));
  }

  count(text: string, titles: Titles): number {
    return this.hide(text, titles).split(PRIVATE_NAME).length - text.split(PRIVATE_NAME).length;
  }

  hide(text: string, titles: Titles): string {
    return READINGS.reduce((current, read) => {
      const composed = read(current).normalize('NFC');
      const pattern = this.pattern(composed, this.paths, titles);
      const hidden = pattern ? composed.replace(pattern, PRIVATE_NAME) : composed;
      return hidden === composed ? current : hidden.toWellFormed();
    }, text);
  }

  /** Built on first use, since most texts hold no private title. */
  private get open(): Set<string> {
    return (this.openNames ??= new Set(this.openFiles.flatMap(({ path }) => [path, nameOf(path), titleOf(path)])));
  }

  private pattern(text: string, paths: string[], titles: Titles): RegExp | null {
    const patterns = paths.flatMap((path) => {
      const [name, title] = [nameOf(path), titleOf(path)];
      if (!text.includes(title)) return [];
      // A folder's name can be a common word, so it is matched only as a path.
      if (!isFile(path)) return [`${escapeRegExp(path)}/[^\\n'"]*|(?<=^|['"/])${escapeRegExp(name)}(?=$|['":])`];
      // A non-private note can have the same name.
      const spellings = [this.open.has(name) ? path : name].filter((each) => !this.open.has(each)).map(escapeRegExp);
      const byTitle = titles === 'all' || (titles === 'outside-folders' && this.given.has(path));
      const asTitle = byTitle && !this.open.has(title) ? [FIELD_START + escapeRegExp(title) + FIELD_END] : [];
      return [...spellings, ...asTitle];
    });
    return patterns.length > 0 ? new RegExp(`(?<!\\w)(${patterns.join('|')})`, 'gm') : null;
  }
}
