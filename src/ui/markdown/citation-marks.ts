import type { Citation } from '../../chat/view';

/** Written into the text after a cited claim, so that its place survives parsing. Holds the citation's index or, after a `?`, that of an `Unsourced` sentence. */
export const CITATION_MARK = / ?\uFDD1(\??\d+)\uFDD2/g;

export const withoutMarks = (text: string): string => text.replace(CITATION_MARK, '');

export function markCitations(
  text: string,
  citations: readonly Citation[],
  unsourced: readonly { end: number }[] = [],
): string {
  const places = [
    ...citations.map(({ end, url, title }, index) => ({
      id: `${index}`,
      source: url ?? title,
      at: placeFor(text, end),
    })),
    ...unsourced.map(({ end }, index) => ({ id: `?${index}`, source: undefined, at: placeFor(text, end) })),
  ].sort((a, b) => a.at - b.at);
  const shown = new Set<string>();
  let marked = '';
  let from = 0;
  for (const { id, source, at } of places) {
    // Several quotes from one page often back a single claim.
    const key = `${at} ${source}`;
    if (shown.has(key)) continue;
    shown.add(key);
    marked += `${text.slice(from, at)} \uFDD1${id}\uFDD2`;
    from = at;
  }
  return marked + text.slice(from);
}

/** Steps back over what closes a table row or a code block, which a mark after it would break. */
function placeFor(text: string, end: number): number {
  let at = Math.min(end, text.length);
  while (at > 0 && /[\s|]/.test(text.charAt(at - 1))) at--;
  const lineStart = text.lastIndexOf('\n', at - 1);
  const onFence = /^[\s>]*(```|~~~)/.test(text.slice(lineStart + 1, at));
  if (onFence && lineStart > 0) return placeFor(text, lineStart);
  // A claim often ends just inside its closing emphasis.
  return at + (/^[*_~=]+(?=\s|\p{P}|$)/u.exec(text.slice(at, at + 8))?.[0].length ?? 0);
}
