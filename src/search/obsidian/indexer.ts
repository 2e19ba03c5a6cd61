import type { Remote } from 'comlink';
import { needsExtraction } from '../../media/media';
import { Listeners } from '../../platform/listeners';
import { yieldToUi } from '../../platform/yield-to-ui';
import type { Engine, FileText, StampedMetadata } from '../engine/engine';
import type { IndexStore } from '../index-store';
import { Debouncer, workLoop } from '../scheduling';
import type { IndexProgress } from '../search';
import { WorkQueue } from '../work-queue';
import type { IndexSource } from './index-source';

/** Messages are small enough that neither the window nor a search waits long behind one. */
const METADATA_PER_MESSAGE = 500;
const TEXT_BYTES_PER_BATCH = 200_000;
const METADATA_PER_BATCH = 10 * METADATA_PER_MESSAGE;
const MIN_TEXT_BYTES = 1000;
/** For more changed files than this, one scan of the vault is quicker than a look at each. */
const MAX_SINGLE_CHECKS = 200;
/** Obsidian is assumed to have finished its own indexing after this long without an event. */
const METADATA_TIMEOUT_MS = 10_000;

interface IndexerOptions {
  engine: Remote<Engine>;
  source: IndexSource;
  store: IndexStore;
  isLearning(path: string): boolean;
  onChange(): void;
}

/** Keeps the engine in step with the vault, reading only the files that change. */
export class Indexer {
  /** The error that stopped indexing, until indexing is started again. */
  failure: unknown;
  /** Tells of the files whose text has just been indexed or dropped. */
  readonly changedTexts = new Listeners<[paths: string[]]>();
  /** Broken links that point into private folders, each with the notes that hold it. */
  private readonly hiddenUnresolved = new Map<string, string[]>();
  private visible = new Set<string>();
  private pendingScans = 1;
  private readonly unchecked = new WorkQueue();
  private readonly metadata = { learnings: new WorkQueue(), others: new WorkQueue() };
  private readonly texts = { learnings: new WorkQueue(), others: new WorkQueue(), extracted: new WorkQueue() };
  private readonly awaitingMetadata = new Set<string>();
  private restored?: Promise<void>;
  private cacheUnchecked = true;
  private stopped = false;

  private readonly fail = (error: unknown): void => {
    if (this.stopped) return;
    this.failure = error;
    console.error('Consilience could not update its search index.', error);
    this.options.onChange();
  };
  // A long PDF must not hold up a note, so each has its own loop.
  private readonly workLoops = [
    () => this.step(),
    () => this.texts.extracted.work(1, (paths) => this.indexExtracted(paths)),
  ].map((step) =>
    workLoop(async () => !this.stopped && (await step().finally(() => this.options.onChange())), this.fail),
  );

  private readonly metadataTimeout = new Debouncer(METADATA_TIMEOUT_MS, () => {
    this.awaitingMetadata.clear();
    this.options.onChange();
  });

  constructor(private readonly options: IndexerOptions) {}

  /** Null when the index is complete. */
  get progress(): IndexProgress | null {
    const { learnings, others, extracted } = this.texts;
    const reading =
      this.metadata.learnings.size + this.metadata.others.size + learnings.size + others.size + extracted.size;
    const waiting = Math.max(reading + this.unchecked.size, this.awaitingMetadata.size);
    const total = this.visible.size;
    return waiting + this.pendingScans > 0 ? { indexed: Math.max(0, total - Math.max(1, waiting)), total } : null;
  }

  get hasLearnings(): boolean {
    return this.pendingScans + this.unchecked.size + this.metadata.learnings.size + this.texts.learnings.size === 0;
  }

  /** All is indexed but text that must be extracted, which can take long. */
  get hasNotes(): boolean {
    return this.hasLearnings && this.metadata.others.size + this.texts.others.size === 0;
  }

  get shown(): ReadonlySet<string> {
    return this.visible;
  }

  wake(): void {
    this.failure = undefined;
    for (const wake of this.workLoops) wake();
  }

  /** What is private may have changed for any file. */
  rescan(): void {
    this.pendingScans++;
    for (const path of [...this.hiddenUnresolved.values()].flat()) this.refresh(path);
    this.hiddenUnresolved.clear();
    this.wake();
  }

  /** It was created, changed or deleted. */
  fileChanged(path: string): void {
    this.unchecked.add(path);
    this.wake();
  }

  /** Its metadata has arrived, or its links lead elsewhere now. */
  refresh(path: string): void {
    if (!this.visible.has(path)) return;
    this.metadata[this.groupOf(path)].add(path);
    this.wake();
  }

  async hideUnresolved(name: string): Promise<void> {
    const sources = await this.options.engine.notesNaming(name);
    this.hiddenUnresolved.set(name, sources);
    await this.indexMetadata(sources);
  }

  /** Takes files out of the index and, where they still exist and so have turned private, out of the cache at once. */
  async hide(paths: string[]): Promise<void> {
    const known = paths.filter((path) => this.visible.delete(path));
    if (known.length === 0) return;
    for (const path of known) this.awaitingMetadata.delete(path);
    this.changedTexts.emit(known);
    await this.options.engine.remove(known);
    this.options.store.changed(1);
    if (known.some((path) => this.options.source.file(path))) void this.options.store.save();
  }

  stop(): void {
    this.stopped = true;
    this.options.store.stop();
    this.metadataTimeout.cancel();
  }

  /** The most urgent piece of work: privacy, then learnings, which every message needs, then the rest. */
  private async step(): Promise<boolean> {
    if (this.pendingScans > 0) return this.scanVault().then(() => true);
    const { source } = this.options;
    const isBulk = this.unchecked.size > MAX_SINGLE_CHECKS;
    if (await this.unchecked.work(0, (paths) => this.check(paths, isBulk))) return true;
    const textCost = (path: string): number =>
      Math.max(MIN_TEXT_BYTES, source.file(path)?.stat.size ?? 0) / TEXT_BYTES_PER_BATCH;
    for (const group of ['learnings', 'others'] as const) {
      if (await this.metadata[group].work(1 / METADATA_PER_BATCH, (paths) => this.indexMetadata(paths))) return true;
      if (await this.texts[group].work(textCost, (paths) => this.indexTexts(paths))) return true;
    }
    return false;
  }

  private groupOf(path: string): 'learnings' | 'others' {
    return this.options.isLearning(path) ? 'learnings' : 'others';
  }

  private async scanVault(): Promise<void> {
    const { engine, source, store } = this.options;
    const wanted = this.pendingScans;
    this.restored ??= store.restore();
    const [paths] = await Promise.all([source.visiblePaths(), this.restored]);
    if (this.cacheUnchecked && (await engine.keepOnly(paths))) {
      store.changed(1);
      void store.save();
    }
    this.cacheUnchecked = false;
    const now = new Set(paths);
    await this.hide([...this.visible].filter((path) => !now.has(path)));
    const before = this.visible;
    this.visible = now;
    for (const path of paths) if (!before.has(path)) this.metadata[this.groupOf(path)].add(path);
    this.pendingScans -= wanted;
  }

  private async check(paths: string[], byScan: boolean): Promise<void> {
    const { engine, source } = this.options;
    // When a link starts to resolve differently, Obsidian fires no event for a canvas, and a late one for a note.
    const addedOrRemoved = paths.filter((path) => this.visible.has(path) !== (source.file(path) !== null));
    if (byScan) await this.scanVault();
    const listed = paths.filter((path) => (byScan ? this.visible.has(path) : source.file(path) !== null));
    const hidden = new Set(byScan ? [] : await source.hiddenAmong(listed));
    const shown = listed.filter((path) => !hidden.has(path));
    const kept = new Set(shown);
    await this.hide(paths.filter((path) => !kept.has(path)));
    // A change can leave a file's time and size as they were.
    await engine.invalidate(shown);
    for (const path of shown) this.visible.add(path);
    for (const path of [...shown, ...(await engine.linkingTo(addedOrRemoved))]) this.refresh(path);
  }

  /** The worker takes in one message while the next is put together. */
  private async indexMetadata(paths: string[]): Promise<void> {
    const outdated: Promise<string[]>[] = [];
    for (let start = 0; start < paths.length; start += METADATA_PER_MESSAGE) {
      await yieldToUi();
      const files = await this.metadataOf(paths.slice(start, start + METADATA_PER_MESSAGE));
      outdated.push(this.options.engine.putMetadata(files.filter(({ path }) => this.visible.has(path))));
    }
    for (const path of (await Promise.all(outdated)).flat())
      this.texts[needsExtraction(path) ? 'extracted' : this.groupOf(path)].add(path);
    this.wake();
  }

  private async metadataOf(paths: string[]): Promise<StampedMetadata[]> {
    const { source } = this.options;
    const files = paths.flatMap((path) => source.file(path) ?? []);
    for (const file of files) {
      if (source.lacksMetadata(file) && this.visible.has(file.path)) this.awaitingMetadata.add(file.path);
      else this.awaitingMetadata.delete(file.path);
    }
    if (this.awaitingMetadata.size > 0) this.metadataTimeout.start();
    const metadata = await Promise.all(files.map((file) => source.metadata(file)));
    for (const entry of metadata)
      entry.links = entry.links.filter(({ target, unresolved }) => !(unresolved && this.hiddenUnresolved.has(target)));
    return metadata;
  }

  private async indexTexts(paths: string[]): Promise<void> {
    const stamped = this.stamped(paths);
    const texts = await this.options.source.texts(stamped.map(({ path }) => path));
    await this.hide(stamped.filter((_, at) => texts[at] === null).map(({ path }) => path));
    const files = stamped.map(async (file, at) => {
      const content = texts[at] ?? '';
      return {
        ...file,
        content,
        misread: texts[at] !== null && (await this.options.source.isMisread(file.path, content)),
      };
    });
    await this.options.engine.putTexts(await Promise.all(files));
    this.changedTexts.emit(paths);
    this.options.store.changed(stamped.length / Math.max(1, this.visible.size));
  }

  private async indexExtracted(paths: string[]): Promise<void> {
    const { engine, source } = this.options;
    for (const file of this.stamped(paths)) {
      await engine.putTexts([{ ...file, content: await source.pages(file.path) }]);
      this.changedTexts.emit([file.path]);
      this.options.store.changed(1);
    }
  }

  /** Taken before the text is read, so that a change in between is caught the next time. */
  private stamped(paths: string[]): Omit<FileText, 'content'>[] {
    const { source } = this.options;
    return paths.flatMap((path) => {
      const file = this.visible.has(path) ? source.file(path) : null;
      return file ? [{ path, stamp: source.stampOf(file) }] : [];
    });
  }
}
