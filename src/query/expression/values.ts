/** The values of an expression, and how they compare and read as text. */
import { parseWikiLink, splitTarget } from '../../markdown/link-syntax';
import { isTagsProperty, tagKey, tagsInProperty } from '../../markdown/tags';
import { foldPath } from '../../paths';
import { isRecord } from '../../platform/is-record';
import { propertyOf } from '../../vault/note-filter';
import type { Note } from '../../vault/vault';
import { DateValue, isDuration, type Duration } from './dates';

export type Value =
  null | boolean | number | string | Value[] | DateValue | Duration | RegExp | Tag | Link | FileValue | ObjectValue;

/** All that an expression can reach beyond its own row. Private files are not in it. */
export interface Catalog {
  resolve(linkpath: string, sourcePath: string): FileValue | null;
  linksOf(file: FileValue, embedsOnly?: boolean): Link[];
  backlinksOf(file: FileValue): Link[];
  /** The date of a daily note, or in the file's name. */
  dayOf(file: FileValue): string | undefined;
  /** Whether the vault gives the property the type text, so that it is never read as a date. */
  isText(property: string): boolean;
}

export class Tag {
  readonly name: string;

  constructor(written: string) {
    this.name = written.replace(/^#/, '');
  }
}

export class FileValue {
  constructor(
    readonly note: Note,
    readonly catalog: Catalog,
  ) {}

  property(name: string): Value {
    const raw = propertyOf(this.note, name);
    if (raw && isTagsProperty(name)) return tagsOf(tagsInProperty(raw));
    const value = this.read(raw);
    return value instanceof DateValue && this.catalog.isText(name) ? String(raw) : value;
  }

  get properties(): ObjectValue {
    return new ObjectValue(Object.keys(this.note.properties), (name) => this.property(name));
  }

  /** As in Obsidian, text that is a date or a wikilink is taken for one. */
  read(raw: unknown): Value {
    if (typeof raw === 'string') {
      const link = raw.endsWith(']') && parseWikiLink(raw);
      return link ? new Link(link.target, link.alias, this) : (DateValue.parse(raw) ?? raw);
    }
    if (Array.isArray(raw)) return raw.map((item) => this.read(item));
    if (isRecord(raw))
      return new ObjectValue(Object.keys(raw), (name) => this.read(propertyOf({ properties: raw }, name)));
    return typeof raw === 'number' || typeof raw === 'boolean' ? raw : null;
  }
}

export class Link {
  private resolved?: FileValue | null;

  constructor(
    readonly target: string,
    readonly display: string | undefined,
    private readonly source: FileValue,
  ) {}

  get file(): FileValue | null {
    const { catalog, note } = this.source;
    if (this.resolved === undefined) this.resolved = catalog.resolve(splitTarget(this.target).path.trim(), note.path);
    return this.resolved;
  }
}

export class ObjectValue {
  constructor(
    readonly keys: string[],
    readonly get: (name: string) => Value,
  ) {}
}

export const tagsOf = (names: readonly string[]): Tag[] => unique(names.map((name) => new Tag(name)));

export function typeOf(value: Value): string {
  if (value === null) return 'Null';
  if (typeof value === 'string') return 'String';
  if (typeof value === 'number') return 'Number';
  if (typeof value === 'boolean') return 'Boolean';
  if (Array.isArray(value)) return 'List';
  if (value instanceof FileValue) return 'File';
  if (value instanceof DateValue) return 'Date';
  if (value instanceof Link) return 'Link';
  if (value instanceof Tag) return 'Tag';
  if (value instanceof RegExp) return 'RegExp';
  return value instanceof ObjectValue ? 'Object' : 'Duration';
}

export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return '';
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  if (value instanceof FileValue) return value.note.path;
  if (value instanceof Link) return `[[${value.target}${value.display ? `|${value.display}` : ''}]]`;
  if (value instanceof Tag) return `#${value.name}`;
  if (value instanceof ObjectValue)
    return `{${value.keys.map((key) => `${key}: ${textOf(value.get(key))}`).join(', ')}}`;
  return isDuration(value) ? value.humanize() : value.toString();
}

/** Links and tags have the functions of text, which see them without their marks. */
export const bareText = (value: Value): string =>
  value instanceof Link ? value.target : value instanceof Tag ? value.name : textOf(value);

export const isEmpty = (value: Value): boolean =>
  value === null ||
  value === '' ||
  (Array.isArray(value) && value.length === 0) ||
  (value instanceof ObjectValue && value.keys.length === 0);

export const isTruthy = (value: Value): boolean => Boolean(value) && !isEmpty(value);

export const asList = (value: Value): Value[] => (Array.isArray(value) ? value : value === null ? [] : [value]);

const linkKeyOf = (value: Link | FileValue): string =>
  value instanceof FileValue ? value.note.path : (value.file?.note.path ?? foldPath(splitTarget(value.target).path));

/** The same for values that belong in one group: links go by the file that they lead to. */
export function groupKey(value: Value): string {
  if (Array.isArray(value)) return value.map(groupKey).join('\n');
  if (value instanceof Link || value instanceof FileValue) return `\0${linkKeyOf(value)}`;
  if (value instanceof Tag) return `#${tagKey(value.name)}`;
  return isDuration(value) ? String(value.asMilliseconds()) : textOf(value);
}

/** Unlike in a group, links count as different when they are written differently. */
export function unique<Item extends Value>(items: Item[]): Item[] {
  const seen = new Set<string>();
  const keyOf = (item: Item): string => typeOf(item) + (item instanceof Link ? textOf(item) : groupKey(item));
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

const isLinkOrFile = (value: Value): value is Link | FileValue => value instanceof Link || value instanceof FileValue;

export function equals(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a === null || b === null) return false;
  if (typeof a === 'string' && typeof b === 'string') return a.normalize() === b.normalize();
  if (Array.isArray(a) || Array.isArray(b)) {
    const [left, right] = [asList(a), asList(b)];
    return left.length === right.length && left.every((item, index) => equals(item, right[index] ?? null));
  }
  if (a instanceof Tag || b instanceof Tag) return tagKey(bareText(a)) === tagKey(bareText(b));
  if (isLinkOrFile(a) && isLinkOrFile(b)) return linkKeyOf(a) === linkKeyOf(b);
  if (typeof a === 'string') return equals(b, a);
  if (typeof b === 'string' && isLinkOrFile(a)) return bareText(a) === (parseWikiLink(b)?.target ?? b);
  const [x, y] = [quantityOf(a, b), quantityOf(b, a)];
  return x === undefined || y === undefined ? typeOf(a) === typeOf(b) && textOf(a) === textOf(b) : x === y;
}

/** The number by which a value compares with `other`. Text counts where it spells a value of the other's type. */
export function quantityOf(value: Value, other: Value): number | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (value instanceof DateValue) return value.time;
  if (isDuration(value)) return value.asMilliseconds();
  // A date is often written as a link to its daily note.
  if (other instanceof DateValue) return DateValue.parse(bareText(value))?.time;
  if (typeof value !== 'string') return undefined;
  return typeof other === 'number' && value.trim() !== '' && !Number.isNaN(Number(value)) ? Number(value) : undefined;
}

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

export type SortKey = number | string | null;

export const sortKey = (value: Value): SortKey =>
  isEmpty(value) ? null : (quantityOf(value, null) ?? asList(value).map(bareText).join(', '));

/** What is empty comes last in either direction. */
export function compareKeys(a: SortKey, b: SortKey, direction = 1): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  if (typeof a === 'number' && typeof b === 'number') return direction * (a - b);
  return direction * collator.compare(String(a), String(b));
}
