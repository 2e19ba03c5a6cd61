import { asObsidianSpells, foldPath, nameOf } from '../paths';
import { tryOr } from '../platform/errors';

/** `[[path#subpath|alias]]`, each part as written. */
interface LinkParts {
  /** `path + subpath` */
  target: string;
  path: string;
  /** With its `#`, or empty. */
  subpath: string;
  alias?: string;
}

/** Where a link names its file. Its subpath, alias and title lie outside its own `start` and `end`. */
export interface LinkText {
  start: number;
  end: number;
  /** With escapes undone. */
  target: string;
  syntax: 'wiki' | 'markdown' | 'angle';
  /** Its `text` has the `#` and no escapes, or is empty. */
  subpath: { start: number; end: number; text: string };
}

// The bounds keep matching linear on one huge line.
const WIKI_CONTENT = String.raw`(?:(?!\[\[|\]\]).){1,2000}`;
const LABEL = String.raw`\[(?:[^[\]\n]|\[[^[\]\n]*\])*\]`;
const ADDRESS = String.raw`<[^<>\n]{1,2000}>|(?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){1,2000}`;

// Sources of patterns for a whole link, less an embed's `!`. They have no groups, so they fit into any other pattern.
export const WIKI_LINK = String.raw`\[\[${WIKI_CONTENT}\]\]`;
export const MARKDOWN_LINK = String.raw`${LABEL}\((?:[^()\n]|\([^()\n]*\))*\)`;
export const REFERENCE_LINK = String.raw`${LABEL}\[[^[\]\n]*\]`;

/** In a chat the innermost `[[` opens a link, and a name may end in a bracket: `[[Report [draft]]]`. The group is its content. */
export const CHAT_WIKI_LINK = String.raw`\[\[(?!\[)(${WIKI_CONTENT}\]{0,9})\]\]`;

/** What can follow a web address in a note, whether it stands bare or in a link. Needs the `u` flag. */
export const ADDRESS_END = String.raw`[.,;:!?)\]'*]{0,20}(?:$|[\s"<>|\x60\P{ASCII}]|\]\()`;

const WIKI = String.raw`(?<!\\)\[\[(?<wiki>${WIKI_CONTENT})\]\]`;
const INLINE = String.raw`\]\([ \t]*(?<inline>${ADDRESS})(?=[ \t]*\)|[ \t]+["'(])`;
const DEFINITION = String.raw`^ {0,3}\[(?!\^)[^[\]\n]{1,999}\]:[ \t]*(?!\[\[)(?<defined>${ADDRESS})(?=[ \t]*$|[ \t]+["'(])`;
const LINK = new RegExp(`${WIKI}|${INLINE}|${DEFINITION}`, 'gm');

export function splitTarget(target: string): Pick<LinkParts, 'path' | 'subpath'> {
  const at = target.search(/#|$/);
  return { path: target.slice(0, at), subpath: target.slice(at) };
}

/** Takes what stands between a wikilink's brackets. In a table the bar before the alias is escaped. */
export function splitLink(content: string): LinkParts {
  const [, target = '', alias] = /^(.*?)(?:\\?\|(.*))?$/s.exec(content) ?? [];
  return { target, ...splitTarget(target), alias };
}

/** For a text that is one wikilink or embed and nothing else. */
export function parseWikiLink(text: string): LinkParts | undefined {
  const content = /^!?\[\[(.*)\]\]$/.exec(text)?.[1];
  return content === undefined ? undefined : splitLink(content);
}

export const wikiLinksIn = (text: string): LinkParts[] =>
  [...text.matchAll(new RegExp(WIKI, 'g'))].map(([, content = '']) => splitLink(content));

/** The page of a PDF that a subpath names, or else its headings, outermost first. */
export function parseSubpath(subpath: string): { page?: string; headings: string[] } {
  const page = /^#page=(\d+)/.exec(subpath)?.[1];
  return { page, headings: page ? [] : subpath.split('#').filter((part) => part && !part.startsWith('^')) };
}

/** Everything written like a link to a file, wherever it stands. */
export const linksIn = (text: string): LinkText[] => allLinksIn(text).filter(({ target }) => target);

/** With the links within the note itself, whose target is empty. */
export function allLinksIn(text: string): LinkText[] {
  const links: LinkText[] = [];
  for (const match of text.matchAll(LINK)) {
    const { wiki, inline, defined } = match.groups ?? {};
    const link = wiki
      ? wikiTarget(wiki, match.index + 2)
      : markdownTarget(inline ?? defined ?? '', match.index + match[0].length);
    if (link) links.push(link);
  }
  return links;
}

/** The same for a file and for every link that could lead to it. */
export const linkKey = (path: string): string => foldPath(nameOf(path)).replace(/\.md$/, '');

/** Writes a target with the same escaping as the link that it replaces. */
export function writeTarget(target: string, { syntax }: LinkText, written: string): string {
  if (syntax === 'wiki') return target;
  if (/%[89a-f][\da-f]/i.test(written)) return encodeURI(target).replaceAll('(', '%28').replaceAll(')', '%29');
  if (syntax === 'angle') return target.replace(/%(?=[\da-f]{2})/gi, '%25');
  return target.replace(/[%\s]/g, encodeURI).replaceAll('(', '%28').replaceAll(')', '%29');
}

function wikiTarget(inner: string, offset: number): LinkText {
  const { path, subpath, target } = splitLink(inner);
  const start = offset + path.length - path.trimStart().length;
  return {
    start,
    end: start + path.trim().length,
    target: asObsidianSpells(path.trim()),
    syntax: 'wiki',
    subpath: { start: offset + path.length, end: offset + target.length, text: subpath },
  };
}

export function markdownTarget(address: string, end: number): LinkText | undefined {
  const angled = address.startsWith('<') && address.endsWith('>');
  const { path, subpath } = splitTarget(angled ? address.slice(1, -1) : address);
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(path)) return undefined;
  const start = end - address.length + Number(angled);
  const pathEnd = start + path.length;
  return {
    start,
    end: pathEnd,
    target: asObsidianSpells(decoded(path)),
    syntax: angled ? 'angle' : 'markdown',
    subpath: { start: pathEnd, end: pathEnd + subpath.length, text: decoded(subpath) },
  };
}

function decoded(written: string): string {
  const unescaped = written.replace(/\\([^\w\s])/g, '$1');
  return tryOr(unescaped, () => decodeURI(unescaped));
}
