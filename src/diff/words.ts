/** What differs within a line. */
import { shiftSplices, type Splice } from './splice';
import { commonEnds, splicesBetween, splitWords } from './tokens';

export interface WordSegment {
  text: string;
  changed: boolean;
}

/** How many characters, of both sides together, are worth splitting into words. */
const MAX_WORD_DIFF_LENGTH = 20_000;

const splitClauses = (text: string): string[] => text.match(/[^.,。\n]*[.,。\n]|[^.,。\n]+/g) ?? [];

/** What turns `old` into `next`. A long text is first narrowed to the clauses that differ, which stay whole if many. */
export function wordSplices(old: string, next: string): Splice[] {
  if (old.length + next.length <= MAX_WORD_DIFF_LENGTH) return splicesBetween(splitWords(old), splitWords(next));
  const [head, tail] = commonEnds(old, next);
  const middle = (text: string): string[] => splitClauses(text.slice(head, text.length - tail));
  const clauses = shiftSplices(splicesBetween(middle(old), middle(next)), head);
  const length = clauses.reduce((sum, { start, end, text }) => sum + end - start + text.length, 0);
  if (length > MAX_WORD_DIFF_LENGTH) return clauses;
  return clauses.flatMap(({ start, end, text }) => shiftSplices(wordSplices(old.slice(start, end), text), start));
}

/** Splits a removed line and the line that replaced it into runs, marking the words that differ. */
export function changedWords(old: string, next: string): { removed: WordSegment[]; added: WordSegment[] } {
  const [removed, added]: [WordSegment[], WordSegment[]] = [[], []];
  const extend = (side: WordSegment[], text: string, changed: boolean): void => {
    const last = side.at(-1);
    if (last?.changed === changed) last.text += text;
    else if (text !== '') side.push({ text, changed });
  };
  let at = 0;
  for (const { start, end, text } of [...wordSplices(old, next), { start: old.length, end: old.length, text: '' }]) {
    for (const side of [removed, added]) extend(side, old.slice(at, start), false);
    extend(removed, old.slice(start, end), true);
    extend(added, text, true);
    at = end;
  }
  return { removed, added };
}
