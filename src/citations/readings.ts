import type { FileDiff } from '../diff/changes';
import { isWithin } from '../paths';
import { quoteLines } from '../text/numbered-lines';
import type { Passage } from '../tools/sources';
import type { FileSeen, ToolOutput } from '../tools/tool';
import type { Reading } from './anchor';
import { fingerprintOf } from './fingerprint';

export function passagesIn({ content, passages = [] }: ToolOutput): Passage[] {
  const all = content.find((part) => part.type === 'text')?.text ?? '';
  return passages.map(({ span, ...location }) => {
    const text = all.slice(...span);
    return { ...location, text: location.lines ? quoteLines(text, location.lines) : text.replace(/^\t/gm, '') };
  });
}

/** The lines that the model has put into a file, which it knows as well as those that it has read. */
export function passagesWritten({ path, hunks }: FileDiff): Passage[] {
  return hunks.flatMap(({ newStart, lines }) => {
    const kept = lines.filter((line) => !line.startsWith('-'));
    const first = kept.findIndex((line) => line.startsWith('+'));
    const written = kept.slice(first, kept.findLastIndex((line) => line.startsWith('+')) + 1);
    if (first < 0) return [];
    const text = written.map((line) => line.slice(1)).join('\n');
    return { path, text, lines: [newStart + first, newStart + first + written.length - 1] };
  });
}

/** What was given at the time `at`, file by file. */
export function readingsFrom(saw: readonly FileSeen[], all: readonly Passage[], at: number): Reading[] {
  return [...new Set([...saw, ...all].map(({ path }) => path))].map((path) => {
    const { fingerprint, encoding } = saw.find((file) => file.path === path) ?? {};
    const passages = all.filter((passage) => passage.path === path);
    return { path, at, passages, ...(fingerprint && { fingerprint }), ...(encoding && { encoding }) };
  });
}

export function readingsIn(output: ToolOutput, at: number): Reading[] {
  const passages = passagesIn(output);
  // A file that was given whole needs no stored fingerprint.
  const saw = (output.saw ?? []).map((file) => {
    const whole = file.version && !file.part ? passages.find(({ path }) => path === file.path) : undefined;
    return whole ? { ...file, fingerprint: fingerprintOf(whole.text) } : file;
  });
  return readingsFrom(saw, passages, at);
}

/** The readings once the agent has moved files or folders. The moves apply at once, so two files can swap names. */
export const afterMoves = (readings: Reading[], moves: { from: string; to: string }[], at: number): Reading[] =>
  readings.map((reading) => {
    const { path, formerPaths = [] } = reading;
    const move = moves.find(({ from }) => from === path) ?? moves.find(({ from }) => isWithin(path, from));
    if (!move) return reading;
    return { ...reading, path: move.to + path.slice(move.from.length), at, formerPaths: [...formerPaths, path] };
  });
