import { toolUse } from '../support/fake-api';
import { sharedPane } from './shared-pane';

const pane = sharedPane({
  lang: 'ja',
  files: {
    '.obsidian/daily-notes.json': JSON.stringify({ format: 'M月D日(ddd)' }),
    '発想法.md': '---\n著者: 川喜田二郎\n評価: 9\n読了日: 2026-11-03\n価格（税込）: 880\n---\n',
    '整理学.md': '---\n評価: 八\n---\n',
  },
});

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
