import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { openPreview } from '../support/browser';
import { eventually } from '../support/eventually';
import { startFakeApi, toolUse } from '../support/fake-api';

const openSettings = (page) => page.evaluate(() => (app.setting.open(), app.setting.openTabById('consilience')));

test('the pane asks about new files once a private folder has vanished, and settings release one', async () => {
  const api = await startFakeApi();
  const { page, vault, restart } = await openPreview({
    files: {
      '.obsidian/plugins/consilience/data.json': '{"format":1,"privateFolders":["Diary"]}',
      'Diary/a.md': 'walrus',
    },
    baseUrl: api.url,
    apiKey: api.key,
  });
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const readBoth = async (done: string) => {
    api.reply(toolUse('read', { path: 'one.md' }), toolUse('read', { path: 'two.md' }));
    api.reply(done);
    await page.getByRole('textbox').fill('Read');
    await page.keyboard.press('Enter');
    await page.getByText(done).waitFor();
    return api.lastToolResults().map(({ isError }) => (isError ? 'refused' : 'read'));
  };
  await readBoth('Neither is there.');
  fs.rmSync(join(vault, 'Diary'), { recursive: true });
  fs.writeFileSync(join(vault, 'one.md'), 'a walrus, reworded');
  fs.writeFileSync(join(vault, 'two.md'), 'shopping');
  await restart();
  await page.getByText('The private folder Diary has vanished').waitFor();
  expect(await readBoth('First.')).toEqual(['refused', 'refused']);
  await click('two.md is not private');
  await click('All are private');
  await page.getByText('has vanished').waitFor({ state: 'detached' });
  expect(await readBoth('Second.')).toEqual(['refused', 'read']);

  await openSettings(page);
  await click('Stop keeping one.md private');
  await page.keyboard.press('Escape');
  expect(await readBoth('Third.')).toEqual(['read', 'read']);
  await api.close();
});

test('settings keep a private folder that sync brings during typing, and mend a damaged file on a click', async () => {
  const data = '.obsidian/plugins/consilience/data.json';
  const { page, vault, restart } = await openPreview({ files: { [data]: '{"privateFolders":["Diary"]}' } });
  const stored = () => JSON.parse(fs.readFileSync(join(vault, data), 'utf8')).privateFolders;
  const box = page.getByRole('textbox', { name: 'Private folders' });
  const confirm = page.getByRole('button', { name: 'Confirm these' });
  await openSettings(page);
  expect(await confirm.count()).toBe(0);
  await box.fill('Diary\nWork');
  fs.writeFileSync(join(vault, data), '{"privateFolders":["Diary","Health"],"effort":"high"}');
  await eventually(async () =>
    expect(await page.evaluate(() => app.loadLocalStorage('consilience-known').effort)).toBe('high'),
  );
  await box.blur();
  await eventually(() => expect(stored()).toEqual(['Diary', 'Work', 'Health']));

  fs.writeFileSync(join(vault, data), '{');
  await restart();
  await openSettings(page);
  expect(await box.inputValue()).toBe('Diary\nWork\nHealth');
  await confirm.click();
  await eventually(() => expect(stored()).toEqual(['Diary', 'Work', 'Health']));
});

test('a namesake of a private note can be released, and a marked file is not attached', async () => {
  const { page, vault } = await openPreview({
    files: { '.obsidian/plugins/consilience/data.json': '{"format":1,"keptPrivate":["a.md"]}', 'a.md': 'walrus' },
  });
  const kept = () =>
    JSON.parse(fs.readFileSync(join(vault, '.obsidian/plugins/consilience/data.json'), 'utf8')).keptPrivate;
  await page.evaluate(() => app.workspace.openLinkText('a', ''));
  await page.locator('.csl-pill.is-withheld').waitFor();
  await page.evaluate(() => app.vault.trash(app.vault.getFileByPath('a.md'), false));
  await eventually(() => expect(kept()).toContain('.trash/a.md'));
  await page.evaluate(async () => void (await app.vault.create('a.md', '')));
  await page.getByRole('button', { name: 'a.md is not private' }).click();
  await eventually(() => expect(kept()).toEqual(['.trash/a.md']));

  const buffer = Buffer.from('---\nprivate: true\n---\nwalrus');
  await page.locator('.csl-pane input[type=file]').setInputFiles({ name: 'b.md', mimeType: 'text/markdown', buffer });
  await page.getByText('b.md is private and will not be sent').waitFor();
  expect(await page.getByRole('button', { name: 'Remove b.md' }).count()).toBe(0);
});

async function keysReceived() {
  const keys: unknown[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response.writeHead(401, { connection: 'close' }).end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { keys, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test('a key goes only to the address that it was entered for, and only on a click', async () => {
  const [first, second] = [await keysReceived(), await keysReceived()];
  const { page } = await openPreview({ files: {}, baseUrl: first.url, apiKey: 'first-key' });
  const field = (name: string) => page.getByLabel(name, { exact: true });
  const testAt = async (url: string, key: string) => {
    await field('Base address').fill(url);
    await field('Base address').blur();
    await eventually(async () => expect(await field('API key').inputValue()).toBe(key));
    await page.getByRole('button', { name: 'Test connection' }).click();
  };
  await openSettings(page);
  await field('Model').hover();
  await field('Model').focus();
  await testAt(second.url, '');
  await eventually(() => expect(second.keys).toEqual([undefined]));
  expect(first.keys).toEqual([]);
  await testAt(first.url, 'first-key');
  await eventually(() => expect(first.keys).toEqual(['Bearer first-key']));
});
