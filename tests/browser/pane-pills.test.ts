/** A pill says what its file is now, and nothing of a private one is sent. */
import { httpError } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const MARK = '---\nprivate: true\n---\n';
const pane = sharedPane({
  files: { 'Divorce.md': `${MARK}words\n`, 'Diary/Monday.md': 'words\n', '.obsidian/app.json': '{}' },
});
const { box, button, turn } = pane;
const sent = () => JSON.stringify(pane.api.lastRequest.body);
const pills = () => pane.page.locator('.csl-composer .csl-pill');
const expectPills = (...names: string[]) =>
  eventually(async () => expect(await pills().allInnerTexts()).toEqual(names));
const expectLocks = (count: number) =>
  eventually(async () => expect(await pills().getByTitle('is private and will not be sent').count()).toBe(count));
const create = (path: string) => pane.page.evaluate(async (name) => void (await app.vault.create(name, 'words')), path);
const rename = (from: string, to: string) =>
  pane.page.evaluate(([a, b]) => app.vault.rename(app.vault.getAbstractFileByPath(a), b), [from, to]);
const markPrivate = (path: string) =>
  pane.page.evaluate(([name, mark]) => app.vault.modify(app.vault.getFileByPath(name), mark), [path, MARK]);
const setPrivateFolders = (privateFolders: string[]) =>
  pane.page.evaluate(async (change) => (await app.plugins.plugins.consilience.services()).settings.update(change), {
    privateFolders,
  });
const pick = async (name: string) => {
  await box().pressSequentially(`Read @${name.slice(0, 5)}`);
  await pane.page.getByRole('option', { name }).first().click();
};

test('a pill follows its file, in the composer and in the thread, and says when it is deleted', async () => {
  await create('Sketch.md');
  await pick('Sketch');
  await rename('Sketch.md', 'Essay.md');
  await create('Sketch.md');
  await expectPills('Essay');
  await pane.open('Essay');
  await pane.page.getByTitle('Open note: Essay.md').waitFor();
  await expectPills('Essay');
  await turn('Go', 'Fine.');
  await rename('Essay.md', 'Book.md');
  await pane.thread().getByRole('link', { name: 'Book' }).waitFor();

  await pick('Book');
  await pane.page.evaluate(() => app.vault.trash(app.vault.getFileByPath('Book.md'), false));
  await expectPills('Book (deleted)');
  await pane.thread().getByText('Essay (deleted)').waitFor();
});

test('the lock follows the mark as it is typed, the private folders, the excluded files and a move', async () => {
  await create('Health.md');
  await pane.open('Health');
  await expectPills('Health');
  const write = (value: string) =>
    pane.page.evaluate((all) => app.workspace.getLeavesOfType('markdown')[0].view.editor.setValue(all), value);
  const exclude = (filters: string[]) =>
    pane.page.evaluate(
      (all) => app.vault.adapter.write('.obsidian/app.json', JSON.stringify({ userIgnoreFilters: all })),
      filters,
    );
  const steps: [() => Promise<unknown>, number][] = [
    [() => write(`${MARK}words`), 1],
    [() => write('words'), 0],
    [() => exclude(['Health.md']), 1],
    [() => exclude([]), 0],
    [() => setPrivateFolders(['Diary']).then(() => pane.open('Monday')), 1],
    [() => setPrivateFolders([]), 0],
    [() => pane.open('Health').then(() => setPrivateFolders(['Diary'])), 0],
    [() => rename('Health.md', 'Diary/Health.md'), 1],
  ];
  for (const [step, locks] of steps) {
    await step();
    await expectLocks(locks);
  }
});

test('the name of a private note that was picked is not sent, nor saved where the model could read it', async () => {
  await pick('Divorce');
  await expectLocks(1);
  pane.api.reply('Fine.');
  await box().press('Enter');
  await pane.idle();
  expect(sent()).not.toContain('Divorce');
  await button('Save as note').click();
  await eventually(() => expect(pane.disk('Read (name withheld).md')).toBe('Fine.\n'));
  await button('Chat history').click();
  await button('Actions for Read [[Divorce]]').click();
  await pane.choose('Export to a note');
  await eventually(() => expect(pane.disk('Read (name withheld) 1.md')).toContain('Read (name withheld)'));
});

test('nor is it when the note turns private later, with its pill removed and after a restart', async () => {
  await create('Lawsuit.md');
  await pick('Lawsuit');
  await button('Remove Lawsuit').click();
  await pane.preview.restart();
  await markPrivate('Lawsuit.md');
  pane.api.reply('Fine.');
  await box().press('Enter');
  await pane.idle();
  expect(sent()).toContain('Read (name withheld)');
  expect(sent()).not.toContain('Lawsuit');
});

test('nor when it has been deleted for good, and so cannot be judged', async () => {
  await create('Affair.md');
  await pick('Affair');
  await markPrivate('Affair.md');
  await pane.page.evaluate(() => app.vault.delete(app.vault.getFileByPath('Affair.md')));
  await expectPills('Affair (deleted)');
  pane.api.reply('Fine.');
  await box().press('Enter');
  await pane.idle();
  expect(sent()).not.toContain('Affair');
});

test('nor when it turns private between a refused request and Retry', async () => {
  await create('Therapy.md');
  await pick('Therapy');
  pane.api.reply(httpError(401));
  await box().press('Enter');
  await pane.idle();
  await markPrivate('Therapy.md');
  pane.api.reply('Fine.');
  await button('Retry').click();
  await pane.thread().getByText('Fine.').waitFor();
  expect(sent()).not.toContain('Therapy');
});
