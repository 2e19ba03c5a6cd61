import { Document, isMap, isScalar, isSeq, parseDocument, Scalar, type Pair, type ParsedNode } from 'yaml';
import { applySplices, type Splice } from '../diff/splice';
import { foldPath } from '../paths';
import { lineBreakOf } from '../text/line-breaks';
import { frontMatterOf } from './front-matter';
import { isBareLink, itemOf, itemsIn, type Item } from './property-items';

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
  const frontMatter = frontMatterOf(text);
  const eol = lineBreakOf(text);
  if (!frontMatter && /^\uFEFF?---[ \t]*\r?\n[^\s:#][^:\n]*:(\s|$)/.test(text))
    throw new Error('its properties have no closing ---');
  const block = new PropertyBlock(frontMatter ? text.slice(frontMatter.start, frontMatter.end) : '', eol);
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
  each('add_items', changes.add_items, (key, values) => {
    const items = block.items(key);
    if (items.some(({ node, value }) => !node && typeof value === 'object'))
      throw new Error(`"${key}" holds names and values, not a list`);
    const held = new Set(items.map(({ id }) => id));
    const fresh = values.map((value) => itemOf(key, value)).filter(({ id }) => held.size < held.add(id).size);
    if (fresh.length > 0) block.setItems(key, [...items, ...fresh]);
  });
  each('remove_items', changes.remove_items, (key, values) => {
    const items = block.items(key);
    const unwanted = new Set(values.map((value) => itemOf(key, value).id));
    const kept = items.filter(({ id }) => !unwanted.has(id));
    if (kept.length < items.length) block.setItems(key, kept);
  });
  each('remove', Object.fromEntries((changes.remove ?? []).map((key) => [key, null])), (key) => block.remove(key));

  if (frontMatter) return applySplices(text, [{ ...frontMatter, text: block.yaml }]);
  return block.yaml ? text.replace(/^\uFEFF?/, (mark) => `${mark}---${eol}${block.yaml}---${eol}`) : text;
}

/** Why Obsidian would not show a note's properties, if it would not. */
export function propertiesProblem(text: string): string | undefined {
  const frontMatter = frontMatterOf(text);
  return frontMatter ? problemIn(parseDocument(text.slice(frontMatter.start, frontMatter.end), QUIET)) : undefined;
}

/** The parser's message ends with the lines around the error. */
const causeOf = ({ message }: Error): string =>
  /\]\][ ,、]*\[\[/.test(message)
    ? 'several links must be a list with each in quotes, as in ["[[A]]", "[[B]]"]; edit can mend that'
    : message.replace(/ at line.*/s, '');

function problemIn(document: Document.Parsed): string | undefined {
  const [error] = document.errors;
  const line = (error?.linePos?.[0].line ?? 0) + 1;
  if (error) return `its properties are not valid YAML at line ${line} (${causeOf(error)})`;
  if (document.contents && !isMap(document.contents)) return 'its properties are not a list of names and values';
  try {
    document.toJS();
    return undefined;
  } catch (cause) {
    // Such as `*text*`, which is an alias without an anchor.
    return `its properties are not valid YAML (${(cause as Error).message})`;
  }
}

/** YAML text that is changed by splicing, each splice being checked by parsing the result. */
export class PropertyBlock {
  private document: Document.Parsed;

  constructor(
    public yaml: string,
    private readonly eol: string,
  ) {
    this.document = parseDocument(yaml, QUIET);
    const problem = problemIn(this.document);
    if (problem) throw new Error(problem);
  }

  items(key: string): Item[] {
    return itemsIn(key, this.entry(key)?.value ?? null, this.yaml, this.document);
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
    const old = this.entry(key)?.value;
    const isOtherNumber = typeof value === 'number' && this.items(key)[0]?.id !== itemOf(key, value).id;
    if (old !== undefined && same(old?.toJS(this.document) ?? null, value) && !isOtherNumber) return;
    if (!Array.isArray(value)) {
      return this.put(key, value, value === null ? '' : ` ${inline(value, isScalar(old) ? old.type : undefined)}`);
    }
    const held = this.items(key).filter(({ source }) => source !== undefined);
    const items = value.map((each) => {
      const index = held.findIndex((item) => same(item.value, each));
      return (index < 0 ? undefined : held.splice(index, 1)[0]) ?? itemOf(key, each);
    });
    this.setItems(key, items);
  }

  /** A list keeps its layout, and the items that stay their text. A new list is laid out as Obsidian writes it. */
  setItems(key: string, items: Item[]): void {
    const entry = this.entry(key);
    const old = entry?.value;
    const list = old && isSeq(old) && !isBareLink(old, this.yaml) ? old : undefined;
    const nodes = list?.items ?? [];
    const values = items.map(({ node, value }): unknown =>
      node && nodes.includes(node) ? node.toJS(this.document) : value,
    );
    if (items.length === 0) return this.put(key, values, ' []');
    if (entry && list) {
      const keyLineEnd = this.lineEnd(entry.key.range[1]);
      const splice = list.flow ? this.flowList(list.range, nodes, items) : this.blockList(keyLineEnd, nodes, items);
      return this.splice(splice, this.valuesWith(entry, values));
    }
    const dash = `${this.eol}${this.indent()}  - `;
    this.put(key, values, items.map((item) => `${dash}${written(item)}`).join(''));
  }

  remove(key: string): void {
    const entry = this.entry(key);
    if (!entry) return;
    const expected = this.values().filter((_, index) => this.entries()[index] !== entry);
    const end = this.yaml.indexOf('\n', this.endOf(entry)) + 1;
    this.splice({ start: this.lineStart(entry.key.range[0]), end, text: '' }, expected);
  }

  /** `text` is what follows the colon. */
  private put(key: string, value: unknown, text: string): void {
    const entry = this.entry(key);
    if (entry) return this.splice(this.replacement(entry, text), this.valuesWith(entry, value));
    const [end, line] = [this.yaml.length, `${this.indent()}${inline(key)}:${text}${this.eol}`];
    this.splice({ start: end, end, text: line }, [...this.values(), [key, value]]);
  }

  private entries(): Entry[] {
    return isMap(this.document.contents) ? (this.document.contents.items as Entry[]) : [];
  }

  private values(): [string, unknown][] {
    return this.entries().map(({ key, value }) => [String(key), value?.toJS(this.document) ?? null]);
  }

  private valuesWith(entry: Entry, value: unknown): [string, unknown][] {
    return this.values().map((pair, index) => (this.entries()[index] === entry ? [pair[0], value] : pair));
  }

  /** Obsidian ignores the case of names, so `Status` is the property that `status` means. */
  private entry(key: string): Entry | undefined {
    const entries = this.entries();
    return (
      entries.find((entry) => entry.key.source === key) ??
      entries.find((entry) => foldPath(entry.key.source ?? '') === foldPath(key))
    );
  }

  private splice(splice: Splice, expected: [string, unknown][]): void {
    this.yaml = applySplices(this.yaml, [splice]);
    this.document = parseDocument(this.yaml, QUIET);
    if (problemIn(this.document) || !same(this.values(), expected))
      throw new Error('its properties are laid out in a way that only edit can change safely');
  }

  private replacement(entry: Entry, text: string): Splice {
    const colon = this.yaml.indexOf(':', entry.key.range[1]) + 1;
    const end = this.endOf(entry);
    const keyLineEnd = this.lineEnd(colon);
    // A comment beside the name stays beside it.
    const comment = /^\s+#.*/.exec(this.yaml.slice(end <= keyLineEnd ? end : colon, keyLineEnd))?.[0] ?? '';
    const gap = /^[ \t]+(?=[^\s#])/.exec(this.yaml.slice(colon, keyLineEnd))?.[0] ?? ' ';
    return {
      start: colon,
      end: this.lineEnd(end),
      text: text.replace(/^ /, gap).replace(/(?=\r?\n)|$/, () => comment),
    };
  }

  /** Items that stay keep their lines, with the comments on and above them. */
  private blockList(start: number, nodes: ParsedNode[], items: Item[]): Splice {
    let end = start;
    const old = nodes.map(({ range }) => this.yaml.slice(end, (end = this.lineEnd(this.trimmed(range[1])))));
    const dash = /^[ \t]*-/m.exec(old[0] ?? '')?.[0] ?? '  -';
    const quote = nodes.every((node) => isScalar(node) && node.type === (nodes[0] as Scalar).type)
      ? (nodes[0] as Scalar).type
      : undefined;
    const lines = items.map(
      (item) => (item.node && old[nodes.indexOf(item.node)]) ?? `${this.eol}${dash} ${written(item, quote)}`,
    );
    return { start, end, text: lines.join('') };
  }

  /** Items that stay keep what stands between them and the item before. */
  private flowList([open, close]: ParsedNode['range'], nodes: ParsedNode[], items: Item[]): Splice {
    const gaps = nodes.map(({ range }, at) => this.yaml.slice(nodes[at - 1]?.range[1] ?? open + 1, range[0]));
    const usual = gaps.find((gap) => /^,\s*$/.test(gap)) ?? ', ';
    const texts = items.map((item, at) => {
      const index = item.node ? nodes.indexOf(item.node) : -1;
      const range = nodes[index]?.range;
      const gap = at === 0 ? gaps[0] : index > 0 ? gaps[index] : usual;
      return (gap ?? '') + (range ? this.yaml.slice(range[0], range[1]) : writtenInFlow(item));
    });
    return { start: open + 1, end: nodes.at(-1)?.range[1] ?? close - 1, text: texts.join('') };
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

  private indent(): string {
    const offset = this.entries()[0]?.key.range[0] ?? 0;
    return /^ */.exec(this.yaml.slice(this.lineStart(offset), offset))?.[0] ?? '';
  }
}

const written = ({ value, source }: Item, quote?: Scalar.Type): string =>
  source && !source.includes('\n') ? source : inline(value, quote);

/** Between brackets, more characters need quotes. */
const writtenInFlow = (item: Item): string =>
  item.source && /^["']|^[^,[\]{}]+$/.test(item.source) ? written(item) : inline([item.value]).slice(1, -1);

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
