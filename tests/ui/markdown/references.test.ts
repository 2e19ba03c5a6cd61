import { numberLines } from '../../../src/text/numbered-lines';
import { FileNames } from '../../../src/ui/markdown/file-names';
import { citedPassage, findQuote, supportingPassage } from '../../../src/ui/markdown/passages';
import { findMentions, labelOf, preferSeen, resolveTarget } from '../../../src/ui/markdown/references';

const files = new FileNames();
const names = ['report.md', 'Q1/Annual report.md', 'a/Plan.md', 'b/Plan.md', 'Plan.md', '議事録.md', 'C# notes.md'];
for (const path of [...names, 'Paper.pdf', 'ガイド.md'.normalize('NFD'), '2026-03-01.md']) files.add(path);

test.each([
  ['See report.md.', ['report.md']],
  ['See Annual report.md, then Q1/Annual report.md', ['Annual report.md', 'Q1/Annual report.md']],
  ['詳細は議事録.mdとreport.mdとガイド.mdにあります', ['議事録.md', 'report.md', 'ガイド.md']],
  ['Paper.pdf#page=3 and report.md#L1-L2', ['Paper.pdf#page=3', 'report.md#L1-L2']],
  ['C# notes.md (2026-03-01.md)', ['C# notes.md', '2026-03-01.md']],
  ['myreport.md old-report.md x/report.md report.md.bak report.mdx Report.md 新議事録.md none.md', []],
  ['https://example.com/report.md#top', ['https://example.com/report.md#top']],
  ['https://example.com/aを参照。(https://example.com/b)', ['https://example.com/a', 'https://example.com/b']],
  ['#idea and #日本語/子, but not #12 or C#sharp', ['#idea', '#日本語/子']],
])('mentions in %j', (text, expected) => {
  expect(findMentions(text, files).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
});

test.each([
  ['report', ['report.md'], 'report'],
  ['q1/annual REPORT#Costs#Staff', ['Q1/Annual report.md'], 'annual REPORT › Costs › Staff'],
  ['./a/Plan.md#L12-L14', ['a/Plan.md'], 'Plan'],
  ['report#^block', ['report.md'], 'report'],
  ['C# notes#Types', ['C# notes.md'], 'C# notes › Types'],
  ['Paper.pdf#page=3', ['Paper.pdf'], 'Paper.pdf, p. 3'],
  ['c/Plan#L3', [], 'Plan'],
])('the target %j', (target, paths, label) => {
  const reference = resolveTarget(target, files);
  expect([reference.paths, labelOf(reference)]).toEqual([paths, label]);
});

test('namesakes narrow to those that were read', () => {
  const among = (target: string, ...seen: string[]) => preferSeen(resolveTarget(target, files), new Set(seen));
  expect(among('Plan')).toHaveLength(3);
  expect(among('Plan.md', 'b/Plan.md')).toEqual(['b/Plan.md']);
  expect(among('Plan', 'a/Plan.md', 'Plan.md')).toHaveLength(2);
  expect(among('Plan.md#L1', 'a/Plan.md', 'Plan.md')).toEqual(['Plan.md']);
});

describe('passages', () => {
  const given = (text: string) => ({ path: 'a.md', text: numberLines(text, 1) });
  const note = '# Plan\n\nThe budget is 40,000 euros.\n\n- Launch moves to October.\n- 予算会議は金曜日に開催する。';

  test('a claim leads to the paragraph that supports it, or to none', () => {
    const lineFor = (claim: string) => supportingPassage([given(note)], claim)?.lines;
    expect(lineFor('The launch was moved to October')).toEqual([5, 5]);
    expect(lineFor('予算会議は金曜です')).toEqual([6, 6]);
    expect(lineFor('I have updated the budget section for you')).toBeUndefined();
  });

  test('of two readings of the same lines, the claim picks its own', () => {
    const readings = [given(note), given(`Added\nlines\n${note}`)];
    expect(citedPassage(readings, [3, 3], 'The budget is 40,000')?.text).toBe('The budget is 40,000 euros.');
  });

  test('a quote is found where it has moved, by what is left of it, or not at all', () => {
    expect(findQuote('same\nother\nsame', 'same', 3)).toEqual([11, 15]);
    expect(findQuote('new\nThe second line stays.', 'The first line went.\nThe second line stays.')).toEqual([4, 26]);
    expect(findQuote('All new.\n---', 'The first line went.\n---')).toBeUndefined();
  });
});
