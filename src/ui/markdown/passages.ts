import { headingOf } from '../../markdown/blocks';
import { quoteLines } from '../../text/numbered-lines';
import type { Passage } from '../../tools/sources';

type Range = [start: number, end: number];

const WORDS = /[\p{sc=Han}\p{sc=Katakana}ー]+|(?:(?![\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}])[\p{L}\p{N}])+/gu;
const FILLER = /^(?:\p{sc=Latin}{1,2}|the|and|for|was|were|are|that|this|with|from|has|have|not|you|your|its)$/u;

/** The words that carry a text's meaning: stems of spaced words, and pairs of characters in Japanese nouns. */
function termsOf(text: string): Set<string> {
  const words = text.normalize('NFKC').toLowerCase().match(WORDS) ?? [];
  return new Set(
    words.flatMap((word) => {
      if (!/^[\p{sc=Han}\p{sc=Katakana}]./u.test(word)) return FILLER.test(word) ? [] : [word.slice(0, 5)];
      return Array.from({ length: word.length - 1 }, (_, index) => word.slice(index, index + 2));
    }),
  );
}

/** The candidate with the most of the claim's terms; of equals, the last, which the model saw most recently. */
function closest(candidates: readonly Passage[], claim: Set<string>): { passage?: Passage; shared: number } {
  let best: ReturnType<typeof closest> = { shared: 0 };
  for (const passage of candidates) {
    const shared = [...termsOf(passage.text)].filter((term) => claim.has(term)).length;
    if (shared >= best.shared) best = { passage, shared };
  }
  return best;
}

/** The text that the model saw at these lines. A note read before and after an edit has two; the claim tells which. */
export function citedPassage(given: readonly Passage[], lines: [number, number], claim: string): Passage | undefined {
  const quotes = given
    .map(({ path, text }) => ({ path, lines, text: quoteLines(text, lines) }))
    .filter(({ text }) => text.trim() !== '');
  // An excerpt that a fuller reading contains is only part of what was cited.
  const fullest = quotes.filter(
    ({ text }) => !quotes.some((other) => other.text !== text && other.text.includes(text)),
  );
  return closest(fullest, termsOf(claim)).passage;
}

/** Cuts numbered text into paragraphs and list items. Text without numbers, such as a PDF page, stays whole. */
function paragraphsOf(passage: Passage): Passage[] {
  const paragraphs: Required<Omit<Passage, 'subpath'>>[] = [];
  if (passage.subpath?.startsWith('#page=')) return [passage];
  for (const [, number, text = ''] of passage.text.matchAll(/^(\d+)\t([^\n]*)/gm)) {
    const line = Number(number);
    const open = paragraphs.at(-1);
    if (text.trim() === '' || headingOf(text)) continue;
    if (open?.lines[1] === line - 1 && !/^\s*([-*+|]|\d+[.)])\s/.test(text)) {
      open.lines[1] = line;
      open.text += `\n${text}`;
    } else paragraphs.push({ path: passage.path, lines: [line, line], text });
  }
  return paragraphs;
}

/** Below this share of a claim's terms, or this number, a highlight would be a guess. */
const SUPPORT = { share: 0.4, terms: 2 };

/** The paragraph, of all that the model was given, that best supports a claim; none when none clearly does. */
export function supportingPassage(
  given: readonly Passage[],
  claim: string,
  eligible: (paragraph: Passage) => boolean = () => true,
): Passage | undefined {
  const terms = termsOf(claim);
  const { passage, shared } = closest(given.flatMap(paragraphsOf).filter(eligible), terms);
  return shared >= Math.max(SUPPORT.terms, terms.size * SUPPORT.share) ? passage : undefined;
}

export function rangeOfLines(text: string, [first, last]: [number, number]): Range | undefined {
  const lines = text.split('\n', last);
  if (first > lines.length) return undefined;
  const end = lines.join('\n').length;
  return [end - lines.slice(Math.max(0, first - 1)).join('\n').length, end];
}

function nearest(text: string, part: string, offset: number): number {
  const before = text.lastIndexOf(part, offset);
  const after = text.indexOf(part, offset);
  if (before < 0 || after < 0) return Math.max(before, after);
  return offset - before <= after - offset ? before : after;
}

/** Too short a line, such as `---`, also stands in places that have nothing to do with the quote. */
const DISTINCTIVE = 12;

/** Where a quote stands in a note that may have changed since: whole, or else what is left of its lines. */
export function findQuote(text: string, quote: string, line = 1): Range | undefined {
  const expected = rangeOfLines(text, [line, line])?.[0] ?? text.length;
  const whole = quote.trim();
  const start = nearest(text, whole, expected);
  if (start >= 0) return [start, start + whole.length];

  let range: Range | undefined;
  for (const part of whole.split('\n').map((each) => each.trim())) {
    if (part.length < DISTINCTIVE) continue;
    const at = range ? text.indexOf(part, range[1]) : nearest(text, part, expected);
    if (at < 0 || (range && at - range[1] > whole.length * 2)) continue;
    range = [range?.[0] ?? at, at + part.length];
  }
  return range;
}
