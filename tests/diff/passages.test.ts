import { passageReverts, passagesLeft } from '../../src/diff/passages';
import { applySplices } from '../../src/diff/splice';

const BEFORE = '# Plan\n\nWe meet on Monday.\n\nNothing here.\n\n会議は月曜です。\n\nList\nDrop this line.\nEnd\n';
const AFTER = '# Plan\n\nWe meet on Friday.\n\nNothing here.\n\n会議は金曜です。\n\nList\nEnd\n';

const marked = (current: string) =>
  passagesLeft(BEFORE, AFTER, current).map(({ index, words }) => [
    index,
    ...words.map(({ start, end, text }) => `${text}>${current.slice(start, end)}`),
  ]);
const [DAY, YOUBI, LINE] = [
  [0, 'Monday>Friday'],
  [1, '月曜>金曜'],
  [2, 'Drop this line.\n>'],
];

test.each([
  ['as the change left it', AFTER, [DAY, YOUBI, LINE]],
  ['with text typed above and beside', `Mine.\n${AFTER.replace('We meet', 'We all meet')}`, [DAY, YOUBI, LINE]],
  ['with one passage taken back', AFTER.replace('Friday', 'Monday'), [YOUBI, LINE]],
  ['with the words rewritten', AFTER.replace('金曜', '土曜'), [DAY, LINE]],
  ['with the deleted line back', AFTER.replace('End', 'Drop this line.\nEnd'), [DAY, YOUBI]],
  ['undone', BEFORE, []],
  ['emptied', '', []],
])('the passages left in a note %s', (_, current, expected) => {
  expect(marked(current)).toEqual(expected);
});

test('passages are numbered alike on disk and in an editor, and their reverts give the earlier bytes', () => {
  const [before, after] = [BEFORE, AFTER].map((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  const reverts = passageReverts(before, after);
  expect(reverts).toHaveLength(passageReverts(BEFORE, AFTER).length);
  expect(applySplices(after, reverts)).toBe(before);
});

test('a reworded phrase is one mark', () => {
  const after = 'We open next Friday.';
  expect(passagesLeft('We open on Monday.', after, after)).toEqual([
    { index: 0, words: [{ start: 8, end: 19, text: 'on Monday' }] },
  ]);
});
