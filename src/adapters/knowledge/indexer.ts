import type { Remote } from 'comlink';
import { extensionOf } from '../../core/place';
import type { IndexProgress } from '../../core/sources';
import type { Engine, FileText } from '../../knowledge/engine';
import { Backlog } from './backlog';
import type { Saver } from './saver';
import type { Shelf } from './shelf';
import { Countdown, lane } from './waiting';

/** Batches are small enough that neither the window nor a search waits long behind one. */
const FACTS_PER_MESSAGE = 200;
const FACTS_PER_BATCH = 2000;
const TEXT_BYTES_PER_BATCH = 200_000;
const MIN_TEXT_BYTES = 1000;
/** For more changed files than this, one survey of the vault is quicker than a look at each. */
const MAX_SINGLE_CHECKS = 200;
/** Obsidian is taken to have finished its own indexing after this long a silence. */
const METADATA_PATIENCE_MS = 10_000;

interface IndexerOptions {
  engine: Remote<Engine>;
  shelf: Shelf;
  saver: Saver;
  isLearning(path: string): boolean;
  onChange(): void;
}

/** Keeps the engine in step with the vault, at the cost of the files that change. */
export class Indexer {
  /** What stopped the work last, if it has not gone on since. */
  failure: unknown;
  /** Broken links that point into private folders, each with the notes that hold it. */
  private readonly concealed = new Map<string, string[]>();
  private visible = new Set<string>();
  private surveysWanted = 1;
  private readonly unchecked = new Backlog();
  private readonly facts = { learnings: new Backlog(), others: new Backlog() };
  private readonly texts = { learnings: new Backlog(), others: new Backlog(), pdfs: new Backlog() };
  private readonly awaitingMetadata = new Set<string>();
  private restored?: Promise<void>;
  private mayHoldStrays = true;
  private stopped = false;

  private readonly fail = (error: unknown): void => {
    if (this.stopped) return;
    this.failure = error;
    console.error('Consilience could not update its search index.', error);
    this.options.onChange();
  };
  // A long PDF must not hold up a note, so each has a lane.
  private readonly lanes = [() => this.step(), () => this.texts.pdfs.work(1, (paths) => this.feedPdfs(paths))].map(
    (step) => lane(async () => !this.stopped && (await step().finally(() => this.options.onChange())), this.fail),
  );

  private readonly metadataPatience = new Countdown(METADATA_PATIENCE_MS, () => {
    this.awaitingMetadata.clear();
    this.options.onChange();
  });

  constructor(private readonly options: IndexerOptions) {}

  /** Null when the index is complete. */
  get progress(): IndexProgress | null {
    const { learnings, others, pdfs } = this.texts;
    const reading = this.facts.learnings.size + this.facts.others.size + learnings.size + others.size + pdfs.size;
    const waiting = Math.max(reading + this.unchecked.size, this.awaitingMetadata.size);
    const total = this.visible.size;
    return waiting + this.surveysWanted > 0 ? { indexed: Math.max(0, total - Math.max(1, waiting)), total } : null;
  }

  get hasLearnings(): boolean {
    return this.surveysWanted + this.unchecked.size + this.facts.learnings.size + this.texts.learnings.size === 0;
  }

  wake(): void {
    this.failure = undefined;
    for (const wake of this.lanes) wake();
  }

  /** What is private may have changed for any file. */
  resurvey(): void {
    this.surveysWanted++;
    for (const path of [...this.concealed.values()].flat()) this.refresh(path);
    this.concealed.clear();
    this.wake();
  }

  /** It was created, changed or deleted. */
  touch(path: string): void {
    this.unchecked.add(path);
    this.wake();
  }

  /** Its metadata has arrived, or its links lead elsewhere now. */
  refresh(path: string): void {
    if (!this.visible.has(path)) return;
    this.facts[this.groupOf(path)].add(path);
    this.wake();
  }

  async conceal(name: string): Promise<void> {
    const sources = await this.options.engine.notesNaming(name);
    this.concealed.set(name, sources);
    await this.feedFacts(sources);
  }

  /** Takes files out of the index and, where they still exist and so have turned private, out of the cache at once. */
  async hide(paths: string[]): Promise<void> {
    const known = paths.filter((path) => this.visible.delete(path));
    if (known.length === 0) return;
    for (const path of known) this.awaitingMetadata.delete(path);
    await this.options.engine.remove(known);
    this.options.saver.changed(1);
    if (known.some((path) => this.options.shelf.file(path))) void this.options.saver.save();
  }

  stop(): void {
    this.stopped = true;
    this.options.saver.stop();
    this.metadataPatience.cancel();
  }

  /** The most urgent piece of work: privacy, then learnings, which every message needs, then the rest. */
  private async step(): Promise<boolean> {
    if (this.surveysWanted > 0) return this.survey().then(() => true);
    const { shelf } = this.options;
    const isFlood = this.unchecked.size > MAX_SINGLE_CHECKS;
    if (await this.unchecked.work(0, (paths) => this.check(paths, isFlood))) return true;
    const textCost = (path: string): number =>
      Math.max(MIN_TEXT_BYTES, shelf.file(path)?.stat.size ?? 0) / TEXT_BYTES_PER_BATCH;
    for (const group of ['learnings', 'others'] as const) {
      if (await this.facts[group].work(1 / FACTS_PER_BATCH, (paths) => this.feedFacts(paths))) return true;
      if (await this.texts[group].work(textCost, (paths) => this.feedTexts(paths))) return true;
    }
    return false;
  }

  private groupOf(path: string): 'learnings' | 'others' {
    return this.options.isLearning(path) ? 'learnings' : 'others';
  }

  private async survey(): Promise<void> {
    const { engine, shelf, saver } = this.options;
    const wanted = this.surveysWanted;
    this.restored ??= saver.restore();
    const [paths] = await Promise.all([shelf.visiblePaths(), this.restored]);
    if (this.mayHoldStrays && (await engine.keepOnly(paths.join('\0')))) {
      saver.changed(1);
      void saver.save();
    }
    this.mayHoldStrays = false;
    const now = new Set(paths);
    await this.hide([...this.visible].filter((path) => !now.has(path)));
    const before = this.visible;
    this.visible = now;
    for (const path of paths) if (!before.has(path)) this.facts[this.groupOf(path)].add(path);
    this.surveysWanted -= wanted;
  }

  private async check(paths: string[], bySurvey: boolean): Promise<void> {
    const { engine, shelf } = this.options;
    // Obsidian announces no canvas whose links now lead elsewhere, and notes only a while later.
    const cameOrWent = paths.filter((path) => this.visible.has(path) !== (shelf.file(path) !== null));
    if (bySurvey) await this.survey();
    const listed = paths.filter((path) => (bySurvey ? this.visible.has(path) : shelf.file(path) !== null));
    const hidden = new Set(bySurvey ? [] : await shelf.hiddenAmong(listed));
    const shown = listed.filter((path) => !hidden.has(path));
    const kept = new Set(shown);
    await this.hide(paths.filter((path) => !kept.has(path)));
    // A change can leave a file's time and size as they were.
    await engine.outdate(shown);
    for (const path of shown) this.visible.add(path);
    for (const path of [...shown, ...(await engine.linkingTo(cameOrWent))]) this.refresh(path);
  }

  /** The next message is made ready while the worker takes in the last. */
  private async feedFacts(paths: string[]): Promise<void> {
    let sending: Promise<void> | undefined;
    for (let start = 0; start < paths.length; start += FACTS_PER_MESSAGE) {
      const previous = sending;
      sending = this.sendFacts(paths.slice(start, start + FACTS_PER_MESSAGE));
      // Its failure is met when its turn comes, or else is the same as the one before it.
      sending.catch(() => {});
      await previous;
    }
    await sending;
  }

  private async sendFacts(paths: string[]): Promise<void> {
    const { engine, shelf } = this.options;
    const files = paths.flatMap((path) => shelf.file(path) ?? []);
    for (const file of files) {
      if (shelf.lacksMetadata(file) && this.visible.has(file.path)) this.awaitingMetadata.add(file.path);
      else this.awaitingMetadata.delete(file.path);
    }
    if (this.awaitingMetadata.size > 0) this.metadataPatience.start();
    const facts = (await Promise.all(files.map((file) => shelf.facts(file)))).filter(({ path }) =>
      this.visible.has(path),
    );
    for (const entry of facts)
      entry.links = entry.links.filter(({ target, unresolved }) => !(unresolved && this.concealed.has(target)));
    for (const path of await engine.putFacts(facts)) {
      this.texts[extensionOf(path) === 'pdf' ? 'pdfs' : this.groupOf(path)].add(path);
    }
    this.wake();
  }

  private async feedTexts(paths: string[]): Promise<void> {
    const stamped = this.stamped(paths);
    const texts = await this.options.shelf.texts(stamped.map(({ path }) => path));
    await this.hide(stamped.filter((_, at) => texts[at] === null).map(({ path }) => path));
    await this.options.engine.putTexts(stamped.map((file, at) => ({ ...file, content: texts[at] ?? '' })));
    this.options.saver.changed(stamped.length / Math.max(1, this.visible.size));
  }

  private async feedPdfs(paths: string[]): Promise<void> {
    const { engine, shelf } = this.options;
    for (const file of this.stamped(paths)) {
      await engine.putTexts([{ ...file, content: await shelf.pages(file.path) }]);
      this.options.saver.changed(1);
    }
  }

  /** Taken before the text is read, so that a change in between is caught the next time. */
  private stamped(paths: string[]): Omit<FileText, 'content'>[] {
    const { shelf } = this.options;
    return paths.flatMap((path) => {
      const file = this.visible.has(path) ? shelf.file(path) : null;
      return file ? [{ path, stamp: shelf.stampOf(file) }] : [];
    });
  }
}
