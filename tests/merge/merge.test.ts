import fc from 'fast-check';
import { joinParts, undoParts } from '../../src/merge/merge';

async function mergeUndo(before: string, after: string, current: string) {
  const parts = await undoParts('a.md', before, after, current);
  return { text: joinParts(parts, () => 'undo'), clean: parts.every((part) => typeof part === 'string') };
}

describe('undoParts', () => {
  it.each([
    ['an edit on the next line', 'a\nb\nc\n', 'a\nB\nc\n', 'a\nB\nmine\n', 'a\nb\nmine\n'],
    ['a line added right after the AI’s', 'a\n', 'a\nai\n', 'a\nai\nmine\n', 'a\nmine\n'],
    ['the same in a note without a final break', 'a', 'a\nai', 'a\nai\nmine', 'a\nmine'],
    ['a line added after a restored last line', 'a', 'ai\n', 'ai\nmine\n', 'a\nmine\n'],
    ['a line written where one was deleted', 'a\nb\nc\n', 'a\nc\n', 'a\nmine\nc\n', 'a\nb\nmine\nc\n'],
    ['a deleted line typed again', 'a\nb\nc\n', 'a\nc\n', 'a\nb\nmine\nc\n', 'a\nb\nmine\nc\n'],
    [
      'another word of the line',
      'the red fox ran\n',
      'the blue fox ran\n',
      'the blue fox slept\n',
      'the red fox slept\n',
    ],
    [
      'another part of a Japanese paragraph',
      '来週の会議は雨で延期です。資料は田中が用意します。',
      '来週の会議は雨で中止です。資料は田中が用意します。',
      '来週の会議は雨で中止です。資料は佐藤が用意します。よろしく。',
      '来週の会議は雨で延期です。資料は佐藤が用意します。よろしく。',
    ],
    [
      'edits around it, though their blank lines pair up wrongly',
      'Top\n\nDue 2026-03-15\n\nNotes\n',
      'Top\n\nDue 2026-03-15\n\nai Notes\n',
      'Top\nmine\nDue 2026-09-15\n\nai Notes here\n\nmore\n',
      'Top\nmine\nDue 2026-09-15\n\nNotes here\n\nmore\n',
    ],
    [
      'an edit within a change whose blank lines pair up wrongly',
      'Top\nold\nDue 2026-09-15\n\nMy notes are here today\n\nmore\n',
      'Top\n\nDue 2026-03-15\n\nMy notes are here\n',
      'Top\n\nDue 2026-03-15\n\nOur notes are here\n',
      'Top\nold\nDue 2026-09-15\n\nOur notes are here today\n\nmore\n',
    ],
    ['CRLF and a BOM', '\ufeffa\r\nb\r\n', '\ufeffa\r\nB\r\n', '\ufeffa\r\nB\r\nmine\r\n', '\ufeffa\r\nb\r\nmine\r\n'],
    [
      'an editor that saved with LF and no BOM',
      '\ufeffa\r\nb\r\n',
      '\ufeffA\r\nb\r\nai\r\n',
      'A\nmine\nai\n',
      'a\nmine\n',
    ],
  ])('keeps %s', async (_, before, after, current, text) => {
    expect(await mergeUndo(before, after, current)).toEqual({ text, clean: true });
  });

  it.each([
    ['the same word', 'a red fox\n', 'a blue fox\n', 'a green fox\n'],
    ['a line that the AI added', 'a\n', 'a\nai line\n', 'a\nai good line\n'],
    ['the start of a line that the AI added', 'a\nz\n', 'a\nai\nz\n', 'a\n- ai\nz\n'],
    ['the inside of a passage that the AI added', 'a\n', 'a\nx\ny\n', 'a\nx\nmine\ny\n'],
    ['the inside of a rewritten sentence', 'one two three\n', 'uno dos tres\n', 'uno mine dos tres\n'],
  ])('reports an edit of %s as an overlap', async (_, before, after, current) => {
    expect(await mergeUndo(before, after, current)).toEqual({ text: before, clean: false });
  });

  it('keeps the edits outside an overlap in the undone version', async () => {
    expect(await mergeUndo('a\n\nb\n', 'A\n\nb\n', 'X\n\nmine\n')).toEqual({ text: 'a\n\nmine\n', clean: false });
  });

  it('merges the two ends of a 5 MB line', async () => {
    const middle = ' あいう word'.repeat(350_000);
    const { text, clean } = await mergeUndo(`old${middle} end`, `new${middle} end`, `new${middle} mine`);
    expect([clean, text === `old${middle} mine`]).toEqual([true, true]);
  });

  it('never drops an inserted word from a clean merge, and is exact when one side is unchanged', async () => {
    const text = fc.array(fc.constantFrom('a', 'b', ' ', '\n', '\n', '会議', '。'), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(text, text, fc.nat(), async (old, next, at) => {
        const [before, after] = [old.join(''), next.join('')];
        const current = next.toSpliced(at % (next.length + 1), 0, ' MINE ').join('');
        const merged = await mergeUndo(before, after, current);
        expect(!merged.clean || merged.text.includes('MINE')).toBe(true);
        expect([(await mergeUndo(before, after, after)).text, (await mergeUndo(after, after, current)).text]).toEqual([
          before,
          current,
        ]);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('a file with a format', () => {
  const node = (id: string, x = 0, y = 0) => ({ id, type: 'text', text: id, x, y, width: 9, height: 9 });
  const canvas = (nodes: object[], edges: object[] = []) => JSON.stringify({ nodes, edges }, null, '\t');
  const edge = { id: 'e', fromNode: 'a', toNode: 'b' };

  it.each([
    ['a.canvas', canvas([node('a')]), canvas([node('a'), node('b')]), canvas([node('a'), node('b')], [edge])],
    ['a.json', '{\n"a":1\n}', '{\n"z":1\n}', '{\n"z":1,\n"a":7\n}'],
    ['a.json', '[\n1\n]', '[\n]', '[\n2\n]'],
    ['a.base', 'name: All\n', 'name: All\norder:\n  - a\n', 'name: All\norder:\n  - a\n  - b\n'],
  ])('%s is one clash where a merge would break it', async (path, before, after, current) => {
    expect(await undoParts(path, before, after, current)).toEqual([{ current, undone: before }]);
  });

  it('has a clash for each field where every choice is sound', async () => {
    const at = (x: number, y: number, other: number) => canvas([node('a', x, y), node('b', other)]);
    const parts = await undoParts('a.canvas', at(1, 2, 3), at(4, 5, 6), at(7, 8, 6));
    expect(joinParts(parts, (index) => (index === 0 ? 'keep' : 'undo'))).toBe(at(7, 2, 3));
  });

  it('is merged as text if the user left it broken', async () => {
    expect(await undoParts('a.json', '[\n1,\n2\n]', '[\n5,\n2\n]', '[\n5,\n2,\n]')).toEqual(['[\n1,\n2,\n]']);
  });
});

test('an edit between two far-apart changes in one very long line survives', async () => {
  const filler = (from: number) => Array.from({ length: 5000 }, (_, n) => `文${from + n}です。`).join('');
  const line = (...words: string[]) => words.map((word, at) => `${filler(at * 1e4)}今日は${word}です。`).join('');
  expect(await mergeUndo(line('晴れ', '月曜', '休み'), line('雨', '月曜', '仕事'), line('雨', '火曜', '仕事'))).toEqual(
    {
      text: line('晴れ', '火曜', '休み'),
      clean: true,
    },
  );
});
