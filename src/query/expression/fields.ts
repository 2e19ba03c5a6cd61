/** What follows a dot without parentheses. */
import { extensionOf, folderOf, nameOf, titleOf } from '../../paths';
import { DateValue, isDuration } from './dates';
import { bareText, FileValue, Link, ObjectValue, Tag, tagsOf, typeOf, type Value } from './values';

export const FILE_FIELDS = new Map<string, (file: FileValue) => Value>([
  ['file', (file) => file],
  ['name', ({ note }) => titleOf(note.path)],
  ['basename', ({ note }) => nameOf(note.path).replace(/\.[^.]+$/, '')],
  ['fullname', ({ note }) => nameOf(note.path)],
  ['path', ({ note }) => note.path],
  ['folder', ({ note }) => folderOf(note.path) || '/'],
  ['ext', ({ note }) => extensionOf(note.path)],
  ['size', ({ note }) => note.size],
  ['ctime', ({ note }) => new DateValue(note.ctime, true)],
  ['mtime', ({ note }) => new DateValue(note.mtime, true)],
  ['properties', (file) => file.properties],
  ['tags', ({ note }) => tagsOf(note.tags)],
  ['links', (file) => file.catalog.linksOf(file)],
  ['embeds', (file) => file.catalog.linksOf(file, true)],
  ['backlinks', (file) => file.catalog.backlinksOf(file)],
  // Dataview has this one, and Obsidian does not.
  ['day', (file) => DateValue.parse(file.catalog.dayOf(file) ?? '')],
]);

const DATE_FIELDS = new Map<string, (date: Date) => number>([
  ['year', (date) => date.getFullYear()],
  ['month', (date) => date.getMonth() + 1],
  ['day', (date) => date.getDate()],
  ['hour', (date) => date.getHours()],
  ['minute', (date) => date.getMinutes()],
  ['second', (date) => date.getSeconds()],
  ['millisecond', (date) => date.getMilliseconds()],
]);

const DURATION_FIELDS = ['years', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds', 'milliseconds'] as const;

function lookUp(of: Value, name: string): Value | undefined {
  if (of === null) return null;
  if (of instanceof ObjectValue) return of.get(name);
  if (of instanceof FileValue) return FILE_FIELDS.get(name)?.(of);
  if (of instanceof DateValue) return DATE_FIELDS.get(name)?.(new Date(of.time));
  if (isDuration(of)) {
    const unit = DURATION_FIELDS.find((each) => each === name);
    return unit && of.as(unit);
  }
  if (name !== 'length') return undefined;
  if (Array.isArray(of)) return of.length;
  return typeof of === 'string' || of instanceof Link || of instanceof Tag ? bareText(of).length : undefined;
}

export function fieldOf(of: Value, name: string): Value {
  const value = lookUp(of, name);
  if (value === undefined) throw new Error(`Cannot find "${name}" on type ${typeOf(of)}`);
  return value;
}

export function itemOf(of: Value, index: Value): Value {
  if (index === null) return null;
  if (Array.isArray(of) && typeof index === 'number') return of.at(index) ?? null;
  return fieldOf(of, bareText(index));
}
