/** Counts of what a vault holds. A file can be taken out again, so that one change never costs a recount. */
import { isHashProperty } from '../markdown/hash-properties';
import { tagKey } from '../markdown/tags';
import { extensionOf, folderOf, titleOf } from '../paths';
import { getOrSet } from '../platform/collections';
import type { NoteFacts } from '../vault/note-filter';

export type Topic = 'folder' | 'subfolder' | 'kind' | 'tag' | 'property' | 'type' | 'language' | 'dated';

export interface FileFacts extends Pick<NoteFacts, 'path' | 'tags' | 'properties'> {
  headings: readonly string[];
}

type Counted = readonly [Topic, string];

/** The first that fits wins: Japanese has Chinese characters too, and any language has Latin words. */
const LANGUAGES: [string, RegExp][] = [
  ['Japanese', /[\p{sc=Hiragana}\p{sc=Katakana}]/u],
  ['Korean', /\p{sc=Hangul}/u],
  ['Japanese or Chinese', /\p{sc=Han}/u],
  ['Cyrillic script', /\p{sc=Cyrillic}/u],
  ['English or other Latin script', /\p{sc=Latin}{2}/u],
  ['another script', /\p{L}{2}/u],
];

const DATED = /(?<=^|\/)(?:19|20)\d\d([-/._年]?)[01]\d([-/._月]?)[0-3]\d(?=日?\.md$)/;

/** Joins a property's name to its type. */
export const typeKey = (name: string, type: string): string => `${name}\n${type}`;

export const VALUE_TYPES = ['text', 'list', 'link', 'link list', 'number', 'checkbox', 'date'] as const;

function typeOf(value: unknown): (typeof VALUE_TYPES)[number] | undefined {
  if (Array.isArray(value)) return typeOf(value[0]) === 'link' ? 'link list' : 'list';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'checkbox';
  if (typeof value !== 'string' || value === '') return undefined;
  return /^\d{4}-\d\d-\d\d/.test(value) ? 'date' : value.startsWith('[[') ? 'link' : 'text';
}

/** `Daily/YYYY/YYYY-MM-DD.md` for `Daily/2026/2026-03-05.md`. */
function datePattern(path: string): string | undefined {
  if (!DATED.test(path)) return undefined;
  return path
    .replace(DATED, 'YYYY$1MM$2DD')
    .replace(/(?<=^|\/)(?:19|20)\d\d(?=[-/])/g, 'YYYY')
    .replace(/(?<=YYYY[-/])\d\d(?=\/)/g, 'MM');
}

function countedIn({ path, tags, properties, headings }: FileFacts): Counted[] {
  const [top = '', second] = folderOf(path).split('/');
  const kind = extensionOf(path);
  const counted: Counted[] = [
    ['kind', kind],
    ['folder', top],
  ];
  if (second) counted.push(['subfolder', `${top}/${second}`]);
  if (kind !== 'md') return counted;

  const dated = datePattern(path);
  if (dated) counted.push(['dated', dated]);
  const words = [dated ? '' : titleOf(path), ...headings].join(' ');
  const language = LANGUAGES.find(([, script]) => script.test(words))?.[0];
  if (language) counted.push(['language', language]);
  for (const tag of new Set(tags.map(tagKey))) counted.push(['tag', tag]);
  for (const [name, value] of Object.entries(properties)) {
    if (isHashProperty(name, value)) continue;
    const type = typeOf(value);
    counted.push(['property', name]);
    if (type) counted.push(['type', typeKey(name, type)]);
  }
  return counted;
}

interface Counter {
  readonly key: string;
  readonly among: Map<string, Counter>;
  count: number;
}

export class Tally {
  private readonly topics = new Map<Topic, Map<string, Counter>>();
  private readonly files = new Map<string, Counter[]>();

  add(facts: FileFacts): void {
    this.remove(facts.path);
    const counters = countedIn(facts).map(([topic, key]) => {
      const among = this.counters(topic);
      const counter = among.get(key) ?? { key, among, count: 0 };
      among.set(key, counter);
      counter.count++;
      return counter;
    });
    this.files.set(facts.path, counters);
  }

  remove(path: string): void {
    for (const counter of this.files.get(path) ?? []) if (--counter.count === 0) counter.among.delete(counter.key);
    this.files.delete(path);
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  count(topic: Topic, key: string): number {
    return this.counters(topic).get(key)?.count ?? 0;
  }

  /** The most common first, and equals by name. */
  ranked(topic: Topic): { key: string; count: number }[] {
    return [...this.counters(topic).values()].sort((a, b) => b.count - a.count || (a.key < b.key ? -1 : 1));
  }

  private counters(topic: Topic): Map<string, Counter> {
    return getOrSet(this.topics, topic, () => new Map());
  }
}
