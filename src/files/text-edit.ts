import { applySplices, type Splice } from '../diff/splice';
import { differences, commonEnds, splitLines } from '../diff/tokens';
import { clipped } from '../text/clipped';
import { numberLines } from '../text/numbered-lines';

export interface Replacement {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** Text as the model sees and writes it: no byte order mark, line feeds, composed characters. */
interface NormalizedText {
  text: string;
  /** The offset in the original of an offset in the view. */
  original(offset: number): number;
}

const BOM_OR_CRLF = /^\uFEFF|\r\n/g;
const BOM_CRLF_OR_DECOMPOSED = /^\uFEFF|\r\n|\P{M}\p{M}+|[\u1100-\u11ff]{2,3}/gu;

function normalize(source: string): NormalizedText {
  // Looking for marks is slow, and few notes have any to compose.
  const unseen = source.normalize('NFC') === source ? BOM_OR_CRLF : BOM_CRLF_OR_DECOMPOSED;
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  const text = source.replace(unseen, (piece: string, at: number) => {
    const seen = piece === '\r\n' ? '\n' : piece === '\uFEFF' ? '' : piece.normalize('NFC');
    by += piece.length - seen.length;
    if (piece.length !== seen.length) shifts.push({ from: at + piece.length - by, by });
    return seen;
  });
  const original = (offset: number): number => {
    let [low, high] = [0, shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((shifts[middle]?.from ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return offset + (shifts[low - 1]?.by ?? 0);
  };
  return { text, original };
}

/** Throws a message for the model where it cannot be made. */
export function applyReplacement(source: string, { old_text, new_text, replace_all }: Replacement): string {
  const view = normalize(source);
  const [wanted, replacement] = [normalize(old_text).text, normalize(new_text).text];
  if (wanted === '' && view.text !== '')
    throw new Error('old_text is empty. To add text, give a neighbouring line as old_text and repeat it in new_text.');
  const offsets = wanted === '' ? [0] : occurrences(view.text, wanted, replace_all ? wanted.length : 1);
  if (offsets.length === 0) throw new Error(`old_text was not found. ${hint(view.text, wanted)}`);
  if (offsets.length > 1 && !replace_all) {
    const lines = [...new Set(offsets.slice(0, 8).map((at) => lineAt(view.text, at)))].join(', ');
    throw new Error(
      `old_text occurs ${offsets.length} times (line ${lines}${offsets.length > 8 ? ', …' : ''}). ` +
        'Add surrounding text to make it unique, or set replace_all.',
    );
  }
  return applySplices(
    source,
    offsets.map((at) => replace(source, view, at, wanted, replacement)),
  );
}

/** A whole new text, saved the way the old one was: its byte order mark, its line endings, its unchanged lines. */
export function replaceWholeText(source: string, content: string): string {
  const view = normalize(source);
  return applySplices(source, [replace(source, view, 0, view.text, normalize(content).text)]);
}

function occurrences(text: string, wanted: string, step: number): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + step)) offsets.push(at);
  return offsets;
}

const lineAt = (text: string, offset: number): number => occurrences(text.slice(0, offset), '\n', 1).length + 1;

/** What the old and the new text share, at either end or as whole lines, keeps the bytes that it has. */
function replace(source: string, view: NormalizedText, at: number, old: string, replacement: string): Splice {
  const [head, tail] = commonEnds(old, replacement);
  const [start, end] = [view.original(at + head), view.original(at + old.length - tail)];
  const text = replacement.slice(head, replacement.length - tail);
  return {
    start,
    end,
    text: text.includes('\n') ? withEndings(source.slice(start, end), text, endingAt(source, start)) : text,
  };
}

function endingAt(source: string, offset: number): string {
  const next = source.indexOf('\n', offset);
  return source[(next < 0 ? source.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

function withEndings(original: string, text: string, firstEnding: string): string {
  if (normalize(original).text === original) return text.replaceAll('\n', firstEnding);
  const [oldLines, newLines] = [splitLines(original), splitLines(text)];
  let [at, ending, result] = [0, firstEnding, ''];
  for (const { oldStart, oldEnd, newStart, newEnd } of differences(splitLines(normalize(original).text), newLines)) {
    const passed = oldLines.slice(at, oldEnd).join('');
    if (passed.includes('\n')) ending = endingAt(passed, passed.length);
    result +=
      oldLines.slice(at, oldStart).join('') + newLines.slice(newStart, newEnd).join('').replaceAll('\n', ending);
    at = oldEnd;
  }
  return result + oldLines.slice(at).join('');
}

/** Shows the place that was probably meant, which usually saves reading the file again. */
function hint(text: string, wanted: string): string {
  const wantedLines = wanted.split('\n').filter((line) => line.trim());
  if (wantedLines.length > 0 && wantedLines.every((line) => /^\s*\d+\t/.test(line))) {
    return 'It seems to include the line numbers that read adds, which are not part of the file.';
  }
  const loose = (line: string): string =>
    line
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '');
  const lines = text.split('\n');
  const looseLines = lines.map(loose);
  for (const [index, line] of wanted.split('\n').slice(0, 20).entries()) {
    const key = loose(line).slice(0, 24);
    const found = key.length < 3 ? -1 : looseLines.findIndex((candidate) => candidate.includes(key));
    if (found < 0) continue;
    const first = Math.max(0, found - index);
    const shown = lines.slice(first, first + Math.min(20, wanted.split('\n').length + 1));
    const excerpt = shown.map((whole) => clipped(whole, 500)).join('\n');
    return `It must match exactly, spaces and punctuation included. The nearest text is:\n${numberLines(excerpt, first + 1)}`;
  }
  return 'Read the file again and copy the text exactly.';
}
