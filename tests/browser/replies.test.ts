import { citeWeb, hold, text, thinking, webSearch } from '../support/fake-api';
import { eventually, read, sharedPane } from './shared-pane';

const filler = Array.from({ length: 80 }, (_, n) => `Filler ${n}.\r\n\r\n`).join('');
const pane = sharedPane({
  files: {
    'Budget.md': `---\r\naliases: [Money]\r\n---\r\n${filler}The ceiling is 40,000 euros.\r\n\r\n## Staff\r\n\r\nTwo roasters join in May. ^staff\r\n`,
    'Q1/Annual report.md': '#finance and [[Acme]]\n',
    '議事録.md': '#finance 会議\n',
    'a/Plan.md': 'first\n',
    'b/Plan.md': 'second\n',
    '100% C#.md': 'odd\n',
  },
});
const { turn } = pane;
const reply = () => pane.page.locator('.csl-reply').last();
const link = (name: string) => reply().getByRole('link', { name, exact: true });
const opened = (path: string) =>
  eventually(async () => expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe(path));
const highlighted = (words: string) =>
  eventually(async () => expect((await pane.page.locator('.is-flashing').allTextContents()).join('')).toBe(words));

test('nothing in a reply or its reasoning runs or is fetched', async () => {
  const address = `${pane.api.url}/pixel.png`;
  const active = [
    '```dataviewjs\nwindow.ran = 1\n```',
    `![pixel](${address}) <img src="${address}"> <script>window.ran = 1</script>`,
    '[one](javascript:window.ran=1) [two](obsidian://new?name=x) [three](file:///a.txt) <javascript:window.ran=1>',
  ].join('\n\n');
  const requests: string[] = [];
  pane.page.on('request', (request) => requests.push(request.url()));
  await turn('Go', [thinking(active), text(active)]);
  await pane.button(/^Thought for/).click();
  await eventually(async () => expect(await pane.thread().locator('.csl-code-block').count()).toBe(2));

  expect(await pane.thread().locator('img, script, iframe').count()).toBe(0);
  const targets = await reply()
    .getByRole('link')
    .evaluateAll((all) => all.map((a) => a.getAttribute('href')));
  expect(new Set(targets)).toEqual(new Set([address]));
  expect(requests.filter((url) => url.includes('pixel'))).toEqual([]);
  expect(await pane.page.evaluate(() => 'ran' in window)).toBe(false);
  await pane.button('Copy code', reply()).click();
  await pane.button('Copied', reply()).waitFor();
  expect(await pane.page.evaluate(() => navigator.clipboard.readText())).toBe('window.ran = 1');
});

test('tables, tasks, callouts, Japanese emphasis and web citations are drawn', async () => {
  const url = 'https://www.example.com/rain';
  await turn('Go', [
    webSearch('rain', [{ url, title: 'Rain' }]),
    text('| A | B |\n|--|--|\n| [[Budget|cost]] | 2 |\n\n- [x] done\n- [ ] open\n\n> [!tip]- Hint\n> Hidden\n\n'),
    text('これは**「重要」**です。\n次の行', citeWeb(url)),
  ]);
  expect(await reply().locator('td').allTextContents()).toEqual(['cost', '2']);
  expect(await reply().getByRole('checkbox', { checked: true }).count()).toBe(1);
  expect(await reply().getByText('Hidden').isVisible()).toBe(false);
  expect(await reply().locator('strong').textContent()).toBe('「重要」');
  expect(await reply().locator('p').last().innerText()).toBe('これは「重要」です。\n次の行example.com');
  expect(await link('example.com').getAttribute('href')).toBe(url);
});

test('streaming leaves settled blocks alone and hides a link until it is whole', async () => {
  const [first, second] = [hold(), hold()];
  pane.api.reply(text('One\n\nTwo\n\n- Three\n- Four [[Budget.md#L1', first, '-L2]]\n- Five', second, '\n\nSix'));
  await pane.send('Go');
  await reply().getByText('Four').waitFor();
  expect(await reply().innerText()).not.toContain('[[');
  const settled = await reply()
    .getByText(/One|Three/)
    .elementHandles();
  first.release();
  await reply().getByText('Five').waitFor();
  second.release();
  await pane.idle();
  expect(await Promise.all(settled.map((node) => node.evaluate((el) => el.isConnected)))).toEqual([true, true]);
  expect(await reply().innerText()).not.toContain('#L');
});

test('every form of reference opens its file', async () => {
  await turn(
    'Go',
    '[[Budget#Staff]] [[Budget#^staff|block]] [label](Q1/Annual%20report.md) See Annual report.md, `a/Plan.md`, 詳細は議事録.mdです [[100% C#]]',
  );
  await link('Budget › Staff').click();
  await highlighted('## Staff');
  await link('block').click();
  await highlighted('Two roasters join in May. ^staff');
  for (const [name, path] of Object.entries({
    label: 'Q1/Annual report.md',
    'a/Plan.md': 'a/Plan.md',
    'Annual report.md': 'Q1/Annual report.md',
    '100% C#': '100% C#.md',
  })) {
    await link(name).press('Enter');
    await opened(path);
    // The editor takes the focus once the note has loaded, and would take the next key with it.
    await pane.page.locator('.cm-content:focus').waitFor();
  }
  await link('議事録.md').click({ modifiers: ['ControlOrMeta'] });
  await opened('議事録.md');
  expect(await pane.page.evaluate(() => app.workspace.getLeavesOfType('markdown').length)).toBe(2);
  await link('a/Plan.md').hover();
  await pane.page.locator('.hover-popover').getByText('first').waitFor();
});

test('a citation opens the passage that was read, wherever it has moved', async () => {
  await turn(
    'Go',
    [read('Budget.md')],
    'The limit [[Budget.md#L164]]. Two roasters are joining in May, says [[Money]].',
  );
  expect(await reply().locator('.csl-unread').count()).toBe(0);
  await pane.page.evaluate(() =>
    app.vault.process(app.vault.getFileByPath('Budget.md'), (note: string) => note.replace('Filler 0', 'New\r\nlines')),
  );
  await link('Budget').click();
  await highlighted('The ceiling is 40,000 euros.');
  await link('Money').click();
  await highlighted('Two roasters join in May. ^staff');
});

test('namesakes offer a choice and are marked as unread, in the answers before one has been read', async () => {
  await turn('Go', 'See Plan.md');
  const first = pane.page.locator('.csl-reply').first();
  await first.locator('.csl-unread').waitFor();
  await link('Plan.md').click();
  await pane.page.locator('.suggestion-item', { hasText: 'a/Plan.md' }).click();
  await opened('a/Plan.md');
  // The active note goes along with the message, which counts as reading it.
  await pane.open('議事録.md');
  await turn('Read', [read('b/Plan.md')], 'Now Plan.md');
  expect([await first.locator('.csl-unread').count(), await reply().locator('.csl-unread').count()]).toEqual([1, 0]);
  await link('Plan.md').click();
  await opened('b/Plan.md');
});

test('tags and targets without a note open the notes that name them', async () => {
  await turn('Go', '#finance [[Acme]] #unused');
  await link('#finance').click();
  await eventually(async () =>
    expect((await pane.page.locator('.suggestion-item').allTextContents()).sort()).toEqual([
      'Q1/Annual report.md',
      '議事録.md',
    ]),
  );
  await pane.page.keyboard.press('Escape');
  await link('Acme').click();
  await pane.page.locator('.suggestion-item').click();
  await opened('Q1/Annual report.md');
  expect(await link('#unused').count()).toBe(0);
  expect(pane.disk('Acme.md')).toBeNull();
});

test('a reference is a link only while its file exists', async () => {
  const links = (...names: string[]) =>
    eventually(async () => expect(await reply().getByRole('link').allTextContents()).toEqual(names));
  await turn('Go', '[[Later]] Later.md Renamed.md');
  await reply().getByText('Later', { exact: true }).click();
  await links();
  expect(pane.disk('Later.md')).toBeNull();
  await pane.page.evaluate(async () => void (await app.vault.create('Later.md', '')));
  await links('Later', 'Later.md');
  await pane.page.evaluate(() => app.vault.rename(app.vault.getFileByPath('Later.md'), 'a/Renamed.md'));
  await links('Renamed.md');
  await pane.page.evaluate(() => app.vault.delete(app.vault.getFileByPath('a/Renamed.md')));
  await links();
});

test('a vault too large to take in at once still links all of its files', async () => {
  const gate = hold();
  pane.api.reply(gate, text('See Budget.md and 11999.md'));
  await pane.send('Go');
  await gate.reached;
  await pane.page.evaluate(() => {
    const files = [...Array.from({ length: 12_000 }, (_, n) => ({ path: `Bulk/${n}.md` })), ...app.vault.getFiles()];
    app.vault.getFiles = () => files;
  });
  gate.release();
  await link('11999.md').waitFor();
  await link('Budget.md').waitFor();
  await pane.page.evaluate(() => delete app.vault.getFiles);
});
