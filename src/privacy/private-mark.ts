import { lenientFrontMatterOf } from '../markdown/front-matter';

/** The value may stand on a later line, if that is indented or a list item. */
const LOOSE_MARK = /(?:^|[{,])[ \t]*["']?private["']?[ \t]*:(?:[\s-]*[ \t-])?([^\r\n,}#]*)/gim;
const CLEARLY_NOT = /^(false|no|off|0|null|~|いいえ|)$/i;

const isTruthy = (value: unknown): boolean =>
  !CLEARLY_NOT.test(
    String(value)
      .replace(/["'“”‘’「」[\]]/g, '')
      .trim(),
  );

/**
 * A `private` property counts unless it is clearly false or empty. This is more lenient than Obsidian on purpose:
 * broken or unclosed properties that still say so keep a note private.
 */
export async function hasPrivateMark(text: string): Promise<boolean> {
  const yaml = lenientFrontMatterOf(text)?.yaml.normalize('NFKC') ?? '';
  if (!/private/i.test(yaml)) return false;
  // The usual spelling needs no parser, which is slow over thousands of notes.
  if (/^private: true$/m.test(yaml)) return true;
  const { parseYaml } = await import('../markdown/yaml');
  try {
    const properties = parseYaml(yaml.replace(/\r\n?/g, '\n'), { merge: true });
    if (typeof properties === 'object' && properties) return Object.entries(properties).some(isPrivateProperty);
  } catch {
    // Judged below, as text.
  }
  return [...yaml.matchAll(LOOSE_MARK)].some(([, value]) => isTruthy(value));
}

const isPrivateProperty = ([key, value]: [string, unknown]): boolean =>
  /^private$/i.test(key.trim()) &&
  [value].flat().some((item) => isTruthy(typeof item === 'object' && item ? 'set' : item));

/** Whether the front matter continues past this start of a file. */
export const hasUnclosedProperties = (head: string): boolean => lenientFrontMatterOf(head)?.closed === false;
