import fc from 'fast-check';
import { joinParts, undoParts } from '../../src/merge/merge';
import { splitValues } from '../../src/merge/values';

/** Each row is a value as it was, as the AI left it, and as the user then made it, with another piece changed. */
const VALUES = [
  ['2026-03-15', '2026-04-15', '2026-04-20'],
  ['2026/3/15 9:00', '2026/4/15 9:00', '2026/4/15 9:30'],
  ['2026-03-15T09:00+09:00', '2026-04-15T09:00+09:00', '2026-04-15T09:00+01:00'],
  ['15 March 2026', '15 April 2026', '20 April 2026'],
  ['15 March 2026', '15 March 2027', '20 March 2027'],
  ['March 15, 2026', 'March 15, 2027', 'April 15, 2027'],
  ['Mar. 15th', 'Apr. 15th', 'Apr. 20th'],
  ['3rd of May', '3rd of June', '4th of June'],
  ['Monday, March 15', 'Tuesday, March 15', 'Tuesday, March 22'],
  ['this Monday', 'next Monday', 'next Friday'],
  ['Monday to Thursday', 'Tuesday to Thursday', 'Tuesday to Friday'],
  ['9:00 AM', '9:00 PM', '10:00 PM'],
  ['9 a.m.', '9 p.m.', '10 p.m.'],
  ['9:00 AM - 5:00 PM', '8:00 AM - 5:00 PM', '8:00 AM - 6:00 PM'],
  ['10–20', '15–20', '15–30'],
  ['10 to 20', '15 to 20', '15 to 30'],
  ['1,200.50', '3,200.50', '3,200.75'],
  ['1 200,50 €', '1 200,50 £', '3 200,50 £'],
  ['$500', '€500', '€900'],
  ['USD 500', 'EUR 500', 'EUR 900'],
  ['-5 °C', '5 °C', '5 °F'],
  ['5 mg', '5 g', '8 g'],
  ['2 tablets', '2 drops', '9 drops'],
  ['1.5 million yen', '1.5 million euros', '2 million euros'],
  ['two weeks', 'two days', 'ten days'],
  ['15. März 2026', '15. März 2027', '20. März 2027'],
  ['9 AM EST', '9 AM JST', '8 AM JST'],
  ['1h 30m', '2h 30m', '2h 45m'],
  ['half past nine', 'half past ten', 'quarter past ten'],
  ['3分の1', '5分の1', '5分の2'],
  ['v1.2.3', 'v2.2.3', 'v2.2.4'],
  ['[[Old plan]]', '[[New plan]]', '[[New budget]]'],
  ['[[Trip to Kyoto. Day one|old label]]', '[[Trip to Nara. Day one|old label]]', '[[Trip to Nara. Day one|my label]]'],
  ['![[old cat.png|100]]', '![[new cat.png|100]]', '![[new cat.png|200]]'],
  ['[the old site](https://a.org/x_(y))', '[the old site](https://b.org/x_(y))', '[the big site](https://b.org/x_(y))'],
  ['#work/old', '#home/old', '#home/new'],
  ['#今日のやること', '#明日のやること', '#明日のかうもの'],
  ['https://a.org/x?p=1,b&q=(2)z', 'https://b.org/x?p=1,b&q=(2)z', 'https://b.org/x?p=1,b&q=(3)z'],
  ['ann.lee@a.org', 'bob.lee@a.org', 'bob.lee@b.org'],
  ['+81 (3) 1234 5678', '+44 (3) 1234 5678', '+44 (3) 1234 9999'],
  ['(03) 1234-5678', '(06) 1234-5678', '(06) 1234-9999'],
  ['~/notes/a.md', '~/files/a.md', '~/files/b.md'],
  ['C:\\old\\a.txt', 'D:\\old\\a.txt', 'D:\\old\\b.txt'],
  ['work/old big plan.md', 'home/old big plan.md', 'home/old big idea.md'],
  ['会議のメモ/昨日の分.md', '旅行のメモ/昨日の分.md', '旅行のメモ/今日の分.md'],
  ['`git push -f`', '`git pull -f`', '`git pull -q`'],
  ['well-known', 'ill-known', 'ill-made'],
  ['Ann Lee', 'Bob Lee', 'Bob Ray'],
  ['👩‍🚀', '👨‍🚀', '👨‍🍳'],
  ['3月15日', '4月15日', '4月20日'],
  ['4 月 15 日', '5 月 15 日', '5 月 20 日'],
  ['令和7年4月15日', '令和8年4月15日', '令和8年4月20日'],
  ['4月15日（水）', '4月15日（木）', '4月16日（木）'],
  ['午前3時', '午後3時', '午後3時半'],
  ['10時から12時', '11時から12時', '11時から15時'],
  ['月曜〜木曜', '火曜〜木曜', '火曜〜金曜'],
  ['７万５千円', '８万５千円', '８万３千円'],
  ['１，２００円', '３，２００円', '３，５００円'],
  ['3か月', '5か月', '5か所'],
  ['営業会議', '企画会議', '企画資料'],
  ['ジョン・スミス', 'メアリー・スミス', 'メアリー・ブラウン'],
  ['山田 太郎', '佐藤 太郎', '佐藤 花子'],
  ['さくら銀行', 'みずほ銀行', 'みずほ証券'],
  ['行きます', '書きます', '書いた'],
  ['打ち合わせ', '待ち合わせ', '待ち伏せ'],
] as const;

const FRAMES = [
  (value: string) => value,
  (value: string) => `It is ${value} for now.\n`,
  (value: string) => `予定は${value}、以上。\n`,
  (value: string) => `| a | ${value} |\n`,
];

test.each(VALUES)('%s, %s and %s are never mixed', async (before, after, current) => {
  for (const frame of FRAMES) {
    const parts = await undoParts('a.md', frame(before), frame(after), frame(current));
    expect([joinParts(parts, () => 'keep'), joinParts(parts, () => 'undo')]).toEqual([frame(current), frame(before)]);
  }
});

test('nor in a very long line', async () => {
  const filler = 'Some words. 少しの言葉。'.repeat(1000);
  const frame = (value: string) => `${filler}${value} is so. ${filler}`;
  for (const [before, after, current] of VALUES) {
    const parts = await undoParts('a.md', frame(before), frame(after), frame(current));
    expect([current, joinParts(parts, () => 'keep') === frame(current)]).toEqual([current, true]);
  }
});

test('a date, a time and a link on one line are three clashes', async () => {
  const parts = await undoParts(
    'a.md',
    '2026-03-15 at 9:00, [[Old plan]]',
    '2026-04-15 at 10:00, [[New plan]]',
    '2026-04-20 at 10:30, [[New budget]]',
  );
  expect(parts).toEqual([
    { current: '2026-04-20', undone: '2026-03-15' },
    ' at ',
    { current: '10:30', undone: '9:00' },
    ', ',
    { current: '[[New budget]]', undone: '[[Old plan]]' },
  ]);
});

test.each([
  'DAY SUM',
  'SUM DAY',
  'DAY: $SUM',
  'DAY, SUM yen',
  'Meet DAY and pay SUM.',
  'Day: DAY\nSum: SUM\n',
  '|DAY|SUM|',
  '---\nday: DAY\nsum: SUM\n---\n',
  '---\nplan:\n  day: DAY\n  sum: SUM\n---\n',
  '会議はDAYにSUM円です。',
  'DAY SUM円',
])('in %j only the day is asked about', async (frame) => {
  const days = /円/.test(frame) ? ['月曜日', '火曜日', '金曜日'] : ['Monday', 'Tuesday', 'Friday'];
  const text = (day: number, sum: string) => frame.replace('DAY', days[day]!).replace('SUM', sum);
  const parts = await undoParts('a.md', text(0, '500'), text(1, '900'), text(2, '900'));
  expect([joinParts(parts, () => 'keep'), joinParts(parts, () => 'undo')]).toEqual([text(2, '500'), text(0, '500')]);
});

test('two edits that together would make a new value are a clash', async () => {
  expect(await undoParts('a.md', 'on 15 then', 'on and then', 'on and March')).toEqual([
    'on ',
    { current: 'and March', undone: '15 then' },
  ]);
});

test.each([
  ['Bob 500\nAnn 500\n', 'Bob paid 500\n', 'Bob paid 700\n', 'Bob 700\nAnn 500\n'],
  ['Ann 500\nBob 500\n', 'Bob 500, paid\n', 'Bob 700, paid\n', 'Ann 500\nBob 700\n'],
  ['|Ann|5|no|\n|Bob|5|no|\n', '|Bob|5|yes|\n|Eve|5|no|\n', '|Bob|7|yes|\n|Eve|5|no|\n', '|Ann|5|no|\n|Bob|7|no|\n'],
  ['Bob owes 5. Ann owes 5.', 'Bob still owes 5.', 'Bob still owes 7.', 'Bob owes 7. Ann owes 5.'],
  [
    'the red fox\nran far away\n',
    'the red fox ran far away\n',
    'the old fox ran so far away\n',
    'the old fox\nran so far away\n',
  ],
])('a correction stays in its row or sentence of %j', async (before, after, current, merged) => {
  expect(await undoParts('a.md', before, after, current)).toEqual([merged]);
});

test.each([
  'The {quick|slow} <brown|red> fox.',
  'Due {2026-03-15|2026-04-15} at <9:00|10:30>.',
  'See {[[Old plan]]|[[New plan]]} <[[A]]|[[B]]> {#a|#b} <#c|#d>',
  'Pay {500|900} on <Monday|Friday>, to <Ann|Bob>.',
  '- [< |x>] Buy {milk|bread}<| today>',
  '{We met|They gathered} at noon. <|It rained. >Then {lunch|dinner} came.',
  '{田中|佐藤}が<資料|議事録>を{作成|確認}します。',
  '会議は{4月15日|4月20日}の<午後3時|午後4時半>から<本社|支社>で行います。',
])('the independent edits in %j merge cleanly', async (template) => {
  const text = (ai: string, user: string) => template.replace(/\{(.*?)\|(.*?)\}/g, ai).replace(/<(.*?)\|(.*?)>/g, user);
  expect(await undoParts('a.md', text('$1', '$1'), text('$2', '$1'), text('$2', '$2'))).toEqual([text('$1', '$2')]);
});

test('under any choices, every value is one that stood in that place, and an edit of one side alone is settled', async () => {
  const version = fc.constantFrom(0, 1, 2);
  const slot = fc.record({ row: fc.constantFrom(...VALUES), before: version, after: version, current: version });
  const gap = fc.constantFrom('; ', '。', '\n', '\n\n', ' | ');
  await fc.assert(
    fc.asyncProperty(fc.array(slot, { minLength: 1, maxLength: 6 }), gap, fc.nat(), async (slots, gap, bits) => {
      const text = (side: 'before' | 'after' | 'current') =>
        slots.map((slot, at) => `${'αβγδεζ'[at]} is ${slot.row[slot[side]]}`).join(gap);
      const parts = await undoParts('a.md', text('before'), text('after'), text('current'));
      const merged = joinParts(parts, (index) => ((bits >> index) & 1 ? 'keep' : 'undo')).split(gap);
      expect(merged).toHaveLength(slots.length);
      slots.forEach(({ row, before, after, current }, at) => {
        const allowed = before === after ? [current] : current === after ? [before] : [before, current];
        expect(allowed.map((version) => row[version])).toContain(merged[at]!.slice('α is '.length));
      });
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('however pieces of values are edited, every value in every outcome stands in one of the three texts', async () => {
  const piece = fc.constantFrom(...'15|2026|March|km|to|-|:|,|.|$| | | |\n|月|会議|の|#|[[A b]]|Ann|a'.split('|'));
  const edits = fc.array(fc.tuple(fc.nat(14), fc.nat(2), fc.array(piece, { maxLength: 2 })), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { minLength: 8, maxLength: 16 }),
      edits,
      edits,
      fc.nat(),
      async (base, ai, user, bits) => {
        const [before = '', after = '', current = ''] = [ai, [], user].map((side) =>
          side.reduce((text, [at, count, added]) => text.toSpliced(at, count, ...added), base).join(''),
        );
        const parts = await undoParts('a.md', before, after, current);
        const merged = joinParts(parts, (index) => ((bits >> index) & 1 ? 'keep' : 'undo'));
        const known = new Set(['\n', ...[before, after, current].flatMap(splitValues)]);
        expect(splitValues(merged).filter((value) => !known.has(value))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});
