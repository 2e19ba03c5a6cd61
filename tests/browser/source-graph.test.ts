import type { Locator } from 'playwright-core';
import { toolUse } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const pane = sharedPane({
  files: { 'Roaster.md': 'The zeppelin drum came from [[Supplier]].\n', 'Supplier.md': 'In Hamburg.\n' },
});
const ask = (n = 0) => pane.turn(`Question ${n}`, [toolUse('search', { query: 'zeppelin' })], `Answer ${n}`);
const sources = () => pane.page.locator('.csl-sources').last();
const canvas = () => sources().locator('canvas');
const picture = () => canvas().evaluate((element: HTMLCanvasElement) => element.toDataURL());
const opened = (path: string) =>
  eventually(async () => expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe(path));

/** The middle of the related node, which only WebGL paints in its cyan. Fails until it is drawn. */
async function relatedNode(element: Locator) {
  const found = await element.evaluate((target: HTMLCanvasElement) => {
    const { data, width } = target.getContext('2d')!.getImageData(0, 0, target.width, target.height);
    const pixels = [];
    for (let at = 0; at < data.length; at += 4)
      if (data[at + 1]! - data[at]! > 60 && data[at + 3] === 255) pixels.push(at / 4);
    const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;
    return { count: pixels.length, x: mean(pixels.map((p) => p % width)), y: mean(pixels.map((p) => p / width)) };
  });
  expect(found.count).toBeGreaterThan(30);
  return { x: found.x, y: found.y };
}
const drawn = (element = canvas()) => eventually(() => relatedNode(element));

beforeAll(async () => {
  await pane.page.emulateMedia({ reducedMotion: 'reduce' });
  await pane.page.evaluate(() => {
    const spy: any = Object.assign(window, { contexts: [], frameCount: 0, noWebGl: false });
    const { getContext } = HTMLCanvasElement.prototype as any;
    HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, type: string, options: unknown) {
      if (!type.startsWith('webgl')) return getContext.call(this, type, options);
      const context = spy.noWebGl ? null : getContext.call(this, type, options);
      if (context) spy.contexts.push(context);
      return context;
    };
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => (spy.frameCount++, request(callback));
  });
});
const loseContext = () =>
  pane.page.evaluate(() => (window as any).contexts.at(-1)?.getExtension('WEBGL_lose_context')?.loseContext());

test('40 graphs in one chat are all drawn, with one WebGL context', async () => {
  for (let n = 0; n < 40; n++) await ask(n);
  for (let n = 39; n >= 0; n--) {
    const graph = pane.page.locator('.csl-turn', { has: pane.page.getByText(`Answer ${n}`, { exact: true }) });
    await eventually(async () => {
      if ((await graph.count()) === 0) await pane.thread().evaluate((element) => element.scrollTo(0, 0));
      await graph.locator('canvas').scrollIntoViewIfNeeded({ timeout: 1000 });
      await relatedNode(graph.locator('canvas'));
    });
  }
  expect(await pane.page.evaluate(() => (window as any).contexts.length)).toBe(1);
}, 300_000);

test('hover says why, click opens, drag turns, the wheel scrolls, and a settled graph draws nothing', async () => {
  await ask();
  await sources().getByText('2 items · 1 relation', { exact: true }).waitFor();
  const legend = sources().getByText('Direct match', { exact: true });
  expect(await legend.evaluate((label) => getComputedStyle(label).backgroundColor)).toBe('rgba(0, 0, 0, 0)');
  await drawn();
  const position = await relatedNode(canvas());
  await canvas().hover({ position });
  await sources().getByRole('tooltip').getByText('Roaster links to it').waitFor();
  await canvas().click({ position });
  await opened('Supplier.md');

  await canvas().dragTo(canvas(), { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 45, y: 35 } });
  await eventually(async () => expect(await relatedNode(canvas())).not.toEqual(position));
  const wheel = (element: Element) =>
    element.dispatchEvent(new WheelEvent('wheel', { cancelable: true, bubbles: true }));
  expect(await canvas().evaluate(wheel)).toBe(true);

  const frames = () => pane.page.evaluate(() => (window as any).frameCount);
  // Standing still can only be seen over a stretch of time.
  await eventually(async () => {
    const before = await frames();
    await pane.page.waitForTimeout(500);
    expect(await frames()).toBe(before);
  });
});

test('it follows the theme, also after the context was lost', async () => {
  await ask();
  await drawn();
  const light = await picture();
  await loseContext();
  await pane.preview.setTheme('dark');
  await eventually(async () => expect(await picture()).not.toBe(light));
  await drawn();
  await pane.preview.setTheme('light');
});

test('it opens in a tab, which can move to a window of its own', async () => {
  await ask();
  await pane.button('Open the graph in a tab').click();
  await drawn(pane.page.locator('.csl-sources.is-tab canvas'));
  const [popout] = await Promise.all([
    pane.page.waitForEvent('popup'),
    pane.page.evaluate(
      () => void app.workspace.moveLeafToPopout(app.workspace.getLeavesOfType('consilience-sources')[0]),
    ),
  ]);
  const moved = popout.locator('canvas');
  await moved.evaluate((element: HTMLCanvasElement) => element.getContext('2d')!.reset());
  await popout.getByRole('link', { name: /^Roaster/ }).focus();
  await drawn(moved);
  await pane.page.evaluate(() => app.workspace.detachLeavesOfType('consilience-sources'));
});

test('without WebGL the nodes are a list that the keyboard opens', async () => {
  await pane.page.evaluate(() => Object.assign(window, { noWebGl: true }) && undefined);
  await loseContext();
  await ask();
  await sources().getByRole('link', { name: 'Roaster Matches “zeppelin”' }).press('Enter');
  await opened('Roaster.md');
  await pane.page.locator('.is-flashing').first().waitFor();
  expect(await canvas().count()).toBe(0);
});
