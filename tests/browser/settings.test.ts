import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPreview } from '../support/browser';
import { eventually } from '../support/eventually';
import { startFakeApi, toolUse } from '../support/fake-api';

const openSettings = (page) => page.evaluate(() => (app.setting.open(), app.setting.openTabById('consilience')));

test('a new user fills in the key, tests it, and finds every setting on about two screens', async () => {
  const api = await startFakeApi();
  const { page, vault, restart } = await openPreview({
    files: { 'Diary/a.md': 'walrus', 'Work/b.md': 'one' },
    viewport: { width: 1280, height: 900 },
  });
  const field = (name: string) => page.getByLabel(name, { exact: true });
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await openSettings(page);
  await click('Test connection');
  await page.getByText('Enter a key').waitFor();
  await field('Base address').fill('localhost:1');
  await field('API key').fill('wrong');
  await page.getByText('Not saved').waitFor();
  await field('Base address').fill(api.url);
  await click('Test connection');
  await page.getByText('The API key was not accepted.').waitFor();
  await field('API key').fill(` ${api.key} `);
  api.reply('Hi');
  await click('Test connection');
  await page.getByText('Connected to claude-opus-5-6.').waitFor();
  expect(await page.locator('.vertical-tab-content').evaluate((tab) => tab.scrollHeight)).toBeLessThan(2000);
  await field('API key').fill('another');
  await page.getByText('Connected to').waitFor({ state: 'detached' });
  await field('API key').fill(api.key);

  await field('Model').selectOption('claude-sonnet-5-6');
  await field('Effort').selectOption('high');
  await field('Private folders').fill('diary/\nDairy');
  await page.keyboard.press('Escape');
  const stored = () => JSON.parse(readFileSync(join(vault, '.obsidian/plugins/consilience/data.json'), 'utf8'));
  await eventually(() => expect(stored().privateFolders).toEqual(['diary', 'Dairy']));
  await restart();

  api.reply(toolUse('read', { path: 'Diary/a.md' }), toolUse('write', { path: 'Work/c.md', content: 'c' }));
  api.reply('Done.');
  await page.getByRole('textbox').fill('Go');
  await page.keyboard.press('Enter');
  await click('Always allow edits in Work');
  await page.getByText('Done.').waitFor();
  expect(api.lastRequest.body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'high' } });
  expect(api.lastToolResults()[0]).toMatchObject({ isError: true, text: expect.stringContaining('private') });

  await openSettings(page);
  await page.getByText('check the spelling: Dairy').waitFor();
  await click('Revoke Work');
  await page.getByText('None. Add one').waitFor();
  await api.close();
});

test('the definitions that newer versions of Obsidian search name the same rows', async () => {
  const { page } = await openPreview({ files: {} });
  await openSettings(page);
  await page.getByText('outside the vault').waitFor();
  const names = await page.locator('.setting-item-name').allTextContents();
  const defined = await page.evaluate(() => app.setting.tab.getSettingDefinitions());
  expect(defined.flatMap(({ heading, items }) => [heading ?? [], items.map(({ name }) => name)].flat())).toEqual(names);
});
