import { hold, httpError, stop, text } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const NOTE = 'Before.\n\nThe shop opens in May.\n\nAfter.\n';
const SELECTED = 'The shop opens in May.\n';
const pane = sharedPane({ lang: 'ja', files: { 'Other.md': 'other\n', 'Draft.md': NOTE } });
const field = () => pane.page.getByPlaceholder('どのように変更しますか？');
const form = () => pane.page.locator('.csl-edit');
const value = () => pane.page.evaluate(() => app.workspace.getLeavesOfType('markdown')[0].view.editor.getValue());
const insert = (words: string, line: number, ch: number) =>
  pane.page.evaluate((at) => app.workspace.getLeavesOfType('markdown')[0].view.editor.replaceRange(at.words, at), {
    words,
    line,
    ch,
  });

let notes = 0;
async function select() {
  const path = `Note ${notes++}.md`;
  await pane.page.evaluate(async ([name, note]) => void (await app.vault.create(name, note)), [path, NOTE]);
  await pane.open(path);
  await pane.page.evaluate(() => {
    const { editor } = app.workspace.getLeavesOfType('markdown')[0].view;
    editor.setSelection({ line: 2, ch: 0 }, { line: 3, ch: 0 });
  });
  return path;
}

async function instruct() {
  await pane.command('edit-selection');
  await field().fill('日本語に翻訳');
  await field().press('Enter');
}

test('a selection is translated while the user types elsewhere, and one undo takes it back', async () => {
  const path = await select();
  const gate = hold();
  pane.api.reply(text('<think>Japanese, then.</think>', '店は', gate, '5月に開店します。'));
  await instruct();
  await form().getByText('店は').waitFor();
  await insert('Typed. ', 0, 0);
  gate.release();
  await pane.button('適用').waitFor();
  expect(await value()).toBe(`Typed. ${NOTE}`);
  expect(await pane.page.locator('.cm-content del').count()).toBeGreaterThan(0);
  await pane.button('適用').click();

  const translated = 'Typed. Before.\n\n店は5月に開店します。\n\nAfter.\n';
  await eventually(() => expect(pane.disk(path)).toBe(translated));
  expect(pane.api.lastRequest.userText).toContain(`<selection>${SELECTED}</selection>`);
  expect(pane.api.lastRequest.toolNames).toEqual([]);
  await pane.page.keyboard.press('ControlOrMeta+z');
  expect(await value()).toBe(`Typed. ${NOTE}`);
});

test('the field takes the focus and ignores keys that belong to the input method', async () => {
  await select();
  await pane.command('edit-selection');
  await eventually(async () => expect(await field().evaluate((input) => input.matches(':focus'))).toBe(true));
  await pane.page.keyboard.insertText('ほんやく');
  for (const key of ['Enter', 'Escape']) await field().dispatchEvent('keydown', { key, isComposing: true });
  expect(await form().locator('.csl-edit-new').count()).toBe(0);
  await field().press('Escape');
  await form().waitFor({ state: 'detached' });
  expect(await value()).toBe(NOTE);
});

test('a result that adds a script and a remote embed says so, and can be rejected', async () => {
  await select();
  pane.api.reply('`$= dv.span(1)` ![](https://example.com/a.png)');
  await instruct();
  await form().getByText('実行する可能性のあるコード').waitFor();
  await form().getByText('Web から読み込まれる').waitFor();
  await pane.button('破棄').click();
  expect(await value()).toBe(NOTE);
});

test('typing inside the selection withdraws the proposal', async () => {
  await select();
  pane.api.reply('店');
  await instruct();
  await pane.button('適用').waitFor();
  await insert('new ', 2, 4);
  await form().getByText('テキストが変更されました').waitFor();
  expect(await pane.button('適用').count()).toBe(0);
});

test('a failure or a cut reply offers nothing and keeps the instruction', async () => {
  await select();
  pane.api.reply(httpError(401));
  pane.api.reply(text('店は'), stop('max_tokens'));
  await instruct();
  await form().getByText('API キーが受け付けられませんでした').waitFor();
  await field().press('Enter');
  await form().getByText('途中で切れた').waitFor();
  expect(await pane.button('適用').count()).toBe(0);
});

test('opening another note ends the request', async () => {
  await select();
  pane.api.reply(text('店は', hold(), '。'));
  await instruct();
  await form().getByText('店は').waitFor();
  await pane.open('Other.md');
  await pane.api.lastRequest.closed;
  expect(await form().count()).toBe(0);
});

test('an instruction that is typed straight after the command goes into the field', async () => {
  await select();
  await pane.page.evaluate(async () => {
    app.workspace.getLeavesOfType('markdown')[0].view.editor.focus();
    app.commands.run('consilience:edit-selection');
    // A key comes in a task of its own, at the earliest the next one.
    await new Promise((next) => setTimeout(next));
    document.execCommand('insertText', false, '短く');
  });
  expect([await field().inputValue(), await value()]).toEqual(['短く', NOTE]);
});

test('an instruction outlives a look at another note, a rename and a restart, but not Escape', async () => {
  const editAgain = async () => {
    await pane.page.evaluate(() =>
      app.workspace.getLeavesOfType('markdown')[0].view.editor.setSelection({ line: 0, ch: 0 }, { line: 0, ch: 6 }),
    );
    await pane.command('edit-selection');
  };
  await pane.open('Draft.md');
  await editAgain();
  await field().fill('もっと丁寧に');
  await pane.open('Other.md');
  await form().waitFor({ state: 'detached' });
  await pane.page.evaluate(() => app.vault.rename(app.vault.getFileByPath('Draft.md'), 'Renamed.md'));
  await pane.preview.restart();
  await pane.open('Renamed.md');
  await editAgain();
  await eventually(async () => expect(await field().inputValue()).toBe('もっと丁寧に'));
  await field().press('Escape');
  expect(await pane.page.evaluate(() => JSON.stringify(localStorage))).not.toContain('もっと丁寧に');
  await editAgain();
  expect(await field().inputValue()).toBe('');
});

test('a private note is refused at once, and keeps its selection', async () => {
  await select();
  await insert('---\nprivate: true\n---\n', 0, 0);
  await pane.command('edit-selection');
  await pane.page.locator('.notice').getByText('非公開').waitFor();
  await form().waitFor({ state: 'detached' });
  expect(await pane.page.evaluate(() => app.workspace.getLeavesOfType('markdown')[0].view.editor.getSelection())).toBe(
    SELECTED,
  );
});

test('asking again after a failure sends nothing of a note that has moved into a private folder', async () => {
  const path = await select();
  pane.api.reply(httpError(401));
  await instruct();
  await form().getByText('API キーが受け付けられませんでした').waitFor();
  const sent = pane.api.requests.length;
  await pane.page.evaluate(async (name) => {
    await (await app.plugins.plugins.consilience.services()).settings.update({ privateFolders: ['Diary'] });
    await app.vault.createFolder('Diary');
    await app.vault.rename(app.vault.getFileByPath(name), `Diary/${name}`);
  }, path);
  await field().press('Enter');
  await form().getByText('非公開').waitFor();
  expect(pane.api.requests).toHaveLength(sent);
  expect(await field().inputValue()).toBe('日本語に翻訳');
});

test('a note that turns private is not sent, even before it is saved', async () => {
  await select();
  const sent = pane.api.requests.length;
  await pane.command('edit-selection');
  await field().fill('翻訳');
  await insert('---\nprivate: true\n---\n', 0, 0);
  await field().press('Enter');
  await form().getByText('非公開').waitFor();
  expect(pane.api.requests).toHaveLength(sent);
});
