/** Driving the pane in Chromium against the fake API, for the benchmarks that do. */
import type { CDPSession, Locator, Page } from 'playwright-core';
import type { ChatEvent } from '../../src/chat/events';
import { CHAT_FORMAT } from '../../src/chat/header';
import { toLines } from '../../src/chat/log-format';
import { DEFAULT_MODEL } from '../../src/model/catalogue';
import type { Block } from '../../src/model/message';
import type { RunningServices } from '../../src/plugin/services';
import { textOutput } from '../../src/tools/tool';
import { type FakeApi, type Script, startFakeApi } from '../../tests/support/fake-api';
import { launchPreview, type Preview, type PreviewOptions } from '../preview/driver';
import type { App } from '../preview/obsidian/app';
import type { VaultFiles } from '../preview/scratch-vault';
import { largeVault } from './large-vault';

declare const app: App;

export interface WithServices {
  services(): Promise<RunningServices>;
}

const PATIENCE_MS = 600_000;

export const prose = [...largeVault(1000)].map((note) => note.text.slice(note.text.indexOf('\n# ') + 1));
export const composer = (page: Page): Locator => page.locator('.csl-pane textarea');
export const button = (page: Page, name: string): Locator => page.locator(`.csl-pane button[aria-label="${name}"]`);

interface Internals {
  _connection: { toImpl(page: Page): { delegate: { _mainFrameSession: { _client: Pick<CDPSession, 'send'> } } } };
}

/**
 * Playwright copies every frame of the preview's socket to itself as base64, which takes three times as long as
 * delivering it. It has no public switch for that.
 */
export async function stopRecordingTraffic(page: Page): Promise<void> {
  await (page as unknown as Internals)._connection
    .toImpl(page)
    .delegate._mainFrameSession._client.send('Network.disable');
}

export async function withPane<T>(
  files: VaultFiles,
  use: (preview: Preview, api: FakeApi) => Promise<T>,
  options: PreviewOptions = {},
): Promise<T> {
  const api = await startFakeApi();
  const baseUrl = options.api ? `${api.url}/v1` : api.url;
  const preview = await launchPreview({ ...options, files, baseUrl, apiKey: api.key });
  try {
    preview.page.setDefaultTimeout(PATIENCE_MS);
    await stopRecordingTraffic(preview.page);
    await composer(preview.page).waitFor();
    await preview.indexed();
    await preview.page.locator('.csl-indexing').waitFor({ state: 'detached' });
    return await use(preview, api);
  } finally {
    await preview.close();
    await api.close();
  }
}

/** Waits inside the page, because a locator's own polling would be counted as the pane's work. */
export const appears = (page: Page, selector: string): Promise<unknown> =>
  page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector, { polling: 100 });

export function chatLog(title: string, turns: number): string {
  const events = Array.from({ length: turns }, (_, n): ChatEvent[] => {
    const [at, callId] = [n * 1000, `toolu_${n}`];
    const reply = (id: string, block: Block): ChatEvent => ({
      at,
      type: 'assistant-message',
      id,
      setup: '',
      times: [],
      content: [block],
    });
    const usage = { input: 0, output: 100, cacheRead: 400 * n, cacheWrite: 300, webSearches: 0 };
    const spent: ChatEvent = { at, type: 'tokens-used', model: DEFAULT_MODEL, usage };
    const content = [{ type: 'text' as const, text: prose[n % prose.length]?.slice(0, 600) ?? '' }];
    return [
      { at, type: 'user-message', id: `u${n}`, draft: { text: `Question ${n}`, attachments: [] } },
      { at, type: 'briefed', parts: [textOutput('Now: Monday 2026-03-30 09:00')], mode: 'ask', learnings: [] },
      spent,
      reply(`a${n}`, { type: 'call', id: callId, name: 'read', input: { path: 'Home.md' } }),
      { at, type: 'tool-prepared', callId, summary: 'Home.md' },
      { at, type: 'tool-started', callId, allowedBy: { by: 'mode', mode: 'ask' } },
      { at, type: 'tool-finished', callId, outcome: { kind: 'ran' }, output: { content } },
      spent,
      reply(`b${n}`, { type: 'text', text: prose.at(-n % prose.length)?.slice(0, 600) ?? '' }),
      { at, type: 'turn-ended', end: { kind: 'done' } },
    ];
  });
  // The type comes first, as in a real log, where searching depends on it.
  return toLines([{ format: CHAT_FORMAT, title }, ...events.flat().map(({ at, ...body }) => ({ ...body, at }))]);
}

export async function send(page: Page, message: string): Promise<void> {
  await composer(page).fill(message);
  await composer(page).press('Enter');
}

/** Sends a message, and waits for the turn that ends with the reply `steps` lead up to. */
export async function runTurn(page: Page, api: FakeApi, message: string, steps: Script[]): Promise<void> {
  const last = `Answer ${api.requests.length}.`;
  for (const step of [...steps, last]) api.reply(step);
  const lastRequest = api.request(api.requests.length + steps.length);
  await send(page, message);
  // The page is left alone until then, since the driver's scripts would be counted as the agent's delay.
  await lastRequest;
  await page.waitForFunction(
    (wanted) => document.querySelector('.csl-turn:last-child:has(.csl-actions)')?.textContent?.includes(wanted),
    last,
    { polling: 25 },
  );
}

export async function openChat(page: Page, title: string): Promise<void> {
  await button(page, 'Chat history').click();
  await page.getByRole('button', { name: title, exact: true }).click();
  await appears(page, '.csl-turn');
}

/** Configures and trusts a server named `bench`. */
export const addMcpServer = (page: Page, config: object): Promise<void> =>
  page.evaluate(async (bench) => {
    const { settings, mcp } = await (app.plugins.plugins.consilience as unknown as WithServices).services();
    await settings.update({ mcpConfig: JSON.stringify({ mcpServers: { bench } }) });
    for (const server of (await mcp.configured()).servers) await mcp.setTrust(server, true);
  }, config);

export const article = (sections: number): string =>
  Array.from({ length: sections }, (_, n) => {
    const links = Array.from({ length: 8 }, (_, k) => `<li><a href="/${k}">Source <em>${k}</em></a></li>`).join('');
    return `<section><h2>Part ${n}</h2><p>${prose[n % prose.length]?.slice(0, 1000)}</p><ul>${links}</ul></section>`;
  }).join('');
