import { stall, text, toolUse } from '../support/fake-api';
import { edit, eventually, read, sharedPane } from './shared-pane';

const ORIGINAL = '一行目\n\n会議は月曜です。\n\n最後の行\n';
const CHANGED = ORIGINAL.replace('月曜', '火曜');
const change = (path: string, rest = {}) => ({
  id: `other:0:${path}`,
  path,
  kind: 'modified',
  added: 1,
  removed: 1,
  ...rest,
});
const SYNCED_CHAT = [
  { format: 1, title: '別の端末' },
  { at: 1, type: 'user-message', id: 'u', draft: { text: '整理して', attachments: [] } },
  {
    at: 2,
    type: 'files-changed',
    turnId: 'u',
    changes: [change('g.md', { uncertain: true }), change('big.mov', { uncaptured: true })],
  },
  { at: 3, type: 'turn-ended', end: { kind: 'done' } },
];
const pane = sharedPane({
  lang: 'ja',
  files: {
    ...Object.fromEntries([...'abcdefgh'].map((name) => [`${name}.md`, ORIGINAL])),
    '.consilience/chats/synced.jsonl': SYNCED_CHAT.map((line) => `${JSON.stringify(line)}\n`).join(''),
  },
});
const { button, choose, disk, turn } = pane;

const dialog = () => pane.page.getByRole('dialog', { name: 'AI によるファイル変更を取り消しますか？' });
const listed = (name: string) => dialog().getByRole('region', { name }).getByRole('listitem').allInnerTexts();
const openMenu = (index: number) => button('このメッセージから編集または取り消す').nth(index).click();
const userWrites = (path: string, content: string) =>
  pane.page.evaluate(
    async ([name, data]) => {
      const file = app.vault.getFileByPath(name);
      await (file ? app.vault.modify(file, data) : app.vault.create(name, data));
    },
    [path, content],
  );
const changeDay = (message: string, ...paths: string[]) =>
  turn(
    message,
    paths.map(read),
    paths.map((path) => edit(path, '月曜', '火曜')),
    `${message}：完了`,
  );

beforeEach(() => pane.setMode('自動編集'));

test('one click undoes a turn, which can be redone, and one file can go back alone', async () => {
  await changeDay('曜日を変更', 'a.md', 'b.md');
  await pane.page.getByText(/^\d+s 間作業$/).waitFor();
  await pane.page.getByText('4 行を変更').waitFor();
  await button('Markdown 差分プレビュー').click();
  expect(await pane.page.locator('.csl-changes').getByRole('insertion').first().innerText()).toBe('会議は火曜です。');
  await button('元に戻す').click();
  await button('元に戻しました').waitFor();
  expect([disk('a.md'), disk('b.md')]).toEqual([ORIGINAL, ORIGINAL]);
  await button('やり直す').click();
  await button('元に戻す').waitFor();
  expect([disk('a.md'), disk('b.md')]).toEqual([CHANGED, CHANGED]);
  await button('b.md だけ戻す').click();
  await button('b.md を再適用').waitFor();
  expect([disk('a.md'), disk('b.md')]).toEqual([CHANGED, ORIGINAL]);
});

test('an overlapping edit shows both versions, and nothing is overwritten before the choice', async () => {
  await changeDay('曜日を変更', 'c.md');
  const mine = ORIGINAL.replace('月曜', '金曜');
  await userWrites('c.md', mine);
  await button('元に戻す').click();
  await dialog().waitFor();
  expect(await dialog().locator('del, ins').allInnerTexts()).toEqual(['会議は金曜です。', '会議は月曜です。']);
  expect(await button('変更を取り消す').isDisabled()).toBe(true);
  expect(disk('c.md')).toBe(mine);
  await dialog().getByLabel('復元後の内容にする').check();
  await button('変更を取り消す').click();
  await button('元に戻しました').waitFor();
  expect(disk('c.md')).toBe(ORIGINAL);
});

test('editing a message forks the chat, with its text and attachments back in the composer', async () => {
  await turn('最初', '一つ目の返信');
  await pane.open('h');
  await turn('二番目', '二つ目の返信');
  await pane.open('g');
  await openMenu(1);
  await pane.page.getByRole('menu').waitFor();
  expect(await pane.page.getByRole('menuitem').count()).toBe(2);
  await choose('このメッセージを編集して再送信');
  await button('「最初」から分岐').waitFor();
  await eventually(async () => expect(await pane.box().inputValue()).toBe('二番目'));
  expect(await pane.page.locator('.csl-composer .csl-pill').allInnerTexts()).toEqual(['h']);
  expect(await pane.thread().innerText()).not.toContain('二つ目の返信');
  await button('「最初」から分岐').click();
  await pane.thread().getByText('二つ目の返信').waitFor();
});

test('rewinding stops the work at once and leaves files, which can still be undone from further up', async () => {
  await turn('最初', '一つ目の返信');
  for (const reply of [read('d.md'), edit('d.md', '月曜', '火曜'), text('途中まで', stall())]) pane.api.reply(reply);
  await pane.send('二番目');
  await pane.thread().getByText('途中まで').waitFor();
  await openMenu(1);
  await choose('ここまでの返信を取り消す');
  await pane.thread().getByText('二番目').waitFor({ state: 'detached' });
  await eventually(async () => expect(await pane.box().inputValue()).toBe('二番目'));
  expect(disk('d.md')).toBe(CHANGED);
  await openMenu(0);
  await choose('ここまでの AI の変更を取り消す');
  await button('変更を取り消す').click();
  await eventually(() => expect(disk('d.md')).toBe(ORIGINAL));
});

test('undoing to a message lists exactly its plan, follows the files, and leaves the thread', async () => {
  await changeDay('曜日を変更', 'e.md');
  await turn('作成', toolUse('write', { path: 'made.md', content: '新規\n' }), '作成しました');
  await userWrites('mine.md', '私のノート');
  await openMenu(0);
  await choose('ここまでの AI の変更を取り消す');
  await dialog().waitFor();
  expect([await listed('復元されるファイル'), await listed('削除されるファイル')]).toEqual([['e.md'], ['made.md']]);
  await userWrites('e.md', `${CHANGED}追記\n`);
  await dialog().getByText('その後の編集は残ります').waitFor();
  await button('変更を取り消す').click();
  await dialog().waitFor({ state: 'detached' });
  expect(['e.md', 'made.md', 'mine.md'].map(disk)).toEqual([`${ORIGINAL}追記\n`, null, '私のノート']);
  await eventually(async () => expect(await button('元に戻しました').count()).toBe(2));
});

test('undoing in a new chat asks first, and does nothing when cancelled', async () => {
  await turn('最初', '一つ目の返信');
  await changeDay('曜日を変更', 'f.md');
  for (const answer of ['キャンセル', '変更を取り消す']) {
    expect(disk('f.md')).toBe(CHANGED);
    await openMenu(1);
    await choose('新しいチャットで AI の変更を取り消す');
    await button(answer, dialog()).click();
    await dialog().waitFor({ state: 'detached' });
  }
  await button('「最初」から分岐').waitFor();
  expect(disk('f.md')).toBe(ORIGINAL);
  expect(await pane.page.locator('.csl-turn').count()).toBe(1);
  await eventually(async () => expect(await pane.box().inputValue()).toBe('曜日を変更'));
});

test('changes from another device offer no undo, and doubtful ones are named', async () => {
  await button('チャット履歴').click();
  await button('別の端末').click();
  await pane.page.getByText('このデバイスにチェックポイントなし').waitFor();
  await pane.page.getByText('復元できません').getByText('big.mov').waitFor();
  await pane.page.getByRole('group', { name: 'AI 以外による変更' }).getByText('g.md').waitFor();
  await openMenu(0);
  await pane.page.getByRole('menu').waitFor();
  expect([await button('元に戻す').count(), await pane.page.getByRole('menuitem').count()]).toEqual([0, 2]);
});

test.each([0, 1])('a rewound turn keeps its card, with undo and redo, after %i other turns', async (earlier) => {
  const path = `rewound ${earlier}.md`;
  await userWrites(path, ORIGINAL);
  if (earlier) await turn('最初', '一つ目の返信');
  await changeDay('変更', path);
  await openMenu(earlier);
  await choose('ここまでの返信を取り消す');
  await pane.thread().getByText('取り消した返信による変更').waitFor();
  await turn('その後', 'その後の返信');
  await button('元に戻す').click();
  await button('元に戻しました').waitFor();
  expect(disk(path)).toBe(ORIGINAL);
  await button('やり直す').click();
  await button('元に戻す').waitFor();
  expect(disk(path)).toBe(CHANGED);
});

test('each clash has its own choice, the rest is undone, and the card says that a part was kept', async () => {
  const note = (day: string, budget: string, place: string) =>
    `会議は${day}です。\n\n予算は${budget}円。\n\n場所は${place}です。\n`;
  await userWrites('plan.md', note('月曜', '500', '東京'));
  await turn(
    '変更',
    read('plan.md'),
    toolUse('write', { path: 'plan.md', content: note('火曜', '900', '京都') }),
    '完了',
  );
  await userWrites('plan.md', note('金曜', '900', '奈良'));
  await button('元に戻す').click();
  const clash = (n: number) => dialog().getByRole('radiogroup', { name: `plan.md：変更 ${n}` });
  await clash(1).getByLabel('編集後の内容を残す').check();
  expect(await button('変更を取り消す').isDisabled()).toBe(true);
  await clash(2).getByLabel('復元後の内容にする').check();
  await button('変更を取り消す').click();
  await pane.thread().getByText('一部を保持').waitFor();
  expect(disk('plan.md')).toBe(note('金曜', '500', '東京'));
  expect([await button('元に戻しました').count(), await button('元に戻す').count()]).toEqual([0, 1]);
});

test('removing a note that the user wrote in is called deleting, and goes to the trash', async () => {
  await turn('作成', toolUse('write', { path: 'draft.md', content: '下書き\n' }), '作成しました');
  await userWrites('draft.md', '下書き\n私の文\n');
  await button('元に戻す').click();
  await dialog().getByLabel('削除する（ゴミ箱に移動）').check();
  expect(await dialog().getByRole('radio').count()).toBe(2);
  await button('変更を取り消す').click();
  await button('元に戻しました').waitFor();
  expect([disk('draft.md'), disk('.trash/draft.md')]).toEqual([null, '下書き\n私の文\n']);
  // The note is gone, so its row must not say that it was restored.
  expect(await pane.page.locator('.csl-changed-file .csl-tag').allInnerTexts()).toEqual(['取り消し済み']);
});

test('one choice answers for every conflict', async () => {
  const paths = ['one.md', 'two.md'];
  for (const path of paths) await userWrites(path, ORIGINAL);
  await changeDay('曜日を変更', ...paths);
  for (const path of paths) await userWrites(path, ORIGINAL.replace('月曜', '金曜'));
  await button('元に戻す').click();
  await dialog().getByRole('radiogroup', { name: '以下の 2 件すべて' }).getByLabel('復元後の内容にする').check();
  await button('変更を取り消す').click();
  await button('元に戻しました').waitFor();
  expect(paths.map(disk)).toEqual([ORIGINAL, ORIGINAL]);
});

test('the change card marks a note that was replaced unread', async () => {
  await userWrites('unread.md', ORIGINAL);
  await turn('作成', toolUse('write', { path: 'unread.md', content: '新規\n' }), '作成しました');
  await pane.page.locator('.csl-changes').getByText('未読の内容を置換').waitFor();
});

test('files that a command did not name are listed unticked, and stay undoable', async () => {
  const unnamed = ['x1.md', 'x2.md', 'x3.md'];
  const command = `echo x > named.md; node -e "for (const n of [1, 2, 3]) fs.writeFileSync('x' + n + '.md', 'x')"`;
  await Promise.all([turn('実行', toolUse('shell', { command }), '実行：完了'), button('今回のみ許可').click()]);
  const apart = pane.thread().getByRole('group', { name: 'AI 以外による変更' });
  await eventually(async () => expect(await apart.locator('.csl-changed-path').allInnerTexts()).toEqual(unnamed));
  await button('元に戻す').click();
  await dialog().waitFor();
  expect(await dialog().getByRole('checkbox', { checked: false }).count()).toBe(4);
  await dialog().getByRole('checkbox', { name: 'x2.md' }).check();
  await eventually(async () =>
    expect((await listed('削除されるファイル')).map((row) => row.split(' ')[0])).toEqual(['named.md', 'x2.md']),
  );
  await button('変更を取り消す').click();
  await pane.thread().getByText('一部のみ取り消し済み').waitFor();
  expect(['named.md', ...unnamed].map(disk)).toEqual([null, 'x', null, 'x']);
  await button('元に戻す').click();
  await dialog().getByLabel('すべて選択').check();
  await button('変更を取り消す').click();
  await button('元に戻しました').waitFor();
  expect(unnamed.map(disk)).toEqual([null, null, null]);
});
