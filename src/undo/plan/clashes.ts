/** The places in one text where a later edit and the undo disagree. */
import { splicesBetween, splitLines } from '../../diff/tokens';
import { frontMatterOf } from '../../markdown/front-matter';
import { joinParts, type MergePart, STRUCTURED, undoParts } from '../../merge/merge';
import { extensionOf } from '../../paths';
import type { Clash } from '../checkpoints';

export const clashesIn = (parts: readonly MergePart[]): Exclude<MergePart, string>[] =>
  parts.filter((part) => typeof part !== 'string');

export const allKept = (parts: readonly MergePart[]): string => joinParts(parts, () => 'keep');

export const allUndone = (parts: readonly MergePart[]): string => joinParts(parts, () => 'undo');

const partOf = (current: string, undone: string): MergePart => (current === undone ? current : { current, undone });

/** Makes a clash of each run of lines in which two versions differ. Properties count as one, and so does a structured file. */
export function partsBetween(path: string, current: string, undone: string): MergePart[] {
  if (STRUCTURED.includes(extensionOf(path))) return [partOf(current, undone)];
  const [start, undoneStart] = [frontMatterOf(current)?.body ?? 0, frontMatterOf(undone)?.body ?? 0];
  const body = current.slice(start);
  const splices = splicesBetween(splitLines(body), splitLines(undone.slice(undoneStart)));
  return [
    partOf(current.slice(0, start), undone.slice(0, undoneStart)),
    ...splices.flatMap((splice, at) => [
      body.slice(splices[at - 1]?.end ?? 0, splice.start),
      ...lineByLine(body.slice(splice.start, splice.end), splice.text),
    ]),
    body.slice(splices.at(-1)?.end ?? 0),
  ];
}

function lineByLine(current: string, undone: string): MergePart[] {
  const [lines, undoneLines] = [splitLines(current), splitLines(undone)];
  return lines.length === undoneLines.length
    ? lines.map((line, at) => partOf(line, undoneLines[at] ?? ''))
    : [partOf(current, undone)];
}

/** Each clash within the whole lines that it touches. */
export function clashesWithContext(parts: readonly MergePart[]): Clash[] {
  const text = allKept(parts);
  const clashes: Clash[] = [];
  let [start, line] = [0, 1];
  for (const part of parts) {
    const current = typeof part === 'string' ? part : part.current;
    const end = start + current.length;
    if (typeof part !== 'string') {
      const head = text.slice(start > 0 ? text.lastIndexOf('\n', start - 1) + 1 : 0, start);
      const endsLine = [current, part.undone].every((side) => !/[^\n]$/.test(head + side));
      const tail = endsLine ? '' : text.slice(end, text.indexOf('\n', end) + 1 || undefined);
      clashes.push({ line, current: head + current + tail, undone: head + part.undone + tail });
    }
    [start, line] = [end, line + current.split('\n').length - 1];
  }
  return clashes;
}

export type UndoneExtent = 'all' | 'part' | 'none';

/** How much of the change from `before` to `after` is gone from `chosen`, given that all of it is gone from `undone`. */
export async function extentUndone(
  path: string,
  [before, after]: [string, string],
  [chosen, undone]: [string, string],
): Promise<UndoneExtent> {
  const leftIn = async (text: string): Promise<string> => {
    const parts = await undoParts(path, before, after, text);
    return JSON.stringify([clashesIn(parts), allKept(parts) === text]);
  };
  if ((await leftIn(chosen)) === (await leftIn(undone))) return 'all';
  return allKept(await undoParts(path, after, before, chosen)) === chosen ? 'none' : 'part';
}
