import { isWithin } from '../paths';
import { quoteLines } from '../text/numbered-lines';
import type { Passage } from '../tools/sources';
import type { ToolOutput } from '../tools/tool';
import type { Reading } from './anchor';
import { fingerprintOf } from './fingerprint';

export function passagesIn({ content, passages = [] }: ToolOutput): Passage[] {
  const all = content.find((part) => part.type === 'text')?.text ?? '';
  return passages.map(({ span, ...location }) => {
    const text = all.slice(...span);
    return { ...location, text: location.lines ? quoteLines(text, location.lines) : text.replace(/^\t/gm, '') };
  });
}

/** What an output gave the model at the time `at`, file by file. */
export function readingsIn(output: ToolOutput, at: number): Reading[] {
  const { saw = [] } = output;
  const all = passagesIn(output);
  return [...new Set([...saw, ...all].map(({ path }) => path))].map((path) => {
    const passages = all.filter((passage) => passage.path === path);
    const whole = saw.some((file) => file.path === path && file.version && !file.part) ? passages[0] : undefined;
    const fingerprint = whole?.lines?.[0] === 1 ? fingerprintOf(whole.text) : undefined;
    return { path, at, passages, ...(fingerprint && { fingerprint }) };
  });
}

/** The readings once the agent has moved a file or a folder. */
export const afterMove = (readings: readonly Reading[], from: string, to: string, at: number): Reading[] =>
  readings.map((reading) =>
    isWithin(reading.path, from)
      ? {
          ...reading,
          path: to + reading.path.slice(from.length),
          at,
          formerPaths: [...(reading.formerPaths ?? []), reading.path],
        }
      : reading,
  );
