/** The marks that make a line a heading, a task or a link's target. The caller rules out code blocks. */

export function headingOf(line: string): { level: number; text: string } | undefined {
  const [, marks, text] = /^(#{1,6})[ \t]+(\S.*)/.exec(line) ?? [];
  return marks && text ? { level: marks.length, text } : undefined;
}

/** A link cannot hold these characters, and Obsidian ignores them when it looks for a heading. */
export const headingSubpath = (heading: string): string => `#${heading.replace(/[\s#|^:\\[\]]+|%%/g, ' ').trim()}`;

/** The `id` of a line that ends in `^id`. */
export const blockIdOf = (line: string): string | undefined => /(?:^|\s)\^([a-z\d-]+) *$/i.exec(line.slice(-100))?.[1];

/** Starts the text of a list item that is a task. The group is a space unless the task is done. */
export const TASK_BOX = /^\[([ xX])\](?:\s+|$)/;

/** Starts the text of a quote that is a callout. The groups are its type, its fold sign and its title. */
export const CALLOUT_HEADER = /^\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?)[ \t]*([^\n]*)\n?/;
