import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPreview } from '../support/browser';
import { deck } from '../support/documents';
import { citeWeb, text, toolUse, webSearch } from '../support/fake-api';
import { japanesePdf } from '../support/japanese-pdf';
import { eventually, read, sharedPane } from './shared-pane';

const filler = 'The roastery kept a careful record of every sack that came in. '.repeat(20);
const TODO = '# Todo\n\nOrder the valves.\n';
const TODAY = '- [ ] Water the ferns\n';
const BUDGET = { id: 'a', type: 'text', text: 'The kiosk budget is 5,000 euros', x: 0, y: 0, width: 99, height: 99 };
const pane = sharedPane({
  files: {
    '.obsidian/app.json': '{"newFileLocation":"folder","newFileFolderPath":"Inbox"}',
    'Inbox/Keep.md': '',
    'Long.md': `${filler}The zeppelin drum cost 4,200 euros. ${filler}\n`,
    'Todo.md': TODO,
    'Archive/Todo.md': TODO,
    'Moved.md': 'The agent carries this line along.\n',
    'Trip.md': '# Trip\n\n## Hotel\n\nStatus: open\n\n## Flights\n\nThe airship leaves at 9:40.\n\nStatus: open\n',
    'Costs.md':
      '# Costs\n\n## Rent\n\nIt was dear. The rent is 900 euros, see [[Trip]] #home.\n\nWater is 30 euros. ^water\n',
    'Secret.md': 'The safe opens with 4711.\n',
    'Work/Plan.md': 'The quokka plan leans on [[Supplier]].\n',
    'Home/Plan.md': 'A quokka for the garden.\n',
    'Plan.md': 'Every quokka counts.\n',
    'Supplier.md': 'They are in Hamburg.\n',
    'Today.md': TODAY,
    'Board.canvas': JSON.stringify({ nodes: [BUDGET, { ...BUDGET, id: 'b', text: 'Hire two baristas' }] }),
    'Paper.pdf': japanesePdf('表紙', '焙煎は十二分です'),
    'Deck.pptx': deck('Welcome', 'Sales grew by 12%.', 'Smile'),
  },
});
const { turn, button } = pane;
const search = (query: string) => toolUse('search', { query });
const reply = () => pane.page.locator('.csl-reply').last();
const link = (name: string) => reply().getByRole('link', { name, exact: true });
const card = () => pane.page.locator('.csl-quote-card');
const sources = () => pane.page.locator('.csl-sources').last();
const notice = (words: string | RegExp) => pane.page.locator('.notice', { hasText: words }).first().waitFor();
const activePath = () => pane.page.evaluate(() => app.workspace.getActiveFile()?.path);
const flashing = async () => (await pane.page.locator('.is-flashing').allTextContents()).join('');
const shows = (path: string, words: unknown) =>
  eventually(async () => expect([await activePath(), await flashing()]).toEqual([path, words]));
const closeNotes = () => pane.page.evaluate(() => app.workspace.detachLeavesOfType('markdown'));
const change = (path: string, from: string, to: string) =>
  pane.page.evaluate(
    ([file, a, b]) => app.vault.process(app.vault.getFileByPath(file), (note: string) => note.replace(a!, b!)),
    [path, from, to],
  );

test('a paragraph that search shortened is highlighted, and hover picks out the supporting sentence', async () => {
  await turn('Go', [search('zeppelin')], 'ドラムは4200ユーロでした [[Long.md#L1]]');
  await link('Long').hover();
  expect(await card().locator('mark').textContent()).toBe('The zeppelin drum cost 4,200 euros.');
  await pane.page.keyboard.press('Escape');
  await card().waitFor({ state: 'detached' });
  await link('Long').click();
  await shows('Long.md', expect.stringContaining('The zeppelin drum cost 4,200 euros.'));
  expect(await pane.page.locator('.notice').count()).toBe(0);
});

test('a citation follows its file and no other, also after a restart', async () => {
  await turn('Go', [read('Todo.md')], 'Valves [[Todo.md#L3]]');
  renameSync(join(pane.preview.vault, 'Todo.md'), join(pane.preview.vault, 'Inbox/Done.md'));
  await eventually(async () => expect(await link('Todo').getAttribute('title')).toBe('Inbox/Done.md'));
  await pane.preview.restart();
  await link('Todo').click();
  await shows('Inbox/Done.md', 'Order the valves.');

  await closeNotes();
  await pane.page.evaluate(() => app.vault.trash(app.vault.getFileByPath('Inbox/Done.md'), false));
  await reply().locator('.csl-missing').click();
  await notice(/no longer in this vault[^]*Order the valves\./);
  expect([await activePath(), await reply().getByRole('link').count()]).toEqual([undefined, 0]);

  // As an undo or git would bring it back.
  writeFileSync(join(pane.preview.vault, 'Todo.md'), TODO);
  await link('Todo').click();
  await shows('Todo.md', 'Order the valves.');
});

test('a cited task and a row of a result follow their note, though a new one takes its name', async () => {
  await turn('Go', [toolUse('query', { tasks: true, base: 'filters: task.open' })], '- [ ] Ferns [[Today.md#L1]]');
  await pane.page.evaluate(async (text) => {
    await app.vault.rename(app.vault.getFileByPath('Today.md'), 'Archive/Monday.md');
    await app.vault.create('Today.md', text);
  }, TODAY);
  const table = pane.page.getByRole('region', { name: 'Query result' });
  await reply().getByRole('checkbox').click();
  await table.getByRole('checkbox', { checked: true }).waitFor();
  expect([pane.disk('Archive/Monday.md'), pane.disk('Today.md')]).toEqual(['- [x] Water the ferns\n', TODAY]);
  await eventually(async () => expect(await link('Today').getAttribute('title')).toBe('Archive/Monday.md'));
  await pane.preview.restart();
  await table.getByRole('checkbox', { checked: true }).click();
  await eventually(() => expect(pane.disk('Archive/Monday.md')).toBe(TODAY));
  await table.getByRole('link').click();
  await shows('Archive/Monday.md', '- [ ] Water the ferns');
});

test('a card of a canvas may move, and is shown as it was once it is rewritten', async () => {
  await turn('Go', [search('kiosk')], 'The kiosk budget is 5,000 euros [[Board.canvas]]');
  await change('Board.canvas', '"x":0', '"x":500');
  await link('Board.canvas').click();
  await eventually(async () => expect(await activePath()).toBe('Board.canvas'));
  expect(await pane.page.locator('.notice').count()).toBe(0);
  await change('Board.canvas', '5,000', '7,000');
  await link('Board.canvas').click();
  await notice(/has changed[^]*5,000 euros/);
});

test('a note that the agent has moved or written is a true source', async () => {
  await pane.setMode('Auto-edit');
  const write = toolUse('write', { path: 'Fresh.md', content: 'One\nTwo\n' });
  const move = toolUse('move', { from: 'Moved.md', to: 'Work/Carried.md' });
  await turn('Go', [read('Moved.md')], [move, write], '[[Work/Carried.md#L1]] [[Moved.md#L1]] [[Fresh.md#L2]]');
  expect(await reply().locator('.csl-unread').count()).toBe(0);
  for (const name of ['Carried', 'Moved']) {
    await link(name).click();
    await shows('Work/Carried.md', 'The agent carries this line along.');
    await closeNotes();
  }
  await link('Fresh').click();
  await shows('Fresh.md', 'Two');
});

test('nodes and headings find their passage after edits, and a rewritten one is shown as it was', async () => {
  const grep = toolUse('grep', { pattern: 'Status' });
  await turn(
    'Go',
    [search('airship'), grep],
    'It leaves at 9:40 [[Trip#Flights]]. Open [[Trip.md#L5|hotel]] [[Trip.md#L11|flight]]',
  );
  await change('Trip.md', '# Trip\n', '# Trip\n\nNew\n\n## Flights\n\nNone yet.\n');
  await change('Trip.md', 'Status: open', 'Status: booked');
  await button('List the sources', sources()).click();
  for (const each of [sources().getByRole('link', { name: /^Trip/ }), link('Trip › Flights')]) {
    await each.click();
    await shows('Trip.md', 'The airship leaves at 9:40.');
    await closeNotes();
  }
  await link('flight').click();
  await shows('Trip.md', 'Status: open');
  await link('hotel').focus();
  await card().getByText('The cited passage has changed').waitFor();
  await closeNotes();
  await link('hotel').click();
  await notice(/has changed[^]*Status: open/);
  await shows('Trip.md', '');
});

test('a line that the model never saw is marked as of that answer, and never highlighted', async () => {
  await turn('Go', [toolUse('grep', { pattern: 'Water' })], 'Rent [[Costs.md#L5|rent]], water [[Costs.md#L7|water]]');
  await link('rent').click();
  await shows('Costs.md', '');
  await turn('More', [read('Costs.md')], 'Rent [[Costs.md#L5]]');
  await pane.preview.restart();
  await link('Costs').waitFor();
  expect(await pane.thread().locator('.is-unread').allTextContents()).toEqual(['rent']);
});

test('an Office file shows its passage', async () => {
  await turn('Go', [read('Deck.pptx')], 'Sales grew by 12% [[Deck.pptx#Slide 2]] [[Deck.pptx#Slide 9]]');
  expect(await reply().locator('.is-unread').allTextContents()).toEqual(['Deck.pptx › Slide 9']);
  await link('Deck.pptx › Slide 2').click();
  const dialog = pane.page.getByRole('dialog', { name: 'Deck.pptx' });
  expect(await dialog.locator('mark').textContent()).toContain('Sales grew by 12%.');
  expect(await dialog.locator('.csl-quote-problem').count()).toBe(0);
  await pane.page.keyboard.press('Escape');
});

test('a passage of a PDF is followed to another page, or said to have changed', async () => {
  await turn('Go', [read('Paper.pdf')], '焙煎は十二分 [[Paper.pdf#page=2|time]]、表紙 [[Paper.pdf#page=1|cover]]');
  const modified = pane.page.evaluate(() => new Promise<void>((resolve) => app.vault.on('modify', () => resolve())));
  await pane.page.evaluate(() => {});
  writeFileSync(join(pane.preview.vault, 'Paper.pdf'), japanesePdf('題名', '目次', '焙煎は十二分です'));
  await modified;
  await button('Save as note').click();
  await eventually(() =>
    expect(pane.disk('Inbox/Go.md')).toMatch(/#page=3\|time[^]*“表紙” — \[\[Paper.pdf]] \(since changed/),
  );
});

test('a saved reply keeps its evidence, but for that of a note that has turned private', async () => {
  const [url, costs] = ['https://example.com/rain', pane.disk('Costs.md')];
  await turn(
    'What do we pay?',
    [read('Costs.md'), read('Secret.md'), read('Supplier.md')],
    [
      webSearch('rain', [{ url, title: 'Rain' }]),
      text('## Monthly **costs**\n\nRent [[Costs.md#L5]], `[[Costs]]`, code [[Secret.md#L1]], Supplier.md#L1.\n\n'),
      text('| A |\n|--|\n| [[Costs.md#L7\\|water]] |\n\nIt rains.', citeWeb(url)),
    ],
  );
  await change('Secret.md', 'The safe', '---\nprivate: true\n---\nThe safe');
  await change('Supplier.md', 'Hamburg', 'Bremen');
  await button('Save as note').click();
  await eventually(() => expect(pane.disk('Inbox/Monthly costs.md')).toBeTruthy());
  expect(pane.disk('Inbox/Monthly costs.md')!.split('\n').filter(Boolean)).toEqual([
    '## Monthly **costs**',
    'Rent [[Costs#Rent]][^1], `[[Costs]]`, code [[Secret.md]], [[Supplier]][^2].',
    '| A |',
    '|--|',
    '| [[Costs#^water\\|water]][^3] |',
    'It rains.[^4]',
    '[^1]: “It was dear. The rent is 900 euros, see Trip \\#home.” — [[Costs#Rent]]',
    '[^2]: “They are in Hamburg.” — [[Supplier]] (since changed)',
    '[^3]: “Water is 30 euros.” — [[Costs#^water]]',
    expect.stringMatching(/^\[\^4\]: “.+” — .*<https:\/\/example\.com\/rain>$/),
  ]);
  expect(pane.disk('Costs.md')).toBe(costs);
});

test('a saved reply keeps its doubts', async () => {
  const answer = 'Water is 40 euros [[Costs.md#L7]]. Rent is 900 [[Costs.md#L5]]. Cheap [[Plan.md#L1]].';
  await turn('Doubts', [toolUse('grep', { pattern: 'Water is' })], answer);
  await button('Save as note').click();
  await eventually(() =>
    expect(pane.disk('Inbox/Doubts.md')?.split('\n')[0]).toBe(
      'Water is 40 euros [[Costs#^water]][^1]. (Not in the source: 40 euros) Rent is 900 [[Costs]] (not read). Cheap [[Plan.md]] (not read).',
    ),
  );
});

test('a file from outside the vault is a source like any other, and no namesake stands in for it', async () => {
  await pane.page.locator('.csl-pane input[type=file]').setInputFiles([
    {
      name: 'Supplier.md',
      mimeType: 'text/plain',
      buffer: Buffer.from('Dear Ann,\n\nThe freight fee is 300 euros.\n'),
    },
    { name: 'Scan.pdf', mimeType: 'application/pdf', buffer: Buffer.from(japanesePdf('表紙')) },
  ]);
  await pane.page.locator('.csl-pane').getByText('Scan.pdf').waitFor();
  await turn('Freight', 'The freight fee is 400 euros [[Supplier.md#L2]]. A cover [[Scan.pdf#page=1]].');
  await button('Not in the source: 400 euros').waitFor();
  expect(await reply().locator('.csl-unread, .csl-missing').count()).toBe(0);
  await link('Supplier').click();
  await pane.page.getByRole('dialog', { name: 'Supplier.md' }).getByText('The freight fee is 300 euros.').waitFor();
  await pane.page.keyboard.press('Escape');
  expect(await activePath()).toBeUndefined();
  await button('Save as note').click();
  await eventually(() =>
    expect(pane.disk('Inbox/Freight.md')).toContain('300 euros.” — Supplier.md, attached to this chat'),
  );
  pane.api.reply('It is 300.');
  await button('Not in the source: 400 euros').click();
  await pane.idle();
  expect(pane.api.lastRequest.userText).toContain('(Supplier.md)');
});

test('the graph tells namesakes and cited nodes apart, lights a citation’s path, and stays folded', async () => {
  await pane.page.emulateMedia({ reducedMotion: 'reduce' });
  await turn('Go', [search('quokka')], 'In Germany [[Supplier.md#L1]]');
  await button('List the sources', sources()).click();
  const labels = (selector: string) => sources().locator(`li ${selector} > span`).allTextContents();
  expect(await labels('[role=link]')).toEqual(expect.arrayContaining(['Plan', 'Work/Plan', 'Home/Plan']));
  expect(await labels('.is-cited')).toEqual(['Supplier']);
  await link('Supplier').hover();
  await eventually(async () => expect(await labels('.is-lit')).toEqual(['Supplier', 'Work/Plan']));

  await button('Open the graph in a tab').click();
  await pane.page.locator('.is-tab li .is-cited').waitFor();
  await pane.page
    .locator('.is-tab')
    .getByRole('link', { name: /^Home\/Plan/ })
    .click();
  await shows('Home/Plan.md', 'A quokka for the garden.');
  await pane.page.evaluate(() => app.workspace.detachLeavesOfType('consilience-sources'));

  await button('Fold the graph').click();
  await pane.preview.restart();
  await button('Unfold the graph').waitFor();
  expect((await sources().boundingBox())!.height).toBeLessThan(40);
  await button('Unfold the graph').click();
  await sources().locator('canvas').waitFor();
});

test('an answer from search alone follows its passage too', async () => {
  const { page } = await openPreview({ files: { 'Trip.md': '# A\n\nZeppelin: open\n\n# B\n\nShip: open\n' } });
  await page.locator('.csl-pane textarea').fill('zeppelin');
  await page.keyboard.press('Enter');
  const result = page.locator('.csl-passage').getByRole('link');
  await result.waitFor();
  await page.evaluate(async () => {
    const file = app.vault.getFileByPath('Trip.md');
    await app.vault.process(file, (note: string) => `New\n\n${note}`);
    await app.vault.rename(file, 'Journey.md');
  });
  await result.click();
  expect(await page.locator('.is-flashing').textContent()).toBe('Zeppelin: open');
});
