import fc from 'fast-check';
import { type Parsed, parseBlocks } from '../../../src/ui/markdown/blocks';
import { markCitations } from '../../../src/ui/markdown/citation-marks';
import { type TokenTree, parseInline } from '../../../src/ui/markdown/parser';

const outline = ({ token, children }: TokenTree): unknown => [
  token.type,
  token.content,
  token.hidden,
  children.map(outline),
];
const outlineOf = ({ blocks }: Parsed) => blocks.map(({ branch, start }) => [start, outline(branch)]);

test('a reply parsed as it arrives ends up as when parsed whole', () => {
  const line = fc.constantFrom(
    ...['', '', 'text', '# h', '- a', '  - b', '1. x', '2. y', '> q', '```', '    code', '---', '===', '  more'],
    ...['| a | [[b|c]] |', '|---|---|', '[r]: x', '* * *', '日本語', '$$', 'a $$', '$$ b'],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 25, size: 'max' }), fc.integer({ min: 1, max: 6 }), (lines, step) => {
      const text = lines.join('\n');
      let parsed: Parsed | undefined;
      for (let end = 0; end < text.length; end += step) parsed = parseBlocks(text.slice(0, end), parsed);
      expect(outlineOf(parseBlocks(text, parsed))).toEqual(outlineOf(parseBlocks(text)));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('settled blocks are kept as they are, and a replaced text is parsed anew', () => {
  const before = parseBlocks('one\n\ntwo\n\nthree\n\nfo');
  const after = parseBlocks(`${before.text}ur\n\nfive`, before);
  expect(after.blocks[1]).toBe(before.blocks[1]);
  expect(outlineOf(parseBlocks('other', after))).toEqual(outlineOf(parseBlocks('other')));
});

test('emphasis closes after Japanese punctuation', () => {
  const types = parseInline('これは**「重要」**です。==「印」==も').map(({ token }) => token.type);
  expect(types).toEqual(['text', 'strong_open', 'text', 'mark_open', 'text']);
});

test.each(['| a |\n|---|\n| b |\n', '```\ncode\n```\n', '**Bold.**\n', '- one\n- two\n'])(
  'a citation at the end of %j leaves its structure alone',
  (text) => {
    const shape = ({ token, children }: TokenTree): unknown => [token.type, children.map(shape)];
    const marked = markCitations(`${text}\nNext`, [{ end: text.length, title: '', quote: '' }]);
    const shapes = [marked, `${text}\nNext`].map((each) => parseBlocks(each).blocks.map(({ branch }) => shape(branch)));
    expect(shapes[0]).toEqual(shapes[1]);
  },
);

const formulasIn = (text: string) => {
  const inline = ({ token, children }: TokenTree): string[] =>
    token.type === 'inline' ? [token.content] : children.flatMap(inline);
  return parseBlocks(text)
    .blocks.flatMap(({ branch }) => inline(branch))
    .flatMap(parseInline)
    .flatMap(({ token }) => (token.type === 'formula' ? token.content : []));
};

test.each([
  ['So $a_1 * b_2 * c$, and the $n$th.', ['$a_1 * b_2 * c$', '$n$']],
  ['面積は$\\pi r^2$です', ['$\\pi r^2$']],
  ['Thus\n$$\na\n=\n- b\n$$\nholds', ['$$\na\n=\n- b\n$$']],
  ['Thus $$\na\n$$\n$$\nb\n$$', ['$$\na\n$$', '$$\nb\n$$']],
  ['- item\n  $$\n  + x\n  $$\n- $$y$$', ['$$\n+ x\n$$', '$$y$$']],
  ['$5 and $10', []],
  ['$5-$10, or $5と$10, US$3 and A$', []],
  ['$HOME/$USER and $a/${b}', []],
  ['costs $5, see `$x` or [[a$]]', []],
  ['\\$a$ and $ b $', []],
  ['$$ is dear\n\n$$$ is dearer', []],
])('the formulas in %j', (text, formulas) => expect(formulasIn(text)).toEqual(formulas));
