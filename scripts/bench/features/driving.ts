/** Steps that run inside the page, since a locator's search of a large page would be counted as the pane's work. */
import type { JSHandle, Page } from 'playwright-core';
import { type FakeApi, type Script, toolUse } from '../../../tests/support/fake-api';
import type { App } from '../../preview/obsidian/app';
import { runTurn, send } from '../in-pane';
import type { Servers } from './servers';

declare const app: App;

export interface Driver {
  page: Page;
  api: FakeApi;
  /** Waits for the last element that matches and holds the text, in its content or label. */
  find: (selector: string, text?: string) => Promise<JSHandle<HTMLElement>>;
  click: (selector: string, text?: string) => Promise<void>;
  command: (id: string) => Promise<unknown>;
  open: (link: string) => Promise<void>;
  setMode: (label: string) => Promise<void>;
  /** A whole turn. A call that fails would be fast, so its result must match. */
  call: (script: Script, result: RegExp) => Promise<void>;
  /** A turn with this reply, until it has been drawn. */
  say: (script: Script) => Promise<void>;
}

export interface Bench extends Driver {
  scale: number;
  /** The vault's folder. */
  vault: string;
  servers: Servers;
}

type Work = () => Promise<unknown>;

/** Sets the scene in a new chat in Auto-edit, and gives the work to time. That ends on a sign that it was done. */
export type Case = (bench: Bench) => Work | Promise<Work>;

export const calling =
  (name: string, input: object, result: RegExp): Case =>
  ({ call }) =>
  () =>
    call(toolUse(name, input), result);

export function driverOf(page: Page, api: FakeApi): Driver {
  const find: Driver['find'] = (selector, text = '') =>
    page.waitForFunction(
      ([wanted = '', words = '']) =>
        [...document.querySelectorAll(wanted)].findLast(
          ({ textContent, ariaLabel }) => textContent.includes(words) || ariaLabel === words,
        ) as HTMLElement,
      [selector, text],
      { polling: 20 },
    );
  const click = async (selector: string, text?: string): Promise<void> =>
    (await find(selector, text)).evaluate((element) => element.click());
  return {
    page,
    api,
    find,
    click,
    command: (id) => page.evaluate((name) => app.commands.run(`consilience:${name}`), id),
    open: (path) => page.evaluate((link) => app.workspace.openLinkText(link, ''), path),
    async setMode(label) {
      await page.locator('.csl-badge').first().click();
      await click('[role=menuitem]', label);
    },
    async call(script, result) {
      await runTurn(page, api, 'Go', [script]);
      const results = api.lastToolResults();
      const wrong = results.find(({ text }) => !result.test(text));
      if (wrong || results.length === 0) throw new Error(`Expected ${result}, not: ${wrong?.text.slice(0, 500)}`);
    },
    async say(script) {
      const last = `Answer ${api.requests.length}.`;
      api.reply(script, `\n\n${last}`);
      await send(page, 'Go');
      await find('.csl-turn:last-child:has(.csl-actions) .csl-reply p:last-child', last);
    },
  };
}
