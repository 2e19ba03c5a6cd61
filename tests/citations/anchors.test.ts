import type { Reading } from '../../src/citations/anchor';
import { anchorsFor, passagesCited } from '../../src/citations/cited';
import { findAnchor } from '../../src/citations/find';
import { fingerprintOf } from '../../src/citations/fingerprint';
import { subpathNear } from '../../src/citations/place';
import { afterMoves, passagesWritten } from '../../src/citations/readings';
import { pathTo, withDistinctLabels } from '../../src/ui/graph/nodes';
import type { SourceNode } from '../../src/tools/sources';

const whole = (text: string, path = 'a.md'): Reading => ({
  path,
  at: 0,
  fingerprint: fingerprintOf(text),
  passages: [{ path, text, lines: [1, text.split('\n').length] }],
});

/** The note as it is now, with what a citation of the line highlights in «». */
function lit(reading: Reading, line: number, now: string) {
  const [anchor] = anchorsFor([reading], { path: 'a.md', lines: [line, line] }, '');
  const span = findAnchor(now, anchor!);
  return span && `${now.slice(0, span[0])}«${now.slice(...span)}»${now.slice(span[1])}`;
}

const TWINS = '# A\nStatus: open\n# B\nStatus: open';
const LONG = 'Status: waiting for the finance team';

test.each([
  ['the second of two twins', TWINS, 4, 'New\n# A\nStatus: open\n# B\n«Status: open»'],
  ['a twin whose section has moved', TWINS, 2, '# B\nStatus: open\n# A\n«Status: open»'],
  ['a twin after a third was added', TWINS, 2, '# C\nStatus: open\n# A\n«Status: open»\n# B\nStatus: open'],
  ['a line that has moved alone', 'One\nTwo\nThree\nFour', 1, 'Two\nThree\n«One»\nFour'],
  ['a line with words added', 'A\nIt costs 100\nB', 2, 'A\n- «It costs 100» at most\nB'],
  ['a note saved with a BOM, CRLF and NFD', 'ガイド\nB', 1, '\uFEFF«ガイド»\r\nB'.normalize('NFD')],
])('%s is found', (_, before, line, now) => expect(lit(whole(before), line, now.replace(/[«»]/g, ''))).toBe(now));

test.each([
  ['a rewritten line that has a twin', TWINS, 2, '# A\nStatus: done\n# B\nStatus: open'],
  ['a deleted section that has a twin', TWINS, 2, '# B\nStatus: open'],
  ['two lines that have swapped their words', '# A\nOpen\n# B\nDone soon', 2, '# A\nDone\n# B\nOpen'],
  ['a rewritten line whose words are in a new section', `# A\n${LONG}\nEnd`, 2, `# A\nDone\nEnd\n# B\n${LONG}`],
  ['an empty bullet in a note that has changed', '# A\n-\n# B\n-', 2, '# A\n-\n-'],
  ['a figure that has grown', 'A\nIt costs 100\nB', 2, 'A\nIt costs 100,000\nB'],
  ['words that another line holds', 'Approved\nNot Approved', 1, 'Not Approved'],
])('%s is not', (_, before, line, now) => expect(lit(whole(before), line, now)).toBeUndefined());

test('an excerpt in a chat that has no fingerprints is found at its line, or if it is distinctive', () => {
  const excerpt = (text: string): Reading => ({
    path: 'a.md',
    at: 0,
    passages: [{ path: 'a.md', text, lines: [2, 2] }],
  });
  expect(lit(excerpt('Status: open'), 2, TWINS)).toBe('# A\n«Status: open»\n# B\nStatus: open');
  expect(lit(excerpt('Status: open'), 2, TWINS.replace('open', 'done'))).toBeUndefined();
  expect(lit(excerpt(`…${LONG}…`), 2, `1\n2\nOld ${LONG}s`)).toBe(`1\n2\nOld «${LONG}»s`);
});

describe('what a reference stands for', () => {
  const note =
    '# Plan\n\nThe budget is 40,000 euros. ^sum\n\n## Dates\n- Launch moves to October.\n- 予算会議は金曜日に開催する。';
  const linesFor = (claim: string, subpath?: string) =>
    anchorsFor([whole(note)], { path: 'a.md', subpath }, claim).map(({ lines }) => lines);

  test('a claim leads to the paragraph that supports it, else to the section or block, or to none', () => {
    expect(linesFor('The launch was moved to October')).toEqual([[6, 6]]);
    expect(linesFor('予算会議は金曜です')).toEqual([[7, 7]]);
    expect(linesFor('I have updated the budget section for you')).toEqual([]);
    expect(linesFor('The budget is 40,000 euros', '#dates')).toEqual([[5, 7]]);
    expect(linesFor('', '#^sum')).toEqual([[3, 3]]);
  });

  test('of two readings of the same lines, the claim picks its own', () => {
    const readings = [whole(note), whole(`Added\nlines\n${note}`)];
    const [anchor] = anchorsFor(readings, { path: 'a.md', lines: [3, 3] }, 'The budget is 40,000');
    expect(anchor?.text).toBe('The budget is 40,000 euros. ^sum');
  });

  test('a file that the agent has moved answers to both names, also when two swap theirs', () => {
    const textsAt = (readings: Reading[], path: string) => passagesCited(readings, { path }).map(({ text }) => text);
    const moved = afterMoves([whole('one', 'x/a.md')], [{ from: 'x', to: 'y' }], 1);
    expect([textsAt(moved, 'x/a.md'), textsAt(moved, 'y/a.md')]).toEqual([['one'], ['one']]);
    const swap = [
      { from: 'a.md', to: 'b.md' },
      { from: 'b.md', to: 'a.md' },
    ];
    expect(textsAt(afterMoves([whole('one'), whole('two', 'b.md')], swap, 1), 'a.md')).toEqual(['two']);
  });

  test('lines that the model wrote count as given', () => {
    const hunks = [{ oldStart: 4, newStart: 4, lines: [' a', '-b', '+c', '+d', ' e'] }];
    expect(passagesWritten({ path: 'a.md', kind: 'modified', added: 2, removed: 1, hunks })).toEqual([
      { path: 'a.md', text: 'c\nd', lines: [5, 6] },
    ]);
  });
});

test.each([
  ['Top\n# A\ntext', 'Top', ''],
  ['# A\none\ntwo ^id\n\nthree', 'one', '#^id'],
  ['# A\n- one\n- two ^id', 'one', '#A'],
  ['# A\n```\n# no\n```\none', 'one', '#A'],
  ['# A\n## Notes\nx\n# B: c\n## Notes\none', 'one', '#B c#Notes'],
  ['## Notes\nx\n## Notes\none', 'one', ''],
])('in %j, a link to %j ends in %j', (text, words, subpath) => {
  expect(subpathNear(text, [text.indexOf(words), text.indexOf(words) + words.length])).toBe(subpath);
});

test('namesakes in a graph carry the folders that tell them apart, and a node knows its way to a match', () => {
  const node = (id: string, via?: string): SourceNode => ({
    id,
    label: id.replace(/.*\/|\.md/g, ''),
    kind: 'note',
    why: via ? { match: 'related', via, relation: 'link' } : { match: 'direct', terms: [] },
  });
  const nodes = [
    node('Plan.md'),
    node('a/x/Plan.md', 'Plan.md'),
    node('b/x/Plan.md'),
    node('c/Trip.md', 'a/x/Plan.md'),
  ];
  const labels = withDistinctLabels({ nodes, edges: [] }).nodes.map(({ label }) => label);
  expect(labels).toEqual(['Plan', 'a/x/Plan', 'b/x/Plan', 'Trip']);
  expect(pathTo(nodes, 'c/Trip.md')).toEqual(['c/Trip.md', 'a/x/Plan.md', 'Plan.md']);
});
