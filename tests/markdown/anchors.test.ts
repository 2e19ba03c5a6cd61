import { anchorChanges, subpathAfter } from '../../src/markdown/anchors';

test.each([
  ['renamed', '## Setup\na\n', '## 1. Installing\na\n', '#setup', '#1. Installing'],
  ['translated with its text', '# A\na\n# B\nb\n', '# あ\nx\n# い\ny\n', '#B', '#い'],
  ['renamed and moved', '# A\na\n# K\n# B\nb\n', '# K\n# B\nb\n# C\nc\n# Z\na\n', '#A', '#Z'],
  ['renamed beside a removal', '# A\na\n# B\nb\n', '# C\nb\n', '#B', '#C'],
  ['removed beside a renaming', '# A\na\n# B\nb\n', '# C\nb\n', '#A', null],
  ['nested', '# A\n## B\nb\n', '# A\n## C: d ##\nb\n', '#A#B', '#A#C d'],
  ['changed in punctuation and level', '# Set up\n', '## Set up!\n', '#Set up', '#Set up'],
  ['still there a second time', '# A\na\n# A\nb\n', '# B\na\n# A\nb\n', '#A', '#A'],
  ['only in code or properties', '---\n# A\n---\n```\n# A\n```\n', '# B\n', '#A', '#A'],
  ['a removed block id', 'a ^One\r\n', 'a\r\n', '#^one', null],
  ['a block id that moved', 'a ^one\nb\n', 'a\nb ^one\n', '#^one', '#^one'],
])('a link to a heading or block that is %s', (_, before, after, subpath, expected) => {
  expect(subpathAfter(subpath, anchorChanges(before, after))).toBe(expected);
});
