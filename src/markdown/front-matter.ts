/** Offsets of a note's properties: the YAML between the two `---` lines, and the text after them. */
export function frontMatterOf(text: string): { start: number; end: number; body: number } | null {
  const start = /^\uFEFF?---[ \t]*\r?\n/.exec(text)?.[0].length;
  if (start === undefined) return null;
  const closing = /(?<=\n)---[ \t]*(?:\r?\n|$)/g;
  closing.lastIndex = start;
  const match = closing.exec(text);
  return match && { start, end: match.index, body: closing.lastIndex };
}
