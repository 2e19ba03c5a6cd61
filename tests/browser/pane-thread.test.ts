import { openPreview } from '../support/browser';
import { hold, httpError, pace, text, thinking, toolUse } from '../support/fake-api';
import { eventually, read, sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'a.md': 'alpha\n', 'b.md': 'beta\n' } });
const { button, send, thread, turn } = pane;
const paragraphs = (label: string) => Array.from({ length: 40 }, (_, n) => `${label} ${n}\n\n`).join('');
const position = () =>
  thread().evaluate((el) => ({ top: el.scrollTop, below: el.scrollHeight - el.scrollTop - el.clientHeight }));

test('a sub-run is a chip that opens to its steps as they come, and to its cost', async () => {
  const gate = hold();
  pane.api.reply(toolUse('research', { question: 'Which letter does each note name?' }));
  pane.api.reply(read('a.md'), read('b.md'));
  pane.api.reply(text('One names alpha ', gate, '[[a.md#L1]].'));
  pane.api.reply('Alpha [[a.md#L1]].');
  await send('Look widely');
  await button('Researching').click();
  await button('Read 2 files').waitFor();
  await thread().getByText('One names alpha').waitFor();
  gate.release();
  await pane.idle();
  await button('Researched').waitFor();
  expect(await thread().locator('.csl-chip-body .csl-chip-note').last().innerText()).toContain('$');
});

test('reasoning counts its seconds, reads fold into one chip, and an idle pane animates nothing', async () => {
  const gate = hold();
  pane.api.reply(thinking('Look at both.', gate), read('a.md'), read('b.md'));
  pane.api.reply('Next.', read('a.md'), read('missing.md'));
  pane.api.reply('Done.');
  await send('Read');
  await button(/^Thinking for ([2-9]|\d\d+)s$/).waitFor();
  expect(await pane.page.evaluate(() => document.getAnimations().length)).toBeGreaterThan(0);
  gate.release();
  await pane.idle();
  await button(/^Thought for \d+s$/).click();
  await thread().getByText('Look at both.').waitFor();
  await button('Read 1 of 2 files').waitFor();
  await button('Read 2 files').click();
  expect(await thread().locator('.csl-chip .csl-chip .csl-chip-summary').allInnerTexts()).toEqual(['a.md', 'b.md']);
  await button('Read').last().click();
  await thread().locator('.csl-output').getByText('beta').waitFor();
  await eventually(async () => expect(await pane.page.evaluate(() => document.getAnimations().length)).toBe(0));
});

test('the position holds while the user is scrolled up, and follows again at the bottom', async () => {
  const [first, second] = [hold(), hold()];
  pane.api.reply(text(paragraphs('One'), first, paragraphs('Two'), second, paragraphs('Three')));
  await send('Talk');
  await thread().getByText('One 39').waitFor();
  await eventually(async () => expect((await position()).below).toBeLessThan(2));
  await thread().evaluate((element) => element.scrollTo(0, 100));
  await button('Jump to the latest').waitFor();
  first.release();
  await thread().getByText('Two 39').waitFor();
  expect((await position()).top).toBe(100);
  await thread().evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await button('Jump to the latest').waitFor({ state: 'detached' });
  second.release();
  await pane.idle();
  await eventually(async () => expect((await position()).below).toBeLessThan(2));
});

test('a long chat draws its latest turns, leaves them alone while streaming, and loads the rest on scrolling', async () => {
  for (let n = 0; n < 16; n++) await turn(`Question ${n}`, `Answer ${n}`);
  const gate = hold();
  pane.api.reply(text('Begun. ', gate, pace({ chars: 200 }), paragraphs('More').repeat(10), 'The end.'));
  await send('Go on');
  await thread().getByText('Begun.').waitFor();
  expect(await thread().getByText('Question 0').count()).toBe(0);
  await thread().evaluate((element) => {
    const observer = new MutationObserver(() => (element.dataset.redrawn = 'yes'));
    for (const old of [...element.querySelectorAll('article')].slice(0, -1)) {
      observer.observe(old, { subtree: true, childList: true, characterData: true, attributes: true });
    }
  });
  gate.release();
  await pane.page.keyboard.type('typed meanwhile');
  await pane.idle();
  expect(await pane.box().inputValue()).toBe('typed meanwhile');
  expect(await thread().getAttribute('data-redrawn')).toBeNull();
  await eventually(async () => {
    await thread().evaluate((element) => element.scrollBy(0, -1e6));
    expect(await thread().getByText('Question 0').count()).toBe(1);
  });
});

test('a failure says what to do next, keeps the message, and can be retried', async () => {
  await turn('Keep my words', httpError(401));
  expect(await pane.page.getByRole('alert').innerText()).toContain(
    'The API key was not accepted. Check the key in settings',
  );
  pane.api.reply('Better now.');
  await button('Retry').click();
  await thread().getByText('Better now.').waitFor();
  expect(pane.api.lastRequest.userText).toContain('Keep my words');
  expect(await pane.page.getByRole('alert').count()).toBe(0);
});

test('a reply can be copied, inserted and saved, and runs nothing where it lands', async () => {
  await turn('Idea: a/b?', 'Useful.\n\n```dataviewjs\nrun()\n```\n\n![x](https://example.test/x.png)');
  const isInert = (markdown: string | null) => {
    expect(markdown).toContain('Useful.');
    expect(markdown).not.toMatch(/```dataviewjs|(?<!\\)!\[x\]/);
  };
  await button('Copy reply').click();
  await eventually(async () => isInert(await pane.page.evaluate(() => navigator.clipboard.readText())));
  await pane.open('a');
  await button('Insert at cursor').click();
  isInert(await pane.page.evaluate(() => app.workspace.getMostRecentLeaf().view.editor.getValue()));
  for (const name of ['Idea a b.md', 'Idea a b 1.md']) {
    await button('Save as note').click();
    await eventually(() => isInert(pane.disk(name)));
  }
});

test('history searches, renames, exports and deletes', async () => {
  await turn('About kiwis', read('b.md'), 'They are flightless.');
  await button('Chat history').click();
  await pane.page.getByRole('searchbox', { name: 'Search chats' }).fill('flightless');
  await eventually(async () => expect(await pane.page.locator('.csl-history-row').count()).toBe(1));
  await button('Actions for About kiwis').click();
  await pane.choose('Rename');
  await pane.page.getByRole('textbox', { name: 'Chat title' }).fill('Birds');
  await pane.page.keyboard.press('Enter');
  await pane.page.locator('[aria-label="Actions for Birds"]:focus').waitFor();
  await pane.page.keyboard.press('Enter');
  await pane.choose('Export to a note');
  await eventually(() => expect(pane.disk('Birds.md')).toMatch(/About kiwis[^]*b\.md[^]*flightless/));
  await button('Actions for Birds').click();
  await pane.choose('Delete');
  await button('Delete', pane.page.getByRole('dialog')).click();
  await pane.page.getByText('No chat contains that.').waitFor();
  await pane.page.keyboard.press('Escape');
  await pane.page.getByText('Ask your notes').waitFor();
});

test('Enter opens the first match, where a very long turn keeps its earlier steps behind a button', async () => {
  const steps = Array.from({ length: 60 }, (_, n) => [text(`Step ${n}.`), toolUse('list', {})]).flat();
  await turn('About emus', steps, 'All listed.');
  await pane.command('new-chat');
  await button('Chat history').click();
  await pane.page.getByRole('searchbox').fill('emus');
  await pane.page.locator('.csl-history[aria-busy=false]').waitFor();
  await pane.page.keyboard.press('Enter');
  await pane.thread().getByText('All listed.').waitFor();
  expect(await pane.thread().getByText('Step 0.').count()).toBe(0);
  await button('Show earlier steps (21 left)').click();
  await pane.thread().getByText('Step 0.').waitFor();
});

test('the mode menu works by keyboard alone', async () => {
  await pane.box().focus();
  await pane.page.keyboard.press('Tab');
  await pane.page.keyboard.press('Enter');
  await pane.page.getByRole('menu').waitFor();
  for (const key of ['ArrowUp', 'Enter']) await pane.page.keyboard.press(key);
  await button('Permission mode: Full access').waitFor();
  await button('New chat').click();
  await button('Permission mode: Ask').waitFor();
});

test('without a model the pane says so and answers with passages that open', async () => {
  const { page } = await openPreview({ files: { 'Home.md': 'Start\n', '予定.md': '来週の会議は雨で延期\n' } });
  await page.getByText('No model is configured').waitFor();
  await page.locator('.csl-pane textarea').fill('会議');
  await page.keyboard.press('Enter');
  await page.getByRole('log').getByText('来週の会議は雨で延期').waitFor();
  await page.locator('.csl-passages').getByRole('link', { name: '予定' }).click();
  await eventually(async () => expect(await page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe('予定.md'));
});

test('the best passage is in view, however many follow it', async () => {
  const { page, indexed } = await openPreview({ viewport: { width: 1000, height: 600 } });
  await indexed();
  await page.locator('.csl-pane textarea').fill('roaster upgrade');
  await page.keyboard.press('Enter');
  await page.locator('.csl-sources').waitFor();
  await page.locator('.csl-to-latest').waitFor();
  expect((await page.locator('.csl-passage').first().boundingBox())!.y).toBeGreaterThan(0);
  expect(await page.locator('.csl-passages').innerText()).not.toContain('[[');
});
