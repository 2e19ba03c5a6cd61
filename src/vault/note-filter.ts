import { parseWikiLink } from '../markdown/link-syntax';
import { hasTag } from '../markdown/tags';
import { foldPath, isWithin, nameOf } from '../paths';
import { escapeRegExp } from '../text/escape-regexp';
import { dateIn, isAmbiguousDate } from './written-date';

type Scalar = string | number | boolean | null;

type Days = ReadonlyMap<string, string>;

/** The names are those of the tools' inputs. A note must meet every condition that is set. */
export interface NoteFilter {
  folder?: string;
  glob?: string;
  tag?: string;
  where?: Record<string, Scalar>;
  date_from?: string;
  date_to?: string;
  date_field?: string;
  /** Not an input: by path, the days that daily notes stand for. See `withDays`. */
  days?: Days;
}

/** What a filter looks at. */
export interface NoteFacts {
  path: string;
  ctime: number;
  mtime: number;
  /** From properties and text, with or without the `#`. */
  tags: readonly string[];
  properties: Readonly<Record<string, unknown>>;
}

type Test = (note: NoteFacts) => boolean;

/** Each wildcard multiplies the work of a failing match. */
const MAX_WILDCARDS = 6;

/** Whether the filter looks at more than the path. */
export const needsMetadata = (filter: NoteFilter): boolean =>
  Boolean(filter.tag || filter.where || filter.date_from || filter.date_to);

/** Throws a message for the model when a condition is malformed. */
export function compileFilter(filter: NoteFilter): Test {
  const { folder, glob, tag, where = {}, date_from: from, date_to: to, date_field: field = 'created' } = filter;
  const tests = Object.entries(where).map(([key, value]) => hasProperty(key, value));
  if (folder) tests.unshift(inFolder(folder));
  if (glob) tests.unshift(matchesGlob(glob));
  if (tag) tests.push(({ tags }) => hasTag(tags, tag));
  if (from || to) tests.push(inRange(field, from ? bound(from) : '', to ? bound(to) : '9999', filter.days));
  return (note) => tests.every((test) => test(note));
}

/** Obsidian ignores the case of property names. */
export function propertyOf(note: Pick<NoteFacts, 'properties'>, key: string): unknown {
  const { properties } = note;
  if (Object.hasOwn(properties, key)) return properties[key];
  const wanted = foldPath(key);
  const name = Object.keys(properties).find((each) => foldPath(each) === wanted);
  return name === undefined ? undefined : properties[name];
}

/** Where a note may state that date, the surest first. */
function writtenDates(note: NoteFacts, field: string, days?: Days): unknown[] {
  const stated = (...keys: string[]): unknown[] => keys.map((key) => [propertyOf(note, key)].flat()[0]);
  if (field === 'created') return [...stated('created', 'date'), days?.get(note.path), nameOf(note.path)];
  return field === 'modified' ? stated('modified', 'updated') : stated(field);
}

/** As `YYYY-MM-DD`. A date in the note's properties or name comes first, since copying and syncing reset a file's own times. */
export function dateOf(note: NoteFacts, field: string, days?: Days): string | undefined {
  const written = dateIn(writtenDates(note, field, days).find(dateIn));
  if (field === 'created') return written ?? localDate(note.ctime);
  return field === 'modified' ? (written ?? localDate(note.mtime)) : written;
}

/** Whether `dateOf` passes over a date that could be either of two days. */
export const hasAmbiguousDate = (note: NoteFacts, field: string, days?: Days): boolean =>
  isAmbiguousDate(writtenDates(note, field, days).find((value) => dateIn(value) ?? isAmbiguousDate(value)));

/** The fields that a filter may compare as dates. */
export const datesCompared = ({ where = {}, date_from, date_to, date_field = 'created' }: NoteFilter): Set<string> =>
  new Set([
    ...(date_from || date_to ? [date_field] : []),
    ...Object.keys(where).filter((key) => /^\s*([<>]=?\s*\d{4}|\d{4}-\d\d)/.test(String(where[key]))),
  ]);

function inFolder(folder: string): Test {
  const wanted = foldPath(folder.replaceAll('\\', '/')).replace(/^(\.?\/+|\.$)|\/+$/g, '');
  return wanted ? ({ path }) => isWithin(foldPath(path), wanted) : () => true;
}

function globSource(glob: string): string {
  return glob.replace(/\*{2,}\/?|\{[^{}]*\}|\[(?:[a-z]-[a-z]|\d-\d|[a-z\d])+\]|./gsu, (part) => {
    if (part.startsWith('**')) return part.endsWith('/') ? '(?:.*/)?' : '.*';
    if (/^\{.*\}$/s.test(part)) return `(?:${part.slice(1, -1).split(',').map(globSource).join('|')})`;
    // Brackets are also common in the names of notes, so they match either way.
    if (/^\[.*\]$/.test(part)) return `(?:${part}|${escapeRegExp(part)})`;
    return part === '*' ? '[^/]*' : part === '?' ? '[^/]' : escapeRegExp(part);
  });
}

function matchesGlob(glob: string): Test {
  if ((glob.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS) throw new Error(`Use at most ${MAX_WILDCARDS} * in a glob.`);
  if (/\{[^}]*\{/.test(glob)) throw new Error('Braces in a glob cannot be nested. List every alternative.');
  const pattern = new RegExp(`^${globSource(foldPath(glob).replace(/^\.?\//, ''))}$`, 'u');
  return ({ path }) => pattern.test(foldPath(glob.includes('/') ? path : nameOf(path)));
}

/** What a value such as ">=9" asks for. Numbers compare as numbers, and dates as far as the bound spells them out. */
function comparison(wanted: Scalar): ((value: unknown) => boolean) | undefined {
  const [, operator = '', bound = ''] = /^\s*([<>]=?)\s*(\S.*)$/.exec(String(wanted).trim()) ?? [];
  if (!operator) return undefined;
  return (value) => {
    const date = /^\d{4}(-\d\d){0,2}$/.test(bound) ? dateIn(value)?.slice(0, bound.length) : undefined;
    const order = date ? date.localeCompare(bound) : Number(value) - Number(bound);
    return order === 0 ? operator.endsWith('=') : operator.startsWith('<') ? order < 0 : order > 0;
  };
}

function hasProperty(key: string, wanted: Scalar): Test {
  const plain = (value: unknown): string => {
    const text = foldPath(typeof value === 'string' ? value : JSON.stringify(value)).trim();
    return parseWikiLink(text)?.target ?? text.replace(/^#/, '');
  };
  const compares = comparison(wanted);
  return (note) => {
    const values = [propertyOf(note, key)]
      .flat()
      .filter((value) => value !== undefined && value !== null && value !== '');
    if (wanted === null) return values.length === 0;
    return wanted === '*'
      ? values.length > 0
      : values.some((value) => plain(value) === plain(wanted) || compares?.(value));
  };
}

function inRange(field: string, from: string, to: string, days?: Days): Test {
  return (note) => {
    const date = dateOf(note, field, days);
    return date !== undefined && date >= from && date.slice(0, to.length) <= to;
  };
}

function bound(text: string): string {
  if (/^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/.test(text)) return text;
  throw new Error(`"${text}" is not a date. Write YYYY-MM-DD, YYYY-MM or YYYY.`);
}

export function localDate(time: number): string {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}
