import { describeError } from '../../src/i18n/errors';

test.each([
  [new Error("ENOSPC: no space left on device, write '/data/log'"), 'The disk is full. Free some space and try again.'],
  ['EDQUOT: disk quota exceeded', 'The disk is full. Free some space and try again.'],
  [new Error('a.md is no longer there.'), 'a.md is no longer there.'],
])('%s is told as "%s"', (error, told) => {
  expect(describeError(error)).toBe(told);
});
