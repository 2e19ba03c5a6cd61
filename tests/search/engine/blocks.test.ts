import fc from 'fast-check';
import { blocksOf } from '../../../src/search/engine/blocks';

test('a line in a code block or in the properties is no heading', () => {
  const text = '---\n# comment\n---\n# Real | one\n```sh\n# not one\n```\n\nAfter';
  expect(blocksOf('a.md', text).map(({ role, lines, subpath }) => [role, lines, subpath])).toEqual([
    ['properties', [2, 2], undefined],
    ['heading', [4, 4], '#Real one'],
    ['body', [5, 7], '#Real one'],
    ['body', [9, 9], '#Real one'],
  ]);
});

test('every block is text that stands on the lines it names, and is short enough to give whole', () => {
  const line = fc.constantFrom(
    '',
    '---',
    '# H',
    '```',
    'text ^id',
    '^id',
    '\t- item',
    '語🎉'.repeat(700),
    'word. '.repeat(140),
  );
  const property = fc.property(fc.array(line, { maxLength: 20 }), fc.constantFrom('\n', '\r\n'), (lines, ending) => {
    for (const { text, lines: span } of blocksOf('a.md', lines.join(ending))) {
      expect(lines.slice(span![0] - 1, span![1]).join('\n')).toContain(text.replaceAll('…', ''));
      expect(text.isWellFormed() && text.length < 1000).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
