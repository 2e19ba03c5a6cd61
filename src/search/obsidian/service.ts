import { proxy, type Remote } from 'comlink';
import type { App, EventRef } from 'obsidian';
import { learningsAmong, MAX_LEARNINGS, subjectOf } from '../../learnings/recall';
import { foldPath, isWithin, tidyFolder } from '../../paths';
import type { Planted } from '../../planted/planted';
import { untilAborted } from '../../platform/abort';
import { Listeners } from '../../platform/listeners';
import { startWorker } from '../../platform/worker';
import type { ZoneSettings } from '../../privacy/obsidian/zone-rules';
import type { SettingsStore } from '../../settings/settings';
import type { IndexCache } from '../cache';
import { disclosedByAnswer, disclosedByFound, type Disclosed } from '../disclosed';
import type { Closest, Engine } from '../engine/engine';
import type { EngineHost } from '../engine/worker';
import { IndexStore } from '../index-store';
import type { MeaningService } from '../meaning/service';
import type { GraphAnswer, IndexProgress, Search } from '../search';
import { IndexSource, type IndexSourceOptions } from './index-source';
import { indexedNotes } from './indexed-notes';
import { Indexer } from './indexer';

interface Options extends IndexSourceOptions {
  planted?: Planted;
  /** Indexing waits for this, or for the first search. */
  mayReadAhead?: Promise<void>;
  meaning?: Pick<MeaningService, 'start' | 'nearest' | 'considerOffer' | 'settled'>;
  system: IndexSourceOptions['system'] & { cache: IndexCache };
  settings: Pick<SettingsStore, 'onChange'> & { get(): ZoneSettings };
}

const SEARCH_WAIT_MS = 4000;
const LINKS_WAIT_MS = 1500;
const RECALL_WAIT_MS = 1500;
/** Fewer files than this are indexed before anyone could read a progress bar. */
const MIN_REPORTED_FILES = 20;
const PROGRESS_INTERVAL_MS = 200;
const MAX_ATTEMPTS = 5;

interface Started {
  engine: Remote<Engine>;
  indexer: Indexer;
  store: IndexStore;
}

/** It does nothing until the layout is ready. */
export const createSearch = (options: Options): Search => new Service(options);

class Service implements Search {
  private readonly source: IndexSource;
  private starting?: Promise<Started>;
  private indexer?: Indexer;
  private readonly waiters = new Set<() => void>();
  private readonly listeners = new Listeners();
  private reported = { at: 0, isComplete: true };
  private learningsFolder = '';
  private readonly disposal = new AbortController();

  constructor(private readonly options: Options) {
    this.source = new IndexSource(options);
    // A failure to start is reported by each search.
    Promise.resolve(options.mayReadAhead)
      .then(() => this.started)
      .catch(() => {});
  }

  private get started(): Promise<Started> {
    const { workspace } = this.options.app;
    return (this.starting ??= new Promise<void>((resolve) => workspace.onLayoutReady(resolve)).then(() =>
      this.start(),
    ));
  }

  readonly find: Search['find'] = async (query, signal, options = {}) => {
    const found = await this.answer((engine) => engine.search(query, options), disclosedByFound, signal);
    this.options.meaning?.considerOffer(query, found);
    return found;
  };

  readonly explore: Search['explore'] = (question, signal) =>
    this.answer<GraphAnswer>(
      async (engine) =>
        engine.explore(question, question.kind === 'broken-links' ? await this.source.brokenSubpaths() : []),
      disclosedByAnswer,
      signal,
    );

  readonly recall: Search['recall'] = async (message, except) => {
    const candidates = await this.closestLearnings(subjectOf(message));
    return learningsAmong(
      candidates.filter(({ path }) => !except.includes(path)),
      this.source,
      this.options.planted,
    );
  };

  readonly notesNaming: Search['notesNaming'] = async (entity) => {
    const ask = async (engine: Remote<Engine>): Promise<Disclosed> => ({
      paths: await engine.notesNaming(entity),
      unresolved: [],
    });
    return (await this.answer(ask, (disclosed) => disclosed, this.disposal.signal)).paths;
  };

  readonly progress = (): IndexProgress | null => {
    const progress = this.indexer?.progress ?? null;
    return progress && progress.total - progress.indexed >= MIN_REPORTED_FILES ? progress : null;
  };

  readonly onProgress = this.listeners.subscribe;

  async settled(): Promise<void> {
    const { indexer, store } = await this.started;
    await this.until(() => indexer.progress === null || indexer.failure !== undefined);
    await store.save();
    await this.options.meaning?.settled();
  }

  dispose(): void {
    this.disposal.abort(new Error('Consilience has been switched off.'));
  }

  private async start(): Promise<Started> {
    const { signal } = this.disposal;
    signal.throwIfAborted();
    const worker = startWorker<EngineHost>((await import('worker:../engine/worker')).default, (message) =>
      this.disposal.abort(new Error(`Search has stopped, and comes back when the plugin is reloaded. ${message}`)),
    );
    const whenDisposed = (end: () => void): void => (signal.aborted ? end() : signal.addEventListener('abort', end));
    whenDisposed(() => worker.terminate());
    const { meaning } = this.options;
    const readNotes = proxy((paths: string[]) => this.source.texts(paths));
    const engine = await untilAborted(worker.api.open(readNotes, meaning && proxy(meaning.nearest)), signal);
    const store = new IndexStore(engine, this.options.system.cache);
    const indexer = (this.indexer = new Indexer({
      engine,
      source: this.source,
      store,
      isLearning: (path) => isWithin(path, this.learningsFolder),
      onChange: () => this.onChange(),
    }));
    whenDisposed(() => indexer.stop());
    for (const stop of [this.followSettings(indexer), ...this.followVault(indexer)]) whenDisposed(stop);
    indexer.wake();
    meaning?.start(
      indexedNotes(engine, indexer, this.source, (isReady) => this.until(isReady)),
      signal,
    );
    return { engine, indexer, store };
  }

  private followSettings(indexer: Indexer): () => void {
    const { settings } = this.options;
    let hidden: string | undefined;
    const read = (): void => {
      const { privateFolders, keptPrivate, heldBack, learningsFolder } = settings.get();
      this.learningsFolder = tidyFolder(learningsFolder.normalize('NFC'));
      const now = JSON.stringify([privateFolders, keptPrivate, heldBack]);
      if (hidden !== undefined && hidden !== now) indexer.rescan();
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
    const excluded = onExcludedFilesChange(app, () => indexer.rescan());
    return [
      () => references.forEach((reference) => metadataCache.offref(reference)),
      () => app.vault.offref(excluded),
      vault.watch((event) => {
        if (event.kind === 'renamed') indexer.fileChanged(event.from);
        indexer.fileChanged(event.path);
      }),
    ];
  }

  /** The index can lag behind the disk, so every name in an answer is checked; one that fails is dropped for good. */
  private answer<Result extends object>(
    ask: (engine: Remote<Engine>) => Promise<Result>,
    disclosedBy: (result: Result) => Disclosed,
    signal: AbortSignal,
  ): Promise<Result & { partial?: IndexProgress }> {
    const work = async (): Promise<Result & { partial?: IndexProgress }> => {
      const { engine, indexer } = await this.started;
      await this.options.vault.indexed(LINKS_WAIT_MS, signal);
      for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        indexer.wake();
        await this.until(() => indexer.progress === null || indexer.failure !== undefined, SEARCH_WAIT_MS);
        const partial = indexer.progress;
        const result = await ask(engine);
        const { paths, unresolved } = disclosedBy(result);
        const [hidden, hiddenUnresolved] = await Promise.all([
          this.source.hiddenAmong([...new Set(paths)]),
          this.source.wouldBePrivate([...new Set(unresolved)]),
        ]);
        if (hidden.length + hiddenUnresolved.length === 0) return { ...result, ...(partial && { partial }) };
        await Promise.all([indexer.hide(hidden), ...hiddenUnresolved.map((name) => indexer.hideUnresolved(name))]);
        if (hidden.length > 0) indexer.rescan();
      }
      throw new Error('Many notes are changing just now. Try again in a moment.');
    };
    return untilAborted(work(), AbortSignal.any([signal, this.disposal.signal]));
  }

  /** A message is sent with or without its learnings, so this gives up rather than fail or wait long. */
  private async closestLearnings(text: string): Promise<Closest[]> {
    const work = async (): Promise<Closest[]> => {
      const { engine, indexer } = await this.started;
      await this.until(() => indexer.hasLearnings, RECALL_WAIT_MS);
      return this.learningsFolder ? engine.closest(text, foldPath(this.learningsFolder), 2 * MAX_LEARNINGS) : [];
    };
    return untilAborted(work(), AbortSignal.any([AbortSignal.timeout(2 * RECALL_WAIT_MS), this.disposal.signal])).catch(
      () => [],
    );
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
