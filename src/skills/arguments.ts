/** What follows the `/` of a message, and how it fills a command's text. */
import { fold } from '../text/fold';

const SLASH = /^[/／]/;
export const WORD = /"([^"]*)"|“([^”]*)”|「([^」]*)」|『([^』]*)』|\S+/g;
const PLACEHOLDER = /(\\?)\$(ARGUMENTS|[1-9](?![.,]?\d))/g;
/** No file's name is longer. */
const MAX_NAME_LENGTH = 255;

export const startsWithSlash = (text: string): boolean => SLASH.test(text);

/** The first word of a message that is written like a command, and not like a path. */
export const commandWordIn = (text: string): string | undefined =>
  /^[/／][\p{L}\p{N}][\p{L}\p{N}_-]{0,50}(?=\s|$)/u.exec(text)?.[0];

/** A name may hold spaces, so the longest that fits wins. Of equal names, the first does. */
export function findCommand<Command extends { name: string }>(
  commands: readonly Command[],
  text: string,
): { command: Command; given: string } | undefined {
  const typed = text.replace(SLASH, '');
  const ends = [...typed.slice(0, MAX_NAME_LENGTH + 1).matchAll(/\s|$/g)].map(({ index }) => index);
  for (const end of ends.reverse()) {
    const command = commands.find(({ name }) => fold(name) === fold(typed.slice(0, end)));
    if (command) return { command, given: typed.slice(end).trim() };
  }
  return undefined;
}

/**
 * `$ARGUMENTS` stands for all that was given, and `$1` to `$9` for its words or quoted phrases. Those count up from
 * `$1` without a gap. Any other is a price, as is a `$1` alone with nothing to fill it, or one after a backslash.
 */
export function withArguments(template: string, given: string): string {
  const words = [...given.matchAll(WORD)].map(([word, ...quoted]) => quoted.find((each) => each !== undefined) ?? word);
  const used = new Set([...template.matchAll(PLACEHOLDER)].flatMap(([, escaped, name]) => (escaped ? [] : name)));
  let last = 0;
  while (used.has(String(last + 1))) last++;
  if (last === 1 && words.length === 0) last = 0;
  const filled = template.replace(PLACEHOLDER, (written, escaped: string, name: string) => {
    if (escaped) return written.slice(1);
    if (name === 'ARGUMENTS') return given;
    return Number(name) <= last ? (words[Number(name) - 1] ?? '') : written;
  });
  return last > 0 || used.has('ARGUMENTS') || given === '' ? filled : `${filled}\n\n${given}`;
}
