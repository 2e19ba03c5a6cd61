/** From a start with no index until a personal vault of 2,000 notes answers well, and until all of it is indexed. */
import type { MeaningStatus } from '../../../src/search/meaning/meaning';
import { passagesOf } from '../../../src/search/meaning/passages';
import { NO_CACHE, openHeadless, readNotes } from '../../headless/vault';
import { timeMs, type Result } from '../benchmark';
import { misses, percent, type Ranker } from '../misses';
import { inFolder, type Question } from '../recall-data';
import { onDevice, rankerOf } from './headless';
import { rivalMs } from './rival';

export const INDEXED_VAULT = 'vault-of-knowledge';
/** Recall in percent, for the kinds of question that need meaning. */
const TARGETS = { vague: 50, cross: 55 };

async function recallOf(questions: Question[], rank: Ranker): Promise<{ isEnough: boolean; note: string }> {
  const recalls = new Map<string, number>();
  for (const kind of new Set(questions.map(({ kind = '' }) => kind)))
    recalls.set(
      kind,
      100 -
        percent(
          await misses(
            questions.filter((question) => question.kind === kind),
            rank,
          ),
        ),
    );
  return {
    isEnough: Object.entries(TARGETS).every(([kind, least]) => (recalls.get(kind) ?? 0) >= least),
    note: [...recalls].map(([kind, recall]) => `${kind} ${recall.toFixed(0)}%`).join(', '),
  };
}

/** Indexing is held once every note has its first vector, while the questions are asked. */
async function measure(root: string, questions: Question[]): Promise<Result[]> {
  const notes = (await readNotes(root)).filter(({ path }) => path.endsWith('.md'));
  const texts = notes.flatMap(({ path, text }) => passagesOf(path, text).map((passage) => passage.text));
  const [start, meaning] = [await openHeadless(root), await onDevice(INDEXED_VAULT)];
  await meaning.system.meaning.clear();
  let [isHeld, isAsked, onOpenings] = [false, false, (): void => {}];
  const openings = new Promise<void>((resolve) => (onOpenings = resolve));
  const onStatus = (status: MeaningStatus): void => {
    meaning.onStatus(status);
    isHeld = !isAsked && 'total' in status && status.indexed >= notes.length;
    if (isHeld) onOpenings();
  };
  const baseline = (await rivalMs(texts)) / 1000;
  const startedAt = performance.now();
  return start(
    NO_CACHE,
    async (search) => {
      await openings;
      const firstMs = performance.now() - startedAt;
      const first = await recallOf(questions, rankerOf(search));
      [isHeld, isAsked] = [false, true];
      const wholeMs = firstMs + (await timeMs(() => search.settled()));
      const whole = await recallOf(questions, rankerOf(search));
      if (!whole.isEnough) throw new Error(`The whole index reaches only ${whole.note}.`);
      const [ms, { note }] = first.isEnough ? [firstMs, first] : [wholeMs, whole];
      return [
        { name: 'meaning-index', ours: ms / 1000, baseline, unit: 's', note },
        { name: 'meaning-index-whole', ours: wholeMs / 1000, baseline, unit: 's', note: whole.note },
      ];
    },
    { ...meaning, onStatus, isTyping: () => isHeld },
  );
}

export const indexing = (): Promise<Result[]> => inFolder(INDEXED_VAULT, measure);
