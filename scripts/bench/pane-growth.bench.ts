/** How the pane's work grows: each result is the time for ten times the usual input, against ten times the usual time. */
import type { Locator, Page } from 'playwright-core';
import type { ChatEvent } from '../../src/chat/events';
import { CHAT_FORMAT } from '../../src/chat/header';
import { toLines } from '../../src/chat/log-format';
import type { Block } from '../../src/model/message';
import type { Result, Suite } from './benchmark';
import { button, chatLog, composer, prose, withPane } from './in-pane';

/** One turn in which the model says a line and lists a folder, again and again. */
function stepsLog(title: string, steps: number): string {
  const events = Array.from({ length: steps }, (_, n): ChatEvent[] => {
    const [at, callId] = [n * 1000, `toolu_${n}`];
    const content: Block[] = [
      { type: 'text', text: `Step ${n} of **Home.md**.` },
      { type: 'call', id: callId, name: 'list', input: {} },
    ];
    return [
      { at, type: 'assistant-message', id: `a${n}`, setup: '', times: [], content },
      { at, type: 'tool-started', callId, allowedBy: { by: 'mode', mode: 'ask' } },
      { at, type: 'tool-finished', callId, outcome: { kind: 'ran' }, output: { content: [] } },
    ];
  });
  return toLines([
    { format: CHAT_FORMAT, title },
    { at: 0, type: 'user-message', id: 'u', draft: { text: 'Go', attachments: [] } },
    ...events.flat(),
    { at: steps * 1000, type: 'turn-ended', end: { kind: 'done' } },
  ]);
}

/** From a click or a key until the frame that shows `selector` has been laid out. */
async function timeUntil(page: Page, act: () => Promise<unknown>, selector: string): Promise<number> {
  const timing = await page.evaluateHandle((wanted) => {
    const measure = async (): Promise<number> => {
      await new Promise((once) => ['click', 'input', 'paste'].map((type) => addEventListener(type, once, true)));
      const start = performance.now();
      while (!document.querySelector(wanted)) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    };
    return { ms: measure() };
  }, selector);
  await act();
  return timing.evaluate(({ ms }) => ms);
}

const FEATURES = ['history', 'history-search', 'open-chat', 'export', 'steps', 'paste'] as const;
type Times = Record<(typeof FEATURES)[number], number>;

function timesAt(scale: number): Promise<Times> {
  const short = chatLog('Short', 1);
  const logs = [
    ...Array.from({ length: 1000 * scale }, () => short),
    chatLog('Marathon', 1000 * scale),
    stepsLog('Errand', 100 * scale),
  ];
  const files = Object.fromEntries(logs.map((log, n) => [`.consilience/chats/chat-${n}.jsonl`, log]));
  return withPane({ 'Home.md': 'Home\n', ...files }, async ({ page }) => {
    const named = (name: string): Locator => page.getByRole('button', { name, exact: true });
    const showHistory = (): Promise<number> =>
      timeUntil(page, () => button(page, 'Chat history').click(), '.csl-history-row');
    const open = (title: string): Promise<number> => timeUntil(page, () => named(title).click(), '.csl-actions');

    const history = await showHistory();
    const steps = await open('Errand');
    await showHistory();
    const opened = await open('Marathon');

    await page.evaluate((text) => navigator.clipboard.writeText(text), prose.join('').slice(0, 50_000 * scale));
    const paste = await timeUntil(page, () => composer(page).press('ControlOrMeta+v'), '.csl-composer .csl-pill');

    await showHistory();
    const seek = (): Promise<void> => page.getByRole('searchbox').fill('Question 999');
    const search = await timeUntil(page, seek, '.csl-history-excerpt');
    await page.locator('.csl-history-row', { hasText: 'Marathon' }).getByRole('button').last().click();
    const choose = (): Promise<void> => page.getByRole('menuitem', { name: 'Export to a note' }).click();
    const exported = await timeUntil(page, choose, '.cm-line');
    return { history, 'history-search': search, 'open-chat': opened, export: exported, steps, paste };
  });
}

export default {
  names: FEATURES.map((feature) => `growth-pane-${feature}`),
  async *run(): AsyncIterable<Result> {
    const [usual, tenfold] = [await timesAt(1), await timesAt(10)];
    for (const feature of FEATURES)
      yield { name: `growth-pane-${feature}`, ours: tenfold[feature], baseline: 10 * usual[feature], unit: 'ms' };
  },
} satisfies Suite;
