import { toolUse } from '../support/fake-api';
import { edit, eventually, sharedPane } from './shared-pane';

const ESSAY = Array.from({ length: 12 }, (_, n) => `Paragraph ${n} is a draft.`).join('\n\n');
const pane = sharedPane({
  files: {
    'Essay.md': ESSAY,
    'Index.md': '[[Essay]] [[Trip]]\n',
    'Trip.md': 'Kyoto\n',
    'Old/a.md': '',
    'Old/b.md': '',
    'Plan.md': '# Budget\n\nTen.\n\n# Calls\n\nCall Anna.\n',
    'Tea.md': 'Hot.\n',
    'Cha.md': 'Green.\n',
  },
});
const checkbox = (name: string | RegExp) => pane.card().getByRole('checkbox', { name, exact: true });

test('files, hunks and moves are ticked on one card, which keeps them and leaves room for the thread', async () => {
  pane.api.reply(
    toolUse('write', { path: 'Essay.md', content: ESSAY.replaceAll('a draft', 'final') }),
    toolUse('move', { from: 'Essay.md', to: 'Done/Final.md' }),
    edit('Trip.md', 'Kyoto', 'Nara'),
    toolUse('move', { from: 'Trip.md', to: 'Nara.md' }),
  );
  pane.api.reply('Done.');
  await pane.send('Tidy');
  await pane.card().getByText('The AI wants to change 2 files.').waitFor();
  await pane.page.locator('.csl-pane').evaluate((element) => (element.style.width = '300px'));
  const heightOf = async (selector: string) => (await pane.page.locator(selector).first().boundingBox())!.height;
  expect(await heightOf('.csl-dock')).toBeLessThan(0.7 * (await heightOf('.csl-pane')));
  expect(await heightOf('.csl-chip .csl-file-body')).toBeLessThan(100);

  await checkbox('Change 2').uncheck();
  await checkbox(/Trip\.md/).uncheck();
  await pane.button('Chat history').click();
  await pane.button('Back to the chat').click();
  expect([await checkbox('Change 2').isChecked(), await checkbox(/Trip\.md/).isChecked()]).toEqual([false, false]);
  await eventually(async () => expect(await pane.card().textContent()).toContain('[[Final]] [[Trip]]'));
  await pane.button('Add a note').click();
  await pane.card().getByRole('textbox').fill('Keep the second');
  await pane.button('Allow once').click();
  await pane.idle();
  expect(['Done/Final.md', 'Trip.md', 'Index.md'].map(pane.disk)).toEqual([
    ESSAY.replaceAll('a draft', 'final').replace('1 is final', '1 is a draft'),
    'Kyoto\n',
    '[[Final]] [[Trip]]\n',
  ]);
  expect(JSON.stringify(pane.api.requests.at(-1)!.body.messages)).toContain('Keep the second');
});

test('the cards of a new file and of a folder say what happens, and nothing ticked cannot be allowed', async () => {
  pane.api.reply(toolUse('write', { path: 'New.md', content: 'Hello\n' }));
  pane.api.reply(toolUse('delete', { path: 'Old' }));
  pane.api.reply('Done.');
  await pane.send('Go');
  await pane.card().getByText('This creates a new file.').waitFor();
  await checkbox(/New\.md/).uncheck();
  await eventually(async () => expect(await pane.button('Allow once').isDisabled()).toBe(true));
  await pane.button('Deny').click();
  await pane.card().getByText('Files in this folder: 2').waitFor();
  expect(await pane.card().textContent()).toContain('b.md');
  await pane.button('Deny').click();
  await pane.idle();
});

test('an edit can be allowed without the new note that the rest of its row needs', async () => {
  pane.api.reply(
    toolUse('extract', { path: 'Plan.md', heading: 'Budget', to: 'Money.md' }),
    edit('Plan.md', 'Anna', 'Zed'),
  );
  pane.api.reply('Done.');
  await pane.send('Go');
  await checkbox(/Money\.md/).uncheck();
  await pane.card().getByText('Only part of this will be done').waitFor();
  expect(await checkbox('Change 1 (will not be done)').isChecked()).toBe(true);
  expect(await pane.card().textContent()).not.toContain('Link update');
  await pane.button('Allow once').click();
  await pane.idle();
  expect(['Plan.md', 'Money.md'].map(pane.disk)).toEqual(['# Budget\n\nTen.\n\n# Calls\n\nCall Zed.\n', null]);
});

test('a merge can be unticked and ticked again', async () => {
  pane.api.reply(edit('Tea.md', 'Hot', 'Warm'), toolUse('merge', { path: 'Cha.md', into: 'Tea.md' }));
  pane.api.reply('Done.');
  await pane.send('Go');
  await checkbox(/Cha\.md/).uncheck();
  await pane.card().getByText('Only part of this will be done').waitFor();
  await checkbox(/Cha\.md/).check();
  await pane.button('Allow once').click();
  await pane.idle();
  expect(['Tea.md', 'Cha.md'].map(pane.disk)).toEqual([expect.stringMatching(/Warm[^]*Green/), null]);
});
