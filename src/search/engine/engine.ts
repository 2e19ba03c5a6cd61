import { foldPath, isWithin, titleOf } from '../../paths';
import { untilAborted } from '../../platform/abort';
import type { Found, GraphAnswer, GraphQuestion, Nearest, SearchOptions } from '../search';
import { Corpus, type ReadNotes } from './corpus';
import { explore } from './explore';
import { fuse } from './fusion';
import { KeywordMatches } from './keyword-matches';
import { LinkGraph, tagEntity, unresolvedEntity, type FileMetadata } from './link-graph';
import { plainQuery } from './query';
import type { BrokenSubpath } from './reports';
import { search } from './search';
import { TextIndex, type Pages } from './text-index';
import { WEIGHTS } from './weights';

/** The stamp changes whenever the file does. */
export type StampedMetadata = FileMetadata & { stamp: string };

export interface Closest {
  path: string;
  /** The words of the text that the note holds. */
  words: string[];
  /** It is close in meaning, whatever its words. */
  isNear?: true;
}

export interface FileText {
  path: string;
  stamp: string;
  content: string | Pages;
  /** A text file that is too large, or not UTF-8. */
  misread?: boolean;
}

/** A learning must score this much of the best one's score. */
const MIN_RELEVANCE = 0.3;
/** Or be this close in meaning, as about one note in 200 is to any question. */
const MIN_SIMILARITY = 0.3;
/** Only the start of a longer message is used to recall learnings. */
const MAX_RECALL_LENGTH = 2000;
/** A message waits for its learnings, so they are recalled by words alone if an endpoint takes longer. */
const MEANING_WAIT_MS = 1000;

/** The index and the graph. It knows nothing of Obsidian or of privacy: it is given only what may be shown. */
export class Engine {
  private index = new TextIndex();
  private readonly graph = new LinkGraph();
  /** The paths in the learnings folder, cached since every message needs them. Removed paths do no harm in it. */
  private folder?: { name: string; paths: Set<string> };

  constructor(
    private readonly readNotes: ReadNotes,
    private readonly weights = WEIGHTS,
    private readonly nearest?: Nearest,
  ) {}

  restore(bytes: Uint8Array): void {
    this.index = TextIndex.restore(bytes);
  }

  snapshot(): Uint8Array {
    return this.index.snapshot();
  }

  /** Drops every other file's text, and tells whether there was any. */
  keepOnly(paths: string[]): boolean {
    const kept = new Set(paths);
    const others = this.index.all().filter(({ path }) => !kept.has(path));
    for (const { path } of others) this.index.delete(path);
    return others.length > 0;
  }

  /** Makes `putMetadata` ask for the text of these files, whatever their stamps. */
  invalidate(paths: string[]): void {
    for (const document of paths.map((path) => this.index.document(path))) if (document) document.stamp = '';
  }

  /** Returns the paths whose text must be sent again, as it is missing or has another stamp. */
  putMetadata(files: StampedMetadata[]): string[] {
    for (const metadata of files) {
      this.graph.put(metadata);
      if (this.folder && isWithin(foldPath(metadata.path), this.folder.name)) this.folder.paths.add(metadata.path);
    }
    return files.filter(({ path, stamp }) => this.index.document(path)?.stamp !== stamp).map(({ path }) => path);
  }

  putTexts(files: FileText[]): void {
    for (const { path, stamp, content, misread } of files)
      if (this.graph.has(path)) this.index.put(path, stamp, content, misread);
  }

  remove(paths: string[]): void {
    for (const path of paths) {
      this.graph.delete(path);
      this.index.delete(path);
    }
  }

  search(query: string, options: SearchOptions): Promise<Found> {
    return search(query, options, this.corpus(), this.weights);
  }

  explore(question: GraphQuestion, subpaths: BrokenSubpath[] = []): Promise<GraphAnswer> {
    return explore(question, subpaths, this.corpus());
  }

  /** The files with a link that leads to one of these paths, or would if it existed. */
  linkingTo(paths: string[]): string[] {
    const targets = paths.flatMap((path) => [
      path,
      ...[path.replace(/\.md$/i, ''), titleOf(path)].map(unresolvedEntity),
    ]);
    return [...new Set(targets.flatMap((target) => [...this.graph.sourcesOf(target)]))];
  }

  notesNaming(entity: string): string[] {
    return this.graph.membersOf(entity.startsWith('#') ? tagEntity(entity) : unresolvedEntity(entity));
  }

  /** The notes in a folder, given in folded form, that share words or meaning with a text. It reads no note, so it is quick. */
  async closest(text: string, folder: string, count: number): Promise<Closest[]> {
    const [corpus, scope] = [this.corpus(), this.pathsIn(folder)];
    if (scope.size === 0) return [];
    const nearest = untilAborted(corpus.nearest({ text }, count, [...scope]), AbortSignal.timeout(MEANING_WAIT_MS));
    const matches = new KeywordMatches(plainQuery(text.slice(0, MAX_RECALL_LENGTH), corpus), corpus, scope);
    const byWords = matches.ranked
      .slice(0, count)
      .filter((path) => matches.relevance(path) >= MIN_RELEVANCE)
      .map((path) => ({ path, words: matches.termsIn(path) }));
    const near = (await nearest.catch(() => []))
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
      .map(({ path }) => path);
    return fuse([byWords.map(({ path }) => path), near])
      .slice(0, count)
      .map((path) => ({
        path,
        words: [],
        ...byWords.find((note) => note.path === path),
        ...(near.includes(path) && { isNear: true }),
      }));
  }

  /** The present text of files, or their pages. */
  contents(paths: string[]): Promise<(string | Pages)[]> {
    return this.corpus().contents(paths);
  }

  private pathsIn(folder: string): ReadonlySet<string> {
    if (this.folder?.name !== folder) {
      const paths = this.graph.all().flatMap(({ path }) => (isWithin(foldPath(path), folder) ? [path] : []));
      this.folder = { name: folder, paths: new Set(paths) };
    }
    return this.folder.paths;
  }

  private corpus(): Corpus {
    return new Corpus(this.index, this.graph, this.readNotes, this.nearest);
  }
}
