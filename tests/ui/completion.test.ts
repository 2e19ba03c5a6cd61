import fc from 'fast-check';
import { fold } from '../../src/text/fold';
import { bestMatches, triggerAt } from '../../src/ui/composer/completion';

const at = (marked: string) => triggerAt(marked.replace('|', ''), marked.indexOf('|'));
const candidate = (path: string, recency = 0) => ({ path: fold(path), nameStart: path.lastIndexOf('/') + 1, recency });

test.each([
  ['see @Ro|', { kind: 'mention', start: 4, end: 7, query: 'Ro' }],
  ['これは＠会議|', { kind: 'mention', start: 3, end: 6, query: '会議' }],
  ['[[Roast pro|]] x', { kind: 'mention', start: 0, end: 13, query: 'Roast pro' }],
  ['/week|', { kind: 'command', start: 0, end: 5, query: 'week' }],
  ['mail me@exam|', null],
  ['@Roast prof|', { kind: 'mention', start: 0, end: 11, query: 'Roast prof' }],
  ['@me and [[Ro|', { kind: 'mention', start: 8, end: 12, query: 'Ro' }],
  ['5 @ 3|', null],
  ['@done\nmore|', null],
  ['[[closed]]|', null],
  ['either/or|', null],
  ['/weekly last|', null],
])('what is completed in %s', (marked, expected) => expect(at(marked)).toEqual(expected));

test('a whole name beats its beginning, its middle and its folder', () => {
  const all = ['plan/other', 'x/the plan', 'x/planning', 'x/ＰＬＡＮ', 'none'].map((path) => candidate(path));
  expect(bestMatches(all, 'Plan', 8).map(({ path }) => path)).toEqual([
    'x/plan',
    'x/planning',
    'x/the plan',
    'plan/other',
  ]);
});

test('the best few are those that a full sort would put first', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20), { maxLength: 40 }), (times) => {
      const all = times.map((time, index) => candidate(`note ${index}`, time));
      expect(bestMatches(all, '', 8)).toEqual(all.toSorted((a, b) => b.recency - a.recency).slice(0, 8));
    }),
    { seed: 1 },
  );
});

test.each([
  ['green cof sup', true],
  ['green  sup', true],
  ['sup green', false],
  ['green up', false],
  ['green suppliers and', false],
])('the beginnings of words find a name: %s', (query, found) =>
  expect(bestMatches([candidate('Up/Green coffee suppliers')], query, 8)).toHaveLength(Number(found)),
);
