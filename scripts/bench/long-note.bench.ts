/** The longest task while the agent works on one long note, through the built plugin in Chromium. */
import { toolUse } from '../../tests/support/fake-api';
import { type Suite, TASK_BUDGET_MS } from './benchmark';
import { appears, prose, runTurn, send, withPane } from './in-pane';
import { longestTask } from './long-tasks';

/** With these, a note takes the whole check for scripts and remote images: every parser, on the text before and after. */
const MARKUP = '\nFor $5: ![A photo](https://example.com/a.png), <span class="aside">an aside</span> and `code`.\n\n';

function activeContentMs(): Promise<number> {
  const text = `A draft.\n${prose.join(MARKUP).slice(0, 2 ** 20)}`;
  return withPane({ 'Book.md': text }, ({ page }, api) => {
    api.reply(toolUse('edit', { path: 'Book.md', edits: [{ old_text: 'A draft.', new_text: 'Final.' }] }));
    return longestTask(page, () => send(page, 'Go').then(() => appears(page, '.csl-card input')));
  });
}

function learningMs(): Promise<number> {
  const fact = 'The launch is on 3 March 2027. The budget is $12,000. The hall seats 250 people.';
  const text = `${fact}\n${prose.join('\n').slice(0, 380_000)}`;
  const learn = toolUse('learn', { title: 'Launch', content: fact, sources: ['Log.md'] });
  return withPane({ 'Log.md': text }, async ({ page }, api) => {
    const longest = await longestTask(page, () => runTurn(page, api, 'Remember it', [learn]));
    if (!JSON.stringify(api.requests.at(-1)).includes('Saved as')) throw new Error('No learning was saved.');
    return longest;
  });
}

const CASES = { 'long-note-active-content': activeContentMs, 'long-note-learning': learningMs };

export default {
  names: Object.keys(CASES),
  async *run(wanted) {
    for (const [name, longestMs] of Object.entries(CASES))
      if (wanted(name)) yield { name, ours: await longestMs(), baseline: TASK_BUDGET_MS, unit: 'ms' };
  },
} satisfies Suite;
