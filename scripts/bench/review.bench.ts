/** How fast a card of file changes shows and answers, through the built plugin in Chromium. */
import type { Page } from 'playwright-core';
import { type FakeApi, type Script, toolUse } from '../../tests/support/fake-api';
import { median, type Result, type Suite, times } from './benchmark';
import { prose, send, withPane } from './in-pane';

const SHOW_BUDGET_MS = 1000;
const TICK_BUDGET_MS = 100;
const FILES = 2000;
const TICKS = 9;

/** From the moment that the API is asked until the card has been laid out. */
async function showMs(page: Page, api: FakeApi, reply: Script): Promise<number> {
  api.reply(reply);
  const shown = page
    .evaluate(async () => {
      while (!document.querySelector('.csl-card input')) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
    })
    .then(() => performance.now());
  const asked = api.request(api.requests.length).then(() => performance.now());
  await send(page, 'Go');
  return (await shown) - (await asked);
}

/** From a click until the card shows the result and can be allowed. */
async function tickMs(page: Page, selector: string): Promise<number> {
  const taken: number[] = [];
  for (const at of times(TICKS, (n) => n)) {
    const box = page.locator(selector).nth(at);
    taken.push(
      await box.evaluate(async (element: HTMLElement) => {
        const start = performance.now();
        element.click();
        await new Promise(requestAnimationFrame);
        while (document.querySelector('.csl-card .mod-cta:disabled')) await new Promise(requestAnimationFrame);
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      }),
    );
  }
  return median(taken);
}

function manyFiles(): Promise<Result[]> {
  const files = Object.fromEntries(times(FILES, (n) => [`Notes/${n}.md`, prose[n % prose.length] ?? '']));
  return withPane(files, async ({ page }, api) => {
    const show = await showMs(page, api, toolUse('set_properties', { paths: ['Notes'], set: { done: true } }));
    const tick = await tickMs(page, '.csl-card .csl-file-head > input');
    return [
      { name: 'review-show-files', ours: show, baseline: SHOW_BUDGET_MS, unit: 'ms' },
      { name: 'review-tick-file', ours: tick, baseline: TICK_BUDGET_MS, unit: 'ms' },
    ];
  });
}

function longNote(): Promise<Result[]> {
  const whole = prose.join('\n').slice(0, 2 ** 20);
  const step = whole.length / 50;
  const text = times(50, (n) => `\nSection ${n} is a draft.\n${whole.slice(n * step, (n + 1) * step)}`).join('');
  const edits = [{ old_text: ' is a draft.', new_text: ' is final.', replace_all: true }];
  return withPane({ 'Book.md': text }, async ({ page }, api) => {
    await showMs(page, api, toolUse('edit', { path: 'Book.md', edits }));
    const tick = await tickMs(page, '.csl-card .csl-hunk input');
    return [{ name: 'review-tick-hunk', ours: tick, baseline: TICK_BUDGET_MS, unit: 'ms' }];
  });
}

export default {
  names: ['review-show-files', 'review-tick-file', 'review-tick-hunk'],
  async *run(wanted) {
    if (wanted('review-show-files') || wanted('review-tick-file')) yield* await manyFiles();
    if (wanted('review-tick-hunk')) yield* await longNote();
  },
} satisfies Suite;
