import { asInEditor, type Passage, passagesLeft } from '../../diff/passages';
import { codeLinesOf } from '../../markdown/code-lines';
import { frontMatterOf } from '../../markdown/front-matter';
import { mapYielding } from '../../platform/yield-to-ui';
import type { Checkpoints } from '../../undo/checkpoints';
import type { MarkedChange } from './marked-changes';

export interface Mark extends Passage {
  change: MarkedChange;
  /** The start of the line above which its buttons stand. */
  anchor: number;
  /** Set where Live Preview draws a block in place of the text, so that the words have to be shown by the buttons. */
  quoted?: { old: string; next: string };
}

/** A table, a callout or quotation, or a formula. */
const STARTS_BLOCK = /^\s*(\||>|\$\$)/;

/** Gives the start of the drawn block that holds a position, if any. For the properties, the line below them. */
function blockFinder(text: string): (position: number) => number | undefined {
  const body = frontMatterOf(text)?.body ?? 0;
  const lines = text.split('\n');
  let offset = 0;
  const starts = lines.map((line) => (offset += line.length + 1) - line.length - 1);
  const code = /```|~~~/.test(text) ? codeLinesOf(text, []) : [];
  return (position) => {
    if (position < body) return body;
    const line = starts.findLastIndex((start) => start <= position);
    let first = code.find(([from, to]) => from <= line && line <= to)?.[0];
    if (first === undefined)
      for (let at = line; lines[at]?.trim(); at--) if (STARTS_BLOCK.test(lines[at] ?? '')) first = at;
    return first === undefined ? undefined : starts[first];
  };
}

/** A new note gets one mark at its top, for as long as a line of it is left. Colouring all of it would tell nothing. */
function newNoteMarks(change: MarkedChange, written: string, text: string): Mark[] {
  const lines = new Set(text.split('\n'));
  const isLeft = written.split('\n').some((line) => /[\p{L}\p{N}]/u.test(line) && lines.has(line));
  const anchor = frontMatterOf(text)?.body ?? 0;
  return isLeft && change.dismissed.length === 0 ? [{ index: 0, words: [], change, anchor }] : [];
}

/** What is to be marked in a note that now has this text, from top to bottom. */
export async function marksIn(
  checkpoints: Pick<Checkpoints, 'versions'>,
  changes: readonly MarkedChange[],
  text: string,
): Promise<Mark[]> {
  const blockAt = blockFinder(text);
  const marks = await mapYielding(changes, async (change) => {
    const versions = await checkpoints.versions([change.changeId], change.changedPath);
    if (!versions) return [];
    if (change.created) return newNoteMarks(change, asInEditor(versions.after), text);
    return passagesLeft(asInEditor(versions.before), asInEditor(versions.after), text)
      .filter(({ index }) => !change.dismissed.includes(index))
      .map((passage): Mark => {
        const { words } = passage;
        const start = words[0]?.start ?? 0;
        const block = blockAt(start);
        if (block === undefined) return { ...passage, change, anchor: text.slice(0, start).lastIndexOf('\n') + 1 };
        const old = words.map((word) => word.text).join(' ');
        const next = words.map((word) => text.slice(word.start, word.end)).join(' ');
        return { ...passage, change, anchor: block, quoted: { old, next } };
      });
  });
  return marks.flat().sort((a, b) => a.anchor - b.anchor);
}
