import fc from 'fast-check';
import { abridged } from '../../src/diff/abridge';
import { diffEdits, diffTexts } from '../../src/diff/diff';
import { commonEnds, splitWords } from '../../src/diff/tokens';
import { changedWords } from '../../src/diff/words';

const bytes = (text: string) => new TextEncoder().encode(text);
const diffEdit = async (edit) => (await diffEdits([edit]))[0];
const sentences = (from: number) => Array.from({ length: 20_000 }, (_, n) => `Sentence ${from + n} is here. `).join('');
const marked = (segments) => segments.filter((s) => s.changed).map((s) => s.text);
const joined = (segments) => segments.map((s) => s.text).join('');

describe('diffTexts', () => {
  it('numbers hunks from 1 and keeps distant changes apart', async () => {
    const before = Array.from({ length: 20 }, (_, i) => `l${i + 1}\n`).join('');
    expect(await diffTexts(before, before.replace('l2\n', 'x\ny\n').replace('l18\n', ''), 1)).toEqual({
      added: 2,
      removed: 2,
      hunks: [
        { oldStart: 1, newStart: 1, lines: [' l1', '-l2', '+x', '+y', ' l3'] },
        { oldStart: 17, newStart: 18, lines: [' l17', '-l18', ' l19'] },
      ],
    });
  });

  it.each([
    ['line endings', 'a\nb\n', 'a\r\nb\r\n', 2],
    ['the BOM', 'a\nb\n', '\ufeffa\nb\n', 1],
    ['the final line break', 'a\nb', 'a\nb\n', 1],
  ])('shows a change of %s alone', async (_, before, after, count) => {
    expect(await diffTexts(before, after)).toMatchObject({ added: count, removed: count });
  });

  it('does not mark the old last line when text is appended after it', async () => {
    expect((await diffTexts('a\r\nb', 'a\r\nb\r\nc')).hunks[0].lines).toEqual([' a', ' b', '+c']);
  });

  it('gives hunks that turn the old lines into the new', async () => {
    const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', '会議'), { maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(lines, lines, fc.nat(3), async (old, next, context) => {
        const result = [...old];
        const text = (list) => list.map((line) => `${line}\n`).join('');
        for (const hunk of (await diffTexts(text(old), text(next), context)).hunks) {
          const side = (sign) => hunk.lines.filter((line) => line[0] !== sign).map((line) => line.slice(1));
          expect(result.splice(hunk.newStart - 1, side('+').length, ...side('-'))).toEqual(side('+'));
        }
        expect(result).toEqual(next);
      }),
      { seed: 1 },
    );
  });

  it('shows only the new lines when thousands of blank ones are added', async () => {
    const note = (gap: string) => Array.from({ length: 3000 }, (_, n) => `# ${n}\n${gap}- same\n\n`).join('');
    expect(await diffTexts(note(''), note('\n'))).toMatchObject({ added: 3000, removed: 0 });
  });

  it('gives a coarser diff for a huge reordering, and an exact one for many scattered edits', async () => {
    const lines = Array.from({ length: 50_000 }, (_, i) => `line number ${i}\n`);
    expect((await diffTexts(lines.join(''), lines.toReversed().join(''))).added).toBe(50_000);
    expect((await diffTexts(lines.join(''), lines.map((l, i) => (i % 10 ? l : `new ${l}`)).join(''))).added).toBe(5000);
  });
});

describe('diffEdits', () => {
  it('shows no lines of a private note or of other encodings', async () => {
    const write = { kind: 'write', path: 'a.md', before: bytes('a'), after: bytes('b') } as const;
    expect(await diffEdit(write)).toMatchObject({ kind: 'modified', added: 1, removed: 1 });
    expect(await diffEdit({ ...write, private: true })).toMatchObject({ hunks: [], opaque: 'private' });
    expect(await diffEdit({ ...write, before: Uint8Array.of(0x96, 0xbc) })).toMatchObject({
      hunks: [],
      opaque: 'binary',
    });
  });
});

describe('changedWords', () => {
  it('marks words inside a Japanese sentence', () => {
    const { removed, added } = changedWords('来週の会議は雨で延期です。', '来週の試合は雨で中止です。');
    expect([marked(removed), marked(added)]).toEqual([
      ['会議', '延期'],
      ['試合', '中止'],
    ]);
  });

  it('finds one change in a 5 MB line', () => {
    const half = 'あいう word '.repeat(200_000);
    const { added } = changedWords(`${half}cat${half}`, `${half}dog${half}`);
    expect(marked(added)).toEqual(['dog']);
  });

  it('finds changes that lie far apart in one line', () => {
    const line = (a: string, b: string) => `${sentences(0)}A ${a} sat. ${sentences(1e5)}A ${b} ran. ${sentences(2e5)}`;
    expect(marked(changedWords(line('cat', 'fox'), line('dog', 'hen')).added)).toEqual(['dog', 'hen']);
  });

  it('loses no character', () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '\r', '\n', '。', '、', '会', '😀', '\u3099', '\ufeff') });
    fc.assert(
      fc.property(text, text, (a, b) => {
        const { removed, added } = changedWords(a, b);
        expect([joined(removed), joined(added), splitWords(a).join('')]).toEqual([a, b, a]);
      }),
      { seed: 1 },
    );
  });
});

describe('abridged', () => {
  const logged = async (before: string, after: string) => {
    const whole = await diffEdit({ kind: 'write', path: 'a.md', before: bytes(before), after: bytes(after) });
    return { whole, kept: (await abridged([whole]))[0] };
  };

  it('leaves an ordinary diff as it is', async () => {
    const { whole, kept } = await logged('a\nb\nc\n', `a\n${'long '.repeat(1000)}\nc\n`);
    expect(kept).toEqual(whole);
  });

  it('keeps every change in very long lines, and little else of them', async () => {
    const note = (a: string, b: string) => `${sentences(0)}\n${a}\n${sentences(1e5)}A ${b} ran. ${sentences(2e5)}`;
    const { kept } = await logged(note('cat', 'fox'), note('dog', 'hen'));
    expect(kept.abridged).toBeUndefined();
    expect(kept.hunks[0].lines).toEqual([
      expect.stringMatching(/^ Sentence 0 .*\[…\].* 19999 is here. $/),
      '-cat',
      expect.stringMatching(/^-.*A fox ran/),
      '+dog',
      expect.stringMatching(/^\+.*A hen ran/),
    ]);
    expect(JSON.stringify(kept).length).toBeLessThan(2000);
  });

  it.each([
    ['many lines', sentences(0).replaceAll('. ', '\n')],
    ['one line', sentences(0)],
  ])('cuts a change of %s short, says so, and keeps its counts', async (_, text) => {
    const { whole, kept } = await logged(text, text.toUpperCase());
    expect(kept).toMatchObject({ abridged: true, added: whole.added, removed: whole.removed });
    expect(JSON.stringify(kept).length).toBeLessThan(250_000);
  });
});

test('the common ends of long texts are exact, wherever the change is', () => {
  const length = fc.oneof(fc.nat(13_000), fc.constantFrom(4095, 4096, 4097, 8192));
  fc.assert(
    fc.property(length, length, (head, tail) => {
      const [start, end] = ['a'.repeat(head), 'a'.repeat(tail)];
      expect(commonEnds(`${start}x${end}`, `${start}yz${end}`)).toEqual([head, tail]);
      expect(commonEnds(start + end, start)).toEqual([head, 0]);
    }),
  );
});
