/** Where a file or folder is named other than by a link that Obsidian knows: in HTML, bases, queries and scripts. */
import { asObsidianSpells, foldPath } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { linkKey, linksIn, type LinkText, markdownTarget, splitTarget, writeTarget } from './link-syntax';

/** From the vault's root: a file or folder, a `source` that may also be a note without its `.md`, or any `part` of a path. */
export type PathKind = 'path' | 'source' | 'part';

export interface NamedPath extends Omit<LinkText, 'syntax'> {
  /** A `link` is found as Obsidian finds a link's target. */
  kind: PathKind | 'link';
  /** What to put in place of the `written` target or subpath. Null where that could change more than the name. */
  write: (text: string, written: string) => string | null;
}

interface Piece {
  text: string;
  start: number;
}

type Write = NamedPath['write'];

/** What a pattern finds is its group `it`, or else `other`. */
const pattern = (source: string): RegExp => new RegExp(source, 'dgim');

/** In a base, a YAML string around the expression may double or escape the quote. */
const QUOTED = String.raw`\s*(?<quote>\\?["']|'')(?!['"])(?<it>.{1,1000}?)\k<quote>(?!\w)`;
/** With nothing joined to it. */
const WHOLE = String.raw`${QUOTED}(?!\s*\+)`;

const FENCE = pattern(
  String.raw`^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?<fence>\x60{3,}(?!.*\x60)|~{3,})[ \t]*(?<language>[\w-]*).*(?<it>[^]*?)(?:^[ \t>]*\k<fence>[\x60~]*[ \t]*$|(?![^]))`,
);
export const CODE_SPAN = pattern(String.raw`(?<![\x60\\])(\x60+)(?!\x60)(?<it>.*?)(?<!\x60)\1(?!\x60)`);
const TAG = pattern(String.raw`<[a-z](?<it>(?:[^<>"']|"[^"]*"|'[^']*'){0,2000})>`);
/** The values of other attributes are passed over. */
const ATTRIBUTE = pattern(
  String.raw`\s(?:src|href|poster|data)\s*=\s*(?:(?<quote>["'])(?<it>.*?)\k<quote>|(?<other>[^\s"']+))|"[^"]*"|'[^']*'`,
);

const LINK_ARGUMENT = pattern(String.raw`\b(?:hasLink|linksTo|link|file|image|dv\.page)\(${WHOLE}`);
const PATH = pattern(
  String.raw`(?:\binFolder\(|\bfile\.(?:folder|path)\s*(?:!=|=)=*)${WHOLE}|(?<!\+\s*)"(?<other>[^"\n]+)"\s*[!=]=*\s*file\.(?:folder|path)\b(?!\s*[.+])`,
);
const NAME = pattern(String.raw`\bfile\.(?:base)?name\s*(?:!=|=)=*${WHOLE}`);
const PART = pattern(
  String.raw`\bfile\.(?:folder|path|(?:base)?name)\s*(?:,|\.\w+\()${QUOTED}|\b(?:inFolder|link|file)\(\s*"(?<other>[^"\n]+)"\s*\+`,
);
/** Sources joined by `and`, `or` and `-`, after `FROM` or in a script's `pages()`. */
const SOURCES = pattern(
  String.raw`(?:\bfrom\s|\.pages\(\s*['\x60]|\bdv\.view\()(?<it>(?:[\s>()!-]|and\b|or\b|outgoing|#[^\s"]+|\[\[.*?\]\]|"[^"\n]*")+)`,
);
const STRING = pattern(String.raw`"(?<it>[^"\n]*)"`);
/** Bracketed filters share a line. */
const TASKS_PART = pattern(
  String.raw`\((?:path|folder|root|filename) (?:includes|does not include) (?<other>.+?)\)+(?=\s*(?:$|AND|OR|XOR))|(?<!\()\b(?:path|folder|root|filename) (?:includes|does not include) (?<it>.*\S)`,
);
const SEARCH_PART = pattern(String.raw`\b(?:path|file):\s*(?:"(?<other>[^"\n]+)"|(?<it>[^\s"()]+))`);

/** Code in these only shows what a link looks like. */
const LITERAL = /^(|md|markdown|text|txt|plain|plaintext)$/;

const pieceOf = ({ indices }: RegExpExecArray, { text, start }: Piece): Piece => {
  const [from = 0, to = 0] = indices?.groups?.it ?? indices?.groups?.other ?? [];
  return { text: text.slice(from, to), start: start + from };
};

const piecesOf = (whole: Piece, wanted: RegExp): Piece[] =>
  [...whole.text.matchAll(wanted)].map((match) => pieceOf(match, whole));

const never: Write = () => null;

const unless =
  (unsafe: RegExp): Write =>
  (text) =>
    unsafe.test(text.replace(/^#/, '')) ? null : text;

function named({ text, start }: Piece, kind: NamedPath['kind'], write: Write): NamedPath {
  const { path, subpath } = kind === 'link' ? splitTarget(text) : { path: text.replace(/\/$/, ''), subpath: '' };
  const end = start + path.length;
  const target = asObsidianSpells(path.replaceAll("''", "'"));
  return { kind, start, end, target, subpath: { start: end, end: end + subpath.length, text: subpath }, write };
}

const linkAt = ({ start, end, target, subpath }: LinkText, by: number, write: Write): NamedPath => ({
  kind: 'link',
  start: start + by,
  end: end + by,
  target,
  subpath: { ...subpath, start: subpath.start + by, end: subpath.end + by },
  write,
});

const wikiLinks = ({ text, start }: Piece, write: Write): NamedPath[] =>
  linksIn(text).flatMap((link) => (link.syntax === 'wiki' ? linkAt(link, start, write) : []));

/** Bases, Dataview and its scripts name files in much the same ways. */
const inExpressions = (code: Piece, write: Write): NamedPath[] => [
  ...wikiLinks(code, write).map((link) => ({ ...link, target: link.target.replaceAll("''", "'") })),
  ...piecesOf(code, LINK_ARGUMENT).flatMap((each) => (each.text.includes('[[') ? [] : named(each, 'link', write))),
  ...piecesOf(code, PATH).map((each) => named(each, 'path', write)),
  // Other files may have that name too.
  ...piecesOf(code, NAME).map((each) => named(each, 'link', never)),
  ...piecesOf(code, PART).map((each) => named(each, 'part', never)),
];

const inDataview = (code: Piece, write: Write): NamedPath[] => [
  ...inExpressions(code, write),
  ...piecesOf(code, SOURCES).flatMap((list) => piecesOf(list, STRING).map((each) => named(each, 'source', write))),
];

/** A name stands in a string within YAML, so it must not hold what ends either. */
function inBase(code: Piece): NamedPath[] {
  const [quote, flow] = [code.text.includes("'") ? "'" : '', /[:-] +[[{]/.test(code.text) ? String.raw`,[\]{}` : ''];
  return inExpressions(code, unless(new RegExp(String.raw`["\\#:${quote}${flow}]`)));
}

const inQuery = (code: Piece): NamedPath[] => inDataview(code, unless(/["\\`]/));

/** A script is never rewritten: what it does with a name is unknown, and a name could become code in it. */
const inScript = (code: Piece): NamedPath[] => inDataview(code, never);

function inBlock(code: Piece, language: string): NamedPath[] {
  if (language === 'base') return inBase(code);
  if (language === 'dataview') return inQuery(code);
  if (language === 'dataviewjs') return inScript(code);
  const parts = language === 'tasks' ? TASKS_PART : language === 'query' ? SEARCH_PART : null;
  return [
    ...(parts ? piecesOf(code, parts).map((each) => named(each, 'part', never)) : []),
    ...(LITERAL.test(language) ? [] : wikiLinks(code, never)),
  ];
}

const inSpan = (code: Piece): NamedPath[] =>
  /^\s*=/.test(code.text) ? inQuery(code) : /^\s*\$=/.test(code.text) ? inScript(code) : [];

function inAttribute({ text, start }: Piece): NamedPath[] {
  const link = markdownTarget(text, text.length);
  if (!link) return [];
  const write: Write = (next, written) =>
    writeTarget(next, { ...link, syntax: text.includes(' ') ? 'angle' : 'markdown' }, written)
      .replace(/["'<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)
      .replaceAll('&', '&amp;');
  return [linkAt({ ...link, target: link.target.replaceAll('&amp;', '&') }, start, write)];
}

const blank = (text: string): string => text.replace(/./g, ' ');

export const namedInBase = (text: string): NamedPath[] => inBase({ text, start: 0 }).filter(({ target }) => target);

/** `inHtml` are those that are only text if they stand in an indented code block. */
export function namedInNote(text: string): { inCode: NamedPath[]; inHtml: NamedPath[] } {
  const whole = { text, start: 0 };
  const unfenced = { text: text.replace(FENCE, blank), start: 0 };
  const prose = { text: unfenced.text.replace(CODE_SPAN, blank), start: 0 };
  const inCode = [
    ...[...text.matchAll(FENCE)].flatMap((block) => inBlock(pieceOf(block, whole), block.groups?.language ?? '')),
    ...piecesOf(unfenced, CODE_SPAN).flatMap(inSpan),
  ];
  const inHtml = piecesOf(prose, TAG).flatMap((tag) => piecesOf(tag, ATTRIBUTE).flatMap(inAttribute));
  return { inCode: inCode.filter(({ target }) => target), inHtml: inHtml.filter(({ target }) => target) };
}

/** A quick test, which most notes fail. */
export const mayNamePaths = (text: string): boolean => /`|~~~|<[a-z]/i.test(text);

/** A test for the notes that may link to one of `targets`, or name a part of one of the `moving` paths. */
export function mayReferTo(targets: string[], moving: string[]): (text: string) => boolean {
  // Quotes are doubled or escaped in properties.
  const keyOf = (path: string): string => linkKey(path).replace(/['\\]/g, '');
  const [keys, paths] = [new Set(targets.map(keyOf)), foldPath(moving.map((path) => `/${path}`).join('\n'))];
  const folders = new Set(moving);
  const isWanted = ({ target }: { target: string }): boolean => keys.has(keyOf(target));
  const isMoving = ({ target }: NamedPath): boolean =>
    paths.includes(foldPath(target)) || ancestorsOf(target).some((folder) => folders.has(folder));
  return (text) =>
    linksIn(text).some(isWanted) ||
    (mayNamePaths(text) &&
      Object.values(namedInNote(text))
        .flat()
        .some((each) => (each.kind === 'link' ? isWanted(each) : isMoving(each))));
}
