import { paced } from '../core/pace';
import { extensionOf } from '../core/place';
import { splicesBetween, splitLines } from './diff-tokens';
import { wordSplices } from './diff-words';
import { frontMatterOf } from './front-matter';
import type { Splice } from './splice';

export interface Merged {
  /** Where the two overlap, this has the undone version. */
  text: string;
  clean: boolean;
}

/** Edits of both sides that overlap one another, and the stretch of the base that they span. */
interface Region {
  start: number;
  end: number;
  later: Splice[];
  undoing: Splice[];
}

/** A part of the base, and what each side has made of it. */
interface Stretch {
  old: string;
  later: string;
  undone: string;
}

/** A space or a particle that a rewritten sentence happens to share with the old one is part of the rewrite. */
const COINCIDENCE_LENGTH = 2;

/** Settled text, or a clash: what stands there now, and what undo would put there. */
export type MergePart = string | { current: string; undone: string };

/** Takes the change from `before` to `after` out of `current`. Any choice among the clashes gives a valid file. */
export async function undoParts(path: string, before: string, after: string, current: string): Promise<MergePart[]> {
  const parts = await textParts(before, after, current);
  for (const choice of ['keep', 'undo'] as const) {
    const text = joinParts(parts, () => choice);
    if (await breaksFormat(path, text, [before, current])) return [{ current, undone: before }];
  }
  return parts;
}

/** `choose` is given each clash's place among the clashes, from 0. */
export function joinParts(parts: readonly MergePart[], choose: (clashIndex: number) => 'keep' | 'undo'): string {
  let clashes = 0;
  return parts
    .map((part) => (typeof part === 'string' ? part : choose(clashes++) === 'keep' ? part.current : part.undone))
    .join('');
}

export async function mergeUndo(before: string, after: string, current: string): Promise<Merged> {
  const parts = await textParts(before, after, current);
  return { text: joinParts(parts, () => 'undo'), clean: parts.every((part) => typeof part === 'string') };
}

async function textParts(before: string, after: string, current: string): Promise<MergePart[]> {
  const [base, target] = [restyled(after, after, current), restyled(before, after, current)];
  const lineBreak = /\r?\n/.exec(current)?.[0] ?? '\n';
  const lines = splitLines(base);
  const [later = [], undoing = []] = await paced([current, target], (text) => splicesBetween(lines, splitLines(text)));
  const merged = await paced(stretchesOf(base, later, undoing), (stretch): MergePart[] => {
    const text = agreed(stretch);
    if (text !== null) return [text];
    return stretch.old === '' ? [bothInsertions(stretch, lineBreak).text] : mergeWords(stretch);
  });
  const pieces = merged.filter((parts) => parts.some(Boolean));
  // Only a text's last line may lack its break.
  return pieces.flatMap((parts, at) =>
    at < pieces.length - 1 && /[^\n]$/.test(joinParts(parts, () => 'undo')) ? [...parts, lineBreak] : parts,
  );
}

/** An editor may change all line endings, or the BOM, when it saves. That is no edit of any one line. */
function restyled(text: string, base: string, current: string): string {
  const [crlf, lf] = [/\r\n/, /(?<!\r)\n/];
  let result = text;
  if (crlf.test(base) && !crlf.test(current) && lf.test(current)) result = result.replaceAll('\r\n', '\n');
  if (lf.test(base) && !lf.test(current) && crlf.test(current)) result = result.replace(/\r?\n/g, '\r\n');
  const marked = current.startsWith('\uFEFF');
  return base.startsWith('\uFEFF') === marked ? result : result.replace(/^\uFEFF?/, marked ? '\uFEFF' : '');
}

/** The user wrote where lines had been deleted: both belong there, unless they wrote those very lines again. */
function bothInsertions({ later, undone }: Stretch, lineBreak: string): Merged {
  const restored = undone.endsWith('\n') ? undone : undone + lineBreak;
  return { text: `\n${later}`.includes(`\n${restored}`) ? later : restored + later, clean: true };
}

function mergeWords({ old: base, later, undone }: Stretch): MergePart[] {
  const undoing = wordSplices(base, undone).reduce<Splice[]>((joined, edit) => {
    const last = joined.at(-1);
    if (!last || edit.start - last.end > COINCIDENCE_LENGTH) joined.push(edit);
    else [last.text, last.end] = [last.text + base.slice(last.end, edit.start) + edit.text, edit.end];
    return joined;
  }, []);
  return stretchesOf(base, wordSplices(base, later), undoing).map(
    (stretch) => agreed(stretch) ?? { current: stretch.later, undone: stretch.undone },
  );
}

/** Null where the two sides have changed it differently. */
const agreed = ({ old, later, undone }: Stretch): string | null =>
  later === old || later === undone ? undone : undone === old ? later : null;

/** Edits that merely touch are apart, except two insertions at one point. */
function regionsOf(later: Splice[], undoing: Splice[]): Region[] {
  const all = [
    ...later.map((edit) => ({ edit, side: 'later' as const })),
    ...undoing.map((edit) => ({ edit, side: 'undoing' as const })),
  ].sort((a, b) => a.edit.start - b.edit.start || a.edit.end - b.edit.end);
  const regions: Region[] = [];
  for (const { edit, side } of all) {
    let region = regions.at(-1);
    if (!region || (edit.start >= region.end && edit.end !== region.start)) {
      regions.push((region = { start: edit.start, end: edit.end, later: [], undoing: [] }));
    }
    region.end = Math.max(region.end, edit.end);
    region[side].push(edit);
  }
  return regions;
}

/** All of the base, in order. */
function stretchesOf(base: string, later: Splice[], undoing: Splice[]): Stretch[] {
  const untouched = (old: string): Stretch => ({ old, later: old, undone: old });
  const regions = regionsOf(later, undoing);
  const stretches = regions.flatMap((region, at) => [
    untouched(base.slice(regions[at - 1]?.end ?? 0, region.start)),
    {
      old: base.slice(region.start, region.end),
      later: applied(base, region, region.later),
      undone: applied(base, region, region.undoing),
    },
  ]);
  return [...stretches, untouched(base.slice(regions.at(-1)?.end ?? 0))];
}

function applied(base: string, { start, end }: Region, edits: Splice[]): string {
  const edited = edits.map((edit, index) => base.slice(edits[index - 1]?.end ?? start, edit.start) + edit.text);
  return edited.join('') + base.slice(edits.at(-1)?.end ?? start, end);
}

/** Whether merging broke a canvas, JSON, a base or properties that were sound on both sides. */
export async function breaksFormat(path: string, merged: string, sides: string[]): Promise<boolean> {
  const [{ parseDocument }, { formatProblems }] = await Promise.all([import('yaml'), import('./format-checks')]);
  const isSound = (text: string): boolean => {
    if (extensionOf(path) === 'json') return isJson(text);
    const properties = extensionOf(path) === 'md' ? frontMatterOf(text) : null;
    if (properties) return parseDocument(text.slice(properties.start, properties.end)).errors.length === 0;
    return formatProblems(path, text).length === 0;
  };
  return !isSound(merged) && sides.every(isSound);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text.replace(/^\uFEFF/, ''));
    return true;
  } catch {
    return false;
  }
}
