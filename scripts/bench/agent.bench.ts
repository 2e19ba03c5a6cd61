/**
 * What the agent adds to the model's own time and cost, through the pane. The baseline is the budget. The times include
 * the preview's socket between page and Node, which Obsidian does not have.
 */
import type { Page } from 'playwright-core';
import { callsOf } from '../../src/chat/items';
import type { CallView } from '../../src/chat/view';
import type Consilience from '../../src/main';
import { type FakeApi, type Script, text, thinking, toolUse } from '../../tests/support/fake-api';
import type { App } from '../preview/obsidian/app';
import { sampleVault } from '../preview/scratch-vault';
import { growth, median, type Result, type Suite, timeMs, times } from './benchmark';
import { appears, button, chatLog, composer, openChat, prose, runTurn, withPane } from './in-pane';
import { largeVault, sentenceQueries } from './large-vault';

declare const app: App;

const DELAY_BUDGET_MS = { small: 50, large: 50, long: 150 };
const UNCACHED_BUDGET_PERCENT = 10;
const TURNS = 9;
/** From entering the composer to pressing Enter. The last turn's graph, drawn in software here, settles meanwhile. */
const TYPING_MS = 2500;

const arrival = (api: FakeApi, index: number): number =>
  performance.timeOrigin + (api.requests[index]?.receivedAt ?? NaN);

/** The calls of the newest turn, and when the key that began it was pressed. */
async function lastTurn(page: Page): Promise<{ pressedAt: number; calls: CallView[] }> {
  const { pressedAt, items } = await page.evaluate(async () => {
    const { chats } = await (app.plugins.plugins.consilience as unknown as Consilience).services();
    const turn = chats.active().at(-1)?.view().turns.at(-1);
    return { pressedAt: Number(document.body.dataset.pressedAt), items: turn?.items ?? [] };
  });
  const calls = items.flatMap(callsOf);
  const failed = calls.find(({ outcome }) => outcome?.kind !== 'ran');
  if (failed) throw new Error(`A call did not run: ${JSON.stringify(failed)}`);
  return { pressedAt, calls };
}

/** The first message runs on code that has never run, so it has a figure of its own. */
async function delays(
  where: keyof typeof DELAY_BUDGET_MS,
  page: Page,
  api: FakeApi,
  path: string,
  questions: string[],
): Promise<Result[]> {
  await page.evaluate(() =>
    addEventListener('keydown', () => (document.body.dataset.pressedAt = String(Date.now())), true),
  );
  const [sends, results]: [number[], number[]] = [[], []];
  for (const query of questions) {
    await composer(page).focus();
    await page.waitForTimeout(TYPING_MS);
    const first = api.requests.length;
    await runTurn(page, api, query, [toolUse('search', { query }), toolUse('read', { path })]);
    const { pressedAt, calls } = await lastTurn(page);
    sends.push(arrival(api, first) - pressedAt);
    for (const [n, { startedAt = NaN, durationMs = NaN }] of calls.entries()) {
      results.push(arrival(api, first + n + 1) - startedAt - durationMs);
    }
  }
  const figures = { 'first-send': sends[0] ?? NaN, send: median(sends.slice(1)), result: median(results) };
  return Object.entries(figures).map(([name, ours]) => ({
    name: `agent-${where}-${name}`,
    ours,
    baseline: DELAY_BUDGET_MS[where],
    unit: 'ms',
  }));
}

const QUESTIONS = ['Why did we change the packaging?', '開店の手順を教えて', 'What came of the freshness trial?'];
const sampleQuestions = Array.from({ length: TURNS }, (_, n) => QUESTIONS[n % QUESTIONS.length] ?? '');

const inSampleVault = (): Promise<Result[]> =>
  withPane({}, ({ page }, api) => delays('small', page, api, 'Home.md', sampleQuestions), { copyOf: sampleVault });

const inLongChat = (): Promise<Result[]> =>
  withPane(
    { '.consilience/chats/long.jsonl': chatLog('Marathon', 1000) },
    async (preview, api) => {
      const { page } = preview;
      await openChat(page, 'Marathon');
      // A stored chat ends with a reply that was made under today's prompt and tools, which a made-up log cannot know.
      await runTurn(page, api, 'Hello', []);
      await preview.restart();
      await appears(page, '.csl-turn');
      return delays('long', page, api, 'Home.md', sampleQuestions);
    },
    { copyOf: sampleVault },
  );

function inLargeVault(): Promise<Result[]> {
  const notes = [...largeVault(50_000)];
  const questions = sentenceQueries(notes, TURNS).map(({ query }) => query);
  const files = Object.fromEntries(notes.map((note) => [note.path, note.text]));
  return withPane(files, ({ page }, api) => delays('large', page, api, notes[0]?.path ?? '', questions));
}

/** One turn of 30 steps in a new chat, from a cold cache, as the fake API counts by prefix. */
function uncachedShare(): Promise<Result[]> {
  const notes = [...largeVault(200)];
  const queries = sentenceQueries(notes, 29);
  const steps = queries.map(({ query, path }, n): Script => {
    const call = n % 3 === 0 ? toolUse('search', { query }) : toolUse('read', { path });
    return [thinking('What is still missing?'), text('Looking further.'), call];
  });
  return withPane(Object.fromEntries(notes.map((note) => [note.path, note.text])), async ({ page }, api) => {
    await runTurn(page, api, 'Survey my notes.', steps);
    await lastTurn(page);
    const usages = api.requests.map(({ usage }) => usage);
    const uncached = usages.reduce((sum, usage) => sum + usage.input_tokens + usage.cache_creation_input_tokens, 0);
    const cached = usages.reduce((sum, usage) => sum + usage.cache_read_input_tokens, 0);
    const ours = (100 * uncached) / (uncached + cached);
    return [{ name: 'agent-uncached', ours, baseline: UNCACHED_BUDGET_PERCENT, unit: '%' }];
  });
}

const readOf = (n: number): Script => toolUse('read', { path: `${n}.md` });

/** The replies of a turn of the usual size, times `scale`. */
const TURN_SHAPES: Record<string, (scale: number) => Script[]> = {
  'growth-calls': (scale) => [times(20 * scale, readOf)],
  'growth-thinking': (scale) => [[thinking(prose.join('\n').slice(0, 20_000 * scale)), readOf(0)]],
  'growth-steps': (scale) => times(4 * scale, (n) => [thinking('What next?'), text('Reading on.'), readOf(n)]),
};

function turnGrowth(): Promise<Result[]> {
  return withPane(Object.fromEntries(prose.map((note, n) => [`${n}.md`, note])), async ({ page }, api) => {
    const results: Result[] = [];
    for (const [name, shape] of Object.entries(TURN_SHAPES)) {
      const timeAt = async (scale: number): Promise<number> => {
        await button(page, 'New chat').click();
        return timeMs(() => runTurn(page, api, 'Go', shape(scale)));
      };
      results.push(await growth(name, timeAt));
    }
    return results;
  });
}

const delayNames = (where: keyof typeof DELAY_BUDGET_MS): string[] =>
  ['first-send', 'send', 'result'].map((name) => `agent-${where}-${name}`);

const groups = [
  { names: ['agent-uncached'], measure: uncachedShare },
  { names: Object.keys(TURN_SHAPES), measure: turnGrowth },
  { names: delayNames('small'), measure: inSampleVault },
  { names: delayNames('long'), measure: inLongChat },
  { names: delayNames('large'), measure: inLargeVault },
];

export default {
  names: groups.flatMap(({ names }) => names),
  async *run(wanted) {
    for (const { names, measure } of groups) if (names.some(wanted)) yield* await measure();
  },
} satisfies Suite;
