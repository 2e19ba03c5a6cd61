const OPENING = /^\uFEFF?---[ \t]*\r?\n/;

/** Offsets of a note's front matter: the YAML between the two `---` lines, and the body after them. */
export function frontMatterOf(text: string): { start: number; end: number; body: number } | null {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return null;
  const closing = /(?<=\n)---[ \t]*(?:\r?\n|$)/g;
  closing.lastIndex = start;
  const match = closing.exec(text);
  return match && { start, end: match.index, body: closing.lastIndex };
}

/** `head` is the front matter with its `---` lines, so `head + body` is the text. Without any, it and `yaml` are empty. */
export function splitNote(text: string): { head: string; yaml: string; body: string } {
  const { start, end, body } = frontMatterOf(text) ?? { start: 0, end: 0, body: 0 };
  return { head: text.slice(0, body), yaml: text.slice(start, end), body: text.slice(body) };
}

/**
 * For safety checks, which must also see what was only meant as front matter: it may follow blank lines, have bare CR
 * line endings, or never be closed.
 */
export function lenientFrontMatterOf(text: string): { yaml: string; closed: boolean } | null {
  const opening = /^\uFEFF?\s*---[ \t]*[\r\n]/.exec(text);
  if (!opening) return null;
  const rest = text.slice(opening[0].length);
  const closing = /^---[ \t]*([\r\n]|$(?![^]))/m.exec(rest);
  // The text may be only the start of a file, so a last line without its break may go on.
  return { yaml: rest.slice(0, closing?.index), closed: Boolean(closing?.[1]) };
}
