import type { Reading } from '../../citations/anchor';
import { attachmentName } from '../../citations/attached';
import { passagesCited, readingsOf } from '../../citations/cited';
import { replies } from '../../i18n/replies';
import { parseSubpath } from '../../markdown/link-syntax';
import { CITED_LINES } from '../../markdown/reply-links';
import { documentKind } from '../../media/media';
import { hasDotName, isAbsolute, titleOf } from '../../paths';
import type { Location } from '../../tools/sources';
import { FileNames } from './file-names';
import { findAddresses } from './parser';

/** What a reply points at. */
export interface Reference extends Omit<Location, 'path'> {
  /** The file's name or path as it was written. */
  name: string;
  /** The files that it can mean: none, one, or namesakes. */
  paths: readonly string[];
}

function placeIn(fragment: string): Omit<Location, 'path'> {
  const cited = new RegExp(`${CITED_LINES.source}$`).exec(fragment);
  const subpath = fragment.slice(0, cited?.index);
  const ends = cited && [Number(cited[1]), Number(cited[2] ?? cited[1])];
  return {
    ...(subpath.length > 1 && { subpath }),
    ...(ends && { lines: [Math.min(...ends), Math.max(...ends)] }),
  };
}

/** Resolves the target of a wikilink or a Markdown link. */
export function resolveTarget(target: string, files: FileNames): Reference {
  const text = target.trim().replace(/^(\.{0,2}\/)+/, '');
  // A file's name can itself hold a `#`, so the longest name that exists wins.
  const ends = [...text.matchAll(/#|$/g)].map(({ index }) => index);
  const readings = ends.slice(0, 8).map((end) => {
    const name = text.slice(0, end).trim();
    const named = files.endingIn(name);
    const notes = files.endingIn(`${name}.md`);
    // As in Obsidian, a name without an extension means a note first.
    const paths = named.length > 0 && (name.includes('.') || notes.length === 0) ? named : notes;
    return { name, paths, ...placeIn(text.slice(end)) };
  });
  return readings.findLast(({ paths }) => paths.length > 0) ?? readings[0] ?? { name: text, paths: [] };
}

/** A reply names files as they were called when it was written, so those names stay known after the files have left. */
export function withFilesRead(files: FileNames, readings: readonly Reading[]): FileNames {
  const names = new FileNames(files);
  for (const path of new Set(readings.flatMap(({ path, formerPaths = [] }) => [path, ...formerPaths])))
    if (!hasDotName(path) && !isAbsolute(path)) names.add(path);
  return names;
}

/** Of several namesakes, those that the model was given; all of them when it was given none. */
export function pathsMeant({ name, paths, lines }: Reference, readings: readonly Reading[]): readonly string[] {
  const read = paths.filter((path) => readingsOf(readings, path).length > 0);
  // A citation carries the whole path, which for a file at the root is its bare name.
  const cited = lines && read.find((path) => path === name || path === `${name}.md`);
  const meant = (cited ? [cited] : read).map((path) => readingsOf(readings, path).at(-1)?.path ?? path);
  return meant.length > 0 ? [...new Set(meant)] : paths;
}

/** The latest reading of the file that is meant. Undefined if it was never read, or if several files may be meant. */
export function readingMeant(reference: Reference, readings: readonly Reading[]): Reading | undefined {
  const [path, ...namesakes] = pathsMeant(reference, readings);
  return path === undefined || namesakes.length > 0 ? undefined : readingsOf(readings, path).at(-1);
}

/** Whether it cites a part that the model was not given. Which section a line belongs to is not always known. */
export function citesUnseen({ subpath, lines }: Reference, path: string, readings: readonly Reading[]): boolean {
  const isExact = Boolean(lines ?? parseSubpath(subpath ?? '').page ?? (subpath && documentKind(path)));
  return isExact && !attachmentName(path) && passagesCited(readings, { path, subpath, lines }).length === 0;
}

/** How a reference reads when it has no label of its own. Line numbers and block ids mean nothing to a reader. */
export function labelOf({ name, subpath }: Reference, shown = titleOf(name)): string {
  const { page, headings } = parseSubpath(subpath ?? '');
  if (page) return replies.page({ name: shown, page });
  return [shown, ...headings].filter(Boolean).join(' › ');
}

export type Mention = { start: number; end: number } & (
  { kind: 'address' | 'tag' } | { kind: 'file'; reference: Reference }
);

const LONGEST_PATH = 300;
const EXTENSION = new RegExp(
  String.raw`\.([A-Za-z\d]{1,10})(?![\w]|\.[A-Za-z\d])(${CITED_LINES.source}|#page=\d+|#\^[\w-]+)?`,
  'g',
);
const TAG = /(?<=^|[\s(（「、。])#(?=[\d/_-]*[\p{L}])[\p{L}\p{M}\p{N}/_-]+/gu;

/** Pairs of characters within one word, path or compound: a name that starts between them is the end of another. */
const JOINED =
  /^(?:[/\\_].|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d.-][\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_.-]|[\d-]\p{sc=Han}|\p{sc=Han}{2}|[\p{sc=Katakana}ー]{2})/u;

/** The file whose name or path ends at `end`, taking in as much of the text before it as exists. */
function fileEndingAt(text: string, from: number, end: number, files: FileNames): Reference | undefined {
  for (let start = Math.max(from, end - LONGEST_PATH); start < end; start++) {
    if (start > 0 && JOINED.test(text.slice(start - 1, start + 1))) continue;
    const name = text.slice(start, end);
    const paths = files.exactly(name.replace(/^\.\//, ''));
    if (paths.length > 0) return { name, paths };
  }
  return undefined;
}

export function findFiles(text: string, files: FileNames): (Mention & { kind: 'file' })[] {
  const found: (Mention & { kind: 'file' })[] = [];
  for (const { 0: whole, 1: extension = '', 2: fragment = '', index } of text.matchAll(EXTENSION)) {
    if (!files.hasExtension(extension)) continue;
    const nameEnd = index + 1 + extension.length;
    const file = fileEndingAt(text, found.at(-1)?.end ?? 0, nameEnd, files);
    if (!file) continue;
    const reference = { ...file, ...placeIn(fragment) };
    found.push({ kind: 'file', start: nameEnd - file.name.length, end: index + whole.length, reference });
  }
  return found;
}

/** The addresses, files and tags that stand unmarked in a text, in order and without overlap. */
export function findMentions(text: string, files: FileNames): Mention[] {
  const candidates: Mention[] = [
    ...findAddresses(text).map((span) => ({ kind: 'address' as const, ...span })),
    ...findFiles(text, files),
    ...[...text.matchAll(TAG)].map(({ 0: tag, index }) => ({
      kind: 'tag' as const,
      start: index,
      end: index + tag.length,
    })),
  ];
  const mentions: Mention[] = [];
  for (const mention of candidates.sort((a, b) => a.start - b.start)) {
    if (mention.start >= (mentions.at(-1)?.end ?? 0)) mentions.push(mention);
  }
  return mentions;
}
