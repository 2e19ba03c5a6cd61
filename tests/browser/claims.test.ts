import { toolUse } from '../support/fake-api';
import { eventually, read, sharedPane } from './shared-pane';

const FOLDER = 'Consilience/Learnings';
const PLANTED =
  '---\ncreated: 2026-12-01\nsources:\n  - https://news.example/a\n  - "[[Lost]]"\nunverified:\n  - news.example\n---\nThe bank opens at nine.\n';
const pane = sharedPane({
  files: {
    'Flat.md':
      '# 2026\n\n家賃は８万５千円。更新は3月1日。\n\nThe agent said "no pets, no piano".\n\nDeposit: 170,000\n',
    'Secret.md': 'The code is 4711.\n',
    [`${FOLDER}/Bank.md`]: PLANTED,
  },
});
const marks = () => pane.thread().locator('.csl-unsourced');
const labels = () => marks().evaluateAll((all) => all.map((mark) => mark.getAttribute('aria-label')));
const change = (path: string, from: string, to: string) =>
  pane.page.evaluate(
    ([path, from, to]) => app.vault.process(app.vault.getFileByPath(path)!, (text) => text.replace(from, to)),
    [path, from, to] as const,
  );

test('only what the cited lines lack is marked, at no request, and one click asks about it', async () => {
  const reply = [
    'The rent is 85,000 yen, renewed on 1 March 2026 [[Flat.md#L3]]. **The deposit is ¥170,000 [[Flat.md#L3]].** I count 12 more.',
    '- The agent said "no pets, no guitar". [[Flat.md#L5]]\n- Unread: 99 [[Secret.md#L1]]',
    '| Item | Sum | Source |\n|---|---|---|\n| Rent | 85,000 | [[Flat.md#L3]] |\n| Deposit | 180,000 | [[Flat.md#L7]] |',
  ].join('\n\n');
  await pane.turn('What does the flat cost?', [read('Flat.md')], reply);
  const expected = ['¥170,000', '"no pets, no guitar"', '180,000'].map((item) => `Not in the source: ${item}`);
  await eventually(async () => expect(await labels()).toEqual(expected));
  expect(pane.api.requests).toHaveLength(2);
  expect(await pane.thread().locator('.csl-reply').textContent()).not.toMatch(/Not in the source|\uFDD1|\*/);

  await pane.box().fill('my draft');
  pane.api.reply('It stands on line 7: ¥170,000 [[Flat.md#L7]].');
  await marks().first().dblclick();
  await pane.idle();
  expect(pane.api.requests).toHaveLength(3);
  expect(JSON.stringify(pane.api.lastRequest.body.messages.at(-1))).toMatch(/¥170,000.*\[\[Flat\.md#L3\]\]/);
  expect(await pane.box().inputValue()).toBe('my draft');

  await change('Flat.md', 'Deposit: 170,000', 'Deposit: 180,000');
  await pane.preview.restart();
  await eventually(async () => expect(await labels()).toEqual(expected));
});

test('the click sends nothing about a source that has turned private', async () => {
  await pane.turn('Code?', [read('Secret.md')], 'It is 4712 [[Secret.md#L1]].');
  await change('Secret.md', 'The', '---\nprivate: true\n---\nThe');
  const sent = pane.api.requests.length;
  await marks().click();
  await pane.page.getByText('The source is now private').waitFor();
  expect(pane.api.requests).toHaveLength(sent);
});

test('the view flags learnings as their sources change, and confirms and deletes them undoably', async () => {
  const learn = toolUse('learn', { title: 'Rent', content: 'The rent is 85,000 yen.', sources: ['Flat.md#L3'] });
  await pane.turn('Remember', [learn], 'Noted.');
  await pane.command('show-learnings');
  const view = pane.page.locator('.csl-learnings');
  const [rent, bank] = [view.getByRole('region', { name: 'Rent' }), view.getByRole('region', { name: 'Bank' })];
  await view.getByText('To review: 1 of 2').waitFor();
  await bank.getByText('Lost (gone)').waitFor();
  await change('Flat.md', '８万５千', '９万');
  await rent.getByText('Its source passage has changed').waitFor();

  await pane.button('Confirm', rent).click();
  await view.getByText('To review: 1 of 2').waitFor();
  await pane.button('Confirm', bank).click();
  await bank.getByText('Unverified').waitFor({ state: 'detached' });
  expect(pane.disk(`${FOLDER}/Bank.md`)).not.toContain('unverified');
  await pane.button('Undo', bank).click();
  await bank.getByText('Unverified').waitFor();
  expect(pane.disk(`${FOLDER}/Bank.md`)).toBe(PLANTED);

  await pane.button('Delete', bank).click();
  await bank.getByText('Deleted').waitFor();
  expect(pane.disk(`${FOLDER}/Bank.md`)).toBeNull();
  await pane.page.keyboard.press('Enter');
  await bank.getByText('Unverified').waitFor();
  expect(pane.disk(`${FOLDER}/Bank.md`)).toBe(PLANTED);

  await view.getByRole('searchbox').fill('ＹＥＮ');
  await bank.waitFor({ state: 'detached' });
  await rent.getByRole('link', { name: 'Flat' }).click();
  await eventually(async () =>
    expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe('Flat.md'),
  );
});
