import { fitReply } from '../../src/ui/inline-edit/fit-reply';

test.each([
  ['an indent', '- a\n', '- b\n- c\n', '\t- b\n\t- c', '\t- b\n\t- c\n'],
  ['a deeper indent', '- a\n', '  - b', '    - b', '    - b'],
  ['an outdent', '- a\n', '\t- b\n', '- b', '- b\n'],
  ['an outdent with new words', '- a\n', '\t- b\n\t- c', '- B\n- C', '- B\n- C'],
  ['an outdent after a line break', '- a', '\n\t- b', '- b', '\n- b'],
  ['an indent that the model dropped', '- a\n', '\t- b\n\t- c', '- B\n\t- C', '\t- B\n\t- C'],
  ['an outdent of one reworded line, in tags', '- a\n', '\t- b\n', '<passage>- B</passage>', '- B\n'],
  [
    'an outdent of the first line alone, in tags',
    '',
    '\t- b\n\t- c',
    '<passage>\n- B\n\t- c\n</passage>\n',
    '- B\n\t- c',
  ],
  ['an indent kept in tags', '- a\n', '\t- b', ' <passage>\t- B</passage>', '\t- B'],
  ['tags within a line', 'One', ' two', '<passage>2</passage>', ' 2'],
  ['tags of the note', '', '<passage>a</passage>', '<passage>A</passage>', '<passage>A</passage>'],
  ['an indent dropped while another line changes', '', '\t- b\n\t- c', '- b\n\t- C', '\t- b\n\t- C'],
  ['spaces within a line', 'One', ' two ', 'two', ' two '],
  ['blank lines around the reply', '', 'one\n', '\n\nOne\n\n', 'One\n'],
  ['a space before the reply', '', 'one', ' One', 'One'],
])('%s', (_, before, selection, reply, expected) => expect(fitReply(reply, selection, before)).toBe(expected));
