import type { FileAt, Reading } from '../../citations/anchor';
import { passagesCited, readingsOf } from '../../citations/cited';
import { missingFrom, pathAsSource } from '../../claims/check';
import { citedSentences, type CitedSentence } from '../../claims/cited-sentences';
import { headingOf } from '../../markdown/blocks';
import { mapYielding } from '../../platform/yield-to-ui';
import type { Location } from '../../tools/sources';
import type { FileNames } from '../markdown/file-names';
import { pathsMeant, resolveTarget } from '../markdown/references';

/** A cited sentence with figures or quotations that its passages lack. */
export interface Unsourced {
  end: number;
  missing: string[];
  cited: (Location & FileAt)[];
}

/** A passage under "## 2024" does not repeat the year. */
function headingsOver(readings: readonly Reading[], { path, lines }: Location): string[] {
  const above = lines ? passagesCited(readings, { path, lines: [1, lines[0]] }).at(-1) : undefined;
  const byLevel: string[] = [];
  for (const heading of above?.text.split('\n').flatMap((line) => headingOf(line) ?? []) ?? []) {
    byLevel.length = heading.level;
    byLevel.push(heading.text);
  }
  return byLevel.filter(Boolean);
}

function check({ claim, targets, end }: CitedSentence, files: FileNames, readings: readonly Reading[]): Unsourced[] {
  const cited: Unsourced['cited'] = [];
  const sources: string[] = [];
  for (const target of targets) {
    const reference = resolveTarget(target, files);
    const { lines, subpath } = reference;
    const locations = pathsMeant(reference, readings).map((path) => ({ path, lines, subpath }));
    const passages = locations.flatMap((location) => passagesCited(readings, location));
    // The figure may stand on a web page, or in a passage that is already marked as not read.
    if (passages.length === 0 && (lines ?? subpath ?? /^https?:/i.test(target))) return [];
    sources.push(pathAsSource(reference.name), ...passages.flatMap(({ text, subpath = '' }) => [text, subpath]));
    for (const location of locations) {
      const reading = readingsOf(readings, location.path).at(-1);
      if (reading) cited.push({ ...location, at: reading.at });
      sources.push(pathAsSource(location.path), ...headingsOver(readings, location));
    }
  }
  const missing = missingFrom(claim, sources);
  return missing.length > 0 ? [{ end, missing, cited }] : [];
}

/** Judged by what the model had been given, so that later edits of a note change nothing. */
export async function findUnsourced(
  reply: string,
  { files, readings }: { files: () => FileNames; readings: () => readonly Reading[] | undefined },
): Promise<Unsourced[]> {
  return (await mapYielding(citedSentences(reply), (sentence) => check(sentence, files(), readings() ?? []))).flat();
}
