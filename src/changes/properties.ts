import { Document, isMap, isNode, isScalar, isSeq, parseDocument, Scalar, type Pair, type ParsedNode } from 'yaml';
import { foldPath } from '../core/place';
import { frontMatterOf } from './front-matter';
import { spliced, type Splice } from './splice';

/** Carried out in this order. */
export interface PropertyChanges {
  rename?: Record<string, string>;
  set?: Record<string, unknown>;
  add_items?: Record<string, unknown[]>;
  remove_items?: Record<string, unknown[]>;
  remove?: string[];
}

type Entry = Pair<Scalar.Parsed, ParsedNode | null>;

const STYLE = { lineWidth: 0, flowCollectionPadding: false, blockQuote: false, doubleQuotedAsJSON: true };
/** A template's `{{date}}` is a mapping to YAML, which would warn of it on the console. */
const QUIET = { logLevel: 'error' } as const;

const identity = (value: unknown): string | undefined => JSON.stringify(value)?.normalize('NFC');

const same = (a: unknown, b: unknown): boolean => identity(a) === identity(b);

/**
 * Changes a note's properties and leaves every other line as it is. Throws, with the cause, where it cannot. `done` is
 * told of each change that made a difference.
 */
export function changeProperties(
  text: string,
  changes: PropertyChanges,
  done: (kind: keyof PropertyChanges, key: string) => void = () => {},
): string {
  const matter = frontMatterOf(text);
  const eol = /\r?\n/.exec(text)?.[0] ?? '\n';
  if (!matter && /^\uFEFF?---[ \t]*\r?\n[^\s:#][^:\n]*:(\s|$)/.test(text))
    throw new Error('its properties have no closing ---');
  const block = new PropertyBlock(matter ? text.slice(matter.start, matter.end) : '', eol);
  const listUnder = (key: string): unknown[] => [block.get(key) ?? []].flat();
  const each = <T>(
    kind: keyof PropertyChanges,
    asked: Record<string, T> = {},
    change: (key: string, value: T) => void,
  ): void => {
    for (const [key, value] of Object.entries(asked)) {
      const { yaml } = block;
      change(key, value);
      if (block.yaml !== yaml) done(kind, key);
    }
  };

  each('rename', changes.rename, (from, to) => block.rename(from, to));
  each('set', changes.set, (key, value) => block.set(key, value));
  each('add_items', changes.add_items, (key, items) => {
    const held = new Set(listUnder(key).map(identity));
    const fresh = [...new Set(items)].filter((item) => !held.has(identity(item)));
    if (fresh.length > 0) block.set(key, [...listUnder(key), ...fresh]);
  });
  each('remove_items', changes.remove_items, (key, items) => {
    const unwanted = new Set(items.map(identity));
    const kept = listUnder(key).filter((old) => !unwanted.has(identity(old)));
    if (kept.length < listUnder(key).length) block.set(key, kept);
  });
  each('remove', Object.fromEntries((changes.remove ?? []).map((key) => [key, null])), (key) => block.remove(key));

  if (matter) return spliced(text, [{ ...matter, text: block.yaml }]);
  return block.yaml ? text.replace(/^\uFEFF?/, (mark) => `${mark}---${eol}${block.yaml}---${eol}`) : text;
}

/** Why Obsidian would not show a note's properties, if it would not. */
export function propertiesProblem(text: string): string | undefined {
  const matter = frontMatterOf(text);
  return matter ? problemIn(parseDocument(text.slice(matter.start, matter.end))) : undefined;
}

function problemIn({ errors: [error], contents }: Document.Parsed): string | undefined {
  const line = (error?.linePos?.[0].line ?? 0) + 1;
  if (error) return `its properties are not valid YAML at line ${line} (${error.message.split(' at line')[0]})`;
  return contents && !isMap(contents) ? 'its properties are not a list of names and values' : undefined;
}

/** YAML text that is changed by splicing, each splice being checked by parsing the result. */
class PropertyBlock {
  private document: Document.Parsed;

  constructor(
    public yaml: string,
    private readonly eol: string,
  ) {
    this.document = parseDocument(yaml, QUIET);
    const problem = problemIn(this.document);
    if (problem) throw new Error(problem);
  }

  get(key: string): unknown {
    return this.entry(key)?.value?.toJS(this.document);
  }

  rename(from: string, to: string): void {
    const entry = this.entry(from);
    if (!entry) return;
    if ((this.entry(to) ?? entry) !== entry) throw new Error(`it already has both "${from}" and "${to}"`);
    const [start, end] = entry.key.range;
    this.splice(
      { start, end, text: inline(to) },
      this.values().map((pair, index) => (this.entries()[index] === entry ? [to, pair[1]] : pair)),
    );
  }

  set(key: string, value: unknown): void {
    const entry = this.entry(key);
    if (entry && same(this.get(key) ?? null, value)) return;
    const expected = this.values().map((pair, index): [string, unknown] =>
      this.entries()[index] === entry ? [pair[0], value] : pair,
    );
    if (entry) return this.splice(this.replacement(entry, value), expected);
    const indent = this.indentOf(this.entries()[0]?.key.range[0] ?? 0);
    const text = `${indent}${inline(key)}:${this.written(value, `${indent}  `)}${this.eol}`;
    this.splice({ start: this.yaml.length, end: this.yaml.length, text }, [...expected, [key, value]]);
  }

  remove(key: string): void {
    const entry = this.entry(key);
    if (!entry) return;
    const expected = this.values().filter((_, index) => this.entries()[index] !== entry);
    const end = this.yaml.indexOf('\n', this.endOf(entry)) + 1;
    this.splice({ start: this.lineStart(entry.key.range[0]), end, text: '' }, expected);
  }

  private entries(): Entry[] {
    return isMap(this.document.contents) ? (this.document.contents.items as Entry[]) : [];
  }

  private values(): [string, unknown][] {
    return this.entries().map(({ key, value }) => [String(key), value?.toJS(this.document) ?? null]);
  }

  /** Obsidian ignores the case of names, so `Status` is the property that `status` means. */
  private entry(key: string): Entry | undefined {
    const entries = this.entries();
    return (
      entries.find((entry) => String(entry.key) === key) ??
      entries.find((entry) => foldPath(String(entry.key)) === foldPath(key))
    );
  }

  private splice(splice: Splice, expected: [string, unknown][]): void {
    this.yaml = spliced(this.yaml, [splice]);
    this.document = parseDocument(this.yaml, QUIET);
    if (problemIn(this.document) || !this.holds(expected))
      throw new Error('its properties are laid out in a way that only edit can change safely');
  }

  private holds(expected: [string, unknown][]): boolean {
    try {
      return same(this.values(), expected);
    } catch {
      // An alias has lost its anchor.
      return false;
    }
  }

  private replacement(entry: Entry, value: unknown): Splice {
    const old = entry.value;
    const colon = this.yaml.indexOf(':', entry.key.range[1]) + 1;
    const end = this.endOf(entry);
    const keyLineEnd = this.lineEnd(colon);
    if (isSeq(old) && !old.flow && Array.isArray(value) && value.length > 0)
      return this.blockList(old.items, value, keyLineEnd);
    const isFlow = isSeq(old) && old.flow && Array.isArray(value);
    const items = isSeq(old) ? old.items : [];
    const text = isFlow
      ? ` [${value.map((item) => this.sourceOf(item, items) ?? inline([item]).slice(1, -1)).join(', ')}]`
      : this.written(value, `${this.indentOf(entry.key.range[0])}  `, isScalar(old) ? old.type : undefined);
    // A comment beside the name stays beside it.
    const comment =
      /\s+#.*/.exec(this.yaml.slice(end <= keyLineEnd ? end : colon, keyLineEnd).replace(/^\s*[^\s#].*/, ''))?.[0] ??
      '';
    const gap = /^[ \t]+(?=[^\s#])/.exec(this.yaml.slice(colon, keyLineEnd))?.[0] ?? ' ';
    return {
      start: colon,
      end: this.lineEnd(end),
      text: text.replace(/^ /, gap).replace(/(?=\r?\n)|$/, () => comment),
    };
  }

  /** Items that stay keep their lines, with the comments on and above them. */
  private blockList(items: ParsedNode[], values: unknown[], start: number): Splice {
    let from = start;
    const old = items.map((item) => ({
      value: item.toJS(this.document) as unknown,
      text: this.yaml.slice(from, (from = this.lineEnd(this.trimmed(item.range[1])))),
    }));
    const dash = /^[ \t]*-/m.exec(old[0]?.text ?? '')?.[0] ?? '  -';
    const quote = items.every((item) => isScalar(item) && item.type === (items[0] as Scalar).type)
      ? (items[0] as Scalar).type
      : undefined;
    const lines = values.map((value) => {
      const index = old.findIndex((item) => same(item.value, value));
      return index < 0 ? `${this.eol}${dash} ${inline(value, quote)}` : old.splice(index, 1)[0]?.text;
    });
    return { start, end: from, text: lines.join('') };
  }

  private sourceOf(value: unknown, nodes: ParsedNode[]): string | undefined {
    const node = nodes.find((item) => isNode(item) && same(item.toJS(this.document), value));
    return node && this.yaml.slice(node.range[0], node.range[1]);
  }

  /** What follows the colon. Lists are laid out as Obsidian writes them. */
  private written(value: unknown, indent: string, quote?: Scalar.Type): string {
    if (Array.isArray(value) && value.length > 0)
      return value.map((item) => `${this.eol}${indent}- ${inline(item)}`.trimEnd()).join('');
    return value === null ? '' : ` ${inline(value, quote)}`;
  }

  private endOf({ key, value }: Entry): number {
    const colon = this.yaml.indexOf(':', key.range[1]) + 1;
    return value && value.range[1] > value.range[0] ? this.trimmed(value.range[1]) : colon;
  }

  private trimmed(offset: number): number {
    return this.yaml.slice(0, offset).trimEnd().length;
  }

  private lineStart(offset: number): number {
    return this.yaml.slice(0, offset).lastIndexOf('\n') + 1;
  }

  private lineEnd(offset: number): number {
    return offset + this.yaml.slice(offset).search(/\r?\n|$/);
  }

  private indentOf(offset: number): string {
    return /^ */.exec(this.yaml.slice(this.lineStart(offset), offset))?.[0] ?? '';
  }
}

/** A value on one line, quoted as its predecessor was, or else only where YAML would misread it. */
function inline(value: unknown, quote?: Scalar.Type): string {
  const document = new Document(value, { flow: true });
  if (typeof value === 'string' && isScalar(document.contents)) {
    if (/[\r\n]/.test(value) || /^(---|\.\.\.|%)/.test(value)) return JSON.stringify(value);
    if (quote === Scalar.QUOTE_DOUBLE || quote === Scalar.QUOTE_SINGLE) document.contents.type = quote;
  }
  const text = document.toString(STYLE).replace(/\n$/, '');
  return text.includes('\n') ? JSON.stringify(value) : text;
}
