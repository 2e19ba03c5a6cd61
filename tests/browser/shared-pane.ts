import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { launchPreview, type Preview, type PreviewOptions } from '../support/browser';
import { eventually } from '../support/eventually';
import { type FakeApi, type Script, startFakeApi, toolUse } from '../support/fake-api';

export { eventually };

export const edit = (path: string, from: string, to: string) =>
  toolUse('edit', { path, edits: [{ old_text: from, new_text: to }] });
export const read = (path: string) => toolUse('read', { path });

/** One browser and one fake API for a whole test file. Each test starts in a new chat, with an empty composer. */
export function sharedPane(options: PreviewOptions) {
  const pane = {
    api: undefined as unknown as FakeApi,
    preview: undefined as unknown as Preview,
    page: undefined as unknown as Page,
    box: () => pane.page.locator('.csl-pane textarea'),
    card: () => pane.page.locator('.csl-card'),
    thread: () => pane.page.getByRole('log'),
    button: (name: string | RegExp, within: Locator | Page = pane.page): Locator =>
      within.getByRole('button', { name, exact: true }),
    choose: (name: string) => pane.page.getByRole('menuitem', { name, exact: true }).click(),
    command: (id: string) => pane.page.evaluate((name) => app.commands.run(`consilience:${name}`), id),
    open: (path: string) => pane.page.evaluate((link) => app.workspace.openLinkText(link, ''), path),
    /** The text of a file in the vault, or null. */
    disk(path: string) {
      const file = join(pane.preview.vault, path);
      return existsSync(file) ? readFileSync(file, 'utf8') : null;
    },
    async send(text: string) {
      await pane.box().fill(text);
      await pane.box().press('Enter');
    },
    /** Sends a message that the replies answer in order, and waits for the end of the turn. */
    async turn(text: string, ...replies: Script[]) {
      for (const reply of replies) pane.api.reply(reply);
      await pane.send(text);
      await pane.idle();
    },
    async idle() {
      await eventually(() => expect(pane.api.unplayed).toBe(0));
      // Until the next frame, the last turn on screen can be the one before.
      await pane.page.evaluate(() => new Promise(requestAnimationFrame));
      await pane.page.locator('.csl-turn:last-child .csl-actions, .csl-turn:last-child .csl-ending').first().waitFor();
    },
    async setMode(label: string) {
      await pane.page.locator('.csl-badge').first().click();
      await pane.choose(label);
    },
  };
  beforeAll(async () => {
    pane.api = await startFakeApi();
    pane.preview = await launchPreview({ baseUrl: pane.api.url, apiKey: pane.api.key, ...options });
    pane.page = pane.preview.page;
  });
  beforeEach(async () => {
    await pane.command('stop');
    await pane.page.evaluate(() => {
      app.workspace.detachLeavesOfType('markdown');
      for (const notice of document.querySelectorAll('.notice')) notice.remove();
    });
    await pane.page.locator('.csl-header').getByRole('button').last().click();
    await pane.page.locator('.csl-welcome').waitFor();
    await pane.box().fill('');
  });
  afterEach(() => expect(pane.api.rejections).toEqual([]));
  afterAll(async () => {
    await pane.preview.close();
    await pane.api.close();
  });
  return pane;
}
