import { parseDocument, Scalar, visit } from 'yaml';
import { applySplices, shiftSplices, type Splice } from '../diff/splice';
import { extensionOf } from '../paths';
import type { Span } from '../text/span';
import { fileCardsOf, replaceInCanvas, replaceSubpathsInCanvas } from './canvas';
import { codeLinesOf } from './code-lines';
import { frontMatterOf } from './front-matter';
import { allLinksIn, type LinkText, writeTarget } from './link-syntax';
import type { PathAfter } from './moved-paths';
import { CODE_SPAN, mayNamePaths, namedInBase, namedInNote, type NamedPath } from './named-paths';
import { linesOf } from './sections';

/** Each returns what it was given to leave a link alone. */
export interface Retarget {
  link(target: string): string;
  /** A canvas names files by their whole path. */
  file(path: string): string;
  /** A base or a query names files and folders from the vault's root. */
  path: PathAfter;
  /** `subpath` has its `#`. `target` is as it was written, and empty for a link within the note. */
  subpath?(subpath: string, target: string): string;
}

/** Where part of a note has moved, a link's new target depends on its subpath. */
export interface Rewrite extends Retarget {
  /** In place of the two above. `link` is also called for a link within the note, whose target is empty. */
  bySubpath?: { link(target: string, subpath: string): string; file(path: string, subpath: string): string };
  /** The subpath to give a link that has none, or ''. Not for properties, which relate whole notes. */
  narrowed?(target: string): string;
  /** Told of each name that breaks and stays as it is, as in a script. */
  onBroken?(written: string): void;
}

/** Changes the targets of a note's links and paths, in its text and its properties, and nothing else. */
function rewriteNote(text: string, codeLines: readonly Span[], retarget: Rewrite): string {
  const frontMatter = frontMatterOf(text);
  const code = new Set(
    codeLines.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n)),
  );
  const head = text.slice(0, frontMatter?.body ?? 0);
  const firstLine = linesOf(head).length;
  const body = rewriteBody(text.slice(head.length), (line) => code.has(firstLine + line), retarget);
  const properties = frontMatter && {
    ...frontMatter,
    text: rewriteYaml(text.slice(frontMatter.start, frontMatter.end), { ...retarget, narrowed: undefined }),
  };
  return applySplices(head, properties ? [properties] : []) + body;
}

function rewriteBody(body: string, isCode: (line: number) => boolean, retarget: Rewrite): string {
  const { inCode, inHtml } = mayNamePaths(body) ? namedInNote(body) : { inCode: [], inHtml: [] };
  const splices: Splice[] = [];
  const code: Span[] = [];
  let start = 0;
  for (const [index, line] of linesOf(body).entries()) {
    if (isCode(index)) code.push([start, start + line.length]);
    else splices.push(...shiftSplices(lineSplices(line, retarget), start));
    start += line.length;
  }
  const shown = inHtml.filter((named) => !code.some(([first, end]) => first <= named.start && named.start < end));
  // Where Obsidian finds a link, it is one, whatever block seems to stand around it.
  const named = [...inCode, ...shown].filter((each) => !splices.some((splice) => touches(splice, each)));
  return applySplices(body, [...splices, ...namedSplices(body, named, retarget)]);
}

const touches = ({ start, end }: Splice, named: NamedPath): boolean => start <= named.subpath.end && named.start <= end;

function rewriteCanvas(json: string, retarget: Rewrite): string {
  const anchored = replaceSubpathsInCanvas(json, (subpath, file) => retarget.subpath?.(subpath, file) ?? subpath);
  const cards = retarget.bySubpath ? fileCardsOf(json) : [];
  const file = (path: string): string =>
    retarget.bySubpath?.file(path, (cards[0]?.file === path && cards.shift()?.subpath) || '') ?? retarget.file(path);
  return replaceInCanvas(anchored, (value, kind) =>
    kind === 'text' ? rewriteNote(value, fencedLines(value), retarget) : file(value),
  );
}

const same = (written: string): string => written;

export const UNCHANGED: Required<Retarget> = { link: same, file: same, path: same, subpath: same };

/** For a note, a canvas or a base. Without `codeLines`, a note's code blocks are found in its text. */
export function rewriteLinks(path: string, text: string, changes: Partial<Rewrite>, codeLines?: Span[]): string {
  const retarget = { ...UNCHANGED, ...changes };
  if (extensionOf(path) === 'canvas') return rewriteCanvas(text, retarget);
  if (extensionOf(path) === 'base') return applySplices(text, namedSplices(text, namedInBase(text), retarget));
  const mayRefer = text.includes(']') || mayNamePaths(text);
  return mayRefer ? rewriteNote(text, codeLines ?? codeLinesOf(text, []), retarget) : text;
}

function fencedLines(text: string): Span[] {
  const fences = linesOf(text).flatMap((line, index) => (/^(```[^`]*|~~~.*)\s*$/.test(line) ? [index] : []));
  return fences.flatMap((first, index): Span[] => (index % 2 === 0 ? [[first, fences[index + 1] ?? first]] : []));
}

/** `skipped` is in order. */
function linkSplices(text: string, retarget: Rewrite, skipped: Span[] = []): Splice[] {
  let next = 0;
  return allLinksIn(text).flatMap((link) => {
    while ((skipped[next]?.[1] ?? Infinity) <= link.start) next++;
    if ((skipped[next]?.[0] ?? Infinity) <= link.start) return [];
    return changesOf(link, retarget).map((change) => ({
      ...change,
      text: writeTarget(change.text, link, text.slice(change.start, change.end)),
    }));
  });
}

/** A link's new target and subpath, not yet escaped, where they differ. */
function changesOf(link: Omit<LinkText, 'syntax'>, retarget: Rewrite): Splice[] {
  const { target, subpath } = link;
  const anchor = subpath.text ? retarget.subpath?.(subpath.text, target) : target && retarget.narrowed?.(target);
  return [
    ...spliceIf(link, target, retarget.bySubpath?.link(target, subpath.text) ?? (target && retarget.link(target))),
    ...spliceIf(subpath, subpath.text, anchor ?? subpath.text),
  ];
}

const spliceIf = ({ start, end }: Omit<Splice, 'text'>, from: string, to: string): Splice[] =>
  to === from ? [] : [{ start, end, text: to }];

function namedSplices(text: string, paths: NamedPath[], retarget: Rewrite): Splice[] {
  const ofWholeNotes = { ...retarget, narrowed: undefined };
  return paths.flatMap((named) => {
    const { kind, target, subpath, write } = named;
    const changes =
      kind === 'link' ? changesOf(named, ofWholeNotes) : spliceIf(named, target, retarget.path(target, kind) ?? '');
    const splices = changes.map(({ start, end, text: next }) => {
      return { start, end, text: (next && write(next, text.slice(start, end))) ?? '' };
    });
    if (splices.every((splice) => splice.text)) return splices;
    retarget.onBroken?.(target + subpath.text);
    return [];
  });
}

function lineSplices(line: string, retarget: Rewrite): Splice[] {
  if (!line.includes(']')) return [];
  const skipped = [...line.matchAll(CODE_SPAN)].map(({ index, 0: span }): Span => [index, index + span.length]);
  return linkSplices(line, retarget, skipped);
}

/** Quoted values are unquoted first, since a name can hold the very quote that surrounds it. */
function rewriteYaml(yaml: string, retarget: Rewrite): string {
  if (!yaml.includes(']')) return yaml;
  const quoted: Span[] = [];
  const splices: Splice[] = [];
  visit(parseDocument(yaml), {
    Scalar(_, { type, range, value }) {
      if (!range || typeof value !== 'string' || (type !== Scalar.QUOTE_SINGLE && type !== Scalar.QUOTE_DOUBLE)) return;
      const [start, end] = range;
      const source = yaml.slice(start, end);
      // An unclosed quote runs to the end, and is better left to be read as text.
      if (source.length < 2 || source.at(-1) !== source[0]) return;
      quoted.push([start, end]);
      const changed = applySplices(value, linkSplices(value, retarget));
      if (changed === value) return;
      const isSingle = type === Scalar.QUOTE_SINGLE && !changed.includes('\n');
      splices.push({ start, end, text: isSingle ? `'${changed.replaceAll("'", "''")}'` : JSON.stringify(changed) });
    },
  });
  return applySplices(yaml, [...splices, ...linkSplices(yaml, retarget, quoted)]);
}
