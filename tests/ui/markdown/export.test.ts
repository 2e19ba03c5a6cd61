import '../../support/dom';
import fc from 'fast-check';
import { activeContentOf } from '../../../src/permissions/active-content';
import { inertMarkdown, inertNote } from '../../../src/ui/markdown/export';

const live = async (text: string) => {
  const { scripts, remotes } = await activeContentOf('a.md', text);
  // What only stands quoted in code is reported too, but does nothing.
  return [...scripts, ...remotes].filter((item) => !item.startsWith('quoted '));
};

test.each([
  '# Title\n\n**Bold**, a < b > c, 5 $ and `<div>` [web](https://example.com/?a=1&b=2) <https://example.com>\n',
  '- [ ] 日本語のタスク！ [[Note#Heading|label]] ![[photo.png]] ![alt](img/a%20b.png)',
  '```html\n<img src="https://example.com/a.png">\n```',
  '```mermaid\ngraph TD\n  A --> B\n```\n',
  '| a | b<br>c |\n|---|---|\n\n> [!note]\n> ```\n> x\n> ```',
  '```\n```',
  '[R&D](R&D.md)',
])('ordinary text is unchanged: %j', (text) => expect(inertMarkdown(text)).toBe(text));

const ACTIVE = [
  '```dataviewjs\ndv.span(1)\n```',
  '> - ~~~ DataviewJS\n>   dv.span(1)\n>   ~~~',
  '`$= dv.span(1)`',
  '```\n$= dv.span(1)\n```',
  '    $= dv.span(1)',
  '<%* tR += 1 %>',
  '![a](https://example.com/a.png)',
  '!![a](//example.com/a.png)',
  '![a][r]\n\n[r]: https://example.com/a.png',
  '![[a]](https://example.com/a.png)',
  '<img src="https://example.com/a.png">',
  '```mermaid\ngraph TD\n A["<img src=https://example.com/a.png>"]\n```',
  '---\ncover: https://example.com/a.png\n---',
];

test('an image is noticed however many references stand before it', async () => {
  const links = `${'[a][r] '.repeat(200)}\n\n[r]: https://example.com/${'a'.repeat(980)}`;
  expect(await live(`${links}\n\n![a][r]`)).not.toEqual([]);
});

test.each(ACTIVE)('%j does nothing in a note', async (text) => {
  expect(await live(text)).not.toEqual([]);
  expect(await live(inertMarkdown(text))).toEqual([]);
});

test('nor in any surroundings', async () => {
  const piece = fc.constantFrom(
    ...ACTIVE,
    '\n',
    '\n\n',
    '`',
    '```',
    '\\',
    '> ',
    '- ',
    ' ',
    '!',
    '$$',
    '%%',
    '|',
    '[',
    '](',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      expect(await live(inertMarkdown(pieces.join('')))).toEqual([]);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test.each([
  ['[[a/Plan.md#L12-L14]] [[Plan#L3|the plan]] [p](Plan.md#L1-L2)', '[[a/Plan.md]] [[Plan|the plan]] [p](Plan.md)'],
  ['[run](obsidian://new?name=x)', '[run]\\(obsidian://new?name=x)'],
  ['```js\nstopped', '```js\nstopped\n```'],
])('%j becomes %j', (text, expected) => expect(inertMarkdown(text)).toBe(expected));

test('a section of a note closes its code block, and an open formula casts doubt on the code after it', async () => {
  expect(await inertNote(['```js\nstopped', '## You'])).toBe('```js\nstopped\n```\n\n## You\n');
  const code = '```html\n<img src=x>\n```';
  expect(await inertNote(['a', code])).toContain('<img');
  expect(await inertNote(['$$', 'a', code])).not.toContain('<img');
});

test.each([
  'stateDiagram-v2\n classDef c background:\\75rl(\\2f\\2fhost)',
  'classDiagram\n A : List~img src=x~',
  'sequenceDiagram\n properties A: {"icon": "x"}',
])('a diagram that loads without spelling out how is made plain: %j', (code) => {
  expect(inertMarkdown(`\`\`\`mermaid\n${code}\n\`\`\``)).toMatch(/^```text mermaid/);
});
