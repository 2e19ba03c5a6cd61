import { anchorKey } from '../markdown/anchors';
import { blockIdOf, headingSubpath } from '../markdown/blocks';
import { headingsIn, parentHeading, proseLinesOf } from '../markdown/sections';
import type { Span } from '../text/span';

/** The subpath by which an ordinary link comes closest to a passage: its block's id, else the heading above it. */
export function subpathNear(text: string, [start, end]: Span): string {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length - 1;
  const [first, last] = [lineAt(start), lineAt(end)];
  const lines = proseLinesOf(text);
  // A block's id stands at its end. A blank line or another list item starts the next block.
  const next = lines.findIndex((line, index) => index > first && /^\s*(?:$|[-*+#]+\s|\d+[.)]\s)/.test(line));
  const blockEnd = (next < 0 ? lines.length : next) - 1;
  const id = blockEnd >= last ? blockIdOf(lines[blockEnd] ?? '') : undefined;
  if (id) return `#^${id}`;

  const headings = headingsIn(text);
  // A link leads to the first heading of a name, so a later one is named with its parents.
  let subpath = '';
  for (let heading = headings.findLast(({ line }) => line <= first); heading;) {
    const title = heading.text;
    subpath = headingSubpath(title) + subpath;
    if (headings.find((other) => anchorKey(other.text) === anchorKey(title)) === heading) return subpath;
    heading = parentHeading(headings, heading);
  }
  return '';
}
