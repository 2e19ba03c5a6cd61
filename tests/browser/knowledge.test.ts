import { toolUse } from '../support/fake-api';
import { japanesePdf } from '../support/japanese-pdf';
import { sharedPane } from './shared-pane';

const pane = sharedPane({
  files: {
    '資料.pdf': japanesePdf('表紙', '', '予算会議は金曜日'),
    'broken.pdf': 'not a PDF',
    'Plan.md': 'See [[資料.pdf]].',
  },
});

test('a Japanese PDF that needs character maps is found by page, and unreadable pages are reported', async () => {
  await pane.turn('Search', [toolUse('search', { query: '会議' })], 'Friday.');
  expect(pane.api.lastToolResults()[0]?.text).toMatch(
    /\[\[資料\.pdf#page=3\]\]\n\t予算会議は金曜日[^]*Plan\.md\]\] - related[^]*could not be read.*資料\.pdf, broken\.pdf/,
  );
});

test('a learning reaches a new chat after a restart', async () => {
  await pane.turn('Remember', [toolUse('learn', { title: 'Coffee', content: 'The user drinks decaf.' })], 'Noted.');
  expect(pane.disk('Consilience/Learnings/Coffee.md')).toContain('The user drinks decaf.');
  await pane.preview.restart();
  await pane.page.locator('.csl-header').getByRole('button').last().click();
  await pane.page.locator('.csl-welcome').waitFor();
  await pane.turn('Which coffee should I order?', 'Decaf.');
  expect(pane.api.lastRequest.body.messages).toHaveLength(1);
  expect(JSON.stringify(pane.api.lastRequest.body.messages)).toContain('The user drinks decaf.');
});
