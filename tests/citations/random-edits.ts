/** Cites a passage, edits its note at random, and judges the highlight by following each line through the edits. */
import type { Dice } from '../../scripts/random-user/dice';
import { anchorIn } from '../../src/citations/cited';
import { findAnchor } from '../../src/citations/find';
import { fingerprintOf } from '../../src/citations/fingerprint';
import { blocksOf } from '../../src/search/engine/blocks';
import type { Passage } from '../../src/tools/sources';

/** `id` is the number that a line had at first. A rewritten line has none, and a copy knows its original. */
interface Line {
  text: string;
  id?: number;
  copyOf?: number;
}

/** `at` is a line's index: half of the time in or beside the passage, where edits do the most harm. */
type Edit = (lines: Line[], at: number, dice: Dice, foreign: () => Line[]) => void;

const reword = (lines: Line[], at: number, change: (text: string) => string, keeps = false): void => {
  const line = lines[at];
  if (line?.text.trim()) lines[at] = { ...(keeps && line), text: change(line.text) };
};

const EDITS: Record<string, Edit> = {
  insert: (lines, at, _, foreign) => void lines.splice(at, 0, ...foreign()),
  'insert a blank line': (lines, at) => void lines.splice(at, 0, { text: '' }),
  delete: (lines, at, dice) => void lines.splice(at, 1 + dice.below(4)),
  rewrite: (lines, at, dice) => reword(lines, at, () => `Rewritten ${dice.seed()}`),
  'change a character': (lines, at, dice) =>
    reword(
      lines,
      at,
      (text) => {
        const { index } = dice.pick([...text.matchAll(/\S/g)]);
        return `${text.slice(0, index)}¤${text.slice(index + 1)}`;
      },
      true,
    ),
  'add a sentence': (lines, at, dice) => reword(lines, at, (text) => `${text} Added ${dice.seed()}.`, true),
  indent: (lines, at) => reword(lines, at, (text) => `\t${text}`, true),
  move(lines, at, dice) {
    const moved = lines.splice(at, 1 + dice.below(8));
    lines.splice(dice.below(lines.length + 1), 0, ...moved);
  },
  copy(lines, at, dice) {
    const copies = lines
      .slice(at, at + 1 + dice.below(4))
      .map(({ text, id, copyOf }) => ({ text, copyOf: id ?? copyOf }));
    lines.splice(dice.below(lines.length + 1), 0, ...copies);
  },
};

/** What search would give, or a few lines as the model cites them out of a reading. */
function somePassage(note: string, dice: Dice): Required<Pick<Passage, 'path' | 'text' | 'lines'>> {
  const { text, lines = [1, 1] } = dice.pick(blocksOf('a.md', note));
  if (dice.chance(0.5)) return { path: 'a.md', text, lines };
  const first = lines[0] + dice.below(lines[1] - lines[0] + 1);
  const cited = note.split(/\r?\n/).slice(first - 1, first + dice.pick([0, 0, 1, 3]));
  return { path: 'a.md', text: cited.join('\n'), lines: [first, first + cited.length - 1] };
}

export interface Trial {
  /** `found` and `missed` where the passage still stands; `changed` and `pasted` where it does not. */
  outcome: 'found' | 'pasted' | 'missed' | 'changed' | 'wrong';
  detail: { passage: Passage; edits: string[]; before: string; after: string; highlighted?: string };
}

export function trial(notes: readonly string[], dice: Dice): Trial {
  const note = dice.pick(notes);
  const passage = somePassage(note, dice);
  // Nobody cites an empty bullet or a rule.
  if (!/[\p{L}\p{N}]/u.test(passage.text)) return trial(notes, dice);
  const anchor = anchorIn({ path: 'a.md', at: 0, passages: [passage], fingerprint: fingerprintOf(note) }, passage);
  const lines: Line[] = note.split(/\r?\n/).map((text, index) => ({ text, id: index + 1 }));
  const own = lines.slice(passage.lines[0] - 1, passage.lines[1]).filter(({ text }) => text.trim());
  const foreign = (): Line[] => {
    const all = dice.pick(notes.filter((other) => other !== note)).split(/\r?\n/);
    return all.splice(dice.below(all.length), 1 + dice.below(5)).map((text) => ({ text }));
  };
  const edits = Array.from({ length: 1 + dice.below(5) }, () => {
    const [name, edit] = dice.pick(Object.entries(EDITS));
    const near = lines.findIndex(({ id }) => id === own[0]?.id) - 2 + dice.below(own.length + 4);
    const at = Math.max(0, dice.chance(0.5) ? near : dice.below(lines.length));
    edit(lines, at, dice, foreign);
    return `${name} ${at + 1}`;
  });

  const ending = dice.pick(['\n', '\r\n']);
  const after = lines.map(({ text }) => text).join(ending);
  const span = findAnchor(after, anchor);
  const lineAt = (offset: number): number => after.slice(0, offset).split('\n').length - 1;
  const words = (text: string): string => text.trim().replace(/^…|…$/g, '').replace(/\s+/g, ' ').trim();
  const written = lines.filter(({ text }) => text.trim());
  const now = written.slice(written.findIndex(({ id }) => id === own[0]?.id)).slice(0, own.length);
  const stands =
    own.every(({ id }, index) => now[index]?.id === id) &&
    words(now.map(({ text }) => text).join(' ')).includes(words(passage.text));
  const detail = { passage, edits, before: note, after, highlighted: span && after.slice(...span) };
  if (!span) return { outcome: stands ? 'missed' : 'changed', detail };

  const lit = lines.slice(lineAt(span[0]), lineAt(span[1]) + 1).filter(({ text }) => text.trim());
  const origins = lit.map(({ id, copyOf }) => id ?? copyOf);
  const isOwn = own.every(({ id }, index) => origins[index] === id);
  // Pasting the same lines and deleting the first is a move, so only lines that stood elsewhere before are a twin.
  const isTwin = origins.some((id) => id !== undefined) && own.every(({ id }, index) => origins[index] !== id);
  if (isTwin || words(after.slice(...span)) !== words(passage.text)) return { outcome: 'wrong', detail };
  return { outcome: !stands ? 'pasted' : isOwn ? 'found' : 'missed', detail };
}
