import fc from 'fast-check';
import { applyReplacement, replaceWholeText } from '../../src/files/text-edit';

const replace = (text: string, old_text: string, new_text: string, replace_all = false) =>
  applyReplacement(text, { old_text, new_text, replace_all });
const nfd = (text: string) => text.normalize('NFD');
const seen = (text: string) =>
  text
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .normalize('NFC');

test('lines that stay keep their own endings and Unicode form', () => {
  expect(replace('a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'A\nb\nc\nD')).toBe('A\r\nb\nc\r\nD\n');
  expect(replace(nfd('ガイド と 한글 café'), 'ガイド と 한글', 'ガイド や 한글')).toBe(nfd('ガイド や 한글 café'));
  expect(replace('ガイド', nfd('ガイド'), 'x')).toBe('x');
  expect(replace('a\r\nb', 'b', 'b\nc')).toBe('a\r\nb\r\nc');
  expect(() => replace(nfd('が'), 'か', 'x')).toThrow('not found');
});

test('new text is taken literally', () => {
  expect(replace('a', 'a', "$& $' b")).toBe("$& $' b");
  expect(replace('', '', 'first')).toBe('first');
  expect(replace('aaaaa', 'aa', 'b', true)).toBe('bba');
});

test('errors say what to do', () => {
  expect(() => replace('x\ny\nx', 'x', '')).toThrow('2 times (line 1, 3)');
  expect(() => replace('aaa', 'aa', '')).toThrow('2 times');
  expect(() => replace('x', '', 'y')).toThrow('neighbouring line');
  expect(() => replace('one', '1\tone', '')).toThrow('line numbers');
  expect(() => replace('top\n\t- It’s  here', "  - It's here", '')).toThrow('2\t\t- It’s  here');
});

test('whatever the way a note is saved, the model gets the text it asked for and an unchanged text keeps its bytes', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', ' ', '\n', '\r\n', 'が', nfd('が'), '🙂', '😀'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.constantFrom('', '\uFEFF'), text, text, (mark, old, fresh) => {
      const result = replaceWholeText(mark + old, seen(fresh));
      expect(seen(result)).toBe(seen(fresh));
      expect(result.startsWith(mark)).toBe(true);
      expect(replaceWholeText(mark + old, seen(old))).toBe(mark + old);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
