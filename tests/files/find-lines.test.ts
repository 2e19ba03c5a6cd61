import fc from 'fast-check';
import { lineFinder } from '../../src/files/grep/find-lines';

function plainly(pattern: RegExp, lines: string[]) {
  let end = 0;
  return lines.flatMap((line) => ((end += line.length + 1), pattern.test(line) ? [end - line.length - 1] : []));
}

function found(pattern: RegExp, lines: string[]) {
  const text = lines.map((line) => `${line}\n`).join('');
  return lineFinder(pattern)(text).map((at) => at && text.lastIndexOf('\n', at - 1) + 1);
}

const CHARACTERS = [...'aaabbAB  1.-_kKſßéあア会\r\u2028😀😁', '\ud83d'];
const ATOMS =
  String.raw`a b A ab ba bab \x20 1 \. - k s ß É あ 会 😀 \ud83d \n \r . [^] [] [ab] [^a] [a-z] [^\W\d] [ぁ-ん]
  [😀-😁] \w \W \d \s \S \p{L} \P{Lu} \p{Script=Han} \1 \2 \0 \8 \c \k { ] ^ $ \b \B`.split(/\s+/);
const REPEATS = ['*', '+', '?', '*?', '+?', '{2}', '{0}', '{2,}', '{1,3}', '{0,2}'];

const { source } = fc.letrec<{ source: string; term: string }>((tie) => ({
  source: fc
    .array(
      fc.array(tie('term'), { minLength: 1, maxLength: 4 }).map((terms) => terms.join('')),
      { minLength: 1, maxLength: 2 },
    )
    .map((ways) => ways.join('|')),
  term: fc.oneof(
    { maxDepth: 2 },
    { weight: 4, arbitrary: fc.constantFrom(...ATOMS) },
    { weight: 2, arbitrary: fc.tuple(tie('term'), fc.constantFrom(...REPEATS)).map((parts) => parts.join('')) },
    fc
      .tuple(fc.constantFrom('', '', '?:', '?:', '?=', '?!', '?<=', '?<!'), tie('source'))
      .map(([kind, body]) => `(${kind}${body})`),
  ),
}));

function compiled([text, flags]: [string, string]) {
  try {
    return new RegExp(text, flags);
  } catch {
    return null;
  }
}

/** Against the standard, V8 lets an empty match start between the halves of an emoji. */
const matchesInsideCharacter = (pattern: RegExp, line: string) =>
  pattern.unicode && line.codePointAt(line.search(pattern) - 1) > 0xffff;

test('any pattern finds the very lines that RegExp accepts one by one', () => {
  const pattern = fc
    .tuple(source, fc.constantFrom('m', 'im', 'mu', 'imu'))
    .map(compiled)
    .filter(Boolean);
  const line = fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 8 });
  fc.assert(
    fc.property(pattern, fc.array(line, { minLength: 20, maxLength: 30 }), (regExp, given) => {
      const lines = given.filter((text) => !matchesInsideCharacter(regExp, text));
      expect(found(regExp, lines)).toEqual(plainly(regExp, lines));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([/.*end/m, /.+end.*/m, /\w+@/m, /(.*)absent|end/m])('%s is answered in a very long line', (pattern) => {
  expect(found(pattern, [`${'a'.repeat(1_000_000)} @`, 'the end a@'])).toEqual([1_000_003]);
});

test('what looks around a match does not see the next line', () => {
  expect(found(/a(?!\s)/m, ['a', 'a b'])).toEqual([0]);
  expect(found(/a(?=\s)/m, ['a', 'a b'])).toEqual([2]);
});

test('in a long line, the offset is at the word that was sought', () => {
  expect(lineFinder(/.*word/m)(`${'a '.repeat(5000)}word b\n`)).toEqual([10_000]);
});
