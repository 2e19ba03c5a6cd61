/** The share of wanted notes missing from the top five with search by meaning, against words alone. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { WithMeaning } from '../../headless/services';
import { NO_CACHE, openHeadless } from '../../headless/vault';
import type { Result } from '../benchmark';
import { KINDS, misses, percent } from '../misses';
import { inFolder, RECALL_DATA, RECALL_VAULTS, SETS, VAULTS } from '../recall-data';
import { onDevice, rankerOf } from './headless';

const UNIT = '% missed';
/** JSQuAD has thousands. */
const MAX_QUESTIONS = 750;

interface Answered {
  kind?: string;
  ours: number;
  baseline: number;
}

const answer = (name: string): Promise<Answered[]> =>
  inFolder(name, async (root, all) => {
    const questions = all.filter((_, at) => at % Math.ceil(all.length / MAX_QUESTIONS) === 0);
    const start = await openHeadless(root);
    const missed = (meaning?: WithMeaning): Promise<number[]> =>
      start(NO_CACHE, (search) => search.settled().then(() => misses(questions, rankerOf(search))), meaning);
    const [baseline, ours] = [await missed(), await missed(await onDevice(name))];
    return questions.map(({ kind }, at) => ({ kind, ours: ours[at] ?? 1, baseline: baseline[at] ?? 1 }));
  });

const resultOf = (name: string, answered: Answered[]): Result => ({
  name,
  ours: percent(answered.map(({ ours }) => ours)),
  baseline: percent(answered.map(({ baseline }) => baseline)),
  unit: UNIT,
  note: `${answered.length} questions`,
});

const ofKind = (kind: string): string => `meaning-personal-${kind}`;
const ofSet = (set: string): string => `meaning-wikipedia-${set}`;

export const RECALL_NAMES = [...KINDS.map(ofKind), ...SETS.map(ofSet)];

export function hasData(folder: string, name: string, benchmark: string): boolean {
  if (existsSync(join(folder, name))) return true;
  console.error(`Skipped ${benchmark}: ${name} is not in ${folder}.`);
  return false;
}

export async function* recall(wanted: (name: string) => boolean): AsyncIterable<Result> {
  if (KINDS.map(ofKind).some(wanted) && VAULTS.every((name) => hasData(RECALL_VAULTS, name, ofKind('*')))) {
    const answered: Answered[] = [];
    for (const name of VAULTS) answered.push(...(await answer(name)));
    for (const kind of KINDS)
      yield resultOf(
        ofKind(kind),
        answered.filter((question) => question.kind === kind),
      );
  }
  for (const set of SETS)
    if (wanted(ofSet(set)) && hasData(RECALL_DATA, set, ofSet(set))) yield resultOf(ofSet(set), await answer(set));
}
