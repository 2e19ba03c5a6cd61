/**
 * Large pages, PDFs, images and MCP results, through the pane. Each gives the longest task of its turn, and its time
 * at ten times the usual size against ten times the usual time.
 */
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { toolUse, type FakeApi, type Script } from '../../tests/support/fake-api';
import { TASK_BUDGET_MS, timeMs, type Result, type Suite } from './benchmark';
import { addMcpServer, article, button, prose, runTurn, withPane } from './in-pane';
import { longestTask } from './long-tasks';

interface Bench {
  page: Page;
  /** Returns the address at which the bytes are served. */
  serve: (type: string, body: string | Buffer) => string;
  /** Returns the name by which the MCP server finds the bytes. */
  store: (name: string, body: string | Buffer) => string;
}

async function pdfOf({ page }: Bench, pages: number): Promise<Buffer> {
  const printer = await page.context().newPage();
  const text = prose.slice(0, pages).map((note) => `<p style="break-after: page">${note.slice(0, 1500)}</p>`);
  await printer.setContent(text.join(''));
  return printer.pdf().finally(() => printer.close());
}

/** Grainy like a photograph, so that it compresses as badly. */
async function photoOf({ page }: Bench, megapixels: number, type: string): Promise<Buffer> {
  const draw = ([side, format]: readonly [number, string]): string => {
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
    const image = new ImageData(side, side);
    for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : 100 + Math.random() * 30;
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return canvas.toDataURL(format);
  };
  const painter = await page.context().newPage();
  const address = await painter.evaluate(draw, [Math.round(1000 * Math.sqrt(megapixels)), type] as const);
  await painter.close();
  return Buffer.from(address.slice(address.indexOf(',') + 1), 'base64');
}

async function viaMcp(bench: Bench, tools: number, name: string, body: string | Buffer): Promise<Script> {
  const args = [join(__dirname, 'mcp-server.mjs'), String(tools)];
  await addMcpServer(bench.page, { command: process.execPath, args, cwd: join(bench.store(name, body), '..') });
  return toolUse('mcp__bench__tool0', { field0: name });
}

const fetching = ({ serve }: Bench, type: string, body: string | Buffer): Script =>
  toolUse('fetch', { url: serve(type, body) });

/** Each gives the call to time, for a scale of 1 or 10. */
const CASES: Record<string, (bench: Bench, scale: number) => Script | Promise<Script>> = {
  'fetch-page': (bench, scale) => fetching(bench, 'text/html', article(60 * scale)),
  'fetch-pdf': async (bench, scale) => fetching(bench, 'application/pdf', await pdfOf(bench, 30 * scale)),
  'fetch-image': async (bench, scale) => fetching(bench, 'image/jpeg', await photoOf(bench, 2.4 * scale, 'image/jpeg')),
  'mcp-text': (bench, scale) =>
    viaMcp(
      bench,
      1,
      'result.txt',
      prose
        .join('')
        .repeat(scale)
        .slice(0, 500_000 * scale),
    ),
  'mcp-image': async (bench, scale) => viaMcp(bench, 1, 'result.png', await photoOf(bench, 0.3 * scale, 'image/png')),
  'mcp-tools': (bench, scale) => viaMcp(bench, 30 * scale, 'result.txt', 'Done'),
};

const namesOf = (name: string): [string, string] => [`material-task-${name}`, `growth-${name}`];

async function measure(page: Page, api: FakeApi, call: Script): Promise<{ ms: number; task: number }> {
  await button(page, 'New chat').click();
  let ms = 0;
  const turn = (): Promise<unknown> =>
    Promise.all([runTurn(page, api, 'Look', [call]), page.getByRole('button', { name: 'Allow once' }).click()]);
  const task = await longestTask(page, async () => void (ms = await timeMs(turn)));
  const [result] = api.lastToolResults();
  if (!result || result.isError || result.text.includes('could not be read')) throw new Error(result?.text);
  return { ms, task };
}

async function measureAll(names: string[]): Promise<Result[]> {
  const folder = mkdtempSync(join(tmpdir(), 'consilience-material-'));
  let served: { type: string; body: string | Buffer } = { type: '', body: '' };
  const site = createServer((_, response) => response.writeHead(200, { 'content-type': served.type }).end(served.body));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const serve: Bench['serve'] = (type, body) => {
    served = { type, body };
    return `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  };
  const store: Bench['store'] = (name, body) => {
    writeFileSync(join(folder, name), body);
    return join(folder, name);
  };
  return withPane({ 'Home.md': 'Home' }, async ({ page }, api) => {
    await runTurn(page, api, 'Hello', []);
    const results: Result[] = [];
    for (const [name, callFor] of Object.entries(CASES).filter(([each]) => names.includes(each))) {
      const usual = await measure(page, api, await callFor({ page, serve, store }, 1));
      const large = await measure(page, api, await callFor({ page, serve, store }, 10));
      const [task, growth] = namesOf(name);
      results.push(
        { name: task, ours: Math.max(usual.task, large.task), baseline: TASK_BUDGET_MS, unit: 'ms' },
        { name: growth, ours: large.ms, baseline: 10 * usual.ms, unit: 'ms' },
      );
    }
    return results;
  }).finally(() => {
    site.close();
    rmSync(folder, { recursive: true });
  });
}

export default {
  names: Object.keys(CASES).flatMap(namesOf),
  async *run(wanted) {
    yield* await measureAll(Object.keys(CASES).filter((name) => namesOf(name).some(wanted)));
  },
} satisfies Suite;
