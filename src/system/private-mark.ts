import { closeSync, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import { Stamped } from './stamped';

const OPENING = /^\uFEFF?\s*---[ \t]*[\r\n]/;
const CLOSING = /^---[ \t]*[\r\n]/m;
const LOOSE_MARK = /(?:^|[{,])[ \t]*["']?private["']?[ \t]*:[\s-]*([^\r\n,}#]*)/gim;
const CLEARLY_NOT = /^(false|no|off|0|null|~|いいえ|)$/i;

const saysYes = (value: unknown): boolean =>
  !CLEARLY_NOT.test(
    String(value)
      .replace(/["'“”‘’「」[\]]/g, '')
      .trim(),
  );

/**
 * A `private` property counts unless it is clearly false or empty. This is more lenient than Obsidian on purpose:
 * broken or unclosed properties that still say so keep a note private.
 */
export async function textIsMarked(text: string): Promise<boolean> {
  const opening = OPENING.exec(text);
  if (!opening) return false;
  const rest = text.slice(opening[0].length);
  const yaml = rest.slice(0, CLOSING.exec(`${rest}\n`)?.index).normalize('NFKC');
  if (!/private/i.test(yaml)) return false;
  // The usual spelling needs no parser, which is slow over thousands of notes.
  if (/^private: true$/m.test(yaml)) return true;
  const { parse } = await import('yaml');
  try {
    const properties: unknown = parse(yaml.replace(/\r\n?/g, '\n'), { logLevel: 'error', merge: true });
    if (typeof properties === 'object' && properties) return Object.entries(properties).some(saysPrivate);
  } catch {
    // Judged below, as text.
  }
  return [...yaml.matchAll(LOOSE_MARK)].some(([, value]) => saysYes(value));
}

const saysPrivate = ([key, value]: [string, unknown]): boolean =>
  /^private$/i.test(key.trim()) &&
  [value].flat().some((item) => saysYes(typeof item === 'object' && item ? 'set' : item));

/** Properties start with an ASCII character, so the first bytes tell UTF-16, with or without a byte order mark. */
function decoded(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xfe || first === 0 ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

const head = new Uint8Array(2048);

/** Reads no further than the properties, as a rule. Null after a failure that may pass. */
function fileIsMarked(location: string): Promise<boolean> | null {
  let text: string;
  let file: number | undefined;
  try {
    file = openSync(location, 'r');
    const length = readSync(file, head, 0, head.length, 0);
    text = decoded(head.subarray(0, length));
    const goesOn = length === head.length && OPENING.test(text) && !CLOSING.test(text.replace(OPENING, ''));
    if (goesOn) text = decoded(readFileSync(file));
  } catch (error) {
    // A note that cannot be opened has nothing to give away.
    return ['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '') ? Promise.resolve(false) : null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return textIsMarked(text);
}

/** Which notes are marked. Each is read once, and again only when it has changed. */
export class Marks {
  private readonly known = new Stamped<Promise<boolean>>();

  has(location: string, stats: Stats | undefined): boolean | Promise<boolean> {
    if (!stats?.isFile()) return false;
    // While a sync client holds the file, it may say anything.
    return this.known.get(location, stats, () => fileIsMarked(location)) ?? true;
  }
}
