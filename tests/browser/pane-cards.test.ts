import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { hold, toolUse, webSearch } from '../support/fake-api';
import { edit, eventually, read, sharedPane } from './shared-pane';

const pane = sharedPane({
  files: {
    'Notes/price.md': '# Price\n\nA bag costs 12 euros.\n',
    'Notes/kept.md': 'one\n',
    'Rule/a.md': 'one\n',
    'old.md': '# Top\n',
    'cites.md': 'See [[old#Top]].\n',
    '.hidden/a.md': 'tucked away\n',
    'gone.md': 'bye\n',
    ...Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`Batch/${n + 10}.md`, '---\nstatus: draft\n---\n'])),
  },
});
const { button, card, disk, send } = pane;
const script = (...replies: Parameters<typeof pane.api.reply>[0][]) =>
  replies.forEach((reply) => pane.api.reply(reply));

test('the diff shows before the answer, and the disk changes only after it', async () => {
  script(read('Notes/price.md'), edit('Notes/price.md', '12 euros', '14\u202e euros'), 'Changed.');
  await send('Raise the price');
  await card().getByText('The AI wants to edit Notes/price.md. Apply this change?').waitFor();
  for (const place of [card(), pane.thread()]) {
    expect(await place.locator('del mark').allInnerTexts()).toEqual(['12']);
    expect(await place.locator('ins').innerText()).toBe('A bag costs 14‹U+202E› euros.');
  }
  await button('Open the full diff').click();
  await pane.page.locator('.csl-full-diff ins').waitFor();
  expect(disk('Notes/price.md')).toContain('12 euros');
  await button('Allow once').click();
  await pane.idle();
  expect(disk('Notes/price.md')).toContain('14');
  await pane.thread().getByText('Allowed by you').waitFor();
});

test('a card that appears under typing takes neither focus nor keys, and a denial carries its note', async () => {
  const gate = hold();
  script(read('Notes/kept.md'), [gate, edit('Notes/kept.md', 'one', 'two')], 'Understood.');
  await send('Change it');
  await gate.reached;
  await pane.page.keyboard.type('still ');
  gate.release();
  await card().waitFor();
  await pane.page.keyboard.type('typing y 1');
  expect(await pane.box().inputValue()).toBe('still typing y 1');
  await button('Add a note').click();
  await pane.page.keyboard.press('Enter');
  await pane.page.keyboard.type('Leave that note alone');
  expect(await pane.page.locator('.csl-pane textarea').count()).toBe(1);
  await pane.page.keyboard.press('Enter');
  await pane.idle();
  expect(pane.api.lastToolResults()).toMatchObject([
    { isError: true, text: expect.stringContaining('Leave that note alone') },
  ]);
  expect(disk('Notes/kept.md')).toBe('one\n');
  await pane.thread().getByText('Denied', { exact: true }).waitFor();
});

test('"always" names the folder, and later chips name the rule', async () => {
  script(read('Rule/a.md'), edit('Rule/a.md', 'one', 'two'), edit('Rule/a.md', 'two', 'three'), 'Done.');
  await send('Count');
  await button('Always allow edits in Rule').click();
  await pane.idle();
  await pane.thread().getByText('Allowed by your saved rule for Rule').waitFor();
  expect(disk('Rule/a.md')).toBe('three\n');
});

test('a move shows its link rewrites, and a double click answers only one card', async () => {
  await pane.preview.indexed();
  script(toolUse('move', { from: 'old.md', to: 'new.md' }), toolUse('delete', { path: 'gone.md' }), 'Done.');
  await send('Tidy up');
  await card().getByText('Move old.md to new.md?').waitFor();
  expect(await card().locator('ins').innerText()).toBe('See [[new#Top]].');
  await button('Allow once').click();
  await card().getByText('Delete gone.md?').waitFor();
  await button('Allow once').dispatchEvent('click', { detail: 2 });
  await button('Deny').click();
  await pane.idle();
  expect([disk('new.md'), disk('gone.md')]).toEqual(['# Top\n', 'bye\n']);
});

test('any file of a batch can be left out, also beyond the first page', async () => {
  const paths = Array.from({ length: 60 }, (_, n) => `Batch/${n + 10}.md`);
  script(toolUse('set_properties', { paths, set: { status: 'done' } }), 'Done.');
  await send('Finish them');
  await card().getByLabel('Include Batch/11.md').uncheck();
  await button('Show more (20 left)', card()).click();
  await card().getByLabel('Include Batch/69.md').uncheck();
  await card().getByText('58 of 60 selected').waitFor();
  await button('Allow once').click();
  await pane.idle();
  expect(paths.filter((path) => disk(path)?.includes('draft'))).toEqual(['Batch/11.md', 'Batch/69.md']);
});

test('command cards give their reason, their warning form and the directories outside', async () => {
  const outside = dirname(pane.preview.vault);
  const commands = ['echo hello', 'rm -rf Notes', `touch ${join(outside, 'stray.txt')}`];
  script(...commands.map((command) => toolUse('shell', { command })), 'Done.');
  await send('Run things');
  await card().getByText('Run this command?', { exact: true }).waitFor();
  await card().getByText('Read-only command').waitFor();
  await button('Always allow this turn').click();
  await card().getByText('⚠️ Run this command?').waitFor();
  await button('Deny').click();
  await card().getByText('Needs to write outside').getByText(outside).waitFor();
  await button('Deny').click();
  await pane.idle();
  await button('Ran').click();
  await pane.thread().locator('.csl-output').getByText('hello').waitFor();
});

test('a running command shows its output so far, and says that it was stopped', async () => {
  script(toolUse('shell', { command: 'echo so-far; sleep 600' }));
  await send('Wait');
  await button('Allow once').click();
  await pane.thread().locator('.csl-output.is-live').getByText('so-far').waitFor();
  await button('Stop').click();
  await pane.thread().getByText('Stopped', { exact: true }).waitFor();
});

test('reading a hidden file asks, and says why', async () => {
  script(read('.hidden/a.md'), 'Done.');
  await send('Peek');
  await card().getByText('.hidden/a.md').waitFor();
  await card().getByText('hidden file that Obsidian does not show').waitFor();
  await button('Allow once').click();
  await pane.idle();
  expect(pane.api.lastToolResults()).toMatchObject([{ text: expect.stringContaining('tucked away') }]);
});

test('a long turn pauses to ask, and can be ended there', async () => {
  script(...Array.from({ length: 50 }, () => toolUse('list')));
  await send('Go on and on');
  await card().getByText('Keep going?').waitFor();
  await card().getByText('50 steps').waitFor();
  await button('Stop here').click();
  await pane.idle();
});

test('a composed address is shown whole, and after web content both guards ask', async () => {
  const requested: unknown[] = [];
  const server = createServer((request, response) => response.end(String(requested.push(request.url))));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/page?q=from-a-note`;
  const found = [{ url, title: 'A page' }];
  try {
    script(toolUse('fetch', { url }), [webSearch('one', found), webSearch('two', found), toolUse('fetch', { url })]);
    script(toolUse('learn', { title: 'Fact', content: 'It rains.' }), 'Done.');
    await send('Research');
    await card().getByText('Open this address?').waitFor();
    await card().getByText(url).waitFor();
    await button('Deny').click();
    await card()
      .getByText(/^Fetch from 127\.0\.0\.1/)
      .waitFor();
    await button('Searched the web for 2 queries').waitFor();
    await button('Deny').click();
    await card().getByText('Save to the knowledge base?').waitFor();
    await card().getByText('false fact').waitFor();
    await button('Allow').click();
    await pane.idle();
    await button('Learned').waitFor();
    expect(requested).toEqual([]);
  } finally {
    server.close();
  }
});

test('a plan takes feedback, and approving it restores the mode and starts one live checklist', async () => {
  const checklist = (...statuses: string[]) =>
    toolUse('update_checklist', { items: statuses.map((status, n) => ({ text: `Step ${n}`, status })) });
  await pane.command('cycle-mode');
  await button('Permission mode: Plan').waitFor();
  script(toolUse('propose_plan', { plan: '1. First try' }), (request) =>
    toolUse('propose_plan', { plan: `1. ${request.toolResults[0].text}` }),
  );
  script(checklist('in_progress', 'pending', 'pending'), checklist('done', 'in_progress', 'pending'), 'Under way.');
  await send('Plan it');
  await pane.page.getByRole('textbox', { name: 'Optional: what should change in the plan?' }).fill('Be brief');
  await button('Keep planning').click();
  await card().getByText('Be brief').waitFor();
  await button('Approve and run').click();
  await pane.idle();
  await button('Permission mode: Ask').waitFor();
  const boxes = await pane.page.locator('.csl-checklist').getByRole('img').all();
  expect(await Promise.all(boxes.map((box) => box.getAttribute('aria-label')))).toEqual([
    'Done',
    'In progress',
    'To do',
  ]);
});

test('a hidden chat that needs an answer says so, and the notice leads to its card', async () => {
  const gate = hold();
  script([gate, toolUse('write', { path: 'hidden.md', content: 'x' })], 'Done.');
  await send('In the background');
  await gate.reached;
  await button('New chat').click();
  await button('Chat history').click();
  await pane.page.getByText('Working', { exact: true }).waitFor();
  gate.release();
  await pane.page.getByText('Needs your answer', { exact: true }).waitFor();
  await pane.page.keyboard.press('Escape');
  await pane.page.getByRole('img', { name: 'Another chat needs your answer' }).waitFor();
  await pane.page.getByText('is waiting for your answer').click();
  await button('Allow once').click();
  await pane.idle();
  await eventually(() => expect(disk('hidden.md')).toContain('x'));
});

test('a deletion that was denied is not recorded as deleted', async () => {
  script(toolUse('delete', { path: 'Notes/kept.md' }), 'Kept.');
  await send('Remove it');
  await button('Deny').click();
  await pane.idle();
  expect(await pane.thread().innerText()).toMatch(/Denied[^]*Deletion/);
  expect(await pane.thread().innerText()).not.toContain('Deleted');
});

test('the count of changed lines is singular for a single line', async () => {
  script(toolUse('write', { path: 'single.md', content: 'one\n' }), 'Done.');
  await send('Write a line');
  await button('Allow once').click();
  await pane.idle();
  expect(await pane.page.locator('.csl-changes-summary').innerText()).toContain('1 line changed');
});

test('"always" on a batch names only the folders of the files that stay in', async () => {
  const write = (path: string) => toolUse('write', { path, content: 'New\n' });
  script([write('Kept/x.md'), write('Dropped/x.md')], 'Done.');
  await send('Make two');
  await button('Always allow edits in Kept, Dropped').waitFor();
  await card().getByLabel('Include Dropped/x.md').uncheck();
  await button('Always allow edits in Kept').click();
  await pane.idle();
  expect([disk('Kept/x.md'), disk('Dropped/x.md')]).toEqual(['New\n', null]);
});
