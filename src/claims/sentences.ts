import { MARKDOWN_LINK, WIKI_LINK } from '../markdown/link-syntax';
import type { Span } from '../text/span';
import { QUOTATION } from './quotations';

/** A wikilink, a Markdown link, or a bare address. */
export const LINK = new RegExp(String.raw`!?${WIKI_LINK}|!?${MARKDOWN_LINK}|https?://[!-~]*[\w/]`, 'g');

export const FOOTNOTE_MARK = /\[\^[\p{L}\d_-]+\]/gu;

const ABBREVIATION = /\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|No|vs|Inc|Ltd|approx|e\.g|i\.e|Rs|Fig|Vol)\./g;
const LINKED = '\uFFFC';
/** A stop, with what closes after it and the links that follow it. A link that a word follows opens the next sentence. */
const STOP = new RegExp(
  String.raw`(?:[。！？]+|(?<=${LINKED}[)]?)[.!?](?=\s+\d)|[.!?]{1,8}(?=[)"”*_]*(?:\s+(?![\sa-z\d])|${LINKED})))[)）"”*_]*(?:[ ,、]*[(（]?${LINKED}+(?!${LINKED}| ?[a-z]|[にはでのをがとも])[)）]?)*`,
  'g',
);

/** The sentences of one line. No stop inside a link, a quotation or code ends one. */
export function sentencesOf(line: string): Span[] {
  const hide = (text: string): string => 'X'.repeat(text.length);
  const masked = line
    .replace(LINK, (link) => LINKED.repeat(link.length))
    // Like closing emphasis, a mark after a stop belongs to the sentence that ends there.
    .replace(FOOTNOTE_MARK, (mark) => '*'.repeat(mark.length))
    .replace(/`[^`]+`/g, hide)
    .replace(QUOTATION, (quote) => (/[.!?]["”]$/.test(quote) ? hide(quote.slice(2)) + quote.slice(-2) : hide(quote)))
    .replace(ABBREVIATION, (word, at: number, all: string) => (all[at - 1] === 'X' ? word : hide(word)));
  const ends = [...masked.matchAll(STOP)].map(({ 0: stop, index }) => index + stop.length);
  return [...ends, line.length].flatMap((end, at): Span[] => {
    const text = line.slice(ends[at - 1] ?? 0, end);
    const start = end - text.trimStart().length;
    return text.trim() ? [[start, start + text.trim().length]] : [];
  });
}
