import fc from 'fast-check';
import { missingFrom, pathAsSource } from '../../src/claims/check';
import { citedSentences } from '../../src/claims/cited-sentences';
import { supportingSentence } from '../../src/claims/support';

describe('a figure is found however it is spelled', () => {
  test.each([
    ['The rent is 85,000 yen.', '家賃は８万５千円'],
    ['家賃は八万五千円です。', 'Rent: ¥85,000'],
    ['家賃は8.5万円です。', 'rent: 85000'],
    ['It cost $1.2 million.', '120万ドル'],
    ['It cost $85k.', 'eighty-five thousand dollars'],
    ['人口は1億2,500万人です。', '125 million people'],
    ['It has two hundred and five rooms.', '二百五室'],
    ['It sold 1.2 million.', '1,234,567 copies'],
    ['About 1,200 came.', '1,187 came'],
    ['Over 1,200 came.', '1,287 came'],
    ['It takes 90 minutes.', '1時間半かかる'],
    ['It takes two weeks.', '14日間'],
    ['It is 1.5 km away.', '駅から1500m'],
    ['It is 5 km away, 8 km by road.', '5キロ, or 5 miles'],
    ['It is 12 m long, and sold 3m.', '12メートル, 3 million'],
    ['豆は250グラムです。', '0.25 kg of beans'],
    ['It took 5 minutes.', 'took 5m'],
    ['It rose 30%.', '三割増えた'],
    ['It costs 30,000 to 50,000 yen.', '3〜5万円'],
    ['It is 3 million at least.', '3–5 million'],
    ['It is due on 1 March.', '締切は3月1日'],
    ['締切は2024年3月1日です。', 'Due March 1st, 2024'],
    ['It is due on Mar. 1, 2024.', 'due: 2024-03-01'],
    ['It was signed in March 2024.', '令和6年3月1日に署名'],
    ['It is due on 3/1.', '三月一日'],
    ['It runs March 1–3.', '3月1日〜3日'],
    ['It starts at 3:30 pm on Friday.', '金曜 15:30'],
    ['2月13日の土曜日です。', '２月１３日（土）、予備は日曜'],
    ['期間（日）は30です。', '土曜から30'],
    ['午後3時半に始まります。', 'at 15:30'],
    ['It was in 1998.', '98年のこと'],
    ['It needs 1.6 or later.', 'version 1.6.5'],
    ['You list three reasons.', 'It is cheap, near and quiet.'],
    ['One of them may come first.', 'nothing'],
    ['一緒に千葉へ行けば十分です。', 'nothing'],
    ['She wrote “ship it, then  FIX it.”', '**Ship** it; then [[Repair|fix]] it'],
    ['She wrote "ship it … next week".', 'Ship it when you can, next week'],
    ['「がんばって続ける」と書いています。', 'がんばって続ける'.normalize('NFD')],
    ['She wrote "ship it next week".', '来週出荷する'],
    ['It is marked "urgent".', 'nothing'],
    ['It was minus 5 degrees.', '気温は−５度'],
    ['It was 5 degrees below zero.', 'Low: -5°C'],
    ['Sales were -5%.', '売上は5%減'],
    ['The rent is 900.', '| Rent | -900 |'],
    ['It is JSR-184, for 3 -5 people, at 10°C-20°C.', 'JSR 184: 3 to 5 people, from 10°C to 20°C'],
    ['50% passes, and 33% of that.', '1/2 passes, 3分の1'],
    ['It was made at 21:30.', 'Report 2023-11-08 21-30-15'],
    ['You list three boards.', 'Mars, Meles and Pi 4A'],
  ])('%s | %s', (sentence, source) => expect(missingFrom(sentence, [source])).toEqual([]));
});

describe('what is not there is named as the sentence writes it', () => {
  test.each([
    ['家賃は９万５千円です。', 'Rent: ¥85,000', ['９万５千円']],
    ['The rent is $85,000.', '家賃は8万5千円', ['$85,000']],
    ['The rent is 8,500.', '85,000', ['8,500']],
    ['1,200 came.', '1,187 came', ['1,200']],
    ['Over 1,200 came.', '1,187 came', ['1,200']],
    ['It was around 2020.', 'in 2018', ['2020']],
    ['Take 5 g a day.', '1日5mg', ['5 g']],
    ['It is 5 km away.', '5 m, or 5m', ['5 km']],
    ['距離は5キロメートルです。', '5 miles', ['5キロメートル']],
    ['It holds 2 litres.', '2 kg', ['2 litres']],
    ['It has 16 GB.', '16MB', ['16 GB']],
    ['Bake at 350°C.', '350°F', ['350°C']],
    ['It takes 5 days.', '5 weeks', ['5 days']],
    ['It is due on 3 January.', '3月1日', ['3 January']],
    ['It is due on 1 March.', '1 April, and 5 March', ['1 March']],
    ['It was 1 March 2023.', '2024-03-01, unlike 2023', ['1 March 2023']],
    ['It starts at 3 am on Monday.', '金曜 15:00', ['3 am', 'Monday']],
    ['2月13日（日）です。', '令和９年２月１３日（土）', ['（日）']],
    ['2月11日の金曜日です。', '2/11(木・祝)', ['金曜日']],
    ['It needs 1.6.7.', '1.6.5', ['1.6.7']],
    ['It was -5°C.', 'High: 5°C', ['-5°C']],
    ['気温は5度でした。', '気温は氷点下5度', ['5']],
    ['The balance is −$300.', 'Balance: $300', ['−$300']],
    ['It moved +3%.', '前年比▲3%', ['+3%']],
    ['約百四十キロです。', '120 km', ['百四十']],
    ['There are four rooms.', 'three rooms', ['four']],
    ['She wrote "ship it in 2 days".', 'Ship it in 3 days', ['"ship it in 2 days"']],
    ['She wrote "next week … ship it".', 'Ship it next week', ['"next week … ship it"']],
    ['「来週には出荷する」とあります。', '来月には出荷する', ['「来週には出荷する」']],
  ])('%s | %s', (sentence, source, missing) => expect(missingFrom(sentence, [source])).toEqual(missing));
});

test("a path bears out a date, and a folder's place in order bears out nothing", () => {
  const sources = [pathAsSource('06. Journal/2_Trips/2024-03-01.md')];
  expect(missingFrom('On 1 March 2024 it took 6 hours and 2 days.', sources)).toEqual(['6 hours', '2 days']);
});

test('a sentence that is its own source lacks nothing', () => {
  const piece = fc.constantFrom(
    ...'1 20 2024 , . - / : 万 千 五 月 日 時 年 円 $ % m March may two million pm " 「 」 a'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      expect(missingFrom(pieces.join(''), [pieces.join('')])).toEqual([]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('any whole number is found in kanji units, and its neighbour is not', () => {
  const inUnits = (n: number): string => `${Math.floor(n / 1e8)}億${Math.floor(n / 1e4) % 1e4}万${n % 1e4}円`;
  fc.assert(
    fc.property(fc.integer({ min: 1e8, max: 2e9 }), (n) => {
      expect(missingFrom(`¥${n.toLocaleString('en')}`, [inUnits(n)])).toEqual([]);
      expect(missingFrom(`¥${(n + 1).toLocaleString('en')}`, [inUnits(n)])).toHaveLength(1);
    }),
    { seed: 1 },
  );
});

describe('the cited sentences of a reply', () => {
  test.each([
    ['It is 5. It is 6 [[A#L1]]. It is 7.', ['It is 6 [[A#L1]].']],
    ['It is 6. [[A#L1]] It is 7. [[B#L2]], [[C#L3]]', ['It is 6. [[A#L1]]', 'It is 7. [[B#L2]], [[C#L3]]']],
    ['It is 6 [[A#L1]]. 7 came [[B#L2]].', ['It is 6 [[A#L1]].', '7 came [[B#L2]].']],
    ['It is 6. [[A#L1]] says 7.', ['[[A#L1]] says 7.']],
    ['5です。6です。[[A#L1]]7です[[B#L1]]。', ['6です。[[A#L1]]', '7です[[B#L1]]。']],
    ['Dr. Ito said "Go. Now" on Mar. 3 [[A v. B#L1]].', ['Dr. Ito said "Go. Now" on Mar. 3 [[A v. B#L1]].']],
    ['12. It is 6 [a](A.pdf#page=2)\r\n13. No', ['It is 6 [a](A.pdf#page=2)']],
    ['| 1 | Rent | 6 | [[A#L1\\|a]] |', [' Rent | 6 | [[A#L1\\|a]]']],
    ['> It is 6.\n> — [[A#L1]]', ['It is 6.\n> — [[A#L1]]']],
    ['It is 6 [[Q1 [2024].md#L1]]. No.', ['It is 6 [[Q1 [2024].md#L1]].']],
    ['- [x] It is 6 [a](<My note.md#L1>)', ['[x] It is 6 [a](<My note.md#L1>)']],
    ['It is 6 [a](https://a.example/b#L1).', []],
    ['I added 3 tasks to [[Plan]].', []],
    ['```\n6 [[A#L1]]\n```\nWrite `[[A#L1]]` 2 times.', []],
  ])('%j', (reply, expected) => expect(citedSentences(reply).map(({ written }) => written)).toEqual(expected));

  test('end at a stop with a footnote, whose name is no figure', () => {
    const sentences = citedSentences('It is 6[^note-7] [[a#L1]].[^1] I guess 77 come.');
    expect(sentences.map(({ claim }) => missingFrom(claim, ['']))).toEqual([['6']]);
  });

  test('claim neither the numbers in a link nor those of lines', () => {
    const [sentence] = citedSentences('Line 4 says **6** [[2024 plan#L4|plan 2]].');
    expect(missingFrom(sentence?.claim ?? '', [''])).toEqual(['6']);
  });
});

test('the supporting sentence is picked by words or, across languages, by figures', () => {
  const passage = 'The flat is in Meguro. The rent is 85,000 yen.\nThe lease ends in March.';
  const picked = (claim: string): string | undefined => {
    const span = supportingSentence(passage, claim);
    return span && passage.slice(...span);
  };
  expect(picked('家賃は８万５千円です')).toBe('The rent is 85,000 yen.');
  expect(picked('Your flat lies in Meguro')).toBe('The flat is in Meguro.');
  expect(picked('Cats sleep a lot')).toBeUndefined();
});
