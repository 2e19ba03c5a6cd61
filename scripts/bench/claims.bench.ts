/** The check of cited figures: how many altered sentences it misses, how many faithful ones it marks, and its cost. */
import { missingFrom } from '../../src/claims/check';
import { citedSentences } from '../../src/claims/cited-sentences';
import { TASK_BUDGET_MS, times, typicalMs, type Result, type Suite } from './benchmark';
import { hasVaults, PARTS, readPairs } from './claims/cited-sentences';

function* accuracy(part: (typeof PARTS)[number]): Iterable<Result> {
  const pairs = readPairs(part);
  const marked = (kind: 'faithful' | 'altered'): number =>
    pairs.filter((pair) => missingFrom(pair[kind], pair.sources).length > 0).length;
  const share = (name: string, count: number, baseline: number): Result => ({
    name: `claims-${part}-${name}`,
    ours: (100 * count) / pairs.length,
    baseline,
    unit: '%',
    note: `${count} of ${pairs.length}`,
  });
  yield share('missed', pairs.length - marked('altered'), 10);
  yield share('marked', marked('faithful'), 3);
}

/** A reply of cited sentences, each against a passage of its own. */
async function cost(name: string, sentences: number, lines: number): Promise<Result> {
  const passage = (n: number): string =>
    times(lines, (line) => `- On 3 March ${1900 + line} we paid ${n}万${line}円 for "room ${line} of the annex".`).join(
      '\n',
    );
  const reply = times(sentences, (n) => `You paid ¥${n}0,001 on 3 March for "room 1 of the annex" [[A#L1]].`).join(' ');
  const passages = times(sentences, passage);
  const ours = await typicalMs(() =>
    citedSentences(reply).map(({ claim }, n) => missingFrom(claim, [passages[n] ?? ''])),
  );
  return { name, ours, baseline: TASK_BUDGET_MS, unit: 'ms', note: `${sentences} sentences, ${lines} lines each` };
}

export default {
  names: [
    ...PARTS.flatMap((part) => [`claims-${part}-missed`, `claims-${part}-marked`]),
    'claims-short',
    'claims-long',
  ],
  async *run() {
    if (hasVaults()) for (const part of PARTS) yield* accuracy(part);
    else console.error('Skipped the labelled sentences: set RECALL_VAULTS to the folder that holds the data.');
    yield await cost('claims-short', 5, 3);
    yield await cost('claims-long', 60, 20);
  },
} satisfies Suite;
