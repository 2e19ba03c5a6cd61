import { escapeInvisible } from '../../src/ui/base/escape-invisible';

test.each([
  ['a\u202eb', 'a‹U+202E›b'],
  ['pay\u200bload', 'pay‹U+200B›load'],
  ['ls\rrm x', 'ls‹U+000D›rm x'],
  ['\u001b[2K', '‹U+001B›[2K'],
  ['hi\u{e0041}', 'hi‹U+E0041›'],
  ['❤\ufe0f\ufe01', '❤\ufe0f‹U+FE01›'],
])('what could hide something is spelled out: %j', (text, shown) => expect(escapeInvisible(text)).toBe(shown));

test.each(['tab\tand\nlines\r\n', '👩‍💻 ❤️ 👩🏽‍🚀 🏳️‍🌈', '葛\u{e0100}城　ガイド'])('ordinary text is left alone: %j', (text) =>
  expect(escapeInvisible(text)).toBe(text),
);
