import { distinctBy } from '../../platform/collections';
import { parseJson } from '../../text/json';
import type { CachePart } from '../cache';
import type { Pages } from '../engine/text-index';
import type { IndexProgress, NearPassage } from '../search';
import type { Patch } from './meaning';
import { passagesOf, sizeOf } from './passages';
import type { Vectors } from './vectors';

/** Raise it whenever notes are cut into other passages. */
const FORMAT_VERSION = 3;
/** A note scores mostly for its closest passage, and by this share for its first, which says what it is about. */
const OPENING_SHARE = 0.3;
/** A title with little below it is close to any short query. Its cosine loses up to this much, until it has these bytes. */
const STUB = { penalty: 0.04, bytes: 200 };
/** The usual similarity is the mean over the vault, to which this many unrelated notes are added for a small one. */
const ASSUMED_NOTES = 20;

export interface StampedFile {
  path: string;
  stamp: string;
  mtime: number;
}

export interface NoteContent {
  path: string;
  content: string | Pages;
}

interface Note extends StampedFile {
  keys: number[];
  /** Each passage's first and last block, in one flat list. */
  blocks: number[];
  /** The size of its passages. */
  bytes: number;
  /** Where its vectors lie, as far as that is known. Looking them up by key takes longer than comparing them. */
  records?: number[];
}

/** The notes whose passages are next to get vectors. */
export interface Plan extends IndexProgress {
  paths: string[];
  /** Every note gets one vector before any gets a second, which already finds most of them. */
  openingsOnly: boolean;
}

export interface KeyedText {
  key: number;
  path: string;
  text: string;
}

const penaltyOf = ({ bytes }: Note): number => STUB.penalty * Math.max(0, 1 - bytes / STUB.bytes);

/** Two independent 32-bit hashes, of which a number holds 53 bits. */
function keyOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (high >>> 13) ^ text.charCodeAt(at), 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Each note's passages, by key, and their vectors. It holds no text, and is given only what may be shown. */
export class PassageIndex {
  private notes = new Map<string, Note>();

  /** `model` is part of every key, so another model's vectors are never used. */
  constructor(
    private readonly vectors: Vectors,
    private readonly model: string,
  ) {}

  loadVectors(part: CachePart): void {
    this.vectors.load(part);
  }

  restore(bytes: Uint8Array): void {
    const saved = parseJson(new TextDecoder().decode(bytes)) as {
      version: number;
      model: string;
      notes: Note[];
    } | null;
    if (saved?.version !== FORMAT_VERSION || saved.model !== this.model) return;
    this.notes = new Map(saved.notes.map((note) => [note.path, note]));
  }

  snapshot(): Uint8Array {
    const notes = [...this.notes.values()].map((note) => ({ ...note, records: undefined }));
    const saved = { version: FORMAT_VERSION, model: this.model, notes };
    return new TextEncoder().encode(JSON.stringify(saved));
  }

  notAmong(paths: string[]): string[] {
    const present = new Set(paths);
    return [...this.notes.keys()].filter((path) => !present.has(path));
  }

  /** The paths of those that are new or have changed. */
  outdated(files: StampedFile[]): string[] {
    return files.filter(({ path, stamp }) => this.notes.get(path)?.stamp !== stamp).map(({ path }) => path);
  }

  put(files: (StampedFile & NoteContent)[]): void {
    for (const { content, ...file } of files) {
      const passages = this.keyed({ path: file.path, content });
      const [keys, blocks] = [passages.map(({ key }) => key), passages.flatMap((passage) => passage.blocks)];
      this.notes.set(file.path, { ...file, keys, blocks, bytes: sizeOf(passages.map(({ text }) => text).join('')) });
    }
  }

  remove(paths: string[]): void {
    for (const path of paths) this.notes.delete(path);
  }

  /** Erases the vectors that no note needs any more. */
  sweep(): Patch[] {
    return this.vectors.keepOnly(new Set([...this.notes.values()].flatMap(({ keys }) => keys)));
  }

  /** At most `count` notes, the most recently changed first. */
  plan(count: number): Plan {
    const incomplete: Note[] = [];
    let [missing, total] = [0, 0];
    for (const note of this.notes.values()) {
      const lacking = this.recordsOf(note).filter((record) => record === 0).length;
      if (lacking > 0) incomplete.push(note);
      missing += lacking;
      total += note.keys.length;
    }
    const unopened = incomplete.filter((note) => this.recordsOf(note)[0] === 0);
    const next = (unopened.length > 0 ? unopened : incomplete).sort((a, b) => b.mtime - a.mtime).slice(0, count);
    return { paths: next.map(({ path }) => path), openingsOnly: unopened.length > 0, indexed: total - missing, total };
  }

  /** The passages of these notes that have no vector, each text once. */
  missing(files: (StampedFile & NoteContent)[], openingsOnly: boolean): KeyedText[] {
    // A note may have changed since it was planned.
    this.put(files);
    const passages = files.flatMap((file) => this.keyed(file).slice(0, openingsOnly ? 1 : undefined));
    return distinctBy(passages, ({ key }) => key).filter(({ key }) => !this.vectors.has(key));
  }

  store(keys: number[], vectors: Float32Array[]): Patch[] {
    return vectors.flatMap((vector, at) => this.vectors.put(keys[at] ?? 0, vector));
  }

  /**
   * The notes closest to a vector, or to the note at a path. `unrelated` is the cosine that this model gives to texts
   * with nothing in common.
   */
  nearest(to: Float32Array | string, unrelated: number, count: number, among?: string[]): NearPassage[] {
    const query = typeof to === 'string' ? this.vectors.sumOf(this.notes.get(to)?.keys ?? []) : to;
    if (!query) return [];
    const cosineOf = this.vectors.comparer(query);
    const scored: { note: Note; score: number; passage: number }[] = [];
    for (const note of this.notes.values()) {
      const cosines = this.recordsOf(note).map((record) => (record === 0 ? -1 : cosineOf(record)));
      const best = cosines.reduce((a, b) => Math.max(a, b));
      const opening = cosines[0] ?? -1;
      if (opening > -1 && note.path !== to)
        scored.push({
          note,
          score: best + OPENING_SHARE * (opening - best) - penaltyOf(note),
          passage: cosines.indexOf(best),
        });
    }
    // The assumed notes are as short as the real ones.
    const penalty = scored.reduce((total, { note }) => total + penaltyOf(note) / scored.length, 0);
    const sum = scored.reduce((total, { score }) => total + score, ASSUMED_NOTES * (unrelated - penalty));
    const usual = sum / (scored.length + ASSUMED_NOTES);
    const allowed = among && new Set(among);
    return scored
      .filter(({ note, score }) => score > usual && (allowed?.has(note.path) ?? true))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ note: { path, blocks }, score, passage }) => ({
        path,
        blocks: [blocks[2 * passage] ?? 0, blocks[2 * passage + 1] ?? 0],
        similarity: Math.min(1, (score - usual) / (1 - usual)),
      }));
  }

  private recordsOf(note: Note): number[] {
    if (!note.records || note.records.includes(0)) note.records = note.keys.map((key) => this.vectors.recordOf(key));
    return note.records;
  }

  private keyed({ path, content }: NoteContent): (KeyedText & { blocks: number[] })[] {
    return passagesOf(path, content).map((passage) => ({ ...passage, path, key: keyOf(this.model + passage.text) }));
  }
}
