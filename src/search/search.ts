import type { Location, Passage, SourceGraph } from '../tools/sources';
import type { NoteFilter } from '../vault/note-filter';

export interface Found {
  /** Best first. `unverified` names the hosts that were read before a learning was saved. */
  hits: { path: string; passages: Passage[]; unverified?: string[]; sourceChanged?: boolean }[];
  graph: SourceGraph;
  /** The note that the hits are like. */
  like?: string;
  /** Set when the index was still being built. */
  partial?: IndexProgress;
  /** Words that no note holds, and the spellings searched for instead. */
  respelled?: { typed: string; as: string }[];
  /** Other words of the query that no note holds. */
  absent?: string[];
  /** `absent`: no note holds the quoted phrases. `unchecked`: too many hold their words to look through them all. */
  phrases?: 'absent' | 'unchecked';
  /** PDFs in scope whose text, or some of it, could not be read: the first few, and how many there are. */
  unreadable?: { paths: string[]; total: number };
}

/** The passage of a note that is closest in meaning to something. */
export interface NearPassage {
  path: string;
  /** The first and the last of the note's blocks that it comes from. */
  blocks: [number, number];
  /** From 0 for unrelated to 1 for the same, on one scale whatever the model. */
  similarity: number;
}

/**
 * The notes closest in meaning to a text or to a note, best first and each once; with `among`, only of those paths.
 * It gives none while search by meaning is off, and neither fails nor waits long.
 */
export type Nearest = (
  to: { text: string } | { path: string },
  count: number,
  among?: string[],
) => Promise<NearPassage[]>;

export interface SearchOptions {
  /** Other phrasings of the query, whose results are fused with its own. */
  also?: string[];
  /** The path or name of a note. The results are then the notes like it, and first those like the query, which may be empty. */
  like?: string;
  /** Paths or names of files to leave out. */
  exclude?: string[];
  filter?: NoteFilter;
  limit?: number;
}

export type GraphQuestion =
  | { kind: 'neighbours'; entity: string; offset: number }
  | { kind: 'connection'; entity: string; to: string }
  | { kind: 'broken-links' | 'orphans' | 'duplicates' | 'missing-links'; folder?: string; offset: number };

export interface BrokenLink {
  /** The text of a link that has no file or, with `subpath`, the path of the note that lacks that heading or block. */
  name: string;
  subpath?: string;
  /** The first few of the `count` places where it stands. */
  from: Location[];
  count: number;
}

export interface NotePair {
  from: Location;
  to: string;
  /** `from` names the other there, or the two share this much of their text, or these key words. */
  why: 'mention' | { overlap: number } | { words: string[] };
}

/** Lists come a page at a time; `total` counts every page. */
/** With `isCut`, there were too many notes to check them all. */
export type GraphAnswer = { partial?: IndexProgress } & (
  | { kind: 'neighbours'; found: Found; total: number; isCut: boolean }
  /** The nodes are in order along the connection. There are none when nothing connects the two. */
  | { kind: 'connection'; found: Found; isCut: boolean }
  | { kind: 'broken-links'; links: BrokenLink[]; total: number }
  | { kind: 'orphans'; paths: string[]; total: number }
  | { kind: 'duplicates' | 'missing-links'; pairs: NotePair[]; total: number; isCut: boolean }
  /** `candidates` share the name, or else come close to it. */
  | { kind: 'ambiguous' | 'unknown'; entity: string; candidates: string[] }
);

export interface IndexProgress {
  indexed: number;
  total: number;
}

/** Search over the vault as it is now. It never returns anything private. */
export interface Search {
  find(query: string, signal: AbortSignal, options?: SearchOptions): Promise<Found>;
  explore(question: GraphQuestion, signal: AbortSignal): Promise<GraphAnswer>;
  /** Paths of the learnings that bear on a message, within a fixed token budget. Never waits long for the index. */
  recall(message: string, except: readonly string[]): Promise<string[]>;
  /** Paths of the notes that name a tag or an unresolved link. */
  notesNaming(entity: string): Promise<string[]>;
  /** Null when the index is complete. */
  progress(): IndexProgress | null;
  onProgress(listener: () => void): () => void;
  /** Resolves once the index is complete and its cache is written. */
  settled(): Promise<void>;
  dispose(): void;
}
