import { Chunk, type DiffConfig, presentableDiff } from '@codemirror/merge';
import type { Text } from '@codemirror/state';
import { differences, splitLines } from '../../diff/tokens';

/** The last line of a document counts as ending in a break too, as it does for a chunk. */
const linesOf = (doc: Text, from: number, to: number): string[] =>
  from === to ? [] : splitLines(`${doc.sliceString(from, to - 1)}\n`);

function lineStarts(lines: string[], from: number): (line: number) => number {
  let end = from;
  const ends = lines.map((line) => (end += line.length));
  return (line) => ends[line - 1] ?? from;
}

/** One chunk for each run of changed lines. */
function split(chunk: Chunk, a: Text, b: Text, config?: DiffConfig): Chunk[] {
  const [old, next] = [linesOf(a, chunk.fromA, chunk.toA), linesOf(b, chunk.fromB, chunk.toB)];
  const runs = old.includes('\n') && next.includes('\n') ? differences(old, next) : [];
  if (runs.length < 2) return [chunk];
  const [inA, inB] = [lineStarts(old, chunk.fromA), lineStarts(next, chunk.fromB)];
  return runs.map(({ oldStart, oldEnd, newStart, newEnd }) => {
    // No chunk can start after the last line, so it takes in that line.
    const back = inA(oldStart) > a.length || inB(newStart) > b.length ? 1 : 0;
    const [fromA, toA, fromB, toB] = [inA(oldStart - back), inA(oldEnd), inB(newStart - back), inB(newEnd)];
    const changes = presentableDiff(a.sliceString(fromA, toA), b.sliceString(fromB, toB), config);
    return new Chunk(changes, fromA, toA, fromB, toB);
  });
}

/**
 * The library joins changes across a blank line, which makes the paragraphs of a note one chunk. It has no option for
 * that, and gets all its chunks from these three functions.
 */
export function splitChunksAtBlankLines(): void {
  const [build, updateA, updateB] = [Chunk.build.bind(Chunk), Chunk.updateA.bind(Chunk), Chunk.updateB.bind(Chunk)];
  const splitting =
    (update: typeof updateA): typeof updateA =>
    (chunks, a, b, changes, config) =>
      update(chunks, a, b, changes, config).flatMap((chunk) => split(chunk, a, b, config));
  Chunk.build = (a, b, config) => build(a, b, config).flatMap((chunk) => split(chunk, a, b, config));
  Chunk.updateA = splitting(updateA);
  Chunk.updateB = splitting(updateB);
}
