import { numberOf, termAt, vocabularyOf, type Vocabulary } from './vocabulary';

/** Term number n owns `entries` from `starts[n]` up to `starts[n + 1]`. */
export interface PackedPostings extends Vocabulary {
  starts: Uint32Array;
  entries: Uint32Array;
}

/** An entry packs a document's number (24 bits) and the term's count in it (8 bits). */
const MAX_COUNT = 0xff;
export const documentOf = (entry: number): number => entry >>> 8;
export const countOf = (entry: number): number => entry & MAX_COUNT;

/**
 * Which documents hold each term, at four bytes a pair. Typed arrays load from disk without parsing, which takes
 * seconds for maps. New entries wait in plain arrays until the next `pack`.
 */
export class Postings {
  private readonly recent = new Map<string, number[]>();
  private recentCount = 0;

  constructor(
    private packed: PackedPostings = { ...vocabularyOf([]), starts: new Uint32Array(1), entries: new Uint32Array(0) },
  ) {}

  /** All the terms of one document must be added before those of the next. */
  add(term: string, document: number): void {
    const list = this.recent.get(term);
    const last = list?.[list.length - 1];
    if (list && last !== undefined && documentOf(last) === document) {
      if (countOf(last) < MAX_COUNT) list[list.length - 1] = last + 1;
      return;
    }
    const entry = document * 0x100 + 1;
    if (list) list.push(entry);
    else this.recent.set(term, [entry]);
    this.recentCount++;
  }

  /** Includes the entries of documents removed since the last `pack`. */
  of(term: string): Uint32Array {
    const packed = this.packedAt(numberOf(this.packed, term));
    const recent = this.recent.get(term);
    if (!recent) return packed;
    const entries = new Uint32Array(packed.length + recent.length);
    entries.set(packed);
    entries.set(recent, packed.length);
    return entries;
  }

  *terms(): Iterable<string> {
    for (let number = 0; number < this.packed.starts.length - 1; number++) yield termAt(this.packed, number);
    for (const term of this.recent.keys()) if (numberOf(this.packed, term) === undefined) yield term;
  }

  /** The threshold grows with the packed part, which keeps the total cost of packing linear. */
  get needsPacking(): boolean {
    return this.recentCount > Math.max(1_000_000, this.packed.entries.length / 2);
  }

  /** Leaves no trace of the documents that `keep` rejects, not even a term that only they held. */
  pack(keep: (document: number) => boolean): PackedPostings {
    const entries = new Uint32Array(this.packed.entries.length + this.recentCount);
    const terms: string[] = [];
    const starts = [0];
    let end = 0;
    const copy = (entry: number): void => {
      if (keep(documentOf(entry))) entries[end++] = entry;
    };
    const finish = (term: string): void => {
      this.recent.get(term)?.forEach(copy);
      this.recent.delete(term);
      if (end > (starts[terms.length] ?? 0)) starts[terms.push(term)] = end;
    };
    for (let number = 0; number < this.packed.starts.length - 1; number++) {
      this.packedAt(number).forEach(copy);
      finish(termAt(this.packed, number));
    }
    for (const term of [...this.recent.keys()]) finish(term);
    this.recentCount = 0;
    return (this.packed = {
      ...vocabularyOf(terms),
      starts: Uint32Array.from(starts),
      entries: entries.subarray(0, end),
    });
  }

  private packedAt(number: number | undefined): Uint32Array {
    const { entries, starts } = this.packed;
    return number === undefined ? NONE : entries.subarray(starts[number], starts[number + 1]);
  }
}

const NONE = new Uint32Array(0);
