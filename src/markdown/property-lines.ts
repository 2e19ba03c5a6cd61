/** Front matter cut into the lines of each property. */
import { isCollection, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { splitLines } from '../diff/tokens';
import { isBareLink } from './property-items';

/** A property's lines, or a comment or blank line between properties. */
export interface PropertyLines {
  id: string;
  text: string;
  /** Absent where the lines are not one valid property. */
  property?: Property;
}

/** `name + value + rest` is its text. */
export interface Property {
  key: string;
  name: string;
  value: string;
  rest: string;
  /** The value, less its quoting and layout. */
  data: string;
  kind: 'scalar' | 'list' | 'map';
}

const KEY = /^(?![\s#]|-\s)(.*?):(?:\s|$)/;
const COMMENT_OR_BLANK = /^(?:#|\s*$)/;

/** By lines, so that one broken property does not keep the others from merging. */
export function splitProperties(yaml: string): PropertyLines[] {
  const texts: string[] = [];
  let between: string[] = [];
  for (const line of splitLines(yaml)) {
    if (COMMENT_OR_BLANK.test(line)) between.push(line);
    else {
      if (KEY.test(line) || texts.length === 0) texts.push(...between, line);
      else texts.push([texts.pop(), ...between, line].join(''));
      between = [];
    }
  }
  return [...texts, ...between].map((text) => {
    const property = parseProperty(text);
    const key = property?.key ?? KEY.exec(text)?.[1];
    // Obsidian ignores the case of names.
    return { id: key === undefined ? text.trim() : `${key.toLowerCase()}:`, text, property };
  });
}

export function parseProperty(text: string): Property | undefined {
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'error' });
  const { contents, errors } = document;
  const [pair, other] = isMap(contents) && !contents.flow && errors.length === 0 ? contents.items : [];
  if (!pair?.value || other || !isScalar(pair.key)) return undefined;
  const { key, value: node } = pair;
  const start = text.indexOf(':', key.range[1]) + 1;
  const end = node.range[1] > node.range[0] ? text.slice(0, node.range[1]).trimEnd().length : start;
  const isLink = isBareLink(node, text);
  return {
    key: key.source,
    name: text.slice(0, start),
    value: text.slice(start, end),
    rest: text.slice(end),
    data: isLink ? JSON.stringify(text.slice(node.range[0], end)) : JSON.stringify(node),
    kind: isLink || !isCollection(node) ? 'scalar' : isSeq(node) ? 'list' : 'map',
  };
}
