/** Finding, taking out and adding parts of a note. Lines keep their endings and are counted from 0. */
import { bomOf, withoutBom } from '../text/bom';
import type { Span } from '../text/span';
import { anchorKey } from './anchors';
import { blockIdOf, headingOf } from './blocks';
import { codeLinesOf } from './code-lines';
import { splitNote } from './front-matter';

export interface Heading {
  line: number;
  level: number;
  text: string;
}

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])(?:\s|$)/;
const TABLE_ROW = /^\s*\|/;

export const linesOf = (text: string): string[] => (text ? text.split(/(?<=\n|\r(?!\n))/) : []);

const isBlank = (line: string): boolean => line.trim() === '';

/** The lines with the properties and code blocks emptied, and without their endings. */
export function proseLinesOf(text: string): string[] {
  const lines = linesOf(withoutBom(text)).map((line) => line.replace(/[\r\n]+$/, ''));
  for (const [first, last] of codeLinesOf(text, [])) lines.fill('', first, last + 1);
  return lines.fill('', 0, linesOf(splitNote(text).head).length);
}

export const headingsIn = (text: string): Heading[] =>
  proseLinesOf(text).flatMap((source, line) => {
    const heading = headingOf(source);
    return heading ? { line, level: heading.level, text: heading.text.replace(/\s#+\s*$/, '').trim() } : [];
  });

/** The `anchorKey` of each heading and block id. */
export const anchorsIn = (text: string): Set<string> =>
  new Set([
    ...headingsIn(text).map((heading) => anchorKey(heading.text)),
    ...proseLinesOf(text).flatMap((line) => (blockIdOf(line) ? anchorKey(`^${blockIdOf(line)}`) : [])),
  ]);

export const subpathParts = (subpath: string): string[] => subpath.split('#').filter(Boolean);

/** Gives the line that each part of a subpath leads to, or -1. A heading is looked for under the one before it. */
export function subpathFinder(text: string): (parts: readonly string[]) => number[] {
  const headings = headingsIn(text).map((heading) => ({ ...heading, key: anchorKey(heading.text) }));
  const blocks = proseLinesOf(text).map((line) => blockIdOf(line)?.toLowerCase());
  return (parts) => {
    let above = { line: -1, level: 0 };
    return parts.map(anchorKey).map((key) => {
      if (key.startsWith('^')) return blocks.indexOf(key.slice(1));
      const found = headings.find((each) => each.key === key && each.line > above.line && each.level > above.level);
      above = found ?? above;
      return found?.line ?? -1;
    });
  };
}

export const parentHeading = (headings: Heading[], { line, level }: Heading): Heading | undefined =>
  headings.findLast((other) => other.line < line && other.level < level);

/** `name` may have its marks, or be a path such as `Setup#Linux`. Throws a message for the model unless one fits. */
function findHeading(headings: Heading[], name: string): Heading {
  const named = (wanted: string): Heading[] => headings.filter(({ text }) => anchorKey(text) === anchorKey(wanted));
  const [last = '', parent = ''] = name.split('#').reverse();
  const whole = named(name);
  const found =
    whole.length > 0
      ? whole
      : named(last).filter((each) => anchorKey(parentHeading(headings, each)?.text ?? '') === anchorKey(parent));
  if (found[0] && found.length === 1) return found[0];
  const listed = (found.length > 0 ? found : headings).slice(0, 40);
  const paths = listed.map(
    (each) =>
      `${each.line + 1}\t${found.length > 0 ? `${parentHeading(headings, each)?.text ?? ''}#` : ''}${each.text}`,
  );
  const problem =
    found.length > 0 ? 'Several headings have that name. Give one as Parent#Heading' : 'There is no such heading';
  throw new Error(listed.length > 0 ? `${problem}. The note has:\n${paths.join('\n')}` : 'The note has no headings.');
}

/** The first line of a section and the one after its last, with its subsections or without. */
export function sectionOf(text: string, name: string, subsections: boolean): Span {
  const headings = headingsIn(text);
  const { line, level } = findHeading(headings, name);
  const next = headings.find((other) => other.line > line && (!subsections || other.level <= level));
  return [line, next?.line ?? linesOf(text).length];
}

/** The span less the blank lines at its ends. */
export function trimmed(lines: readonly string[], [start, end]: Span): Span {
  while (end > start && isBlank(lines[end - 1] ?? '')) end--;
  while (start < end && isBlank(lines[start] ?? '')) start++;
  return [start, end];
}

/** Whether a span starts or ends in the middle of a code block, or takes in properties. */
export const cutsBlock = (text: string, [start, end]: Span): boolean =>
  start < linesOf(splitNote(text).head).length ||
  codeLinesOf(text, []).some(([first, last]) => [start, end].some((edge) => first < edge && edge <= last));

export const endingOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** Adds text at the end of a note, or of a heading's own text. It continues a list or table, and else stands apart. */
export function withAppended(text: string, added: string, heading?: string): string {
  const [lines, ending] = [linesOf(text), endingOf(text)];
  const [, at] = trimmed(lines, heading === undefined ? [0, lines.length] : sectionOf(text, heading, false));
  const addedLines = added.split(/\r\n?|\n/);
  const fresh = addedLines.slice(...trimmed(addedLines, [0, addedLines.length]));
  const [last = '', first = ''] = [lines[at - 1], fresh[0]];
  const inList = LIST_ITEM.test(last) || /^[ \t]+\S/.test(last);
  const joins =
    at <= linesOf(splitNote(text).head).length ||
    (headingOf(last) && !headingOf(first)) ||
    (inList && LIST_ITEM.test(first)) ||
    (TABLE_ROW.test(last) && TABLE_ROW.test(first));
  const above = lines.slice(0, at).join('');
  return [
    /[^\r\n\uFEFF]$/.test(above) ? above + ending : above || bomOf(text),
    joins ? '' : ending,
    ...fresh.map((line) => line + ending),
    ...(at > 0 ? lines.slice(at) : []),
  ].join('');
}
