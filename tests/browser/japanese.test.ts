import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { citeWeb, text, toolUse, webSearch } from '../support/fake-api';
import { japanesePdf } from '../support/japanese-pdf';
import { edit, sharedPane } from './shared-pane';

/** With each in turn, something falls at the end of a line. */
const LENGTHS = Array.from({ length: 20 }, (_, index) => index + 1);
const NAMES = LENGTHS.slice(0, 8).map((length) => `${'名'.repeat(length)}.md`);

/** 土産 and its price, as Excel saves it in Japan. */
const expenses = (yen: number) => Buffer.concat([Buffer.from('93798e59', 'hex'), Buffer.from(`,${yen}\r\n`)]);

const pane = sharedPane({
  lang: 'ja',
  files: {
    '.obsidian/daily-notes.json': JSON.stringify({ format: 'M月D日(ddd)' }),
    '発想法.md': '---\n著者: 川喜田二郎\n評価: 9\n読了日: 2026-11-03\n価格（税込）: 880\n---\n',
    '整理学.md': '---\n評価: 八\n---\n',
    '通院.md': '---\nprivate: true\n---\n',
    '宿題.md': LENGTHS.slice(0, 8)
      .map((length) => `- [ ] ${'あ'.repeat(length + 8)} 📅 2027-01-08\n`)
      .join(''),
    '見積書.pdf': japanesePdf('合計は八万円'),
    '読書/甲.md': '一\n',
    '読書/乙.md': '二\n',
    '経費.csv': expenses(3240),
    'Handbook/開店.md': '10時に開ける。\n',
    ...Object.fromEntries(NAMES.map((name) => [name, '一\n'])),
  },
});

/** The text of each line on screen. */
const linesOf = (within: Locator) =>
  within.evaluateAll((elements) =>
    elements.flatMap((element) => {
      const lines: { bottom: number; text: string }[] = [];
      const [walker, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), document.createRange()];
      for (let node: Node | null; (node = walker.nextNode());)
        node.textContent!.split('').forEach((character, at) => {
          range.setStart(node!, at);
          range.setEnd(node!, at + 1);
          const { top, bottom, height } = range.getBoundingClientRect();
          if (top + height / 2 > (lines.at(-1)?.bottom ?? -Infinity)) lines.push({ bottom, text: '' });
          lines.at(-1)!.text += character;
        });
      return lines.map((line) => line.text.trim());
    }),
  );

test('a daily note is named in the language of the app', async () => {
  await pane.setMode('自動編集');
  await pane.turn('日誌', toolUse('append', { day: '2027-01-04', text: '電話した' }), '追記しました。');
  expect(pane.disk('1月4日(月).md')).toContain('電話した');
});

test('a narrow table keeps its titles whole, and says what it left out', async () => {
  await pane.preview.setSidebarWidth(300);
  const base = 'filters: 評価 >= 8\nviews: [{order: [著者, 読了日, 価格（税込）], summaries: {価格（税込）: Sum}}]';
  await pane.turn('本は？', toolUse('query', { base }), '1 冊です。');
  const lines = await pane.page.locator('.csl-result th').evaluateAll((cells) =>
    cells.map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }),
  );
  expect(lines).toEqual([1, 1, 1, 1]);
  expect(await pane.page.locator('.csl-result-footer').innerText()).toBe(
    '全 1 件 · 価格（税込）の合計：880 · 条件を判定できなかった 1 件を除いています',
  );
});

describe('in a narrow pane', () => {
  beforeAll(() => pane.preview.setSidebarWidth(300));

  test('no line ends in an opening bracket or begins with the punctuation after a citation', async () => {
    const url = 'https://example.com/';
    const sentences = LENGTHS.map((length) => 'あ'.repeat(length)).flatMap((words) => [
      text(
        `${words}（[[発想法.md#L2]]）。\n\n${words}[[発想法.md#L2]]、「[[発想法.md#L3]]」\n\n${words}`,
        citeWeb(url),
      ),
      text('。\n\n'),
    ]);
    await pane.turn('著者は？', [webSearch('著者', [{ url, title: '著者' }]), ...sentences]);
    const lines = await linesOf(pane.page.locator('.csl-markdown p'));
    expect(lines.length).toBeGreaterThan(3 * LENGTHS.length);
    expect(lines.filter((line) => /[（「]$|^[）」、。]/.test(line))).toEqual([]);
    expect(lines.join('')).toContain('あ（発想法）。あ発想法、「発想法」');
  });

  test('a due date stays on one line', async () => {
    await pane.turn('宿題は？', toolUse('query', { tasks: true, base: 'filters: task.open' }), '8 件です。');
    const lines = await linesOf(pane.page.locator('.csl-result-task'));
    expect(lines.filter((line) => line.includes('📅 2027-01-08'))).toHaveLength(8);
  });

  test('a button breaks between words', async () => {
    await pane.setMode('確認');
    pane.api.reply(edit('Handbook/開店.md', '10', '11'));
    await pane.send('直して');
    const always = pane.button('Handbook の編集を常に許可');
    await always.waitFor();
    expect((await linesOf(always)).at(-1)).toMatch(/許可$/);
  });

  test('the two buttons of a changed file stay side by side', async () => {
    await pane.setMode('自動編集');
    await pane.turn(
      '直して',
      NAMES.map((name) => edit(name, '一', '二')),
      '直しました。',
    );
    const gaps = await pane.page.locator('.csl-files .csl-file-head').evaluateAll((heads) =>
      heads.map((head) => {
        const [open, full] = [...head.querySelectorAll('button')].slice(-2).map((each) => each.getBoundingClientRect());
        return full!.left - open!.right;
      }),
    );
    expect(gaps.map((gap) => gap >= 0)).toEqual(NAMES.map(() => true));
  });
});

test('a call that was not allowed gives its reason, without the words that are meant for the model', async () => {
  await pane.setMode('確認');
  pane.api.reply(toolUse('read', { path: '通院.md' }), toolUse('fetch', { url: 'https://example.com/' }));
  pane.api.reply('どちらも読めませんでした。');
  await pane.send('読んで');
  await pane.button('拒否').click();
  await pane.idle();
  for (const { text: told, name } of pane.api.lastToolResults()) {
    await pane.button(name === 'read' ? /^読み取り/ : /取得/, pane.thread()).click();
    expect(await pane.thread().innerText()).not.toContain(told);
  }
  expect(await pane.thread().innerText()).toContain('非公開のため、エージェントは扱えません。');
});

test('a cited file in Shift_JIS is said to have changed only once it has', async () => {
  await pane.turn(
    '土産は？',
    toolUse('read', { path: '経費.csv', encoding: 'shift_jis' }),
    '3240 円です[[経費.csv#L1]]',
  );
  const [link, dialog] = [pane.page.locator('.csl-reply').getByRole('link'), pane.page.getByRole('dialog')];
  await link.click();
  expect(await dialog.locator('.csl-quote').innerText()).toMatch(/^経費\.csv\s+土産,3240$/);
  await pane.page.keyboard.press('Escape');

  writeFileSync(join(pane.preview.vault, '経費.csv'), expenses(500));
  await link.click();
  expect(await dialog.locator('.csl-quote').innerText()).toMatch(/変更されています[^]*土産,3240/);
  await pane.page.keyboard.press('Escape');
});

test('an address on a card shows the words that are encoded in it', async () => {
  pane.api.reply(toolUse('fetch', { url: 'https://example.com/?q=家賃は38万円%FF%E2%80%AE' }));
  await pane.send('調べて');
  await pane.card().waitFor();
  expect(await pane.card().locator('.csl-exact').allInnerTexts()).toEqual([
    `https://example.com/?q=${encodeURIComponent('家賃は38万円')}%FF%E2%80%AE`,
    'https://example.com/?q=家賃は38万円\ufffd‹U+202E›',
  ]);
});

test('a change that cannot be made has failed before the user is asked about the next', async () => {
  await pane.setMode('確認');
  pane.api.reply(edit('Handbook/開店.md', 'ない行', '新'), toolUse('append', { path: '宿題.md', text: '直した' }));
  await pane.send('直して');
  await pane.card().waitFor();
  expect(await pane.thread().innerText()).toMatch(/編集\s+Handbook\/開店\.md\s+失敗[^]*追記[^]*回答待ち/);
});

test('a card that comes back says that the same line was edited meanwhile', async () => {
  await pane.setMode('確認');
  pane.api.reply(edit('Handbook/開店.md', '10', '11'));
  await pane.send('直して');
  await pane.card().waitFor();
  expect(await pane.card().innerText()).not.toContain('同じ行');
  await pane.page.evaluate(() =>
    app.vault.modify(app.vault.getFileByPath('Handbook/開店.md'), '10時に開ける。鍵は裏口。\n'),
  );
  await pane.button('今回のみ許可').click();
  await pane.card().getByText('同じ行が編集されたため').waitFor();
  expect(pane.disk('Handbook/開店.md')).toBe('10時に開ける。鍵は裏口。\n');
});

test('a cited page of a PDF is set off from its sentence, as cited lines are', async () => {
  const reads = ['見積書.pdf', '発想法.md'].map((path) => toolUse('read', { path }));
  await pane.turn(
    '見積は？',
    reads,
    '八万円です[[見積書.pdf#page=1]]。川喜田です[[発想法.md#L2]]。[[発想法]]もどうぞ。',
  );
  const [page, lines, mention] = await pane.page
    .locator('.csl-reply')
    .getByRole('link')
    .evaluateAll((links) => links.map((link) => getComputedStyle(link).backgroundColor));
  expect([page === lines, page === mention]).toEqual([true, false]);
});

test('the files of a folder that was read are counted one by one', async () => {
  const reads = ['読書', '発想法.md', 'ない.md'].map((path) => toolUse('read', { path }));
  await pane.turn('読んで', reads, '読みました。');
  expect(await pane.thread().innerText()).toContain('4 件中 3 件を読み取りました');
});

test('a moved file can be opened from its step, and a moved folder is not offered as one', async () => {
  await pane.setMode('自動編集');
  const moves = [
    { from: '読書', to: '本' },
    { from: '整理学.md', to: '整理.md' },
  ];
  await pane.turn('改名して', toolUse('move', { moves }), '改名しました。');
  const buttonsOf = (hasText: string) =>
    pane.button('ファイルを開く', pane.page.locator('.csl-file-head', { hasText })).count();
  await pane.page.locator('.csl-file-head', { hasText: '読書 → 本' }).waitFor();
  expect([await buttonsOf('読書 → 本'), await buttonsOf('整理学.md → 整理.md')]).toEqual([0, 1]);
});
