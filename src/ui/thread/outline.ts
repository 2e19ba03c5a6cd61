import { parseTree, type Node, type ParseError } from 'jsonc-parser';

const indented = (lines: string[], first = '  '): string[] => lines.map((line, at) => (at === 0 ? first : '  ') + line);

/** Numbers are taken as written, since a long id does not survive being parsed. */
function linesOf(node: Node, json: string): string[] {
  const { type, children = [], offset, length } = node;
  if (type === 'string') return String(node.value).split('\n');
  if (type === 'array' && children.length > 0) return children.flatMap((item) => indented(linesOf(item, json), '• '));
  if (type === 'object' && children.length > 0) return children.flatMap((property) => linesOf(property, json));
  const [key, value] = children;
  if (!key || !value) return [['array', 'object', 'null'].includes(type) ? '–' : json.slice(offset, offset + length)];
  const lines = linesOf(value, json);
  const isFlat = lines.length === 1 && !value.children?.length;
  return isFlat ? [`${String(key.value)}: ${lines.join('')}`] : [`${String(key.value)}:`, ...indented(lines)];
}

function outlineOf(json: string): string | undefined {
  const errors: ParseError[] = [];
  const tree = /^\s*[[{]/.test(json) && parseTree(json, errors, { disallowComments: true });
  return tree && errors.length === 0 ? linesOf(tree, json).join('\n') : undefined;
}

/** JSON as an indented list, whether it is the whole text or a paragraph of it. Other text stays as it is. */
export const outlined = (text: string): string =>
  outlineOf(text) ??
  text
    .split('\n\n')
    .map((paragraph) => outlineOf(paragraph) ?? paragraph)
    .join('\n\n');
