import { withDollarMaths } from '../../../src/ui/markdown/dollar-maths';

test.each([
  ['The area is \\(\\pi r^2\\), or \\( A \\).', 'The area is $\\pi r^2$, or $A$.'],
  ['So:\n\\[\nx = a\n- b\n\\]\nDone.', 'So:\n$$\nx = a\n- b\n$$\nDone.'],
  ['> - 面積は\\(x\\)、\\[y=1\\]', '> - 面積は$x$、$$y=1$$'],
  ['# \\(a\\)\n\n| \\(b\\) |\n| - |\n| \\(c\\) |', '# $a$\n\n| $b$ |\n| - |\n| $c$ |'],
  ['`\\(a\\)` and \\(b\\)\r\n', '`\\(a\\)` and $b$\n'],
])('%j is given the delimiters of Obsidian', (reply, saved) => expect(withDollarMaths(reply)).toBe(saved));

test.each([
  '```sh\nfind . \\( -name a \\)\n```',
  '    \\(a\\)',
  '``a ` \\(b\\)``',
  'See \\[1\\] and \\[\\[Note\\]\\].',
  '\\\\(a\\\\)',
  '[a](https://example.com/a_\\(b\\))',
  '$$a \\\\[2pt] b = \\(c\\)$$',
  '\\(a\n\nb\\)',
  '\\(\\href{https://example.com}{a}\\)',
])('%j stays as it is', (reply) => expect(withDollarMaths(reply)).toBe(reply));
