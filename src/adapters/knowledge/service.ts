import { proxy, type Remote } from 'comlink';
import type { App, EventRef } from 'obsidian';
import { untilAborted } from '../../core/abort';
import { Listeners } from '../../core/listeners';
import { foldPath, isWithin, tidyFolder } from '../../core/place';
import type { Planted } from '../../core/planted';
import type { SettingsStore } from '../../core/settings';
import type { GraphAnswer, IndexProgress, KnowledgeBase } from '../../core/sources';
import type { IndexCache } from '../../core/system/cache';
import type { Closest, Engine } from '../../knowledge/engine';
import type { EngineHost } from '../../knowledge/worker';
import type { ZoneSettings } from '../vault/zone-rules';
import { startWorker } from '../worker';
import { Indexer } from './indexer';
import { namedInAnswer, namedInFound, type Named } from './named';
import { learningsAmong, MAX_LEARNINGS } from './recall';
import { Saver } from './saver';
import { Shelf, type ShelfOptions } from './shelf';

export interface KnowledgeOptions extends ShelfOptions {
  planted?: Planted;
  system: ShelfOptions['system'] & { cache: IndexCache };
  settings: Pick<SettingsStore, 'onChange'> & { get(): ZoneSettings };
}

export interface KnowledgeService extends KnowledgeBase {
  /** Resolves once the index is complete and its cache is written. */
  settled(): Promise<void>;
  dispose(): void;
}

const SEARCH_PATIENCE_MS = 4000;
const LINKS_PATIENCE_MS = 1500;
const RECALL_PATIENCE_MS = 1500;
/** Fewer files than this are indexed before anyone could read a progress bar. */
const MIN_REPORTED_FILES = 20;
const PROGRESS_INTERVAL_MS = 200;
const MAX_ATTEMPTS = 5;

interface Started {
  engine: Remote<Engine>;
  indexer: Indexer;
  saver: Saver;
}

/** Search over the vault as it is now. It does nothing until the layout is ready. */
export class IndexedVault implements KnowledgeService {
  private readonly shelf: Shelf;
  private readonly started: Promise<Started>;
  private indexer?: Indexer;
  private readonly waiters = new Set<() => void>();
  private readonly listeners = new Listeners();
  private reported = { at: 0, isComplete: true };
  private learningsFolder = '';
  private readonly disposal = new AbortController();

  constructor(private readonly options: KnowledgeOptions) {
    this.shelf = new Shelf(options);
    this.started = new Promise<void>((resolve) => options.app.workspace.onLayoutReady(resolve)).then(() =>
      this.start(),
    );
    // Whoever searches is told.
    this.started.catch(() => {});
  }

  readonly search: KnowledgeBase['search'] = (query, signal, options = {}) =>
    this.answer((engine) => engine.search(query, options), namedInFound, signal);

  readonly explore: KnowledgeBase['explore'] = (question, signal) =>
    this.answer<GraphAnswer>(
      async (engine) => engine.explore(question, question.kind === 'broken-links' ? await this.shelf.strayLinks() : []),
      namedInAnswer,
      signal,
    );

  readonly recall: KnowledgeBase['recall'] = async (message, except) => {
    const candidates = await this.closestLearnings(message);
    return learningsAmong(
      candidates.filter(({ path }) => !except.includes(path)),
      this.shelf,
      this.options.planted,
    );
  };

  readonly similarLearnings: KnowledgeBase['similarLearnings'] = async (text) =>
    (await this.recall(text, [])).map(({ path }) => path);

  readonly notesNaming: KnowledgeBase['notesNaming'] = async (entity) => {
    const ask = async (engine: Remote<Engine>): Promise<Named> => ({
      paths: await engine.notesNaming(entity),
      unresolved: [],
    });
    return (await this.answer(ask, (named) => named, this.disposal.signal)).paths;
  };

  readonly progress = (): IndexProgress | null => {
    const progress = this.indexer?.progress ?? null;
    return progress && progress.total - progress.indexed >= MIN_REPORTED_FILES ? progress : null;
  };

  readonly onProgress = this.listeners.subscribe;

  async settled(): Promise<void> {
    const { indexer, saver } = await this.started;
    await this.until(() => indexer.progress === null || indexer.failure !== undefined);
    await saver.save();
  }

  dispose(): void {
    this.disposal.abort(new Error('Consilience has been switched off.'));
  }

  private async start(): Promise<Started> {
    const { signal } = this.disposal;
    signal.throwIfAborted();
    const worker = startWorker<EngineHost>((await import('worker:../../knowledge/worker')).default, (message) =>
      this.disposal.abort(new Error(`Search has stopped, and comes back when the plugin is reloaded. ${message}`)),
    );
    const whenDisposed = (end: () => void): void => (signal.aborted ? end() : signal.addEventListener('abort', end));
    whenDisposed(() => worker.terminate());
    const engine = await untilAborted(worker.api.open(proxy((paths: string[]) => this.shelf.texts(paths))), signal);
    const saver = new Saver(engine, this.options.system.cache);
    const indexer = (this.indexer = new Indexer({
      engine,
      shelf: this.shelf,
      saver,
      isLearning: (path) => isWithin(path, this.learningsFolder),
      onChange: () => this.onChange(),
    }));
    whenDisposed(() => indexer.stop());
    for (const stop of [this.followSettings(indexer), ...this.followVault(indexer)]) whenDisposed(stop);
    indexer.wake();
    return { engine, indexer, saver };
  }

  private followSettings(indexer: Indexer): () => void {
    const { settings } = this.options;
    let hidden: string | undefined;
    const read = (): void => {
      const { privateFolders, keptPrivate, heldBack, learningsFolder } = settings.get();
      this.learningsFolder = tidyFolder(learningsFolder.normalize('NFC'));
      const now = JSON.stringify([privateFolders, keptPrivate, heldBack]);
      if (hidden !== undefined && hidden !== now) indexer.resurvey();
      hidden = now;
    };
    read();
    return settings.onChange(read);
  }

  private followVault(indexer: Indexer): (() => void)[] {
    const { app, vault } = this.options;
    const { metadataCache } = app;
    const references = [
      metadataCache.on('changed', ({ path }) => indexer.refresh(path)),
      metadataCache.on('resolve', ({ path }) => indexer.refresh(path)),
    ];
    const excluded = onExcludedFilesChange(app, () => indexer.resurvey());
    return [
      () => references.forEach((reference) => metadataCache.offref(reference)),
      () => app.vault.offref(excluded),
      vault.watch((event) => {
        if (event.kind === 'renamed') indexer.touch(event.from);
        indexer.touch(event.path);
      }),
    ];
  }

  /** The index can lag behind the disk, so every name in an answer is checked; one that fails is dropped for good. */
  private answer<Result extends object>(
    ask: (engine: Remote<Engine>) => Promise<Result>,
    namedIn: (result: Result) => Named,
    signal: AbortSignal,
  ): Promise<Result & { partial?: IndexProgress }> {
    const work = async (): Promise<Result & { partial?: IndexProgress }> => {
      const { engine, indexer } = await this.started;
      await this.options.vault.indexed(LINKS_PATIENCE_MS, signal);
      for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        indexer.wake();
        await this.until(() => indexer.progress === null || indexer.failure !== undefined, SEARCH_PATIENCE_MS);
        const partial = indexer.progress;
        const result = await ask(engine);
        const { paths, unresolved } = namedIn(result);
        const [hidden, concealed] = await Promise.all([
          this.shelf.hiddenAmong([...new Set(paths)]),
          this.shelf.wouldBePrivate([...new Set(unresolved)]),
        ]);
        if (hidden.length + concealed.length === 0) return { ...result, ...(partial && { partial }) };
        await Promise.all([indexer.hide(hidden), ...concealed.map((name) => indexer.conceal(name))]);
        if (hidden.length > 0) indexer.resurvey();
      }
      throw new Error('Many notes are changing just now. Try again in a moment.');
    };
    return untilAborted(work(), AbortSignal.any([signal, this.disposal.signal]));
  }

  /** A message is sent with or without its learnings, so this gives up rather than fail or wait long. */
  private async closestLearnings(text: string): Promise<Closest[]> {
    const work = async (): Promise<Closest[]> => {
      const { engine, indexer } = await this.started;
      await this.until(() => indexer.hasLearnings, RECALL_PATIENCE_MS);
      return this.learningsFolder ? engine.closest(text, foldPath(this.learningsFolder), 2 * MAX_LEARNINGS) : [];
    };
    return untilAborted(
      work(),
      AbortSignal.any([AbortSignal.timeout(2 * RECALL_PATIENCE_MS), this.disposal.signal]),
    ).catch(() => []);
  }

  private async until(isReady: () => boolean, limitMs?: number): Promise<void> {
    if (isReady()) return;
    let check = (): void => {};
    const ready = new Promise<void>((resolve) => this.waiters.add((check = () => void (isReady() && resolve()))));
    await Promise.race(limitMs ? [ready, sleep(limitMs)] : [ready]);
    this.waiters.delete(check);
  }

  private onChange(): void {
    for (const check of this.waiters) check();
    const now = { at: Date.now(), isComplete: this.progress() === null };
    const isDue = !now.isComplete && now.at - this.reported.at >= PROGRESS_INTERVAL_MS;
    if (!isDue && now.isComplete === this.reported.isComplete) return;
    this.reported = now;
    this.listeners.emit();
  }
}

/** The event is undocumented. Without it, newly excluded files still never pass the check on each answer. */
function onExcludedFilesChange(app: App, listener: () => void): EventRef {
  const vault = app.vault as unknown as { on(name: 'config-changed', callback: (key: unknown) => void): EventRef };
  return vault.on('config-changed', (key) => {
    if (key === undefined || key === 'userIgnoreFilters') listener();
  });
}
