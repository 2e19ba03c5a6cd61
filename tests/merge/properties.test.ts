import fc from 'fast-check';
import { parse } from 'yaml';
import { joinParts, undoParts } from '../../src/merge/merge';

const note = (yaml: string | null) => (yaml === null ? 'body\n' : `---\n${yaml}\n---\nbody\n`);
const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

type Yaml = string | null;
/** With one result the merge is clean; two are the results of keeping and of undoing. */
const cases: [what: string, before: Yaml, after: Yaml, current: Yaml, kept: Yaml, undone?: Yaml][] = [
  [
    'a tag added to the AI’s new list',
    'title: Budget',
    'title: Budget\ntags:\n  - finance',
    'title: Budget\ntags:\n  - finance\n  - urgent',
    'title: Budget\ntags:\n  - urgent',
  ],
  ['the same where there were no properties', null, 'tags: [a]', 'tags: [a, b]', 'tags: [b]'],
  ['the AI’s properties, only reformatted', null, 'tags: [a]\nb: "x"', 'tags:\n  - a\nb: x', null],
  ['the AI’s only property, changed', null, 'a: x', 'a: y', 'a: y', null],
  ['a list laid out anew', 'tags: [a, b]', 'tags: [a, c]', 'tags:\n- a\n- c\n- d', 'tags:\n- a\n- b\n- d'],
  ['tags on one line', 'tags: a, b', 'tags:\n  - a\n  - b\n  - c', 'tags:\n  - b\n  - c', 'tags:\n  - b'],
  ['a removed item and its comment', 'a:\n- x # why\n- y', 'a:\n- y', 'a:\n- y\n- z', 'a:\n- x # why\n- y\n- z'],
  ['an item that the user put back', 'a: [x, y]', 'a: [y]', 'a: [y, x]', 'a: [y, x]'],
  ['the AI’s sorting', 'a: [y, x]', 'a: [x, y]', 'a: [x, y, z]', 'a: [y, z, x]'],
  [
    'long numbers',
    'a: [007, 20270102153000123456]',
    'a: []',
    'a:\n  - x',
    'a:\n  - 007\n  - 20270102153000123456\n  - x',
  ],
  ['an item that both replaced', 'a: [p, x]', 'a: [q, x, ai]', 'a: [r, x, ai]', 'a: [r, x]', 'a: [p, x]'],
  ['coordinates', 'a: [35.6, 139.7]', 'a: [34.1, 139.7]', 'a: [33.2, 139.7]', 'a: [33.2, 139.7]', 'a: [35.6, 139.7]'],
  ['a new comment', 'a: 1\nz:   0901', 'a: 2\nz:   0901', '# top\na: 2 # c\nz:   0901', '# top\na: 1 # c\nz:   0901'],
  ['a comment on the AI’s property', 'z: 1', 'z: 1\na: 2', 'z: 1\na: 2 # c', 'z: 1\na: 2 # c', 'z: 1'],
  ['a comment on the AI’s item', 'a:\n- x', 'a:\n- x\n- y', 'a:\n- x\n- y # c', 'a:\n- x\n- y # c', 'a:\n- x'],
  ['other quotes', 'a: x', 'a: "y"', 'a: y', 'a: x'],
  ['another order', 'a: 1\nb: 2', 'a: 3\nb: 2', 'b: 2\na: 3', 'b: 2\na: 1'],
  ['a text value', 'a: red old car', 'a: big old car', 'a: big old van', 'a: big old van', 'a: red old car'],
  ['a renamed property', 'state: open', 'status: open', 'status: done', 'state: done'],
  ['a removed property, set again', 'a: 1\nb: 2', 'b: 2', 'b: 2\na: 5', 'b: 2\na: 5', 'b: 2\na: 1'],
  ['a property that the user removed', 'a: 1\nb: 2', 'a: 3\nb: 2', 'b: 2', 'b: 2', 'a: 1\nb: 2'],
  ['a broken neighbour', 'a: 1\nb: x: y', 'a: 2\nb: x: y', 'a: 2\nb: x: z', 'a: 1\nb: x: z'],
  [
    'a nested list',
    'a:\n  t: B',
    'a:\n  t: B\n  l:\n    - x',
    'a:\n  t: B\n  l:\n    - x\n    - y',
    'a:\n  t: B\n  l:\n    - x\n    - y',
    'a:\n  t: B',
  ],
  ['an alias of the AI’s anchor', 'z: 1', 'z: 1\na: &x 2', 'z: 1\na: &x 2\nb: *x', 'z: 1\na: &x 2\nb: *x', 'z: 1'],
];

test.each(cases.map((row) => [row[0], row] as const))('%s', async (_, [, before, after, current, kept, undone]) => {
  for (const text of [note, (yaml: Yaml) => windows(note(yaml))]) {
    const parts = await undoParts('a.md', text(before), text(after), text(current));
    expect([joinParts(parts, () => 'keep'), joinParts(parts, () => 'undo')]).toEqual([
      text(kept),
      text(undone === undefined ? kept : undone),
    ]);
  }
});

test('each of many properties is a clash of its own', async () => {
  const text = (value: number) => note([...'abcdefghij'].map((key) => `${key}: ${value}`).join('\n'));
  const parts = await undoParts('a.md', text(1), text(2), text(3));
  expect(joinParts(parts, (index) => (index === 9 ? 'keep' : 'undo'))).toBe(text(1).replace('j: 1', 'j: 3'));
});

test('properties under a line that the user typed above them are undone as text', async () => {
  expect(await undoParts('a.md', note('a: 1'), note('a: 2'), `mine\n${note('a: 2')}`)).toEqual([
    `mine\n${note('a: 1')}`,
  ]);
});

test('under any choices and in any layout, properties are valid and hold what one side gave them', async () => {
  const word = fc.constantFrom('red', 'big car', '0901', '2026-03-15', '会議', '"[[A b]]"');
  const value = fc.oneof(word, fc.uniqueArray(word, { maxLength: 4 }));
  const data = fc.dictionary(fc.constantFrom('title', 'due', 'see', 'who'), value, { noNullPrototype: true });
  type Data = Record<string, string | string[]>;
  const write = (data: Data, isFlow: boolean) => {
    const lines = Object.entries(data).map(([key, value]) => {
      if (typeof value === 'string') return `${key}: ${value}`;
      return isFlow ? `${key}: [${value.join(', ')}]` : [`${key}:`, ...value].join('\n  - ');
    });
    return note(lines.join('\n') || null);
  };
  const read = (text: string, key: string): string[] =>
    [parse(/^---\n([^]*)---\n/.exec(text)?.[1] ?? '', { schema: 'failsafe' })?.[key] || []].flat();
  const flows = fc.tuple(fc.boolean(), fc.boolean(), fc.boolean());
  await fc.assert(
    fc.asyncProperty(data, data, data, flows, fc.nat(), async (shared, old, mine, flows, bits) => {
      const texts = [{ ...shared, ...old }, shared, { ...shared, ...mine }].map((data, at) => write(data, flows[at]!));
      const parts = await undoParts('a.md', texts[0]!, texts[1]!, texts[2]!);
      const merged = joinParts(parts, (index) => ((bits >> index) & 1 ? 'keep' : 'undo'));
      expect(merged).toMatch(/(^|\n---\n)body\n$/);
      for (const key of ['title', 'due', 'see', 'who']) {
        const [before = [], after = [], current = []] = texts.map((text) => read(text, key));
        expect([...before, ...current]).toEqual(expect.arrayContaining(read(merged, key)));
        const added = (side: string[]) => side.filter((item) => !after.includes(item));
        expect(
          read(
            joinParts(parts, () => 'keep'),
            key,
          ),
        ).toEqual(expect.arrayContaining(added(current)));
        expect(
          read(
            joinParts(parts, () => 'undo'),
            key,
          ),
        ).toEqual(expect.arrayContaining(added(before)));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
