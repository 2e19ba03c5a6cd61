import { hold } from '../support/fake-api';
import { edit, eventually, sharedPane } from './shared-pane';

const STEPS = 6;
const note = (step: number, end = '\n') => ['Mine: ', '', `Step ${step}.`, '', '会議は月曜です。', ''].join(end);
const PACES = [90, 170, 350];
const pane = sharedPane({
  files: {
    ...Object.fromEntries(
      [...PACES, 'undo', 'card', 'clash', 'cursor', 'tabs', 'behind'].map((name) => [`${name}.md`, note(0)]),
    ),
    ...Object.fromEntries(['exact', 'typed'].map((name) => [`${name}.md`, `\uFEFF${note(0, '\r\n')}`])),
  },
});
const { button, disk } = pane;

const shown = (): Promise<string[]> =>
  pane.page.evaluate(() => app.workspace.getLeavesOfType('markdown').map(({ view }) => view.editor.getValue()));
const step = (path: string, to: number) => edit(path, `Step ${to - 1}.`, `Step ${to}.`);
const typedInto = (text: string, typed: string) => text.replace('Mine: ', `Mine: ${typed}`);
const undo = () => button('Undo').last().dispatchEvent('click');
const undone = () => pane.thread().getByText('Undone', { exact: true }).first().waitFor();

async function focusFirstLine() {
  await pane.page.locator('.cm-content:visible').click();
  await pane.page.keyboard.press('Control+Home');
  await pane.page.keyboard.press('End');
}

/** Types at that pace until `work` is done, and returns what it typed. */
async function typeDuring(delay: number, work: () => Promise<unknown>) {
  let [typed, busy] = ['', true];
  const done = work().finally(() => (busy = false));
  done.catch(() => {});
  while (busy) {
    const key = 'the quick brown fox '[typed.length % 20];
    await pane.page.keyboard.press(key, { delay });
    typed += key;
  }
  await done;
  return typed;
}

async function editUnderTyping(path: string, delay: number) {
  const gate = hold();
  pane.api.reply(gate, step(path, 1));
  for (let to = 2; to <= STEPS; to++)
    pane.api.reply(({ toolResults }) => {
      results.push([toolResults[0].isError && toolResults[0].text, disk(path).includes(`Step ${to - 1}.`)]);
      return [step(path, to)];
    });
  pane.api.reply('Done.');
  const results: unknown[][] = [];
  await pane.setMode('Auto-edit');
  await pane.send('Go');
  await focusFirstLine();
  const typed = await typeDuring(delay, async () => (await gate.reached, gate.release(), pane.idle()));
  // No step failed, and each was on disk by the time that it was reported.
  expect(results).toEqual(Array(STEPS - 1).fill([false, true]));
  return typed;
}

test.each(PACES)('typing at %i ms a key and the edits both land, and undo takes back only the edits', async (delay) => {
  const path = `${delay}.md`;
  await pane.open(path);
  const typed = await editUnderTyping(path, delay);
  expect(await shown()).toEqual([typedInto(note(STEPS), typed)]);
  await undo();
  await undone();
  expect([disk(path), ...(await shown())]).toEqual(Array(2).fill(typedInto(note(0), typed)));
});

test('typing and an undo both land', async () => {
  await pane.open('undo.md');
  await pane.setMode('Auto-edit');
  await pane.turn('Go', step('undo.md', 1), 'Done.');
  await focusFirstLine();
  const typed = await typeDuring(90, () => undo().then(undone));
  expect(await shown()).toEqual([typedInto(note(0), typed)]);
  await eventually(() => expect(disk('undo.md')).toBe(typedInto(note(0), typed)));
});

async function typeWhileCardWaits(path: string, type: () => Promise<void>) {
  await pane.open(path);
  await pane.setMode('Ask');
  pane.api.reply(step(path, 1));
  pane.api.reply('Done.');
  await pane.send('Go');
  await pane.card().waitFor();
  await focusFirstLine();
  await type();
  await button('Allow once').click();
}

test('what is typed elsewhere while a card waits stays, and is no part of the change', async () => {
  await typeWhileCardWaits('card.md', () => pane.page.keyboard.type('hello'));
  await pane.idle();
  expect(disk('card.md')).toBe(typedInto(note(1), 'hello'));
  expect(await pane.thread().locator('.csl-changes-head').textContent()).toContain('2 lines changed +1 −1');
  await undo();
  await undone();
  expect(disk('card.md')).toBe(typedInto(note(0), 'hello'));
});

test('what is typed in the very words to be changed is shown on a new card', async () => {
  await typeWhileCardWaits('clash.md', async () => {
    for (const key of ['ArrowDown', 'ArrowDown', 'End', 'ArrowLeft', '7']) await pane.page.keyboard.press(key);
  });
  await pane.card().getByText('Step 07.').waitFor();
  await button('Deny').click();
  await pane.idle();
  expect(pane.api.lastToolResults()).toMatchObject([{ isError: true }]);
  expect(disk('clash.md')).toBe(note(0).replace('0', '07'));
});

test("a selection between two changes stays, and the editor's own undo takes both back", async () => {
  await pane.open('cursor.md');
  await pane.page.evaluate(() =>
    app.workspace.activeEditor.editor.setSelection({ line: 2, ch: 0 }, { line: 2, ch: 4 }),
  );
  await pane.setMode('Auto-edit');
  await pane.turn('Go', edit('cursor.md', note(0), `Top\n${note(0).replace('月曜', '火曜')}`), 'Done.');
  const selected = () => app.workspace.getLeavesOfType('markdown')[0].view.editor.getSelection();
  expect(await pane.page.evaluate(selected)).toBe('Step');
  await focusFirstLine();
  await pane.page.keyboard.press('Control+z');
  expect(await shown()).toEqual([note(0)]);
});

test('an open note keeps its CRLF and byte order mark through an edit and its undo', async () => {
  await pane.open('exact.md');
  await pane.setMode('Auto-edit');
  await pane.turn('Go', step('exact.md', 1), 'Done.');
  expect([disk('exact.md'), ...(await shown())]).toEqual([`\uFEFF${note(1, '\r\n')}`, note(1)]);
  await undo();
  await undone();
  expect([disk('exact.md'), ...(await shown())]).toEqual([`\uFEFF${note(0, '\r\n')}`, note(0)]);
});

test('typing in a note with CRLF and a byte order mark lands too', async () => {
  await pane.open('typed.md');
  const typed = await editUnderTyping('typed.md', 350);
  expect(await shown()).toEqual([typedInto(note(STEPS), typed)]);
});

const openTab = (path: string) =>
  pane.page.evaluate((name) => app.workspace.getLeaf('tab').openFile(app.vault.getFileByPath(name)), path);

test('a note in two tabs ends the same in both', async () => {
  await pane.open('tabs.md');
  await openTab('tabs.md');
  const text = typedInto(note(STEPS), await editUnderTyping('tabs.md', 90));
  await eventually(async () => expect([disk('tabs.md'), ...(await shown())]).toEqual([text, text, text]));
});

test('a tab in the background is changed with its unsaved typing', async () => {
  await pane.open('behind.md');
  await pane.setMode('Auto-edit');
  await focusFirstLine();
  await pane.page.keyboard.type('hello');
  await openTab('card.md');
  await pane.turn('Go', step('behind.md', 1), 'Done.');
  expect([disk('behind.md'), (await shown())[0]]).toEqual(Array(2).fill(typedInto(note(1), 'hello')));
});
