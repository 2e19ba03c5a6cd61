import { missingFrom } from '../../src/claims/check';

test.each([
  ['粗利率は62%です。', '粗利率は６割２分', []],
  ['値引きは2割5分です。', 'up to 25% off', []],
  ['値引きは最大25%です。', '最大二割五分まで', []],
  ['勤続は10年6か月です。', '勤続は十年半', []],
  ['90分かかります。', '所要 1時間30分', []],
  ['It takes 1 hour and 30 minutes.', '90 min', []],
  ['粗利率は6割5分です。', '粗利率は６割２分', ['5分']],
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
