/** Links in text that is still being typed or streamed, or was cut off. */
import { headingOf } from './blocks';

/** The start of a wikilink that is open at the end of the text, and what has been written in it. */
export function openWikiLink(text: string): { start: number; written: string } | undefined {
  const match = /\[\[([^[\]\n]*)$/.exec(text);
  return match ? { start: match.index, written: match[1] ?? '' } : undefined;
}

/** The length of the link, of either kind, that the text ends in the middle of. */
export const unfinishedLinkLength = (text: string): number =>
  /!?\[\[[^\]\n]*\]?$|\[[^[\]\n]*\]\([^)\n]*$/.exec(text)?.[0].length ?? 0;

/** For a text that was shortened with `…`. */
export const withoutCutLink = (text: string): string => text.replace(/\[\[[^\]]*\]?…$/, '…');

/** Whether Obsidian may read what follows as part of a link or an address. */
export const mayEndInLink = (text: string): boolean => /\]\([^)]*$|\[\[[^\]]*$|:\/\/\S*$/.test(text);

export const mayHoldLink = (text: string): boolean => /\[\[|\]\(/.test(text);

/** Whether rendering may hide a link's target behind a label. */
export const mayHideTarget = (text: string): boolean => /\]\(|\[\[[^\]\n]*\|/.test(text);

/** What follows the first `](`, however loosely the link is written. */
export const firstAddressIn = (text: string): string | undefined => /\]\(<?([^)>]*)/.exec(text)?.[1];

/** A short run of Markdown, perhaps cut off at either end, without the marks that make it hard to read. */
export const plainExcerpt = (markdown: string): string =>
  markdown
    .replace(/^#.*/gm, (line) => headingOf(line)?.text ?? line)
    .replace(/!\[[^[\]\n]*\]\([^)\n]*\)?|\[([^[\]\n]*)\]\([^)\n]*\)?/g, '$1')
    .replace(/!?\[\[(?:[^[\]|]*\|)?|\]\]|#L\d+(?:-L?\d+)?|\*\*|==/g, '')
    .replace(/\n\s*\n/g, '\n')
    .trim();
