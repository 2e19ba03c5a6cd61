import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPreview } from '../support/browser';
import { eventually } from '../support/eventually';
import { startFakeApi, toolUse } from '../support/fake-api';

const TODO = '# Home\n- [ ] Pay the rent ⏫ 🔁 every month 📅 2027-01-31\n- [ ] 図書館に本を返す [due:: 2027-02-03]\n';
const FILES = {
  'Todo.md': TODO,
  'Herbert.md': 'A writer.',
  'Dune.md': '---\nrating: 9\npages: 412\nstatus: done\nauthor: "[[Herbert]]"\n---\n',
  'Emma.md': '---\nrating: 10\npages: 474\nstatus: reading\nauthor: <b>Austen</b>\n---\n',
};
const BOOKS = 'filters: rating >= 9\norder: [author, pages]\ngroupBy: status\nsummaries: {pages: Sum}';

test('a result is a table that can be saved, a cited task can be ticked, and a sum waits for privacy', async () => {
  const api = await startFakeApi();
  const { page, vault, restart } = await openPreview({ files: FILES, baseUrl: api.url, apiKey: api.key });
  const text = (path: string) => readFileSync(join(vault, path), 'utf8');
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const send = async () => {
    await page.getByRole('textbox').first().fill('Go');
    await page.keyboard.press('Enter');
  };
  api.reply(toolUse('query', { base: BOOKS }), toolUse('query', { tasks: true, base: 'order: [task.priority]' }));
  api.reply('Due soon:\n\n- [ ] Rent [[Todo#L2]]\n- [ ] Not a task [[Todo#L1]]');
  await send();

  const box = page.getByRole('listitem').getByRole('checkbox', { name: 'Pay the rent' });
  await box.waitFor();
  const table = page.getByRole('region', { name: 'Query result' }).first();
  expect(await table.getByRole('row').allInnerTexts()).toEqual([
    'File\tauthor\tpages',
    'done 1 · Sum (pages): 412',
    'Dune\tHerbert\t412',
    'reading 1 · Sum (pages): 474',
    'Emma\t<b>Austen</b>\t474',
  ]);
  expect(await page.getByRole('row', { name: /図書館/ }).innerText()).toContain('2027-02-03');
  expect(await page.getByRole('checkbox', { name: 'To do' }).isDisabled()).toBe(true);

  await box.click();
  await eventually(() => expect(text('Todo.md')).toMatch(/- \[ \] Pay .*2027-02-28\n- \[x\] Pay .*2027-01-31 ✅ /));
  await restart();
  await page.getByRole('listitem').getByRole('checkbox', { name: 'Pay the rent', checked: true }).click();
  await eventually(() => expect(text('Todo.md')).toBe(TODO));

  api.reply(toolUse('query', { base: 'summaries: {status: Sum, author: Unique}', count: 'status' })).reply('No sum.');
  await send();
  await page.getByText('Left out of status for their type, such as text: 2').waitFor();
  await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' });

  // The sum is made, and waits behind the card while one of its notes turns private.
  api.reply(
    toolUse('query', { base: 'summaries: {pages: Average}', limit: 0 }),
    toolUse('complete_task', { path: 'Todo.md', text: 'rent' }),
    toolUse('complete_task', { path: 'Todo.md', text: '図書館' }),
  );
  api.reply('Done twice.');
  await send();
  await page.getByText('Average (pages): 443').waitFor();
  await page.getByRole('button', { name: 'Allow once', exact: true }).waitFor();
  writeFileSync(join(vault, 'Emma.md'), FILES['Emma.md'].replace('\n', '\nprivate: true\n'));
  await click('Allow once');
  await page.getByText('Done twice.').waitFor();
  expect(api.lastToolResults()[0].text).toContain('withheld');
  expect(text('Todo.md').match(/\[x\]/g)).toHaveLength(2);
  await click('Undo');
  await eventually(() => expect(text('Todo.md')).toBe(TODO));

  await click('Save as a base');
  await eventually(() => expect(text('Query.base')).toContain('filters: rating >= 9'));
  await api.close();
});
