import type { Page } from 'playwright-core';
import { hold, stall, text, toolUse } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const SECRET = '---\nprivate: true\n---\nthe combination is 4711\n';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const pane = sharedPane({
  files: {
    'First.md': 'alpha line\nbeta line\n',
    'Second.md': 'gamma line #roast\n',
    'Projects/会議メモ.md': 'delta line\n',
    'Safe.md': SECRET,
    'Consilience/Commands/weekly.md': 'Write my weekly review.\n',
  },
});
const { box, button, send, turn } = pane;
const sent = () => JSON.stringify(pane.api.lastRequest.body.messages);
const pills = () => pane.page.locator('.csl-composer .csl-pill').allInnerTexts();
const expectPills = (...names: string[]) => eventually(async () => expect(await pills()).toEqual(names));

type Given = { name: string; type?: string; text?: string; base64?: string; zeros?: number };
const give = (page: Page, how: 'paste' | 'drop', items: Given[] | string) =>
  page.locator('.csl-pane textarea').evaluate(
    (element, [kind, given]) => {
      const data = new DataTransfer();
      if (typeof given === 'string') data.setData('text/plain', given);
      for (const { name, type, text, base64, zeros } of typeof given === 'string' ? [] : given) {
        const bytes = base64 ? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)) : new Uint8Array(zeros ?? 0);
        data.items.add(new File([text ?? bytes], name, { type }));
      }
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(kind === 'paste' ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
    },
    [how, items] as const,
  );

test('the note and selection of the moment of sending are used, whatever is opened next', async () => {
  await pane.open('First');
  await pane.page.evaluate(() =>
    app.workspace.activeEditor.editor.setSelection({ line: 1, ch: 0 }, { line: 1, ch: 4 }),
  );
  await box().focus();
  await expectPills('First', 'First L2');
  const gate = hold();
  pane.api.reply(gate, toolUse('list'));
  pane.api.reply('Done.');
  await send('Fix this note');
  await gate.reached;
  await pane.open('Second');
  await expectPills('Second');
  gate.release();
  await pane.idle();
  const told = JSON.stringify(pane.api.lastRequest.body.messages).replace(/"tool_result".*/, '');
  expect(told).toContain('First.md');
  expect(told).not.toContain('Second.md');
  expect(await pane.thread().locator('.csl-pill').allInnerTexts()).toEqual(['First', 'First L2']);
});

test('a pill that is removed is not sent', async () => {
  await pane.open('Second');
  await button('Remove Second').click();
  await turn('Hello', 'Hi.');
  expect(sent()).not.toContain('Second.md');
});

test('naming the open note leaves it the open note, attached once', async () => {
  await pane.open('Second');
  await box().pressSequentially('@second');
  await pane.page.getByRole('option', { name: 'Second' }).click();
  await expectPills('Second');
  await turn('Shorten this note', 'Done.');
  expect(sent().match(/<\w+_note path/g)).toEqual(['<active_note path']);
});

test('Enter and Escape during a conversion send, stop and approve nothing', async () => {
  pane.api.reply(toolUse('write', { path: 'ime.md', content: 'x' }));
  await send('Write');
  await pane.card().waitFor();
  const devtools = await pane.page.context().newCDPSession(pane.page);
  for (const key of ['Enter', 'Escape']) {
    await devtools.send('Input.imeSetComposition', { text: 'かいぎ', selectionStart: 3, selectionEnd: 3 });
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key });
  }
  await devtools.send('Input.insertText', { text: '会議' });
  expect(await box().inputValue()).toBe('会議');
  expect(await box().evaluate((element) => element === document.activeElement)).toBe(true);
  expect([await pane.card().count(), await pane.page.locator('.csl-queue').count()]).toEqual([1, 0]);
  await pane.page.keyboard.press('Escape');
  await pane.thread().getByText('You stopped this turn.').waitFor();
  expect(pane.disk('ime.md')).toBeNull();
});

test('@ and [[ complete notes, folders and tags, and / completes commands', async () => {
  await pane.preview.indexed();
  const complete = async (typed: string, option: RegExp) => {
    await box().pressSequentially(typed);
    await pane.page.getByRole('option', { name: option, selected: true }).waitFor();
    await pane.page.keyboard.press('Enter');
  };
  await complete('/wee', /weekly/);
  await complete('[[会議', /会議メモ/);
  await complete('@projects', /^Projects$/);
  await complete('@#roa', /#roast/);
  expect(await box().inputValue()).toBe('/weekly [[会議メモ]] Projects/ #roast ');
  await expectPills('会議メモ', 'Projects', '#roast');
  pane.api.reply('Done.');
  await pane.page.keyboard.press('Enter');
  await pane.idle();
  expect(sent()).toContain('Write my weekly review.');
  expect(sent()).toContain('Projects/会議メモ.md');
});

test('pasted and dropped files are attached, and those that cannot be say why', async () => {
  await give(pane.page, 'paste', [{ name: 'shot.png', type: 'image/png', base64: PIXEL }]);
  await expectPills('shot.png');
  await give(pane.page, 'drop', [
    { name: 'data.csv', text: '名前,数\n' },
    { name: 'huge.txt', zeros: 2 ** 20 + 1 },
    { name: 'app.bin', zeros: 10 },
    { name: 'broken.pdf', text: 'not a PDF' },
  ]);
  await expectPills('shot.png', 'data.csv');
  for (const said of [/huge\.txt.*1 MB/, /app\.bin.*not text/, /broken\.pdf was not attached/])
    await pane.page.getByText(said).waitFor();
  await give(pane.page, 'drop', 'obsidian://open?vault=v&file=Projects%2F%E4%BC%9A%E8%AD%B0%E3%83%A1%E3%83%A2');
  await expectPills('shot.png', 'data.csv', '会議メモ');
  await turn('Look', 'Seen.');
  for (const part of ['"image/png"', '名前,数', 'Projects/会議メモ.md']) expect(sent()).toContain(part);
});

test('Enter waits for a file that is still being read, and sends nothing if one is refused', async () => {
  const dropAndEnter = (name: string, content: string) =>
    box().evaluate(
      (element, file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([file.content], file.name));
        element.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
        element.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
      },
      { name, content },
    );
  await box().fill('Sum it');
  await dropAndEnter('refused.pdf', 'not a PDF');
  await pane.page.getByText(/refused\.pdf was not attached/).waitFor();
  expect(await box().inputValue()).toBe('Sum it');
  pane.api.reply('Summed.');
  await dropAndEnter('slow.csv', '17,25');
  await pane.page.getByText('Summed.').waitFor();
  expect(sent()).toContain('17,25');
  await expectPills();
});

test('a private note dropped as a plain file stays private', async () => {
  await give(pane.page, 'drop', [{ name: 'Safe.md', text: SECRET }]);
  await pane.page.getByTitle('Safe.md is private and will not be sent').waitFor();
  await turn('Read this', 'I cannot.');
  expect(sent()).not.toContain('4711');
  await pane.thread().getByText('Private, so not sent: Safe.md').waitFor();
});

test('a message typed during work is queued, and Stop returns it to the composer', async () => {
  pane.api.reply(text('Half', stall()));
  await send('Start');
  await pane.thread().getByText('Half').waitFor();
  await send('Also this');
  await pane.page.locator('.csl-queue').getByText('Also this').waitFor();
  await box().fill('and more');
  await button('Stop').click();
  await eventually(async () => expect(await box().inputValue()).toBe('Also this\n\nand more'));
});

test('the file menu attaches its file', async () => {
  await pane.page.getByText('Second', { exact: true }).first().click({ button: 'right' });
  await pane.page.getByText('Ask Consilience').click();
  await expectPills('Second');
  await button('Remove Second').click();
});

test('typing and pasting work in a new window, and in a pane that is dragged out', async () => {
  const openers = [
    () => pane.command('open-in-window'),
    async () => {
      await pane.command('open-in-tab');
      await eventually(async () => expect(await box().count()).toBe(2));
      await pane.page.evaluate(() => void app.workspace.moveLeafToPopout(app.workspace.activeLeaf));
    },
  ];
  for (const open of openers) {
    const [popout] = await Promise.all([pane.page.waitForEvent('popup'), open()]);
    await popout.locator('.csl-pane textarea').pressSequentially('From afar');
    await give(popout, 'paste', [{ name: 'far.txt', text: 'pasted afar' }]);
    await button('Remove far.txt', popout).waitFor();
    pane.api.reply(`Heard ${openers.indexOf(open)}.`);
    await popout.keyboard.press('Enter');
    await popout
      .getByRole('log')
      .getByText(`Heard ${openers.indexOf(open)}.`)
      .waitFor();
    expect(pane.api.lastRequest.userText).toContain('From afar');
    expect(sent()).toContain('pasted afar');
    await popout.close({ runBeforeUnload: true });
    await eventually(async () =>
      expect(await pane.page.evaluate(() => app.workspace.getLeavesOfType('consilience-chat').length)).toBe(1),
    );
  }
});

test('the chat and its draft are back after a restart', async () => {
  await turn('Remember me', 'I will.');
  await box().fill('half a thought');
  await pane.preview.restart();
  await pane.thread().getByText('I will.').waitFor();
  expect(await box().inputValue()).toBe('half a thought');
});

test('a long paste becomes an attachment, which outlives a restart or else is said to be lost', async () => {
  const pasted = 'A long line. '.repeat(20_000);
  const pill = () => pane.button('Remove Pasted text');
  const shelved = () =>
    pane.page.evaluate(async () => {
      const done = (request: IDBRequest) => new Promise<any>((end) => (request.onsuccess = () => end(request.result)));
      const database = await done(indexedDB.open('consilience'));
      return done(database.transaction('draft-attachments').objectStore('draft-attachments').count());
    });
  const paste = async () => {
    await pane.page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
    await box().fill('Sum up');
    await box().press('ControlOrMeta+v');
    await pill().waitFor();
    await eventually(async () => expect(await shelved()).toBe(1));
  };
  await paste();
  await pane.preview.restart();
  await pill().waitFor();
  pane.api.reply('Long.');
  await box().press('Enter');
  await pane.idle();
  expect(JSON.stringify(pane.api.lastRequest.body.messages)).toContain(pasted.trim());
  await eventually(async () => expect(await shelved()).toBe(0));

  await paste();
  const devtools = await pane.page.context().newCDPSession(pane.page);
  await devtools.send('Storage.clearDataForOrigin', {
    origin: new URL(pane.preview.url).origin,
    storageTypes: 'indexeddb',
  });
  await pane.preview.restart();
  await pane.page.getByText('Attach them again: Pasted text').waitFor();
  expect(await box().inputValue()).toBe('Sum up');
});
