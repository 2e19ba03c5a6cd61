import { MARKDOWN_LINK, parseWikiLink, WIKI_LINK } from '../markdown/link-syntax';
import type { Span } from '../text/span';
import { withoutAccents } from '../text/words';

/** A straight mark after a digit is an inch, and a single one within a word is an apostrophe. */
export const QUOTATION =
  /“[^“”\n]{1,1000}”|(?<![\w"])"[^"\n]{1,1000}"|「(?:[^「」\n]|「[^「」\n]{0,200}」){1,1000}」|『[^『』\n]{1,1000}』|(?<!\w)‘(?:[^‘’\n]|’(?=\w)){1,1000}’(?!\w)/g;

const JAPANESE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const OMISSION = /\.{3}|…+|‥|\[[^\]]*\]|[（(]中?略[）)]|[〜～]/;

/** Case, width, accents, punctuation, spacing and emphasis are the quoter's to change. */
const lettersOf = (text: string): string =>
  withoutAccents(text.toLowerCase())
    .replaceAll('&', 'and')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** As a reader sees it: links by their labels, and no tags or footnote marks. */
const rendered = (text: string): string =>
  text
    .replace(new RegExp(WIKI_LINK, 'g'), (link) => parseWikiLink(link)?.alias ?? link)
    .replace(new RegExp(MARKDOWN_LINK, 'g'), (link) => link.slice(0, link.lastIndexOf(']')))
    .replace(/<\/?[a-z][^<>\n]*>|\[\^?\d+\]/gi, '');

const japaneseIn = (text: string): number => text.match(JAPANESE)?.length ?? 0;

/** Marks around one word mostly name a term or hold it at a distance, and quote nobody. */
const isPhrase = (quote: string): boolean => /\w\W*\s\W*\w/.test(quote) || japaneseIn(quote) >= 5;

/** A quotation in another language than its source is a translation, whose words cannot be looked up. */
function isTranslated(quote: string, source: string): boolean {
  if (japaneseIn(quote) > 0) return japaneseIn(source) === 0;
  if (japaneseIn(source) === 0) return false;
  const words = quote.match(/\p{L}{3,}/gu) ?? [];
  const letters = lettersOf(source);
  return words.filter((word) => letters.includes(lettersOf(word))).length * 2 <= words.length;
}

function standsIn(letters: string, parts: readonly string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = letters.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

/** Where a sentence quotes words that none of the sources has. */
export function missingQuotations(sentence: string, sources: readonly string[]): Span[] {
  const quotes = [...sentence.matchAll(QUOTATION)].filter(([quote]) => isPhrase(quote));
  if (quotes.length === 0) return [];
  const spellings = sources.flatMap((source) => [source, rendered(source)]).map(lettersOf);
  return quotes
    .filter(([quote]) => !spellings.some((letters) => standsIn(letters, quote.split(OMISSION).map(lettersOf))))
    .filter(([quote]) => !isTranslated(quote, sources.join('\n')))
    .map(({ 0: quote, index }) => [index, index + quote.length]);
}
