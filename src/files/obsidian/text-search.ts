import type { Remote } from 'comlink';
import source from 'worker:../grep/text-store.worker';
import { untilAborted } from '../../platform/abort';
import { createQueue } from '../../platform/queue';
import { startWorker, type RunningWorker } from '../../platform/worker';
import type { LocatedFile } from '../../privacy/obsidian/places';
import type { Files, FileText } from '../../vault/disk';
import type { TextStore } from '../grep/text-store';

export const MAX_SEARCH_BYTES = 20 * 2 ** 20;
/** The time limit in milliseconds, which grows with the number of files. */
const timeLimitFor = (files: number): number => 1000 * (5 + Math.floor(files / 5000));
const IDLE_MS = 5 * 60_000;
const BATCH = { files: 500, bytes: 4 * 2 ** 20 };

interface Session {
  worker: RunningWorker<TextStore>;
  /** The files whose current text the worker holds. */
  loaded: Set<string>;
  /** The files that have changed since the worker got them. */
  outdated: Set<string>;
}

/** Keeps a worker supplied with the vault's text for as long as it is being searched. */
export class TextSearch {
  private session?: Session;
  private readonly enqueue = createQueue();
  private idleTimer?: number;
  private readonly disposal = new AbortController();

  constructor(private readonly files: Files) {}

  onChanged(path: string): void {
    if (this.session?.loaded.delete(path)) this.session.outdated.add(path);
  }

  /** One at a time, so that terminating a runaway search affects no other. */
  run<Result>(
    files: LocatedFile[],
    ask: (store: Remote<TextStore>, paths: string[]) => Promise<Result>,
    signal: AbortSignal,
    limitMs = timeLimitFor(files.length),
  ): Promise<Result> {
    const stop = AbortSignal.any([signal, this.disposal.signal]);
    return this.enqueue(async () => {
      stop.throwIfAborted();
      window.clearTimeout(this.idleTimer);
      const session = (this.session ??= {
        worker: startWorker<TextStore>(source),
        loaded: new Set(),
        outdated: new Set(),
      });
      try {
        await this.load(session, files, stop);
        const paths = files.map(({ file }) => file.path);
        return await this.withTimeLimit(ask(session.worker.api, paths), stop, limitMs);
      } finally {
        if (this.session) this.idleTimer = window.setTimeout(() => this.end(), IDLE_MS);
      }
    });
  }

  dispose(): void {
    this.disposal.abort();
    this.end();
  }

  private end(): void {
    window.clearTimeout(this.idleTimer);
    this.session?.worker.terminate();
    this.session = undefined;
  }

  private async load(session: Session, files: LocatedFile[], signal: AbortSignal): Promise<void> {
    const { worker, loaded, outdated } = session;
    // Messages arrive in order, so nothing waits for a `put`: the worker takes one batch while the next is read.
    void worker.api.put([...outdated].map((path) => [path, null]));
    outdated.clear();
    const missing = files.filter(({ file }) => !loaded.has(file.path));
    while (missing.length > 0) {
      signal.throwIfAborted();
      const batch = takeBatch(missing);
      const paths = batch.map(({ file }) => file.path);
      // Before reading, so that a change in the meantime takes a file out again.
      for (const path of paths) loaded.add(path);
      const texts = await this.files
        .readTexts(
          batch.map(({ place }) => place.path),
          MAX_SEARCH_BYTES,
        )
        .catch((error: unknown) => {
          this.end();
          throw error;
        });
      void worker.api.put(paths.map((path, index): [string, FileText | null] => [path, texts[index] ?? null]));
    }
  }

  private async withTimeLimit<Result>(work: Promise<Result>, signal: AbortSignal, limitMs: number): Promise<Result> {
    const timeout = new AbortController();
    const timer = window.setTimeout(() => timeout.abort(tooSlow(limitMs)), limitMs);
    const stopped = AbortSignal.any([signal, timeout.signal]);
    try {
      return await untilAborted(work, stopped);
    } finally {
      window.clearTimeout(timer);
      if (stopped.aborted) this.end();
    }
  }
}

const tooSlow = (limitMs: number): Error =>
  new Error(
    `The search was stopped after ${limitMs / 1000} s. Simplify the pattern (nested repeats such as (a+)+ are the ` +
      'usual cause), or search fewer files.',
  );

function takeBatch(files: LocatedFile[]): LocatedFile[] {
  let [count, bytes] = [0, 0];
  while (count < BATCH.files && bytes < BATCH.bytes) bytes += files[count++]?.file.stat.size ?? 0;
  return files.splice(0, count);
}
