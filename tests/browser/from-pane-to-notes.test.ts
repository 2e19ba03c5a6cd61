import { toolUse } from '../support/fake-api';
import { edit, eventually, read, sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'Plan.md': 'Leave at nine.\n', 'Maths.md': '' } });
const opens = (path: string) =>
  eventually(async () => expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe(path));
const expand = (label: RegExp) => pane.thread().getByRole('button', { name: label }).first().click();
const replace = (path: string, renamed: string) =>
  pane.page.evaluate(
    async ([from, to]) => {
      await app.vault.rename(app.vault.getFileByPath(from), to);
      await app.vault.create(from, 'A namesake.');
    },
    [path, renamed],
  );

test('the links of steps follow a renamed note, and never open the one that took its name', async () => {
  const [learning, moved] = ['Consilience/Learnings/Tea.md', 'Consilience/Learnings/Sencha.md'];
  await pane.setMode('Auto-edit');
  const learn = toolUse('learn', { title: 'Tea', content: 'Brew tea at 70 degrees.', sources: [] });
  await pane.turn('Go', [read('Plan.md')], [edit('Plan.md', 'nine', 'ten')], [learn], 'Done.');
  await replace('Plan.md', 'Trip.md');
  await expand(/^Read/);
  await pane.page.locator('.csl-request').getByRole('link', { name: 'Trip.md' }).click();
  await opens('Trip.md');
  await pane.open('Plan');
  await pane.button('Open file').click();
  await opens('Trip.md');

  await pane.command('new-chat');
  await pane.page.locator('.csl-welcome').waitFor();
  await pane.turn('How do I brew tea?', 'At 70.');
  await expand(/^Used earlier learnings/);
  await pane.thread().getByRole('link', { name: learning }).waitFor();
  await replace(learning, moved);
  await pane.thread().getByRole('link', { name: moved }).click();
  await opens(moved);
});

test('maths is inserted and saved in the delimiters that Obsidian typesets', async () => {
  await pane.open('Maths');
  await pane.turn('Area', 'It is \\(\\pi r^2\\).');
  await pane.button('Insert at cursor').click();
  await eventually(() => expect(pane.disk('Maths.md')).toBe('It is $\\pi r^2$.'));
  await pane.button('Save as note').click();
  await eventually(() => expect(pane.disk('Area.md')).toBe('It is $\\pi r^2$.\n'));
});
