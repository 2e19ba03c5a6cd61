/** Whether long use leaves anything behind. Each baseline is the same figure earlier in the run, once all is warm. */
import type { CDPSession, Page } from 'playwright-core';
import { type FakeApi, type Script, toolUse } from '../../tests/support/fake-api';
import { sampleVault } from '../preview/scratch-vault';
import type { Result, Suite } from './benchmark';
import { appears, button, composer, runTurn, withPane } from './in-pane';

/** A chat that is shown holds its own messages, so the turns are spread over chats of this length. */
const TURNS_PER_CHAT = 10;
const SETTLE_MS = 3000;

/** What the later turns of a chat do, in turn. Most of it is work for a worker. */
const LOOKS = [
  (): Script => toolUse('read', { path: 'Home.md' }),
  (): Script => toolUse('search', { query: `roast ${Math.random().toString(36)}` }),
  (): Script => toolUse('grep', { pattern: 'bag' }),
];

const UNITS = {
  heap: 'MB',
  'worker-heap': 'MB',
  nodes: 'DOM nodes',
  listeners: 'listeners',
  workers: 'workers',
  handles: 'handles',
  webgl: 'contexts',
};
type Held = Record<keyof typeof UNITS, number>;

declare const contexts: WeakRef<WebGL2RenderingContext>[];

const trackContexts = (page: Page): Promise<void> =>
  page.evaluate(() => {
    const { prototype } = HTMLCanvasElement;
    Object.assign(window, { contexts: [] });
    prototype.getContext = new Proxy(prototype.getContext, {
      apply(original, canvas, args) {
        const context: unknown = Reflect.apply(original, canvas, args);
        if (context instanceof WebGL2RenderingContext) contexts.push(new WeakRef(context));
        return context;
      },
    });
  });

/** Playwright opens no session on a worker, so its commands go through the page's. Buffers count too. */
async function workerHeap(session: CDPSession, targetId: string): Promise<number> {
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const ask = (id: number, method: string): Promise<{ usedSize: number; backingStorageSize: number }> =>
    new Promise((resolve, reject) => {
      session.on('Target.receivedMessageFromTarget', (event) => {
        const answer = JSON.parse(event.message) as { id?: number; result: Parameters<typeof resolve>[0] };
        if (event.sessionId === sessionId && answer.id === id) resolve(answer.result);
      });
      session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method }) }).catch(reject);
    });
  await ask(1, 'HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await ask(2, 'Runtime.getHeapUsage');
  return usedSize + backingStorageSize;
}

async function held(page: Page): Promise<Held> {
  await page.waitForTimeout(SETTLE_MS);
  const session = await page.context().newCDPSession(page);
  // What the first collection finalises is freed only by the next.
  for (let pass = 0; pass < 3; pass++) await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
  const workers = (await session.send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'worker');
  if (workers.length === 0) throw new Error('The search worker was not found.');
  const heaps = await Promise.all(workers.map(({ targetId }) => workerHeap(session, targetId)));
  await session.detach();
  return {
    heap: usedSize / 1e6,
    'worker-heap': heaps.reduce((sum, bytes) => sum + bytes) / 1e6,
    nodes,
    listeners: jsEventListeners,
    workers: page.workers().length,
    // On the Node side: child processes and file watchers.
    handles: process.getActiveResourcesInfo().filter((kind) => /^(Process|FSEvent)Wrap$/.test(kind)).length,
    webgl: await page.evaluate(() => contexts.filter((context) => context.deref()?.isContextLost() === false).length),
  };
}

/** The first turn of a chat draws a graph and runs a command. */
async function newChat(page: Page, api: FakeApi, turns: number): Promise<void> {
  await button(page, 'New chat').click();
  const steps = [toolUse('search', { query: 'packaging' }), toolUse('shell', { command: 'wc -l Home.md' })];
  await Promise.all([
    runTurn(page, api, 'Why the new bags?', steps),
    page.getByRole('button', { name: 'Allow once' }).click(),
  ]);
  await appears(page, '.csl-turn canvas');
  for (let turn = 1; turn < turns; turn++)
    await runTurn(page, api, 'And then?', [LOOKS[turn % LOOKS.length]?.() ?? '']);
}

const namesOf = (group: string): string[] => Object.keys(UNITS).map((name) => `memory-${group}-${name}`);

function leftBehind(group: string, warm: number, total: number, reload: boolean): Promise<Result[]> {
  return withPane(
    {},
    async ({ page, reloadPlugin }, api) => {
      const after = async (rounds: number): Promise<Held> => {
        for (let round = 0; round < rounds; round++) {
          if (reload) await reloadPlugin().then(() => composer(page).waitFor());
          await newChat(page, api, reload ? 1 : TURNS_PER_CHAT);
        }
        return held(page);
      };
      await trackContexts(page);
      const [early, late] = [await after(warm), await after(total - warm)];
      return (Object.entries(UNITS) as [keyof Held, string][]).map(([name, unit]) => ({
        name: `memory-${group}-${name}`,
        ours: late[name],
        baseline: early[name],
        unit,
      }));
    },
    { copyOf: sampleVault },
  );
}

export default {
  names: ['turns', 'reloads'].flatMap(namesOf),
  async *run(wanted) {
    if (namesOf('turns').some(wanted))
      yield* await leftBehind('turns', 100 / TURNS_PER_CHAT, 500 / TURNS_PER_CHAT, false);
    if (namesOf('reloads').some(wanted)) yield* await leftBehind('reloads', 5, 50, true);
  },
} satisfies Suite;
