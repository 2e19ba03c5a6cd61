import { missingFrom } from '../../src/claims/check';

test.each([
  ['約6時間40分です。', ['6時間40分']],
  ['約5時間40分です。', []],
  ['約6時間です。', []],
])('the larger part of an amount is not taken for the rounded whole: %s', (sentence, missing) =>
  expect(missingFrom(sentence, ['5 hrs 40 min'])).toEqual(missing),
);
