import { asObsidianSpells, foldPath, nameOf } from '../paths';

/** The part of a link that names a file; its heading, block, label and title lie outside `start` and `end`. */
export interface LinkText {
  start: number;
  end: number;
  /** With escapes undone. */
  target: string;
  syntax: 'wiki' | 'markdown' | 'angle';
}

// The bounds keep one huge line from costing more than its length.
const WIKI = String.raw`(?<!\\)\[\[(?<wiki>(?:(?!\[\[|\]\]).){1,2000})\]\]`;
const ADDRESS = String.raw`<[^<>\n]{1,2000}>|(?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){1,2000}`;
const INLINE = String.raw`\]\([ \t]*(?<inline>${ADDRESS})(?=[ \t]*\)|[ \t]+["'(])`;
const DEFINITION = String.raw`^ {0,3}\[(?!\^)[^[\]\n]{1,999}\]:[ \t]*(?!\[\[)(?<defined>${ADDRESS})(?=[ \t]*$|[ \t]+["'(])`;
const LINK = new RegExp(`${WIKI}|${INLINE}|${DEFINITION}`, 'gm');

/** Everything written like a link to a file, wherever it stands. */
export function linksIn(text: string): LinkText[] {
  const links: LinkText[] = [];
  for (const match of text.matchAll(LINK)) {
    const { wiki, inline, defined } = match.groups ?? {};
    const link = wiki
      ? wikiLink(wiki, match.index + 2)
      : markdownLink(inline ?? defined ?? '', match.index + match[0].length);
    if (link?.target) links.push(link);
  }
  return links;
}

const HTML_ATTRIBUTE = /<[a-z][^<>]{0,2000}?\s(?:src|href|poster|data)\s*=\s*(?:"([^"<>]*)"|'([^'<>]*)')/gi;
const BASE_ARGUMENT =
  /(?:\b(?:inFolder|hasLink|linksTo|link|file|image)\(|\bfile\.(?:folder|path|name|basename)\s*(?:[=!]=|\.\w+\())\s*\\?(["'])+(.{1,1000}?)\\?\1/g;

/** The local files that HTML tags name. */
export const pathsInHtml = (text: string): string[] =>
  [...text.matchAll(HTML_ATTRIBUTE)].flatMap(
    ([, double, single]) => markdownLink(double ?? single ?? '', 0)?.target || [],
  );

/** The files and folders that a base's filters and formulas name. */
export const pathsInBase = (yaml: string): string[] =>
  [...yaml.matchAll(BASE_ARGUMENT)].map(([, , path = '']) =>
    asObsidianSpells(path.replace(/^\[\[|[#|].*|\]\]$|\/$/g, '')),
  );

/** The same for a file and for every link that could lead to it. */
export const linkKey = (path: string): string => foldPath(nameOf(path)).replace(/\.md$/, '');

/** Writes a target in the manner of the link that it replaces. */
export function writeTarget(target: string, { syntax }: LinkText, written: string): string {
  if (syntax === 'wiki') return target;
  if (/%[89a-f][\da-f]/i.test(written)) return encodeURI(target).replaceAll('(', '%28').replaceAll(')', '%29');
  if (syntax === 'angle') return target.replace(/%(?=[\da-f]{2})/gi, '%25');
  return target.replace(/[%\s]/g, encodeURI).replaceAll('(', '%28').replaceAll(')', '%29');
}

function wikiLink(inner: string, offset: number): LinkText {
  // In a table the bar before the label is escaped.
  const path = inner.split(/#|\\?\|/, 1)[0] ?? '';
  const start = offset + path.length - path.trimStart().length;
  return { start, end: start + path.trim().length, target: asObsidianSpells(path.trim()), syntax: 'wiki' };
}

function markdownLink(address: string, end: number): LinkText | undefined {
  const angled = address.startsWith('<') && address.endsWith('>');
  const path = (angled ? address.slice(1, -1) : address).split('#', 1)[0] ?? '';
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(path)) return undefined;
  const start = end - address.length + Number(angled);
  const target = asObsidianSpells(decoded(path.replace(/\\([^\w\s])/g, '$1')));
  return { start, end: start + path.length, target, syntax: angled ? 'angle' : 'markdown' };
}

function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
