import fc from 'fast-check';
import { parse } from 'yaml';
import { changeProperties, type PropertyChanges } from '../../src/markdown/properties';

const note = (yaml: string) => `---\n# draft\n${yaml}\nzip: "007"\n---\nbody\n---\n`;

const cases: [before: string, changes: PropertyChanges, after: string][] = [
  ['status: old # why', { set: { status: 'new' } }, 'status: new # why'],
  ["Status:   'old'", { set: { status: "it's" } }, "Status:   'it''s'"],
  ['a: "x # y"', { set: { a: 'z' } }, 'a: "z"'],
  ['a:', { set: { a: '007' } }, 'a: "007"'],
  ['a: # later', { set: { a: '[[Note]]' } }, 'a: "[[Note]]" # later'],
  ['a: 1 # n', { set: { a: null } }, 'a: # n'],
  ['a: 1.0', { set: { a: 1 } }, 'a: 1.0'],
  ['a: x', { set: { a: '2026-03-31' } }, 'a: 2026-03-31'],
  ['a: x', { set: { a: 'one\n---\nb: two' } }, 'a: "one\\n---\\nb: two"'],
  ['a: |\n  one\n  two\n\n# next', { set: { a: true } }, 'a: true\n\n# next'],
  ['a: x # c', { set: { a: ['p', 'q'] } }, 'a: # c\n  - p\n  - q'],
  ['a: # c\n  - p\n# next', { set: { a: 'x' } }, 'a: x # c\n# next'],
  ['tags: ["a", b] # c', { add_items: { tags: ['b', 'c, d'] } }, 'tags: ["a", b, "c, d"] # c'],
  [
    'tags:\n- a # first\n# second\n- "b"\n- c',
    { add_items: { tags: ['d'] }, remove_items: { tags: ['c'] } },
    'tags:\n- a # first\n# second\n- "b"\n- d',
  ],
  ['tags: a', { add_items: { tags: ['b'] } }, 'tags:\n  - a\n  - b'],
  ['tags:\n  - a', { remove_items: { tags: ['a'] } }, 'tags: []'],
  ['a:\n  - x\nb:\nc: 1', { remove: ['a', 'b', 'absent'] }, 'c: 1'],
  ['state:  "x" # c', { rename: { state: 'status' } }, 'status:  "x" # c'],
  ['007: 0901', { set: { '007': 901 } }, '007: 901'],
  ['related: [[Kyoto]]', { add_items: { related: ['[[Nara]]'] } }, 'related:\n  - "[[Kyoto]]"\n  - "[[Nara]]"'],
  ['a: [[Kyoto, Japan|K]] # c', { add_items: { a: ['x'] } }, 'a: # c\n  - "[[Kyoto, Japan|K]]"\n  - x'],
  ['a: [[Kyoto]]', { add_items: { a: ['[[Kyoto]]'] } }, 'a: [[Kyoto]]'],
  ['a: [[Kyoto]]', { remove_items: { a: ['[[Kyoto]]'] } }, 'a: []'],
  ['a: [[Kyoto]]', { set: { a: ['[[Nara]]'] } }, 'a:\n  - "[[Nara]]"'],
  ['a:\n  - [[A]]\n  - [[B]]', { add_items: { a: ['[[B]]'] }, remove_items: { a: ['[[A]]'] } }, 'a:\n  - [[B]]'],
  ['a: [[[A]], [[B]]]', { add_items: { a: ['[[C]]'] }, remove_items: { a: ['[[A]]'] } }, 'a: [[[B]], "[[C]]"]'],
  ['a: "[[A]], [[B]]"', { remove_items: { a: ['[[A]]'] } }, 'a:\n  - "[[B]]"'],
  ['tags: a, b', { add_items: { tags: ['c'] } }, 'tags:\n  - a\n  - b\n  - c'],
  ['Tags: "#a #b"', { remove_items: { tags: ['A'] } }, 'Tags:\n  - "#b"'],
  ['tags: 旅行、京都', { add_items: { tags: ['京都', '奈良'] } }, 'tags:\n  - 旅行\n  - 京都\n  - 奈良'],
  ['tags: a b', { add_items: { tags: ['#b'] } }, 'tags: a b'],
  ['aliases: Ann Lee, Annie', { remove_items: { aliases: ['Annie'] } }, 'aliases:\n  - Ann Lee'],
  ['aliases: "Lee, Ann"', { add_items: { aliases: ['Annie'] } }, 'aliases:\n  - "Lee, Ann"\n  - Annie'],
  ['a: one, two', { add_items: { a: ['x'] } }, 'a:\n  - one, two\n  - x'],
  ['phone: 09012345678', { add_items: { phone: ['x'] } }, 'phone:\n  - 09012345678\n  - x'],
  ['a: [007, 7, 1.50]', { remove_items: { a: ['007', 1.5] } }, 'a: [7]'],
  [
    'a: [20270102153000123456,20270102153000123457]',
    { add_items: { a: [1] } },
    'a: [20270102153000123456,20270102153000123457,1]',
  ],
  ['a: [\n  x,\n  y, # why\n  z\n  ]', { add_items: { a: ['w'] } }, 'a: [\n  x,\n  y, # why\n  z,\n  w\n  ]'],
];

test.each(cases)('only the lines concerned change in %j', (before, changes, after) => {
  expect(changeProperties(note(before), changes)).toBe(note(after));
  const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(changeProperties(windows(note(before)), changes)).toBe(windows(note(after)));
});

test('properties are added to notes that have none', () => {
  const set = { set: { a: 1 } };
  expect(changeProperties('\uFEFFx\r\n', set)).toBe('\uFEFF---\r\na: 1\r\n---\r\nx\r\n');
  expect(changeProperties('---\n---\nx', set)).toBe('---\na: 1\n---\nx');
  expect(changeProperties('---\n# c\n---', set)).toBe('---\n# c\na: 1\n---');
  expect(changeProperties('x', { remove: ['a'] })).toBe('x');
});

test.each([
  ['---\na: [\n---\n', 'not valid YAML'],
  ['---\nrelated: [[A]], [[B]]\n---\n', 'at line 2 (several links must be a list'],
  ['---\n- a\n---\n', 'names and values'],
  ['---\na: 1\nbody', 'no closing'],
  ['---\n{a: 1, b: 2}\n---\n', 'only edit'],
  ['---\na: &x 1\nb: *x\n---\n', 'only edit'],
])('%j is refused rather than damaged', (text, why) => {
  expect(() => changeProperties(text, { set: { a: 5 } })).toThrow(why);
});

test('an item is not added to a mapping', () => {
  expect(() => changeProperties(note('a:\n  b: 0901\n  c: 1'), { add_items: { a: ['x'] } })).toThrow('not a list');
});

test('any name and value reads back as it was given', () => {
  const text = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom(...'-: #"\'\n\t[{,!&*|>%?あ1.') }));
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.array(text));
  fc.assert(
    fc.property(
      fc.constantFrom('a: x', 'a: "x"', "a: 'x'", 'a: [x]', 'a:\n  - x', 'a:'),
      text,
      value,
      (old, name, given) => {
        const key = `k${name}`;
        const result = changeProperties(note(old), { set: { a: given, [key]: given } });
        expect(parse(result.split(/^---$/m)[1]!)).toEqual({ a: given, zip: '007', [key]: given });
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
