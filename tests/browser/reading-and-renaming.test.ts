import { eventually, read, sharedPane } from './shared-pane';

const pane = sharedPane({
  files: {
    'Trip.md': '---\ntags: [travel]\n---\n# Trip\n\nStatus: open\n\nThe airship leaves at **9:40**.\n\nPack light.\n',
    'Index.md': 'See [[Trip]].\n',
  },
});
const row = (path: string) => pane.page.locator(`[data-path="${path}"]`);
const citation = () => pane.page.locator('.csl-reply').last().getByRole('link').first();
const highlighted = (view: string, words: string) =>
  eventually(async () =>
    expect((await pane.page.locator(`${view} .is-flashing:visible`).allTextContents()).join('').trim()).toBe(words),
  );

test('a citation is highlighted in reading view, and still after the user renames the note and the app quits', async () => {
  await pane.turn('When?', [read('Trip.md')], 'At 9:40 [[Trip.md#L8]]');
  await row('Index.md').click();
  await pane.page.keyboard.press('ControlOrMeta+e');
  await pane.page.locator('.markdown-reading-view', { hasText: 'See' }).waitFor();
  await citation().click();
  await highlighted('.markdown-reading-view', 'The airship leaves at 9:40.');
  expect(await pane.page.locator('.metadata-container:visible > *').allTextContents()).toEqual(['tags', 'travel']);

  await row('Trip.md').click({ button: 'right' });
  await pane.choose('Rename…');
  await pane.page.getByLabel('New name').fill('旅行');
  await pane.page.keyboard.press('Enter');
  await pane.button('Just once').click();
  await eventually(() => expect([pane.disk('Trip.md'), pane.disk('Index.md')]).toEqual([null, 'See [[旅行]].\n']));
  await row('Index.md').click();
  await citation().click();
  await highlighted('.markdown-reading-view', 'The airship leaves at 9:40.');

  await pane.page.evaluate(() => {
    app.plugins.plugins.consilience.onunload = () => localStorage.setItem('unloaded', 'yes');
  });
  await pane.preview.restart();
  expect(await pane.page.evaluate(() => localStorage.getItem('unloaded'))).toBeNull();
  await citation().click();
  await highlighted('.markdown-source-view', 'The airship leaves at **9:40**.');
  expect(await pane.page.evaluate(() => app.workspace.getActiveFile().path)).toBe('旅行.md');
});
