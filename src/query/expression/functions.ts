/** The functions of the Bases language, but for `if`, `filter`, `map` and `reduce`, which evaluate their own arguments. */
import { parseWikiLink } from '../../markdown/link-syntax';
import { hasTag } from '../../markdown/tags';
import { foldPath, isWithin, tidyFolder } from '../../paths';
import { propertyOf } from '../../vault/note-filter';
import { moment } from '../../vault/obsidian/moment';
import { DateValue } from './dates';
import { asDuration } from './operators';
import type { Patterns } from './patterns';
import {
  asList,
  bareText,
  compareKeys,
  equals,
  FileValue,
  isEmpty,
  isTruthy,
  Link,
  quantityOf,
  sortKey,
  textOf,
  typeOf,
  unique,
  type ObjectValue,
  type Value,
} from './values';

export interface CallScope {
  /** The row's file, from which links are resolved. */
  file: FileValue;
  now: number;
  patterns: Patterns;
}

/** The fewest and the most arguments, and what it does. */
type Definition<Subject> = [least: number, most: number, run: (of: Subject, args: Value[], scope: CallScope) => Value];
type Table<Subject> = Record<string, Definition<Subject>>;

export const MAX_LENGTH = 1_000_000;
export const TOO_MUCH = 'It computes too much for one row.';
const MANY = Infinity;

function numberOf(value: Value): number {
  const number = quantityOf(value, 0);
  if (number === undefined) throw new Error(`Unable to parse "${textOf(value)}" as a number.`);
  return number;
}

function dateOf(value: Value): DateValue {
  const date = value instanceof DateValue ? value : DateValue.parse(bareText(value).trim());
  if (!date) throw new Error(`Unable to parse "${textOf(value)}" as a date, such as "2027-03-31".`);
  return date;
}

function linkOf(value: Value, from: FileValue, display?: Value): Link {
  const written = typeof value === 'string' ? parseWikiLink(value) : undefined;
  if (value instanceof Link && !display) return value;
  return new Link(written?.target ?? bareText(value), display ? textOf(display) : written?.alias, from);
}

/** A function of one value that gives null for a missing one. */
const unary = (run: (value: Value, scope: CallScope) => Value): Definition<null> => [
  1,
  1,
  (_, [value = null], scope) => (value === null || value === '' ? null : run(value, scope)),
];

const numbersIn = (values: Value[]): number[] => values.filter((value) => typeof value === 'number');
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers: number[]): number => sum(numbers) / numbers.length;

/** Of the numbers or, where there are none, of the dates. */
function extreme(values: Value[], direction: 1 | -1): Value {
  const numbers = numbersIn(values);
  const candidates: Value[] = numbers.length > 0 ? numbers : values.filter((value) => value instanceof DateValue);
  return candidates.reduce(
    (best, each) => (compareKeys(sortKey(each), sortKey(best), direction) < 0 ? each : best),
    null,
  );
}

const statistic = (calculate: (numbers: number[]) => number): Definition<Value[]> => [
  0,
  0,
  (list) => {
    const numbers = numbersIn(list);
    return numbers.length > 0 ? calculate(numbers) : null;
  },
];

const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const GLOBALS: Table<null> = {
  date: unary(dateOf),
  duration: unary(asDuration),
  number: unary(numberOf),
  file: unary((value, { file }) => (value instanceof FileValue ? value : linkOf(value, file).file)),
  escapeHTML: unary((value) => textOf(value).replace(/[&<>"']/g, (character) => HTML_ESCAPES[character] ?? '')),
  html: unary(textOf),
  icon: unary(textOf),
  image: unary((value) => `![](${bareText(value)})`),
  link: [1, 2, (_, [value = null, display], { file }) => (value === null ? null : linkOf(value, file, display))],
  list: [1, 1, (_, [value = null]) => asList(value)],
  max: [1, MANY, (_, values) => extreme(values, -1)],
  min: [1, MANY, (_, values) => extreme(values, 1)],
  now: [0, 0, (_, __, { now }) => new DateValue(now, true)],
  today: [0, 0, (_, __, { now }) => new DateValue(now, true).day],
  random: [0, 0, () => Math.random()],
  // Bases saved by Obsidian's first release of the feature hold these two.
  not: [1, 1, (_, [value = null]) => !isTruthy(value)],
  empty: [1, 1, (_, [value = null]) => isEmpty(value)],
};

const containing = <Subject>(has: (of: Subject, wanted: Value) => boolean): Table<Subject> => ({
  contains: [1, 1, (of, [wanted = null]) => has(of, wanted)],
  containsAll: [1, MANY, (of, wanted) => wanted.flat().every((each) => has(of, each))],
  containsAny: [1, MANY, (of, wanted) => wanted.flat().some((each) => has(of, each))],
});

/** Refused before it is built, as the result can be as long as the product of the two. */
function joined(parts: string[], separator: string): string {
  if (parts.length * separator.length > MAX_LENGTH) throw new Error(TOO_MUCH);
  return parts.join(separator);
}

const slice: Definition<string | Value[]> = [1, 2, (of, ends) => of.slice(...ends.map(numberOf))];

const TEXT: Table<string> = {
  ...containing((text: string, part) => part !== null && foldPath(text).includes(foldPath(bareText(part)))),
  startsWith: [1, 1, (text, [part = null]) => part !== null && text.startsWith(bareText(part))],
  endsWith: [1, 1, (text, [part = null]) => part !== null && text.endsWith(bareText(part))],
  lower: [0, 0, (text) => text.toLowerCase()],
  title: [0, 0, (text) => text.toLowerCase().replace(/(?<=^|\s)\S/gu, (first) => first.toUpperCase())],
  trim: [0, 0, (text) => text.trim()],
  reverse: [0, 0, (text) => [...text].reverse().join('')],
  slice,
  repeat: [1, 1, (text, [count = null]) => text.repeat(Math.min(numberOf(count), MAX_LENGTH / (text.length || 1) + 1))],
  replace: [
    2,
    2,
    (text, [old = null, replacement = null], { patterns }) =>
      old instanceof RegExp
        ? patterns.ask('replace', old, text, textOf(replacement))
        : joined(text.split(textOf(old)), textOf(replacement)),
  ],
  split: [
    1,
    2,
    (text, [separator = null, most], { patterns }) => {
      const parts =
        separator instanceof RegExp ? patterns.ask('split', separator, text) : text.split(textOf(separator));
      return Array.isArray(parts) ? parts.slice(0, most === undefined ? undefined : numberOf(most)) : null;
    },
  ],
};

const NUMBER: Table<number> = {
  abs: [0, 0, Math.abs],
  ceil: [0, 0, Math.ceil],
  floor: [0, 0, Math.floor],
  round: [0, 1, (number, [digits = 0]) => Math.round(number * 10 ** numberOf(digits)) / 10 ** numberOf(digits)],
  toFixed: [1, 1, (number, [digits = 0]) => number.toFixed(numberOf(digits))],
};

const DATE: Table<DateValue> = {
  date: [0, 0, (date) => date.day],
  time: [0, 0, (date) => date.clock],
  format: [1, 1, (date, [format = null]) => moment(date.time).format(textOf(format))],
  relative: [0, 0, (date, _, { now }) => moment(date.time).from(now)],
};

const LIST: Table<Value[]> = {
  ...containing((list: Value[], wanted) => list.some((item) => equals(item, wanted))),
  flat: [0, 0, (list) => list.flat()],
  join: [1, 1, (list, [separator = null]) => joined(list.map(textOf), textOf(separator))],
  reverse: [0, 0, (list) => list.toReversed()],
  slice,
  sort: [0, 0, (list) => list.toSorted((a, b) => compareKeys(sortKey(a), sortKey(b)))],
  unique: [0, 0, unique],
  min: [0, 0, (list) => extreme(list, 1)],
  max: [0, 0, (list) => extreme(list, -1)],
  sum: [0, 0, (list) => sum(numbersIn(list))],
  mean: statistic(mean),
  median: statistic((numbers) => {
    const middle = (numbers.length - 1) / 2;
    return mean([...new Float64Array(numbers).sort().subarray(Math.floor(middle), Math.ceil(middle) + 1)]);
  }),
  stddev: statistic((numbers) => {
    const average = mean(numbers);
    return Math.sqrt(mean(numbers.map((number) => (number - average) ** 2)));
  }),
};

function linksTo(file: FileValue | null, other: Value): boolean {
  const wanted = file && other !== null && (other instanceof FileValue ? other : linkOf(other, file));
  return Boolean(wanted && file.catalog.linksOf(file).some((link) => equals(link, wanted)));
}

const FILE: Table<FileValue> = {
  asLink: [0, 1, (file, [display]) => linkOf(file, file, display)],
  hasLink: [1, 1, (file, [other = null]) => linksTo(file, other)],
  hasProperty: [1, 1, ({ note }, [name = null]) => propertyOf(note, textOf(name)) !== undefined],
  hasTag: [1, MANY, ({ note }, tags) => tags.flat().some((tag) => hasTag(note.tags, bareText(tag)))],
  inFolder: [1, 1, ({ note }, [folder = null]) => isWithin(foldPath(note.path), foldPath(tidyFolder(textOf(folder))))],
};

const LINK: Table<Link> = {
  asFile: [0, 0, (link) => link.file],
  linksTo: [1, 1, (link, [other = null]) => linksTo(link.file, other)],
};

const OBJECT: Table<ObjectValue> = {
  keys: [0, 0, ({ keys }) => keys],
  values: [0, 0, ({ keys, get }) => keys.map(get)],
};

const PATTERN: Table<RegExp> = {
  matches: [
    1,
    1,
    (pattern, [text = null], { patterns }) => text !== null && patterns.ask('matches', pattern, bareText(text)),
  ],
};

const ANY: Table<Value> = {
  isEmpty: [0, 0, isEmpty],
  isTruthy: [0, 0, isTruthy],
  isType: [1, 1, (value, [type = null]) => typeOf(value).toLowerCase() === textOf(type).toLowerCase()],
  toString: [0, 0, textOf] satisfies Definition<Value>,
};

const BY_TYPE: Record<string, Table<never>> = {
  String: TEXT,
  Number: NUMBER,
  Date: DATE,
  List: LIST,
  File: FILE,
  Link: LINK,
  Object: OBJECT,
  RegExp: PATTERN,
};

export const definitionIn = <Subject>(
  table: Table<Subject> | undefined,
  name: string,
): Definition<Subject> | undefined => (table && Object.hasOwn(table, name) ? table[name] : undefined);

export const globalFunction = (name: string): Definition<null> | undefined => definitionIn(GLOBALS, name);
export const GLOBAL_NAMES = Object.keys(GLOBALS);

export const METHODS: Table<never> = Object.fromEntries([...Object.values(BY_TYPE), ANY].flatMap(Object.entries));

/** A function of a missing value gives null, so that a filter passes over the notes that lack the property. */
export function callMethod(of: Value, name: string, args: Value[], scope: CallScope): Value {
  const type = typeOf(of);
  const own = definitionIn(BY_TYPE[type], name) ?? definitionIn(ANY, name);
  if (own) return own[2](of as never, args, scope);
  if (of === null) return null;
  const ofText = (type === 'Link' || type === 'Tag') && definitionIn(TEXT, name);
  if (!ofText) throw new Error(`Cannot find function "${name}" on type ${type}`);
  return ofText[2](bareText(of), args, scope);
}
