import { splitNote } from '../markdown/front-matter';
import { extensionOf } from '../paths';
import { bomOf, withoutBom } from '../text/bom';
import { lineBreakOf, withFinalBreak } from '../text/line-breaks';
import {
  trivialMerge,
  allOf,
  clash,
  everyOutcome,
  joinParts,
  mapVersions,
  type MergePart,
  type Versions,
} from './parts';
import { mergeText } from './text';

export { joinParts, type MergePart };

/** Extensions of the files that a merge can break. */
export const STRUCTURED = ['canvas', 'base', 'json', 'yaml', 'yml'];

/**
 * Takes the change from `before` to `after` out of `current`, keeping the edits made since. Any choice among the
 * clashes gives a valid file, with no value that is in none of the three.
 */
export async function undoParts(path: string, before: string, after: string, current: string): Promise<MergePart[]> {
  const marked = {
    base: withEndingsOfCurrent(after, after, current),
    current,
    undone: withEndingsOfCurrent(before, after, current),
  };
  const settled = trivialMerge(marked);
  if (settled !== null) return [settled];
  const text = mapVersions(marked, withoutBom);
  const lineBreak = lineBreakOf(current, before);
  const extension = extensionOf(path);
  const parts = await (extension === 'md' ? mergeNote : mergeText)(text, lineBreak);
  const isValid =
    !STRUCTURED.includes(extension) || everyOutcome(parts, (await import('./format-checks')).formatCheck(path, text));
  return joinSettledParts([bomOf(marked.undone), ...(isValid ? parts : [clash(text)])]);
}

/** An editor may change all line endings, or the BOM, when it saves. That is no edit of any one line. */
function withEndingsOfCurrent(text: string, base: string, current: string): string {
  const [crlf, lf] = [/\r\n/, /(?<!\r)\n/];
  let result = text;
  if (crlf.test(base) && !crlf.test(current) && lf.test(current)) result = result.replaceAll('\r\n', '\n');
  if (lf.test(base) && !lf.test(current) && crlf.test(current)) result = result.replace(/\r?\n/g, '\r\n');
  return bomOf(base) === bomOf(current) ? result : bomOf(current) + withoutBom(result);
}

const headOf = (note: string): string => splitNote(note).head;

async function mergeNote(note: Versions, lineBreak: string): Promise<MergePart[]> {
  const heads = mapVersions(note, headOf);
  const bodies = mapVersions(note, (side) => splitNote(side).body);
  // Properties become text when a `---` is deleted, or a line is typed above them.
  const openings = allOf(heads).flatMap((head) => (splitNote(head).yaml && /^.*\r?\n.+/.exec(head)) || []);
  if (allOf(note).some((side) => !headOf(side) && openings.some((opening) => side.includes(opening)))) {
    const parts = await mergeText(note, lineBreak);
    return everyOutcome(parts, (text) => !headOf(text) || allOf(heads).includes(headOf(text))) ? parts : [clash(note)];
  }
  const body = await mergeText(bodies, lineBreak);
  const blocks = body.some(Boolean) ? mapVersions(heads, (head) => withFinalBreak(head, lineBreak)) : heads;
  const head = trivialMerge(blocks) ?? (await (await import('./properties')).mergeProperties(blocks, lineBreak));
  return [head, body].flat();
}

/** With no empty part, and no two settled parts in a row. */
function joinSettledParts(parts: MergePart[]): MergePart[] {
  const result: MergePart[] = [];
  for (const part of parts) {
    const last = result.at(-1);
    if (typeof part === 'string' && typeof last === 'string') result[result.length - 1] = last + part;
    else if (part !== '') result.push(part);
  }
  return result;
}
