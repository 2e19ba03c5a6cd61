import markdownIt, { type StateBlock, type StateInline, type Token } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import mark from 'markdown-it-mark';
import { CHAT_WIKI_LINK } from '../../markdown/link-syntax';

/** A token with all that stands between it and its closing token. */
export interface TokenTree {
  token: Pick<Token, 'type' | 'tag' | 'nesting' | 'content' | 'info' | 'hidden' | 'map' | 'attrs'>;
  children: TokenTree[];
}

/** An inline rule that turns a match of the sticky `pattern` into a token holding its first group. */
const rule =
  (type: string, pattern: RegExp) =>
  (state: StateInline, silent: boolean): boolean => {
    pattern.lastIndex = state.pos;
    const match = pattern.exec(state.src);
    if (!match || pattern.lastIndex > state.posMax) return false;
    state.pos = pattern.lastIndex;
    if (!silent) state.push(type, '', 0).content = match[1] ?? '';
    return true;
  };

/**
 * A lone dollar sign opens a formula only where it cannot be a price or a variable's name: both signs hug the formula,
 * and no word runs into them.
 */
export const FORMULA =
  /(\$\$(?!\$)(?:\\[^]|[^\\$`]){1,8000}\$\$|(?<![\w$])\$(?![\s$])(?:\\.|(?!\[\[)[^\\$`\n]){1,1000}(?<!\s)\$(?![\dA-Z{$]))/y;

/** LaTeX's own delimiters. `\[` is also Markdown's escaped bracket, so what it holds has to look like maths. */
export const LATEX_FORMULA =
  /(\\\((?:(?!\\\))[^`\n]){1,1000}\\\)|\\\[(?!\\?\[)(?=\s|[^\]]{0,200}(?:[=^_]|\\[a-z]))(?:(?!\\\])[^`]){1,8000}\\\])/y;

/** A hyphen after the first character makes it a pattern, such as `[^a-z]`. */
const FOOTNOTE_NAME = String.raw`\[\^(?!.-)([\p{L}\d_][\p{L}\d_-]{0,29})\]`;
/** A footnote's mark or, with a colon at the start of a line, the label of its text. */
const FOOTNOTE = new RegExp(String.raw`${FOOTNOTE_NAME}(?!\()`, 'uy');
const FOOTNOTE_LABEL = new RegExp(String.raw`(?<=^|\n)${FOOTNOTE_NAME}:`, 'uy');

/** Keeps the lines from `$$` to `$$`, or from `\[` to `\]`, in one paragraph, though one of them may look like a list item or an underline. */
function displayFormula(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const textOf = (line: number): string =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
  if (!/^\$\$(?!.*\$\$)|^\\\[\s*$/.test(textOf(first))) return false;
  const closing = textOf(first).startsWith('$$') ? '$$' : '\\]';
  // Within a paragraph, `$$` can as well close a formula that began in the middle of a line.
  if (silent) return state.getLines(state.line, first, 0, false).split('$$').length % 2 === 1;
  const continues = (line: number): boolean =>
    line < end && (state.sCount[line] ?? 0) >= state.blkIndent && !/^(?:$|```|~~~)/.test(textOf(line));
  let next = first + 1;
  while (continues(next)) if (textOf(next++).includes(closing)) break;
  state.push('paragraph_open', 'p', 1).map = [first, next];
  state.push('inline', '', 0).content = state.getLines(first, next, state.blkIndent, false).trim();
  state.push('paragraph_close', 'p', -1);
  state.line = next;
  return true;
}

// Link definitions are off: they would hide lines of a reply, and let its end change how its start is parsed.
const parser = markdownIt({ html: false }).use(cjkFriendly).use(mark).disable('reference');
parser.inline.ruler.before('link', 'wikilink', rule('wikilink', new RegExp(`!?${CHAT_WIKI_LINK}`, 'y')));
parser.inline.ruler.before('link', 'formula', rule('formula', FORMULA));
parser.inline.ruler.before('escape', 'latex', rule('formula', LATEX_FORMULA));
parser.inline.ruler.before('link', 'footnote-label', rule('footnote_label', FOOTNOTE_LABEL));
parser.inline.ruler.before('link', 'footnote', rule('footnote', FOOTNOTE));
parser.block.ruler.after('fence', 'formula', displayFormula, { alt: ['paragraph'] });
// The only way to break a line in a table cell.
parser.inline.ruler.before('autolink', 'br', rule('hardbreak', /<br ?\/?>/iy));
// Addresses stay as written; which of them become links is decided where they are drawn.
parser.validateLink = () => true;
parser.normalizeLink = (address) => address;

/** Stands in for the `|` of `[[Note|label]]` while blocks are parsed, so that it does not end a table cell. */
const PIPE = '\uFDD0';

/** The block structure alone. The text of `inline` tokens is left for `parseInline`, which costs far more. */
export function parseStructure(source: string): Token[] {
  const shielded = source.replace(new RegExp(CHAT_WIKI_LINK, 'g'), (link) =>
    link.split('|').length === 2 ? link.replace('|', PIPE) : link,
  );
  const tokens: Token[] = [];
  parser.block.parse(shielded, parser, {}, tokens);
  if (shielded !== source) for (const token of tokens) token.content = token.content.replaceAll(PIPE, '|');
  return tokens;
}

export const parseInline = (source: string): TokenTree[] => toTree(parser.parseInline(source, {})[0]?.children ?? []);

export function toTree(tokens: readonly Token[]): TokenTree[] {
  const roots: TokenTree[] = [];
  const open: TokenTree[] = [];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const branch = { token, children: [] };
    (open.at(-1)?.children ?? roots).push(branch);
    if (token.nesting === 1) open.push(branch);
  }
  return roots;
}

/** Japanese puts no space after an address, so it also ends at punctuation or where a particle follows Latin text. */
const ADDRESS = /https?:\/\/(?:(?![\u3000-\u303f\uff01-\uff60])(?!(?<=[\w/])\p{sc=Hiragana})\S)+/giu;

/** The web addresses that stand bare in a text. */
export function findAddresses(text: string): { start: number; end: number }[] {
  return [...text.matchAll(ADDRESS)].flatMap(({ 0: candidate, index }) => {
    const match = parser.linkify.matchAtStart(candidate);
    return match ? [{ start: index, end: index + match.lastIndex }] : [];
  });
}

export const attribute = (token: TokenTree['token'], name: string): string | undefined =>
  token.attrs?.find(([key]) => key === name)?.[1].toString();
