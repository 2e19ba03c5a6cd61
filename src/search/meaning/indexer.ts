import type { Remote } from 'comlink';
import type { Pages } from '../engine/text-index';
import type { IndexStore } from '../index-store';
import { workLoop } from '../scheduling';
import type { IndexProgress } from '../search';
import { WorkQueue } from '../work-queue';
import type { Embedder, Patch } from './meaning';
import type { NoteContent, PassageIndex, StampedFile } from './passage-index';

/** The files that search by words has indexed, which are never private ones. */
export interface Notes {
  /** Resolves when it has caught up with the vault. */
  indexed(): Promise<void>;
  paths(): string[];
  /** None for a file that is gone or private, or has no text. */
  file(path: string): StampedFile | undefined;
  contents(paths: string[]): Promise<(string | Pages)[]>;
  /** Asks the disk. If any has turned private, search drops it, which counts as a change. */
  areAllShown(paths: string[]): Promise<boolean>;
  /** Of the targets of links. */
  privateAmongTargets(targets: string[]): Promise<string[]>;
  onChange(listener: (paths: string[]) => void): () => void;
}

interface Options {
  index: Remote<PassageIndex>;
  /** None while it is loading, or after a failure. */
  embedder(): Embedder | undefined;
  notes: Notes;
  /** Takes out of notes what the embedder may not see. */
  redact: (texts: string[]) => Promise<string[]>;
  store: IndexStore;
  write: (patches: Patch[]) => Promise<void>;
  isTyping(): boolean;
  signal: AbortSignal;
  /** With nothing left to do, `indexed` equals `total`. */
  onProgress: (progress: IndexProgress) => void;
  onFailure: (error: unknown) => void;
}

const NOTES_PER_BATCH = 100;
/** All of a large vault's at once would hold up the window. */
const STAMPS_PER_BATCH = 2000;
const NOTES_PER_PLAN = 500;
const TYPING_PAUSE_MS = 500;

/** Keeps the vectors in step with the notes. Dropping what is private always comes before adding anything. */
export class MeaningIndexer {
  private readonly changed = new WorkQueue();
  private changes = 0;
  private changesDone = 0;
  private hasStarted = false;
  private hasLeftovers = false;
  private readonly wakers: (() => void)[];

  constructor(private readonly options: Options) {
    const { signal, onFailure } = options;
    // A slow or silent endpoint must not keep a private note's vectors from being erased, so each has its own loop.
    this.wakers = [() => this.follow(), () => this.embedNext()].map((step) =>
      workLoop(async () => !signal.aborted && step(), onFailure),
    );
  }

  /** Every change so far has its vectors. */
  get isDone(): boolean {
    return this.hasStarted && this.changesDone === this.changes;
  }

  async start(): Promise<void> {
    const { index, notes, signal } = this.options;
    await notes.indexed();
    signal.throwIfAborted();
    signal.addEventListener(
      'abort',
      notes.onChange((paths) => this.add(paths)),
    );
    const paths = notes.paths();
    const different = [await index.notAmong(paths)];
    for (let first = 0; first < paths.length; first += STAMPS_PER_BATCH) {
      const files = paths.slice(first, first + STAMPS_PER_BATCH).flatMap((path) => notes.file(path) ?? []);
      different.push(await index.outdated(files));
    }
    this.hasStarted = true;
    this.add(different.flat());
  }

  wake(): void {
    for (const wake of this.wakers) wake();
  }

  private add(paths: string[]): void {
    for (const path of paths) this.changed.add(path);
    this.changes++;
    this.hasLeftovers = true;
    this.wake();
  }

  private async follow(): Promise<boolean> {
    const { index, notes, write } = this.options;
    if (await this.changed.work(1 / NOTES_PER_BATCH, (paths) => this.update(paths))) return true;
    // Until every note has been compared, it is not known which vectors are still needed.
    if (!this.hasStarted || !this.hasLeftovers) return false;
    // A moved note is first gone and then new, and finds its vectors if they are still there.
    await notes.indexed();
    if (this.changed.size > 0) return true;
    const { changes } = this;
    await write(await index.sweep());
    this.hasLeftovers = this.changes !== changes;
    this.wake();
    return true;
  }

  private async update(paths: string[]): Promise<void> {
    const { index, notes, store } = this.options;
    const gone = paths.filter((path) => !notes.file(path));
    await index.remove(gone);
    await index.put(await this.read(paths));
    store.changed(gone.length > 0 ? 1 : paths.length / NOTES_PER_PLAN);
    if (gone.length > 0 && this.changed.size === paths.length) void store.save();
  }

  /** Works through one plan, or until a note changes. */
  private async embedNext(): Promise<boolean> {
    const { index, notes, write, signal, onProgress } = this.options;
    const embedder = this.options.embedder();
    if (!embedder || !this.hasStarted || this.hasLeftovers) return false;
    const { changes } = this;
    const { paths, openingsOnly, ...progress } = await index.plan(NOTES_PER_PLAN);
    if (this.changes !== changes) return true;
    if (paths.length === 0) {
      this.changesDone = changes;
      embedder.rest?.();
    }
    onProgress({ ...progress });
    for (let first = 0; first < paths.length; first += NOTES_PER_BATCH) {
      const missing = await index.missing(await this.read(paths.slice(first, first + NOTES_PER_BATCH)), openingsOnly);
      for (let batch; (batch = missing.splice(0, embedder.batchSize)).length > 0;) {
        while (this.options.isTyping() && !signal.aborted) await sleep(TYPING_PAUSE_MS);
        const areShown = await notes.areAllShown([...new Set(batch.map(({ path }) => path))]);
        if (!areShown || this.changes !== changes || signal.aborted) return true;
        const vectors = await embedder.passages(batch.map(({ text }) => text));
        await write(
          await index.store(
            batch.map(({ key }) => key),
            vectors,
          ),
        );
        // One of these notes may have turned private meanwhile.
        if (this.changes !== changes) this.add([]);
        progress.indexed = Math.min(progress.total - 1, progress.indexed + batch.length);
        onProgress({ ...progress });
      }
    }
    return paths.length > 0;
  }

  /** The stamps are taken before the text is read, so that a change in between is caught the next time. */
  private async read(paths: string[]): Promise<(StampedFile & NoteContent)[]> {
    const { notes, redact } = this.options;
    const files = paths.flatMap((path) => notes.file(path) ?? []);
    const contents = await notes.contents(files.map(({ path }) => path));
    const texts = await redact(contents.map((content) => (typeof content === 'string' ? content : '')));
    return files.flatMap((file, at) =>
      notes.file(file.path) ? { ...file, content: texts[at] || (contents[at] ?? '') } : [],
    );
  }
}
