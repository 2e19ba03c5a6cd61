/** A property's value read as a list, in whichever way it was written. */
import { isScalar, isSeq, Scalar, type Document, type ParsedNode } from 'yaml';
import { isTagsProperty, tagKey } from './tags';

export interface Item {
  /** Equal for items that mean the same. */
  id: string;
  value: unknown;
  /** How it was written, which `value` may not tell: `007` is 7. */
  source?: string;
  /** Where it stands, if it is in a YAML list. */
  node?: ParsedNode;
}

/** Without quotes, YAML reads a link as a list in a list. */
const LINK = /^\[\[[^[\]\n"]+\]\]$/;
const LINKS = /^(?:\[\[[^[\]\n]+\]\][,、\s]*)+$/;
const WORD_LISTS = /^(?:tags?|cssclass(?:es)?)$/i;
const ALIASES = /^alias(?:es)?$/i;

export const isAlwaysList = (key: string): boolean => WORD_LISTS.test(key) || ALIASES.test(key);

const sourceOf = (node: ParsedNode, yaml: string): string => yaml.slice(node.range[0], node.range[1]).trimEnd();

export const isBareLink = (node: ParsedNode, yaml: string): boolean => LINK.test(sourceOf(node, yaml));

export function itemOf(key: string, value: unknown, source?: string): Item {
  // As a number, a phone number loses its first zero and a long id its last digits.
  const isDigits = typeof value === 'number' && source !== undefined && !source.includes('.');
  const text = (isDigits ? source : typeof value === 'string' ? value : JSON.stringify(value)).normalize('NFC');
  return { id: isTagsProperty(key) ? tagKey(text) : text, value, source };
}

export function itemsIn(key: string, node: ParsedNode | null, yaml: string, document: Document): Item[] {
  const read = (item: ParsedNode): Item => {
    const source = sourceOf(item, yaml);
    return LINK.test(source) ? itemOf(key, source) : itemOf(key, item.toJS(document), source);
  };
  if (!node) return [];
  if (isSeq(node) && !isBareLink(node, yaml)) return node.items.map((item) => ({ ...read(item), node: item }));
  const item = read(node);
  if (item.value === null || item.value === '') return [];
  const pieces = Array.isArray(item.value) ? item.value : isScalar(node) ? splitInlineList(key, node) : [];
  return pieces.length > 0 ? pieces.map((piece) => itemOf(key, piece)) : [item];
}

/** Older notes have `tags: a, b` or `tags: a b`. An alias may hold spaces, and in quotes a comma too. */
function splitInlineList(key: string, { value, type }: Scalar): string[] {
  if (typeof value !== 'string') return [];
  if (LINKS.test(value)) return value.match(/\[\[.+?\]\]/g) ?? [];
  const separator = WORD_LISTS.test(key) ? /[,，、\s]+/ : ALIASES.test(key) && type === Scalar.PLAIN ? /\s*,\s*/ : null;
  return separator?.test(value) ? value.split(separator).filter(Boolean) : [];
}
