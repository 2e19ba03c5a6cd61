import { missingFrom } from '../../src/claims/check';

test.each([
  ['粗利率は62%です。', '粗利率は６割２分', []],
  ['値引きは2割5分です。', 'up to 25% off', []],
  ['値引きは最大25%です。', '最大二割五分まで', []],
  ['勤続は10年6か月です。', '勤続は十年半', []],
  ['90分かかります。', '所要 1時間30分', []],
  ['It takes 1 hour and 30 minutes.', '90 min', []],
  ['粗利率は6割5分です。', '粗利率は６割２分', ['6割5分']],
  ['粗利率は65%です。', '粗利率は６割２分', ['65%']],
  ['90分かかります。', '会議は1時間、休憩は30分', ['90分']],
  ['It takes 1 hour and 20 minutes.', '90 min', ['1 hour', '20 minutes']],
])('an amount in two units: %s | %s', (sentence, source, missing) =>
  expect(missingFrom(sentence, [source])).toEqual(missing),
);

test.each([
  ['2026年4月1日からです。', '契約はR8.4.1から', []],
  ['2018年12月3日です。', 'Ｈ３０／１２／３', []],
  ['2026年度の予算です。', 'R8年度予算', []],
  ['R8年4月1日からです。', '2026-04-01', []],
  ['It needs 4.3.1.', 'R4.3.1', []],
  ['2025年4月1日からです。', '契約はR8.4.1から', ['2025年4月1日']],
])('an era by its letter: %s | %s', (sentence, source, missing) =>
  expect(missingFrom(sentence, [source])).toEqual(missing),
);

test.each([
  ['賃料は38万円です。', '月額金参拾八萬円', []],
  ['原価は壱万弐千円です。', '12,000 yen', []],
  ['人参は200円です。', '人参二百円', []],
  ['賃料は28万円です。', '月額金参拾八萬円', ['28万円']],
])('a sum as contracts write it: %s | %s', (sentence, source, missing) =>
  expect(missingFrom(sentence, [source])).toEqual(missing),
);

test.each([
  ['売上は一・二倍です。', '売上は1.2倍', []],
  ['It grew 1.25 times.', '一・二五倍', []],
  ['二十三・五%です。', '23.5%', []],
  ['三・五万円です。', '35,000 yen', []],
  ['3人です。', '二・三人', []],
  ['三・四人です。', '3 or 4 people', []],
  ['15日です。', '五・十五・二十五日', []],
  ['売上は一・二倍です。', '売上は2倍', ['一・二']],
  ['売上は〇・八倍です。', '売上は0.6倍', ['〇・八']],
])('a decimal in kanji: %s | %s', (sentence, source, missing) =>
  expect(missingFrom(sentence, [source])).toEqual(missing),
);

test.each([
  ['It rose by a fifth.', '4店で二割増えた', []],
  ['Two-thirds agreed.', '4店で67%が賛成', []],
  ['Three quarters agreed.', '2店で七割五分', []],
  ['5分の1が賛成です。', '20% of 4 shops', []],
  ['四割が賛成です。', 'two fifths agreed', []],
  ['20% agreed.', '五分の一が賛成', []],
  ['It rose by a fifth.', '三割増えた', ['a fifth']],
  ['三割が賛成です。', 'two fifths agreed', ['三割']],
])('a share as a fraction: %s | %s', (sentence, source, missing) =>
  expect(missingFrom(sentence, [source])).toEqual(missing),
);
