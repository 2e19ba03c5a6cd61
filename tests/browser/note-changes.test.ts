import { stall, text, toolUse } from '../support/fake-api';
import { edit, eventually, sharedPane } from './shared-pane';

const pane = sharedPane({
  files: {
    'Plan.md': 'Meet on Monday.\n\nBring the beans.\n',
    'Index.md': '[[Plan]]\n',
    'a.md': 'one\n',
    'b.md': 'one\n',
  },
});
const { button, disk, turn } = pane;
const undoDialog = () => pane.page.getByRole('dialog', { name: "Undo the AI's file changes?" });

async function newChat(mode: string) {
  await pane.command('new-chat');
  await pane.page.locator('.csl-welcome').waitFor();
  await pane.setMode(mode);
}

test("a note's changes show across chats and renames, each with its diff, its chat and undo", async () => {
  await pane.setMode('Auto-edit');
  await turn('Move the meeting', edit('Plan.md', 'Monday', 'Tuesday'), 'Done.');
  await newChat('Auto-edit');
  await turn('File the plan', toolUse('move', { from: 'Plan.md', to: 'Work/Agenda.md' }), 'Done.');
  await pane.page.evaluate(() => app.vault.rename(app.vault.getFileByPath('Work/Agenda.md'), 'Work/Final.md'));
  await pane.thread().getByRole('link', { name: 'Work/Final.md' }).click();
  await pane.thread().getByText('Then: Plan.md → Work/Agenda.md').waitFor();
  await eventually(async () =>
    expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe('Work/Final.md'),
  );

  await pane.command('note-changes');
  const dialog = pane.page.getByRole('dialog', { name: 'AI changes to Final.md' });
  const edited = dialog.getByRole('region', { name: 'Move the meeting' });
  await edited.getByText('Tuesday').waitFor();
  expect(await dialog.locator('.csl-changes-title').allInnerTexts()).toEqual(['File the plan', 'Move the meeting']);
  await button('Revert', edited).click();
  await edited.getByText('Reverted').waitFor();
  expect(disk('Work/Final.md')).toContain('Monday');
  await button('Move the meeting', edited).click();
  await button('Undone').waitFor();

  await pane.command('show-history');
  await pane.page.getByRole('listitem').filter({ hasText: 'File the plan' }).getByText('Files changed: 2').waitFor();
  await pane.page.getByRole('listitem').filter({ hasText: 'Move the meeting' }).getByText('Changes undone').waitFor();
  await pane.command('open-chat');
});

test('undoing an old turn asks before it stops the one that runs', async () => {
  await pane.setMode('Auto-edit');
  await turn('Translate', edit('a.md', 'one', 'uno'), 'Done.');
  pane.api.reply(text('Thinking it over', stall()));
  await pane.send('Next');
  await pane.thread().getByText('Thinking it over').waitFor();
  await button('Undo').click();
  await undoDialog().getByText('The agent is still working in “Translate”').waitFor();
  await button('Cancel').click();
  expect([disk('a.md'), await button('Stop').count()]).toEqual(['uno\n', 1]);
  await button('Undo').click();
  await button('Undo changes').click();
  await button('Undone').waitFor();
  expect([disk('a.md'), await button('Stop').count()]).toEqual(['one\n', 0]);
});

test("an undo says which chat's command it waits for, and the wait can be cancelled", async () => {
  await pane.setMode('Auto-edit');
  await turn('Count', edit('b.md', 'one', 'two'), 'Done.');
  await newChat('Full access');
  pane.api.reply(toolUse('shell', { command: 'touch started; until [ -e go.md ]; do sleep 0.05; done' }));
  pane.api.reply('Done.');
  await pane.send('Long job');
  await eventually(() => expect(disk('started')).toBe(''));
  await pane.command('show-history');
  await button('Count').click();
  const waits = undoDialog().getByText('A command or tool is running in “Long job”');
  await button('Undo').click();
  await waits.waitFor();
  await button('Cancel').click();
  await button('Undo').click();
  await waits.waitFor();
  expect(disk('b.md')).toBe('two\n');
  await pane.page.evaluate(() => app.vault.create('go.md', '').then(() => {}));
  await button('Undone').waitFor();
  await undoDialog().waitFor({ state: 'detached' });
  expect(disk('b.md')).toBe('one\n');
});

test('reverting or reapplying one note of an extract or a merge does the same to the other', async () => {
  const notes = { 'Trip.md': '# Trip\n\n## Costs\nTrains are 900 yen.\n', 'Packing.md': 'A coat.\n' };
  const onDisk = () => ['Trip.md', 'Costs.md', 'Packing.md'].map(disk);
  await pane.page.evaluate(async (files) => {
    for (const [path, content] of Object.entries(files)) await app.vault.create(path, content);
  }, notes);
  const before = onDisk();
  await pane.setMode('Auto-edit');
  await turn('Split', toolUse('extract', { path: 'Trip.md', heading: 'Costs', to: 'Costs.md' }), 'Split.');
  const extracted = onDisk();
  await button('Revert Costs.md').click();
  await eventually(() => expect(onDisk()).toEqual(before));
  await button('Reapply Trip.md').click();
  await eventually(() => expect(onDisk()).toEqual(extracted));

  await Promise.all([
    turn('Join', toolUse('merge', { path: 'Packing.md', into: 'Trip.md' }), 'Joined.'),
    button('Allow once').click(),
  ]);
  expect(disk('Packing.md')).toBeNull();
  await pane.open('Trip.md');
  await pane.command('note-changes');
  const dialog = pane.page.getByRole('dialog', { name: 'AI changes to Trip.md' });
  await button('Revert', dialog).first().click();
  await eventually(() => expect(onDisk()).toEqual(extracted));
  await pane.page.keyboard.press('Escape');
});
