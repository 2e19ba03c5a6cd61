import { FileNames } from '../../../src/ui/markdown/file-names';
import { findMentions, labelOf, pathsMeant, resolveTarget } from '../../../src/ui/markdown/references';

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
  const among = (target: string, ...seen: string[]) =>
    pathsMeant(
      resolveTarget(target, files),
      seen.map((path) => ({ path, at: 0, passages: [] })),
    );
  expect(among('Plan')).toHaveLength(3);
  expect(among('Plan.md', 'b/Plan.md')).toEqual(['b/Plan.md']);
  expect(among('Plan', 'a/Plan.md', 'Plan.md')).toHaveLength(2);
  expect(among('Plan.md#L1', 'a/Plan.md', 'Plan.md')).toEqual(['Plan.md']);
});
