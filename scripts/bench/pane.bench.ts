/** The pane's speed, through the built plugin in Chromium. Where there is no rival, the baseline is the budget. */
import type { Locator, Page } from 'playwright-core';
import { type FakeApi, pace, text, toolUse } from '../../tests/support/fake-api';
import { median, percentile, TASK_BUDGET_MS, type Result, type Suite } from './benchmark';
import { appears, button, chatLog, composer, prose, send, withPane } from './in-pane';
import { largeVault } from './large-vault';
import { longestTask } from './long-tasks';

const OPEN_BUDGET_MS = 300;
const FRAME_MS = 16.7;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  tdur?: number;
  args?: { name?: string };
}

/** The processor time of the page's main thread during `work`, which other programs on the machine do not inflate. */
async function mainThread(page: Page, work: () => Promise<unknown>): Promise<{ total: number; longest: number }> {
  const browser = page.context().browser();
  // Unless an ordinary category is named, Chromium traces all of them, which makes long tasks of its own.
  await browser?.startTracing(page, { categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] });
  await work();
  const { traceEvents } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
  const mains = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === 'RunTask' && mains.some((main) => main.pid === pid && main.tid === tid))
    .map(({ tdur = 0 }) => tdur / 1000);
  return { total: tasks.reduce((sum, ms) => sum + ms, 0), longest: percentile(tasks, 1) || 0 };
}

/** From a click until the frame that shows `selector` has been laid out. */
const clickUntil = (target: Locator, selector: string): Promise<number> =>
  target.evaluate(async (element: HTMLElement, wanted) => {
    const start = performance.now();
    element.click();
    while (!document.querySelector(wanted)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  }, selector);

async function streamReply(page: Page, api: FakeApi): ReturnType<typeof mainThread> {
  api.reply(text(pace({ chars: 50, ms: 4 }), prose.join('\n').slice(0, 50_000)));
  await composer(page).fill('Write at length');
  return mainThread(page, async () => {
    const request = api.request(api.requests.length);
    await page.keyboard.press('Enter');
    await request;
    await appears(page, '.csl-round:not(.mod-cta)');
    await appears(page, '.csl-turn:last-child .csl-actions');
  });
}

function longChats(): Promise<Result[]> {
  const logs = Array.from({ length: 1000 }, (_, n) => [
    `.consilience/chats/chat-${n}.jsonl`,
    n === 0 ? chatLog('Marathon', 1000) : chatLog(`Chat ${n}`, 3),
  ]);
  return withPane({ 'Home.md': 'Home\n', ...Object.fromEntries(logs) }, async ({ page }, api) => {
    const inEmptyChat = async (): ReturnType<typeof mainThread> => {
      await button(page, 'New chat').click();
      return streamReply(page, api);
    };
    await inEmptyChat();
    const empty = await inEmptyChat();
    const list = await clickUntil(button(page, 'Chat history'), '.csl-history-row');
    await page.getByRole('searchbox').fill('Marathon');
    const open = await clickUntil(page.getByRole('button', { name: 'Marathon', exact: true }), '.csl-turn');
    const long = await streamReply(page, api);
    await page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await page.waitForTimeout(2000);
    const idle = await mainThread(page, () => new Promise((resolve) => setTimeout(resolve, 5000)));
    return [
      { name: 'pane-list', ours: list, baseline: OPEN_BUDGET_MS, unit: 'ms' },
      { name: 'pane-open', ours: open, baseline: OPEN_BUDGET_MS, unit: 'ms' },
      { name: 'pane-stream', ours: long.total, baseline: empty.total, unit: 'ms CPU' },
      { name: 'pane-stream-task', ours: long.longest, baseline: TASK_BUDGET_MS, unit: 'ms CPU' },
      { name: 'pane-idle', ours: idle.total / 5, baseline: 1, unit: 'ms CPU/s' },
    ];
  });
}

/** Clicks from within the page, since a locator's search of a large page would be counted. */
async function press(page: Page, control: string, awaited: string): Promise<void> {
  await page.evaluate((selector) => document.querySelector<HTMLElement>(selector)?.click(), control);
  await appears(page, awaited);
}

/** From allowing a change, through each view of it, to its undo. */
async function applyAndUndo(page: Page): Promise<void> {
  await press(page, '.csl-card .mod-cta', '.csl-preview-toggle');
  await press(page, '.csl-preview-toggle', '.csl-changes .csl-file');
  await press(page, '.csl-changes [aria-label="Open the full diff"]', '.workspace-leaf.mod-active .csl-full-diff');
  await press(page, '.csl-rewind', '[role="menu"]');
  await page.getByRole('menuitem', { name: 'Undo AI changes to here' }).click();
  await appears(page, '.csl-plan-steps');
  await press(page, '.modal .mod-cta, .modal .mod-warning', '.csl-changes.is-undone');
}

/** `pane-card-*` is the longest task until the card has been used, and `pane-change-*` the longest after that. */
function largeChanges(): Promise<Result[]> {
  const paths = prose.map((_, n) => `Batch/${n}.md`);
  const half = prose.join(' ').replace(/\s+/g, ' ').repeat(2).slice(0, 2.15e6);
  const files = {
    'Big.md': prose.join('\n').slice(0, 2 ** 20),
    'Line.md': `${half} NEEDLE ${half}`,
    ...Object.fromEntries(paths.map((path) => [path, '---\nstatus: draft\n---\n'])),
  };
  const edit = (path: string, old_text: string, new_text: string): ReturnType<typeof toolUse> =>
    toolUse('edit', { path, edits: [{ old_text, new_text, replace_all: true }] });
  return withPane(files, async ({ page }, api) => {
    const results: Result[] = [];
    const measure = async (name: string, work: () => Promise<void>): Promise<void> => {
      let reported = 0;
      const { longest } = await mainThread(page, async () => {
        reported = await longestTask(page, () => work().then(() => page.waitForTimeout(500)));
      });
      results.push({ name, ours: Math.max(longest, reported), baseline: TASK_BUDGET_MS, unit: 'ms' });
    };
    const propose = async (call: ReturnType<typeof toolUse>, control: string): Promise<void> => {
      api.reply(call);
      await press(page, '[aria-label="New chat"]', '.csl-pane:not(:has(.csl-turn))');
      await send(page, 'Change them');
      await appears(page, control);
      await press(page, control, '.csl-card');
    };
    await streamReply(page, api);
    api.always('Done.');
    const batch = toolUse('set_properties', { paths, set: { status: 'done' } });
    await measure('pane-card-files', () => propose(batch, '.csl-card .csl-files input'));
    await measure('pane-change-files', () => applyAndUndo(page));
    await measure('pane-card-diff', () => propose(edit('Big.md', ' the ', ' THE '), '.csl-card .csl-more'));
    await measure('pane-change-diff', () => applyAndUndo(page));
    await measure('pane-card-line', () => propose(edit('Line.md', 'NEEDLE', 'PIN'), '.csl-card .csl-more'));
    await measure('pane-change-line', () => applyAndUndo(page));
    return results;
  });
}

/** From a keystroke until the suggestions are laid out, among 50,000 notes. Only their names matter here. */
function completion(): Promise<Result[]> {
  const paths = Array.from(largeVault(50_000), ({ path }) => path);
  return withPane(Object.fromEntries(paths.map((path) => [path, ''])), async ({ page }) => {
    await composer(page).fill('@');
    await appears(page, '[role="option"]');
    const names = paths.slice(0, 20).map((path) => path.slice(path.lastIndexOf('/') + 1));
    const typed = names.flatMap((name) => [1, 2, 3, 4].map((length) => `[[${name.slice(0, length)}`));
    const times = await composer(page).evaluate(async (box: HTMLTextAreaElement, values) => {
      const each: number[] = [];
      for (const value of values) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        box.value = value;
        box.dispatchEvent(new InputEvent('input', { bubbles: true }));
        await Promise.resolve();
        const shown = document.querySelector<HTMLElement>('[role="option"]')?.innerText ?? '';
        each.push(performance.now() - start);
        if (!shown.toLowerCase().includes(value.slice(2).trim().toLowerCase()))
          throw new Error(`No suggestion for ${value}`);
      }
      return each;
    }, typed);
    return [
      { name: 'pane-complete', ours: median(times), baseline: FRAME_MS, unit: 'ms' },
      { name: 'pane-complete-p95', ours: percentile(times, 0.95), baseline: FRAME_MS, unit: 'ms' },
    ];
  });
}

const groups = [
  { names: ['pane-list', 'pane-open', 'pane-stream', 'pane-stream-task', 'pane-idle'], measure: longChats },
  {
    names: ['files', 'diff', 'line'].flatMap((size) => [`pane-card-${size}`, `pane-change-${size}`]),
    measure: largeChanges,
  },
  { names: ['pane-complete', 'pane-complete-p95'], measure: completion },
];

export default {
  names: groups.flatMap(({ names }) => names),
  async *run(wanted) {
    for (const { names, measure } of groups) if (names.some(wanted)) yield* await measure();
  },
} satisfies Suite;
