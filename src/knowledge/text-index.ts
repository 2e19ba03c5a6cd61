import MiniSearch from 'minisearch';
import { titleOf } from '../core/place';
import { countOf, documentOf, Postings } from './postings';
import { decodeSnapshot, encodeSnapshot } from './snapshot';
import { LEXICAL } from './weights';
import { termsOf, wordsOf } from './words';

/** A PDF's text, page by page. A page that could not be read is empty. */
export type Pages = string[];

interface Document {
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
  /** Counts of terms, by field. */
  lengths: number[];
  /** Kept because it is slow to extract. The text of a note is read again when it is needed. */
  pages?: Pages;
}

/** 1 at the number of each chosen document. It holds until the index next changes. */
export type Selection = Uint8Array;

/** Above this, the few removed documents that postings still list make no difference. */
const MAX_EXACT_FREQUENCY = 200;

/** A term's counts in some of its documents. MiniSearch takes the size for the number of all that hold it. */
class SomeCounts extends Map<number, number> {
  holders = 0;

  override get size(): number {
    return this.holders;
  }
}

const FIELDS = ['text', 'title'];
/** No term holds a slash, so title terms can share the postings. */
const keyIn = (field: number, term: string): string => (field === 0 ? term : `/${term}`);

/** MiniSearch, with the postings of each term loaded when it is searched for. */
export class TextIndex extends MiniSearch {
  private postings = new Postings();
  private documents: (Document | null)[] = [];
  /** Numbers that no posting uses any more. */
  private spare: number[] = [];
  private readonly withBlankPages = new Set<string>();
  private readonly totalLengths = FIELDS.map(() => 0);

  constructor() {
    super({ fields: FIELDS, tokenize: (term) => [term], processTerm: (term) => term });
  }

  /** Damaged bytes give an empty index, which is then built anew. */
  static restore(bytes: Uint8Array): TextIndex {
    const index = new TextIndex();
    const snapshot = decodeSnapshot<Document | null>(bytes);
    if (!snapshot) return index;
    index.postings = new Postings(snapshot);
    snapshot.documents.forEach((document, number) => {
      // A PDF that could not be opened gets another try at each start.
      if (document?.pages?.length === 0) document.stamp = '';
      if (document) index.register(number, document);
      else index.spare.push(number);
    });
    index.documents = snapshot.documents;
    return index;
  }

  snapshot(): Uint8Array {
    return encodeSnapshot({ ...this.pack(), documents: this.documents });
  }

  put(path: string, stamp: string, content: string | Pages): void {
    this.delete(path);
    const number = this.spare.pop() ?? this.documents.length;
    const pages = typeof content === 'string' ? undefined : content;
    const lengths = [[content].flat().join('\n'), titleOf(path)].map((text, field) => {
      const terms = termsOf(wordsOf(text));
      for (const term of terms) this.postings.add(keyIn(field, term), number);
      return terms.length;
    });
    this.register(number, { path, stamp, lengths, pages });
    if (this.postings.wantsPacking) this.pack();
  }

  delete(path: string): void {
    const number = this._idToShortId.get(path);
    if (number === undefined) return;
    this.count(this._fieldLength.get(number) ?? [], -1);
    this.documents[number] = null;
    this._idToShortId.delete(path);
    this._documentIds.delete(number);
    this._fieldLength.delete(number);
    this.withBlankPages.delete(path);
  }

  document(path: string): Document | undefined {
    return this.documents[this._idToShortId.get(path) ?? -1] ?? undefined;
  }

  /** PDFs of which some page, or all, gave no text. */
  unreadable(): string[] {
    return [...this.withBlankPages];
  }

  all(): Document[] {
    return this.documents.filter((document) => document !== null);
  }

  /** The paths whose text, or title, holds a term. */
  holders(term: string, field: 'text' | 'title' = 'text'): string[] {
    const paths: string[] = [];
    for (const entry of this.postings.of(keyIn(FIELDS.indexOf(field), term))) {
      const document = this.documents[documentOf(entry)];
      if (document) paths.push(document.path);
    }
    return paths;
  }

  /** The paths whose text holds all of the terms. */
  holdersOfAll(terms: readonly string[]): string[] {
    const [rarest, ...others] = [...new Set(terms)]
      .map((term) => ({ term, frequency: this.frequency(term) }))
      .sort((a, b) => a.frequency - b.frequency);
    let paths = rarest ? this.holders(rarest.term) : [];
    for (const { term } of others) {
      if (paths.length === 0) break;
      const wanted = new Set(paths);
      paths = this.holders(term).filter((path) => wanted.has(path));
    }
    return paths;
  }

  /** How many documents hold a term, in whichever field has it more often. For a common term, roughly. */
  frequency(term: string): number {
    const inField = (key: string): number => {
      const entries = this.postings.of(key);
      if (entries.length > MAX_EXACT_FREQUENCY) return entries.length;
      return entries.reduce((count, entry) => (this.documents[documentOf(entry)] ? count + 1 : count), 0);
    };
    return Math.max(inField(keyIn(0, term)), inField(keyIn(1, term)));
  }

  /** A quick way to name some documents in many calls of `scores`. */
  select(paths: Iterable<string>): Selection {
    const selection = new Uint8Array(this.documents.length);
    for (const path of paths) {
      const number = this._idToShortId.get(path);
      if (number !== undefined) selection[number] = 1;
    }
    return selection;
  }

  /** The score of each path that holds the term. Asking about fewer paths changes none of the scores. */
  scores(term: string, among?: Selection): Map<string, number> {
    const fields = FIELDS.map((_, field) => {
      const counts = new SomeCounts();
      for (const entry of this.postings.of(keyIn(field, term))) {
        const number = documentOf(entry);
        if (!this.documents[number]) continue;
        counts.holders++;
        if (!among || among[number]) counts.set(number, countOf(entry));
      }
      return [field, counts] as const;
    });
    this._index.set(term, new Map(fields));
    const results = this.search(term, LEXICAL);
    this._index.clear();
    const scores = new Map<string, number>();
    for (const { id, score } of results) scores.set(id as string, score);
    return scores;
  }

  private register(number: number, document: Document): void {
    this.documents[number] = document;
    this._idToShortId.set(document.path, number);
    this._documentIds.set(number, document.path);
    this._fieldLength.set(number, document.lengths);
    this.count(document.lengths, 1);
    if (document.pages?.length === 0 || document.pages?.includes('')) this.withBlankPages.add(document.path);
  }

  private count(lengths: readonly number[], sign: 1 | -1): void {
    this._documentCount += sign;
    lengths.forEach((length, field) => {
      const total = (this.totalLengths[field] = (this.totalLengths[field] ?? 0) + sign * length);
      this._avgFieldLength[field] = total / Math.max(1, this._documentCount);
    });
  }

  private pack(): ReturnType<Postings['pack']> {
    const packed = this.postings.pack((number) => this.documents[number] !== null);
    this.spare = this.documents.flatMap((document, number) => (document ? [] : [number]));
    return packed;
  }
}
