import { titleOf } from '../../paths';
import { termsOf, wordsOf } from '../../text/words';
import { countOf, documentOf, Postings } from './postings';
import { decodeSnapshot, encodeSnapshot } from './snapshot';
import { BM25 } from './weights';

/** A PDF's text, page by page. A page that could not be read is empty. */
export type Pages = string[];

interface Document {
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
  /** The number of terms in each field. */
  lengths: number[];
  /** Kept because it is slow to extract. The text of a note is read again when it is needed. */
  pages?: Pages;
  misread?: true;
}

/** Above this, the few removed documents that postings still list make no difference. */
const MAX_EXACT_FREQUENCY = 200;

const REMOVED = -1;

const FIELDS = ['text', 'title'] as const;
/** No term holds a slash, so title terms can share the postings. */
const TITLE_MARK = '/';
const keyIn = (field: number, term: string): string => (field === 0 ? term : TITLE_MARK + term);

/** An inverted index of each file's text and title, scored by BM25+. */
export class TextIndex {
  private postings = new Postings();
  private documents: (Document | null)[] = [];
  private readonly numbers = new Map<string, number>();
  /** Document numbers that no posting uses any more. */
  private spare: number[] = [];
  private readonly incomplete = new Set<string>();
  /** The documents' lengths side by side, as scoring is slow when it visits each document. */
  private readonly lengths: number[] = [];
  private readonly totalLengths = FIELDS.map(() => 0);

  get documentCount(): number {
    return this.numbers.size;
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
      else {
        index.spare.push(number);
        index.setLengths(number);
      }
    });
    index.documents = snapshot.documents;
    return index;
  }

  snapshot(): Uint8Array {
    return encodeSnapshot({ ...this.pack(), documents: this.documents });
  }

  put(path: string, stamp: string, content: string | Pages, misread = false): void {
    this.delete(path);
    const number = this.spare.pop() ?? this.documents.length;
    const pages = typeof content === 'string' ? undefined : content;
    const lengths = [[content].flat().join('\n'), titleOf(path)].map((text, field) => {
      const terms = termsOf(wordsOf(text));
      for (const term of terms) this.postings.add(keyIn(field, term), number);
      return terms.length;
    });
    this.register(number, { path, stamp, lengths, pages, ...(misread && { misread }) });
    if (this.postings.needsPacking) this.pack();
  }

  delete(path: string): void {
    const number = this.numbers.get(path);
    if (number === undefined) return;
    this.setLengths(number);
    this.documents[number] = null;
    this.numbers.delete(path);
    this.incomplete.delete(path);
  }

  document(path: string): Document | undefined {
    return this.documents[this.numbers.get(path) ?? -1] ?? undefined;
  }

  /** Files of which some page, or all, gave no text. */
  unreadable(): string[] {
    return [...this.incomplete];
  }

  all(): Document[] {
    return this.documents.filter((document) => document !== null);
  }

  /** The paths whose text, or title, holds a term. */
  pathsWith(term: string, field: 'text' | 'title' = 'text'): string[] {
    const paths: string[] = [];
    for (const entry of this.postings.of(keyIn(FIELDS.indexOf(field), term))) {
      const document = this.documents[documentOf(entry)];
      if (document) paths.push(document.path);
    }
    return paths;
  }

  /** The paths whose text holds all of the terms. */
  pathsWithAll(terms: readonly string[]): string[] {
    const [rarest, ...others] = [...new Set(terms)]
      .map((term) => ({ term, frequency: this.frequency(term) }))
      .sort((a, b) => a.frequency - b.frequency);
    let paths = rarest ? this.pathsWith(rarest.term) : [];
    for (const { term } of others) {
      if (paths.length === 0) break;
      const wanted = new Set(paths);
      paths = this.pathsWith(term).filter((path) => wanted.has(path));
    }
    return paths;
  }

  /** How many documents hold a term, in whichever field has it more often. For a common term, roughly. */
  frequency(term: string): number {
    const inField = (key: string): number => {
      const entries = this.postings.of(key);
      return entries.length > MAX_EXACT_FREQUENCY ? entries.length : this.countLive(entries);
    };
    return Math.max(inField(keyIn(0, term)), inField(keyIn(1, term)));
  }

  /** Document numbers lie below this. They hold until the index next changes. */
  get numberLimit(): number {
    return this.documents.length;
  }

  numberOf(path: string): number | undefined {
    return this.numbers.get(path);
  }

  pathOf(number: number): string | undefined {
    return this.documents[number]?.path;
  }

  /** For each term of any text, the numbers of the documents that hold it. Some may have been removed. */
  *holdersOfEachTerm(): Iterable<Uint32Array> {
    for (const key of this.postings.terms())
      if (!key.startsWith(TITLE_MARK)) yield this.postings.of(key).map(documentOf);
  }

  /** Reports a term's score in each field of each document that holds it. */
  score(term: string, add: (number: number, score: number) => void): void {
    const { k, b, delta, boost } = BM25;
    FIELDS.forEach((name, field) => {
      const entries = this.postings.of(keyIn(field, term));
      const frequency = this.countLive(entries);
      const idf = boost[name] * Math.log(1 + (this.documentCount - frequency + 0.5) / (frequency + 0.5));
      const averageLength = (this.totalLengths[field] ?? 0) / this.documentCount;
      for (const entry of entries) {
        const length = this.lengths[documentOf(entry) * FIELDS.length + field] ?? REMOVED;
        if (length === REMOVED) continue;
        const count = countOf(entry);
        add(
          documentOf(entry),
          idf * (delta + (count * (k + 1)) / (count + k * (1 - b + (b * length) / averageLength))),
        );
      }
    });
  }

  /** Postings list a removed document until they are next packed. */
  private countLive(entries: Uint32Array): number {
    let count = 0;
    for (const entry of entries) if (this.lengths[documentOf(entry) * FIELDS.length] !== REMOVED) count++;
    return count;
  }

  private register(number: number, document: Document): void {
    this.documents[number] = document;
    this.numbers.set(document.path, number);
    this.setLengths(number, document.lengths);
    if (document.misread || document.pages?.length === 0 || document.pages?.includes(''))
      this.incomplete.add(document.path);
  }

  private setLengths(number: number, lengths?: readonly number[]): void {
    FIELDS.forEach((_, field) => {
      const at = number * FIELDS.length + field;
      const change = (lengths?.[field] ?? 0) - Math.max(0, this.lengths[at] ?? 0);
      this.totalLengths[field] = (this.totalLengths[field] ?? 0) + change;
      this.lengths[at] = lengths?.[field] ?? REMOVED;
    });
  }

  private pack(): ReturnType<Postings['pack']> {
    const packed = this.postings.pack((number) => this.documents[number] !== null);
    this.spare = this.documents.flatMap((document, number) => (document ? [] : [number]));
    return packed;
  }
}
