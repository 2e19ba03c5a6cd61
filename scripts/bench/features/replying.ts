/** Replies: their citations, the check of their figures, sub-runs and streams. */
import { pace, type Script, text, thinking, toolUse } from '../../../tests/support/fake-api';
import type { App } from '../../preview/obsidian/app';
import { times } from '../benchmark';
import { runTurn } from '../in-pane';
import type { Bench, Case } from './driving';
import { sections } from './vault';

declare const app: App;

const readLots = ({ call }: Bench): Promise<void> => call(toolUse('read', { path: 'Lots.md' }), /Lot 0/);

/** Every tenth figure is wrong, the last among them. */
async function citeLots({ say, find, scale }: Bench): Promise<void> {
  const weight = (n: number): number => (n % 10 === 9 ? 99_999 : 1000 + 7 * n);
  await say(times(20 * scale, (n) => `- Lot ${n} weighs ${weight(n)} kg [[Lots.md#L${n + 1}]].`).join('\n'));
  await find('li:last-child .csl-unsourced');
}

const onceCited =
  (work: (bench: Bench) => Promise<unknown>): Case =>
  async (bench) => {
    await readLots(bench);
    await citeLots(bench);
    return () => work(bench);
  };

export const REPLYING: Record<string, Case> = {
  async claims(bench) {
    await readLots(bench);
    return () => citeLots(bench);
  },
  'citation-hover': onceCited(async ({ find }) => {
    const link = await find('.csl-reply li [role=link]');
    await link.evaluate((element) => element.dispatchEvent(new MouseEvent('mouseenter')));
    await find('.csl-quote-card mark');
  }),
  'save-reply': onceCited(({ click, find }) =>
    click('.csl-actions button', 'Save as note').then(() => find('.cm-line', 'Lot 0')),
  ),
  async 'citation-after-edits'({ page, call, say, click, find, scale }) {
    await call(toolUse('read', { path: 'Cited.md' }), /Lot 0/);
    await say('Lot 40 is there [[Cited.md#L65]].');
    await page.evaluate(
      async (edited) => {
        const file = app.vault.getFileByPath('Cited.md')!;
        await app.vault.modify(file, edited);
        await app.vault.rename(file, 'Moved.md');
      },
      `# New\n\n${sections(50 * scale, 'mine')}`,
    );
    return () => click('.csl-reply [role=link]').then(() => find('.is-flashing', 'Lot 40 '));
  },
  'sub-runs'({ page, api, scale }) {
    // A turn asks before its 51st step, so it is the reads of each step that grow.
    const [runs, steps] = [6, 3];
    const reads = (from: number): Script => times(scale, (n) => toolUse('read', { path: `Copies/${from + n}.md` }));
    const step: Script = ({ body: { messages } }) =>
      messages.length < 2 * steps ? reads(messages.length * scale) : 'Found it.';
    const start = times(runs, (n) => toolUse('research', { question: `Lot ${n}?` }));
    return async () => {
      await runTurn(page, api, 'Go', [start, ...times(runs * (steps + 1), () => step)]);
      if (api.lastToolResults().filter(({ text }) => text.includes('Found it.')).length < runs)
        throw new Error('A sub-run failed.');
    };
  },
};

/** Thinking, text and a long call, four characters at a time. */
export const streaming: Case = ({ call, scale }) => {
  const long = sections(8 * scale);
  return () =>
    call(
      [pace({ chars: 4 }), thinking(long), text(long), toolUse('write', { path: 'Long.md', content: long })],
      /Created/,
    );
};
