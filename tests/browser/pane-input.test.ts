/** What the user typed or chose belongs to the chat, whatever becomes of the pane. */
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stall, text, toolUse } from '../support/fake-api';
import { edit, eventually, sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'One.md': 'one\n', 'Two.md': 'two\n' } });
const { box, button, card, send, turn } = pane;
const sent = () => JSON.stringify(pane.api.lastRequest.body.messages);
const expectPills = (...names: string[]) =>
  eventually(async () => expect(await pane.page.locator('.csl-composer .csl-pill').allInnerTexts()).toEqual(names));
const expectDrafts = (...drafts: string[]) =>
  eventually(async () =>
    expect(await box().evaluateAll((all) => all.map((one) => (one as HTMLTextAreaElement).value))).toEqual(drafts),
  );
const newChat = () => button('New chat').first().click();
const visitHistory = async () => {
  await button('Chat history').click();
  await button('Back to the chat').click();
};
const openChat = async (title: string) => {
  await button('Chat history').first().click();
  await button(title, pane.page.locator('.csl-history')).first().click();
  await pane.page.locator('.csl-title').getByText(title).first().waitFor();
};
const fromMenu = async (entry: string) => {
  await pane.page.locator('.csl-user').first().hover();
  await button('Edit or rewind from this message').first().click();
  await pane.choose(entry);
};
const openNew = async (path: string) => {
  await pane.page.evaluate(async (name) => void (await app.vault.create(name, 'words of the note')), path);
  await pane.open(path);
};
const rename = (from: string, to: string) =>
  pane.page.evaluate(([a, b]) => app.fileManager.renameFile(app.vault.getAbstractFileByPath(a), b), [from, to]);
const closeTab = () =>
  pane.page.evaluate(() =>
    app.workspace
      .getLeavesOfType('consilience-chat')
      .find((leaf: any) => leaf.getRoot() === app.workspace.rootSplit)
      .detach(),
  );

test('a removal lasts through History, a rename, sending, another chat and a restart', async () => {
  await openNew('Left.md');
  await button('Remove Left').click();
  await visitHistory();
  await rename('Left.md', 'Right.md');
  await turn('Leave it out', 'Fine.');
  await newChat();
  await expectPills('Right');
  await openChat('Leave it out');
  await pane.preview.restart();
  await pane.thread().getByText('Fine.').waitFor();
  await pane.open('One');
  await expectPills('One');
  await pane.open('Right');
  await turn('Still out', 'Yes.');
  expect(sent()).not.toMatch(/Left|Right|words of the note/);
});

test('a removal lasts when another program renames the note', async () => {
  await openNew('Local.md');
  await button('Remove Local').click();
  await turn('Before the sync', 'Fine.');
  renameSync(join(pane.preview.vault, 'Local.md'), join(pane.preview.vault, 'Synced.md'));
  await pane.page.waitForFunction(() => app.vault.getFileByPath('Synced.md'));
  await pane.open('One');
  await expectPills('One');
  await pane.open('Synced');
  await turn('After the sync', 'Fine.');
  expect(sent()).not.toMatch(/Synced|words of the note/);
});

test('a file that is still being read when the chat is left goes to that chat', async () => {
  await turn('With a file', 'Fine.');
  await box().evaluate((element) => {
    const data = new DataTransfer();
    data.items.add(new File(['1,2'], 'slow.csv'));
    element.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer: data }));
    document.querySelector<HTMLElement>('.csl-header > button')?.click();
  });
  await pane.page.locator('.csl-welcome').waitFor();
  await openChat('With a file');
  await expectPills('slow.csv');
});

test('a removed note stays out of a message that is sent in the middle of its rename', async () => {
  await openNew('Before.md');
  await button('Remove Before').click();
  await box().fill('At that moment');
  pane.api.reply('Fine.');
  await box().evaluate((element) => {
    const renamed = app.vault.on('rename', () => {
      app.vault.offref(renamed);
      const enter = () => element.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
      queueMicrotask(() => queueMicrotask(enter));
    });
  });
  await rename('Before.md', 'After.md');
  await pane.idle();
  expect(sent()).not.toMatch(/Before|After|words of the note/);
});

test.each(['Edit and resend this message', 'Rewind replies to here'])(
  '“%s” adds no open note to a message that had none',
  async (entry) => {
    await pane.open('One');
    await button('Remove One').click();
    await turn('Without a note', 'Fine.');
    await pane.open('Two');
    await expectPills('Two');
    await fromMenu(entry);
    await expectDrafts('Without a note');
    await expectPills();
    await turn('Without a note, again', 'Fine.');
    await expectPills('Two');
    await pane.open('One');
    await turn('And once more', 'Fine.');
    expect(sent()).not.toMatch(/One\.md|Two\.md/);
  },
);

test.each([
  ['Edit and resend this message', 'Forked message'],
  ['Rewind replies to here', 'Rewound message'],
])('“%s” on a first message leaves the draft of New chat alone', async (entry, message) => {
  await turn(message, 'Fine.');
  await newChat();
  await box().fill('For later');
  await openChat(message);
  await fromMenu(entry);
  await expectDrafts(message);
  await box().fill(`${message}, edited`);
  await newChat();
  await expectDrafts('For later');
  await pane.preview.restart();
  await expectDrafts('For later');
  await openChat(message);
  await expectDrafts(`${message}, edited`);
});

test('Plan stays with the unsent draft of a new chat, through another chat and a restart', async () => {
  const badge = (mode: string) => button(`Permission mode: ${mode}`).waitFor();
  await turn('Another chat', 'Fine.');
  await newChat();
  await pane.setMode('Plan');
  await pane.preview.restart();
  await badge('Plan');
  await box().fill('Think it over');
  await openChat('Another chat');
  await badge('Ask');
  await newChat();
  await expectDrafts('Think it over');
  await badge('Plan');
  await box().fill('');
  await newChat();
  await badge('Ask');
});

test('a rewound message joins the draft of its own chat', async () => {
  await turn('First thought', 'Fine.');
  await box().fill('Second thought');
  await fromMenu('Rewind replies to here');
  await expectDrafts('First thought\n\nSecond thought');
});

test('stopping a chat that is out of sight returns its queue to that chat', async () => {
  pane.api.reply(text('Half', stall()));
  await send('Long job');
  await pane.thread().getByText('Half').waitFor();
  await send('Queued');
  await box().fill('Typed');
  await newChat();
  await box().fill('Elsewhere');
  await pane.command('stop');
  await openChat('Long job');
  await expectDrafts('Queued\n\nTyped');
  await newChat();
  await expectDrafts('Elsewhere');
});

test('two panes on one chat show one draft, and two new chats keep theirs apart', async () => {
  await turn('Shared', 'Fine.');
  await pane.command('open-in-tab');
  await expectDrafts('', '');
  await box().first().fill('Half');
  await box().last().press('End');
  await box().last().pressSequentially(' and half');
  await expectDrafts('Half and half', 'Half and half');
  for (const each of await button('New chat').all()) await each.click();
  await box().first().fill('In the tab');
  await box().last().fill('In the sidebar');
  await expectDrafts('In the tab', 'In the sidebar');
  await closeTab();
  await turn('In the sidebar', 'Fine.');
  await newChat();
  await expectDrafts('In the tab');
});

test('a card is as it was left, in any pane, and its answer follows what it shows', async () => {
  pane.api.reply(edit('One.md', 'one', 'uno'), edit('Two.md', 'two', 'dos'));
  await send('Translate both');
  const tick = () => card().getByRole('checkbox', { name: /Two\.md/ });
  const note = () => card().getByRole('textbox');
  await tick().uncheck();
  await button('Add a note').click();
  await pane.page.keyboard.type('Two is a name');
  await visitHistory();
  await newChat();
  await openChat('Translate both');
  expect(await box().evaluate((element) => element.matches(':focus'))).toBe(true);
  await pane.command('open-in-tab');
  await expectDrafts('', '');
  expect([await tick().first().isChecked(), await note().first().inputValue()]).toEqual([false, 'Two is a name']);
  await closeTab();
  pane.api.reply('Done.');
  await button('Allow once').click();
  await pane.idle();
  expect([pane.disk('One.md'), pane.disk('Two.md')]).toEqual(['uno\n', 'two\n']);
  expect(sent()).toContain('Two is a name');
  await expectDrafts('');
});

test.each([
  ['Stop', () => button('Stop').click()],
  ['a restart', () => pane.preview.restart()],
])('what was typed on a plan returns to the composer after %s', async (_, end) => {
  await pane.setMode('Plan');
  pane.api.reply(toolUse('propose_plan', { plan: '1. Tidy' }));
  await send('Make a plan');
  await card().getByRole('textbox').fill('Start with the inbox');
  await box().fill('Also');
  await visitHistory();
  expect(await card().getByRole('textbox').inputValue()).toBe('Start with the inbox');
  await end();
  await expectDrafts('Start with the inbox\n\nAlso');
});

test.each([
  ['the first message', false],
  ['a later message', true],
])('%s of a chat that cannot be saved is in the composer after a restart', async (_, hasFile) => {
  await turn('Saved', 'Fine.');
  if (!hasFile) await newChat();
  const folder = join(pane.preview.vault, '.consilience/chats');
  renameSync(folder, `${folder}.away`);
  writeFileSync(folder, '');
  await turn('Not saved', 'Heard.');
  await pane.page.getByText('This chat cannot be saved').waitFor();
  await expectDrafts('');
  await pane.preview.restart();
  rmSync(folder);
  renameSync(`${folder}.away`, folder);
  if (hasFile) await openChat('Saved');
  await expectDrafts('Not saved');
});

test('a message in a fork that never got its file is in the composer after a restart', async () => {
  await turn('Origin', 'Fine.');
  const folder = join(pane.preview.vault, '.consilience/chats');
  renameSync(folder, `${folder}.away`);
  writeFileSync(folder, '');
  await fromMenu('Edit and resend this message');
  await expectDrafts('Origin');
  await turn('Forked', 'Heard.');
  await pane.preview.restart();
  rmSync(folder);
  renameSync(`${folder}.away`, folder);
  await expectDrafts('Forked');
});

test('drafts that version 0.1 stored open whole', async () => {
  await turn('An old chat', 'Fine.');
  await pane.page.evaluate(() => {
    const { chatId } = app.workspace.getLeavesOfType('consilience-chat')[0].view.getState();
    const returned = [{ kind: 'note', path: 'One.md', active: true }];
    const attached = [
      { kind: 'selection', path: 'One.md', text: 'one', lines: [1, 1] },
      { kind: 'text', name: 'a.csv', text: '1,2' },
    ];
    app.saveLocalStorage('consilience-new-chats', null);
    app.saveLocalStorage(`consilience-draft-${chatId}`, { version: 1, text: 'Of the chat', attachments: returned });
    app.saveLocalStorage('consilience-draft-new', { version: 1, text: 'Of New chat', attachments: attached });
  });
  await pane.preview.restart();
  await pane.open('Two');
  await expectDrafts('Of the chat');
  await expectPills('One');
  await newChat();
  await expectDrafts('Of New chat');
  await expectPills('Two', 'One L1', 'a.csv');
});
