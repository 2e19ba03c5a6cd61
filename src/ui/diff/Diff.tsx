import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useMemo, useState } from 'preact/hooks';
import type { Hunk } from '../../diff/changes';
import { changedWords, type WordSegment } from '../../diff/words';
import { diffText } from '../../i18n/undo';
import { headingOf } from '../../markdown/blocks';
import { getOrSet } from '../../platform/collections';
import { BOM } from '../../text/bom';
import { formatCount } from '../base/format';
import { LongText, MoreButton, Paged } from '../base/Paged';
import { escapeInvisible } from '../base/escape-invisible';
import { type Line, type Row, rowsOf, SIGNS } from './rows';

interface DiffProps {
  hunks: readonly Hunk[];
  /** Before and after side by side where there is room, for a tab of its own. */
  split?: boolean;
  /** Leaves out the unchanged lines, for where the whole diff is close by. */
  brief?: boolean;
  /** Sets it in the font of notes. */
  prose?: boolean;
}

export function Diff({ hunks, split = false, brief = false, prose }: DiffProps): JSX.Element {
  const rows = useMemo(() => rowsOf(hunks, !brief), [hunks, brief]);
  return (
    <div class={split ? 'csl-diff is-split' : 'csl-diff'} data-prose={prose || undefined}>
      <Rows rows={rows} split={split} />
    </div>
  );
}

function Rows({ rows, split }: { rows: Row[]; split: boolean }): JSX.Element {
  const shown = useMemo(
    () => (split ? rows.filter((row) => row.kind !== 'added' || !row.counterpart) : rows),
    [rows, split],
  );
  return (
    <Paged items={shown} first={split ? 150 : 30}>
      {(row, index) => <DiffRow key={index} row={row} split={split} />}
    </Paged>
  );
}

const DiffRow = memo(function DiffRow({ row, split }: { row: Row; split: boolean }): JSX.Element {
  if (row.kind === 'gap') return <div class="csl-diff-gap" role="separator" />;
  if (row.kind === 'fold') return <Fold lines={row.lines} split={split} />;
  if (!split) return <DiffLine line={row} number={row.kind === 'removed' ? row.oldNumber : row.newNumber} />;
  const [before, after] = row.kind === 'added' ? [undefined, row] : [row, row.kind === 'same' ? row : row.counterpart];
  return (
    <div class="csl-diff-pair">
      {before ? <DiffLine line={before} number={before.oldNumber} /> : <div />}
      {after ? <DiffLine line={after} number={after.newNumber} /> : <div />}
    </div>
  );
});

function Fold({ lines, split }: { lines: Line[]; split: boolean }): JSX.Element {
  const [open, setOpen] = useState(false);
  if (open) return <Rows rows={lines} split={split} />;
  return (
    <MoreButton onClick={() => setOpen(true)}>
      {diffText.unchangedLines({ count: formatCount(lines.length) })}
    </MoreButton>
  );
}

/** By removed line, so that a pair of lines is compared once. */
const compared = new WeakMap<Line, ReturnType<typeof changedWords>>();

function segmentsOf(line: Line): WordSegment[] {
  const { kind, text, counterpart } = line;
  // A byte order mark is worth pointing out only when it comes or goes.
  const start = text.startsWith(BOM) && (kind === 'same' || counterpart?.text.startsWith(BOM)) ? 1 : 0;
  if (!counterpart) return [{ text: text.slice(start), changed: false }];
  const [removed, added] = kind === 'removed' ? [line, counterpart] : [counterpart, line];
  const words = getOrSet(compared, removed, () => changedWords(removed.text.slice(start), added.text.slice(start)));
  return kind === 'removed' ? words.removed : words.added;
}

/** The lines that prose sets differently. A table's columns line up only in a fixed-width font. */
function shapeOf(text: string): 'blank' | 'table' | 'heading' | undefined {
  if (text === '') return 'blank';
  if (text.startsWith('|')) return 'table';
  return text.startsWith('#') && headingOf(text) ? 'heading' : undefined;
}

/** A reworded phrase is marked as one, with the spaces between its words. */
function asPhrases(segments: WordSegment[]): WordSegment[] {
  const phrases: WordSegment[] = [];
  for (const [at, segment] of segments.entries()) {
    const last = phrases.at(-1);
    if (last?.changed && (segment.changed || (segment.text === ' ' && segments[at + 1]))) last.text += segment.text;
    else phrases.push({ ...segment });
  }
  return phrases;
}

const SEGMENTS_AT_FIRST = 400;
const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;

function DiffLine({ line, number }: { line: Line; number: number }): JSX.Element {
  const Text = TAGS[line.kind];
  return (
    <div
      class="csl-diff-line"
      data-kind={line.kind}
      data-number={number}
      data-sign={SIGNS[line.kind]}
      data-shape={shapeOf(line.text)}
    >
      <Text class="csl-diff-text">
        <Paged items={asPhrases(segmentsOf(line))} first={SEGMENTS_AT_FIRST}>
          {({ text, changed }) => {
            if (changed)
              return (
                <mark>
                  <LongText text={text} exact />
                </mark>
              );
            return line.counterpart || line.kind === 'same' ? (
              <Unchanged text={text} />
            ) : (
              <LongText text={text} exact />
            );
          }}
        </Paged>
      </Text>
    </div>
  );
}

const ELIDE_ABOVE = 1000;
const KEPT_AT_EACH_END = 150;

/** In a very long line, the change would otherwise be lost among what stays. */
function Unchanged({ text }: { text: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  if (open || text.length <= ELIDE_ABOVE) return <LongText text={text} exact />;
  return (
    <>
      {escapeInvisible(text.slice(0, KEPT_AT_EACH_END))}
      <MoreButton onClick={() => setOpen(true)}>
        {diffText.unchangedText({ count: formatCount(text.length - 2 * KEPT_AT_EACH_END) })}
      </MoreButton>
      {escapeInvisible(text.slice(-KEPT_AT_EACH_END))}
    </>
  );
}
