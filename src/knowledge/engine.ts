import { foldPath, isWithin, titleOf } from '../core/place';
import type { Found, GraphAnswer, GraphQuestion, SearchOptions } from '../core/sources';
import { explore } from './explore';
import { Library, type ReadNotes } from './library';
import { LinkGraph, tagEntity, unresolvedEntity, type Facts } from './link-graph';
import { Matches } from './matches';
import { plainQuery } from './query';
import type { StrayLink } from './reports';
import { search } from './search';
import type { Scope } from './term-scores';
import { TextIndex, type Pages } from './text-index';

/** The stamp changes whenever the file does. */
export type StampedFacts = Facts & { stamp: string };

export interface Closest {
  path: string;
  /** The words of the text that the note holds. */
  words: string[];
}

export interface FileText {
  path: string;
  stamp: string;
  content: string | Pages;
}

/** A learning must score this much of the best one's score. */
const MIN_RELEVANCE = 0.3;
/** The start of a longer message says what it is about. */
const MAX_RECALL_LENGTH = 2000;

/** The index and the graph. It knows nothing of Obsidian or of privacy: it is given only what may be shown. */
export class Engine {
  private index = new TextIndex();
  private readonly graph = new LinkGraph();
  /** The folder last asked about, since every message asks about the same one. Removed paths do no harm in it. */
  private folder?: { name: string; paths: Set<string> };

  constructor(private readonly readNotes: ReadNotes) {}

  restore(bytes: Uint8Array): void {
    this.index = TextIndex.restore(bytes);
  }

  snapshot(): Uint8Array {
    return this.index.snapshot();
  }

  /** Drops every other file's text, and tells whether there was any. One string crosses threads faster than many. */
  keepOnly(nulSeparatedPaths: string): boolean {
    const kept = new Set(nulSeparatedPaths.split('\0'));
    const strays = this.index.all().filter(({ path }) => !kept.has(path));
    for (const { path } of strays) this.index.delete(path);
    return strays.length > 0;
  }

  /** Makes `putFacts` ask for the text of these files, whatever their stamps. */
  outdate(paths: string[]): void {
    for (const document of paths.map((path) => this.index.document(path))) if (document) document.stamp = '';
  }

  /** Returns the paths whose text must be given anew, as it is missing or has another stamp. */
  putFacts(files: StampedFacts[]): string[] {
    for (const facts of files) {
      this.graph.put(facts);
      if (this.folder && isWithin(foldPath(facts.path), this.folder.name)) this.folder.paths.add(facts.path);
    }
    return files.filter(({ path, stamp }) => this.index.document(path)?.stamp !== stamp).map(({ path }) => path);
  }

  putTexts(files: FileText[]): void {
    for (const { path, stamp, content } of files) if (this.graph.has(path)) this.index.put(path, stamp, content);
  }

  remove(paths: string[]): void {
    for (const path of paths) {
      this.graph.delete(path);
      this.index.delete(path);
    }
  }

  search(query: string, options: SearchOptions): Promise<Found> {
    return search(query, options, this.library());
  }

  explore(question: GraphQuestion, strays: StrayLink[] = []): Promise<GraphAnswer> {
    return explore(question, strays, this.library());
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

  /** The notes in a folder, given in folded form, that share words with a text. It reads no note, so it is quick. */
  closest(text: string, folder: string, count: number): Closest[] {
    const [library, scope] = [this.library(), this.pathsIn(folder)];
    if (scope.size === 0) return [];
    const matches = new Matches(plainQuery(text.slice(0, MAX_RECALL_LENGTH), library), library, scope);
    return matches.ranked
      .slice(0, count)
      .filter((path) => matches.holdsWholeWord(path) && matches.lexical(path) >= MIN_RELEVANCE)
      .map((path) => ({ path, words: matches.termsIn(path) }));
  }

  private pathsIn(folder: string): Scope {
    if (this.folder?.name !== folder) {
      const paths = this.graph.all().flatMap(({ path }) => (isWithin(foldPath(path), folder) ? [path] : []));
      this.folder = { name: folder, paths: new Set(paths) };
    }
    return this.folder.paths;
  }

  private library(): Library {
    return new Library(this.index, this.graph, this.readNotes);
  }
}
