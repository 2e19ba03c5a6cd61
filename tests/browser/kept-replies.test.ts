import { openPreview } from '../support/browser';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { hold, httpError, startFakeApi, text, type FakeApi } from '../support/fake-api';

let api: FakeApi;
beforeEach(async () => void (api = await startFakeApi()));
afterEach(() => api.close());

test('a reply outlasts a reload in mid-stream, and a Retry that fails', async () => {
  const { page, vault } = await openPreview({ files: { 'a.md': 'a' }, baseUrl: api.url, apiKey: api.key! });
  const thread = page.getByRole('log');
  const retry = () => thread.getByRole('button', { name: 'Retry' }).click();
  api.reply(text('The first half', hold(), '.'));
  await page.getByRole('textbox').fill('Speak');
  await page.keyboard.press('Enter');
  await eventually(() => expect(readdirSync(join(vault, '.consilience/chats')).join()).toContain('.partial'));
  await page.reload();
  await thread.getByText('The first half').waitFor();

  api.reply('And the rest.');
  await retry();
  await thread.getByRole('button', { name: 'Copy' }).waitFor();
  await thread.getByText('And the rest.').waitFor();
  await eventually(async () => expect(await thread.getByRole('alert').count()).toBe(0));
  api.reply(httpError(401));
  await retry();
  await thread.getByRole('alert').waitFor();
  expect(await thread.innerText()).toMatch(/The first half[^]*And the rest\.[^]*stays until/);

  api.reply('Anew.');
  await retry();
  await thread.getByText('The first half').waitFor({ state: 'detached' });
  expect(await thread.innerText()).toMatch(/^Speak\s+Anew\./);
});
