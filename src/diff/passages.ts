/** The passages of a change, and where they are in a text that has been edited since. */
import { withoutBom } from '../text/bom';
import { shiftSplices, type Splice } from './splice';
import { passageDifferences, splicesBetween, splitLines } from './tokens';
import { wordSplices } from './words';

/** An editor's text has no byte order mark, and line feeds only. */
export const asInEditor = (text: string): string => withoutBom(text).replace(/\r\n?/g, '\n');

/** For each passage that changed, the replacement in `after` that takes it back. Line endings make no difference. */
export const passageReverts = (before: string, after: string): Splice[] =>
  splicesBetween(splitLines(after), splitLines(before), (old, next) =>
    passageDifferences(old.map(asInEditor), next.map(asInEditor)),
  );

const narrowed = (text: string, { start, end, text: other }: Splice): Splice[] =>
  shiftSplices(wordSplices(text.slice(start, end), other), start);

/** What turns `old` into `next`, word by word. */
export const wordEdits = (old: string, next: string): Splice[] =>
  splicesBetween(splitLines(old), splitLines(next)).flatMap((lines) => narrowed(old, lines));

export interface Passage {
  /** Its place among `passageReverts`. */
  index: number;
  /** Ranges of the current text that the change wrote, each with the text that it replaced. Never empty. */
  words: Splice[];
}

const growthOf = ({ start, end, text }: Splice): number => text.length - (end - start);

/** Where a position ends up. With `side` 1, text that was inserted right there comes before it. */
function follow(position: number, edits: readonly Splice[], side: -1 | 1): number {
  const earlier = edits.filter(({ start, end }) =>
    side > 0 ? start <= position : start < position && end <= position,
  );
  return earlier.reduce((sum, edit) => sum + growthOf(edit), position);
}

/** Text that is typed beside a word leaves it alone, but any text in the place of a deletion replaces that. */
const touches = (edit: Splice, { start, end }: Splice): boolean =>
  start === end ? edit.start <= start && start <= edit.end : edit.start < end && start < edit.end;

/** Old and new words that alternate cannot be read, so those with only a space or a particle between them are joined. */
function asPhrases(text: string, words: readonly Splice[]): Splice[] {
  const phrases: Splice[] = [];
  for (const word of words) {
    const last = phrases.at(-1);
    if (last && word.start - last.end <= 1)
      Object.assign(last, { end: word.end, text: last.text + text.slice(last.end, word.start) + word.text });
    else phrases.push({ ...word });
  }
  return phrases;
}

/** The passages of which something is left in `current`. All three texts are as an editor has them. */
export function passagesLeft(before: string, after: string, current: string): Passage[] {
  const edits = wordEdits(after, current);
  return passageReverts(before, after).flatMap((revert, index) => {
    const [start, end] = [follow(revert.start, edits, -1), follow(revert.end, edits, 1)];
    if (current.slice(start, end) === revert.text) return [];
    const words = narrowed(after, revert)
      .filter((word) => !edits.some((edit) => touches(edit, word)))
      .flatMap((word) => shiftSplices([word], follow(word.start, edits, 1) - word.start));
    return words.length > 0 ? { index, words: asPhrases(current, words) } : [];
  });
}
