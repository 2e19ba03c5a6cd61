/** After its turn, a command's writes cannot be told from any others, but the private lines in them can. */
import { asVaultPath } from '../paths';
import { countsOf, getOrSet } from '../platform/collections';
import { mapYielding } from '../platform/yield-to-ui';
import type { HoldBackDeps } from '../privacy/held-back';

const MAX_BYTES = 20 * 2 ** 20;
/** A shorter line, such as "---" or "## Log", stands in any note. */
const MIN_LINE_BYTES = 8;
/** A line that stands in this many private notes comes from a template. */
const TEMPLATE_HOLDERS = 5;

/** Without the marks of a list, quotation or heading, which a command may add. */
const linesOf = (text = ''): string[] =>
  [...new Set(text.split('\n').map((line) => line.replace(/^[\s>#*+-]*/, '').trimEnd()))].filter(
    (line) => line.length >= MIN_LINE_BYTES || new TextEncoder().encode(line).length >= MIN_LINE_BYTES,
  );

export class LateCopies {
  private readonly lines = new Set<string>();
  private readonly changed = new Set<string>();
  /** By path, the lines that have been judged there, so that the user is asked once. */
  private readonly judged = new Map<string, Set<string>>();

  constructor(private readonly deps: Pick<HoldBackDeps, 'system' | 'vault'>) {}

  /** Remembers the lines of the notes that are private now. */
  async learn(): Promise<void> {
    const { system, vault } = this.deps;
    const places = await vault.locateAll((await vault.privatePaths()).map(asVaultPath));
    const paths: string[] = [];
    for (const { path, kind } of places) paths.push(...(kind === 'folder' ? await system.files.walk(path) : [path]));
    const texts = (await system.files.readTexts(paths, MAX_BYTES)).map((file) => file?.text);
    const lines = (await mapYielding([...new Set(texts)], (text) => linesOf(text))).flat();
    for (const [line, notes] of countsOf(lines)) if (notes < TEMPLATE_HOLDERS) this.lines.add(line);
  }

  /** Whether a file that has changed holds such a line, and no ordinary note that has not changed does. */
  async isIn(path: string): Promise<boolean> {
    const { system, vault } = this.deps;
    this.changed.add(path);
    const [file] = await system.files.readTexts([path], MAX_BYTES);
    const found = linesOf(file?.text).filter((line) => this.lines.has(line) && !this.judged.get(path)?.has(line));
    if (found.length === 0 || (await vault.locate(asVaultPath(path))).zone === 'private') return false;
    for (const line of found) getOrSet(this.judged, path, () => new Set()).add(line);
    for (const line of found)
      if ((await vault.notesContaining(line)).every((other) => this.changed.has(other))) return true;
    return false;
  }
}
