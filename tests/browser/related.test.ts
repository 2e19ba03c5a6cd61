import { openPreview } from '../support/browser';

const BREAD =
  '# Bread\n\nFeed the sourdough starter with rye flour, and proof the dough in a banneton.\n\nMend the bicycle chain!';
const FILES = {
  'Bread.md': BREAD,
  'Loaves.md': 'My sourdough starter likes rye. The dough sticks to the banneton without flour.',
  'Cycling.md': '---\ntags: [sport]\n---\nA bicycle chain wants oil.',
  'Diary.md': '---\nprivate: true\n---\nThe sourdough starter and the bicycle chain.',
  'Lone.md': 'Zebras.',
};

test('related notes follow the note and the cursor, say why, and insert a link, with no API key', async () => {
  const { page } = await openPreview({ files: FILES });
  const view = page.locator('.csl-related');
  const shows = (text: string) => view.getByText(text).first().waitFor();
  const leads = (name: string) => view.locator('li').first().getByRole('link', { name }).waitFor();
  const open = (name: string) => page.evaluate((name) => app.workspace.openLinkText(name, ''), name);
  const editor = () => page.evaluateHandle(() => app.workspace.getMostRecentLeaf().view.editor);
  const text = async () => (await editor()).evaluate((editor) => editor.getValue());
  const moveTo = async (line: number, ch: number) =>
    (await editor()).evaluate((editor, at) => (editor.focus(), editor.setCursor(at)), { line, ch });
  const insert = (name: string) => view.getByRole('button', { name: `Insert a link to ${name}` }).click();

  await page.evaluate(() => app.commands.executeCommandById('consilience:show-related-notes'));
  await shows('Open a note');
  await open('Bread');
  await leads('Loaves');
  expect(await view.getByRole('link').allTextContents()).toEqual(['Loaves', 'Cycling']);
  expect(await view.locator('li').first().textContent()).toMatch(/Shares .*sourdough.*likes rye/);

  await moveTo(4, 23);
  await leads('Cycling');
  await insert('Cycling');
  expect(await text()).toBe(`${BREAD} [[Cycling]]`);
  await shows('Linked');
  await moveTo(0, 0);
  await insert('Loaves');
  expect(await text()).toBe(`[[Loaves]]\n${BREAD} [[Cycling]]`);

  await view.getByRole('link', { name: 'Cycling' }).click();
  await leads('Bread');
  await moveTo(1, 2);
  await insert('Bread');
  expect(await text()).toBe(`${FILES['Cycling.md']}\n[[Bread]]`);

  await open('Lone');
  await shows('No related notes yet.');
  await page.evaluate(() => app.vault.create('Zoo.md', 'Zebras graze.').then(() => {}));
  await leads('Zoo');
  await page.evaluate(() => app.vault.modify(app.vault.getFileByPath('Zoo.md'), '---\nprivate: true\n---\nZebras.'));
  await shows('No related notes yet.');
  await open('Diary');
  await shows('This note is private');
});
