import type { Remote } from 'comlink';
import type { TFile } from 'obsidian';
import source from 'worker:../grep/text-store.worker';
import { untilAborted } from '../../platform/abort';
import { createQueue } from '../../platform/queue';
import { startWorker, type RunningWorker } from '../../platform/worker';
import { filterYielding } from '../../platform/yield-to-ui';
import type { LocatedFile } from '../../privacy/obsidian/places';
import type { Files, FileText, Pattern } from '../../vault/disk';
import type { TextStore } from '../grep/text-store';
import type { TextWorker } from '../grep/text-store.worker';

export const MAX_SEARCH_BYTES = 20 * 2 ** 20;
/** The time limit in milliseconds, which grows with the number of files. */
const timeLimitFor = (files: number): number => 1000 * (5 + Math.floor(files / 5000));
const IDLE_MS = 5 * 60_000;
const BATCH = { files: 500, bytes: 4 * 2 ** 20 };
/** How many files are looked at for a literal, or loaded between two searches, at a time. */
const STEP = 1000;

type Ask<Result> = (store: Remote<TextStore>, paths: string[]) => Promise<Result>;

interface Session {
  worker: RunningWorker<TextWorker>;
  /** The files whose current text the worker holds. */
  loaded: Set<string>;
  /** The files that have changed since the worker got them. */
  outdated: Set<string>;
  /** The files whose privacy `match` has checked. It has loaded those that are open, so a look would save nothing. */
  checked: WeakSet<TFile>;
}

/** Keeps a worker supplied with the vault's text for as long as it is being searched. */
export class TextSearch {
  private session?: Session;
  private readonly enqueue = createQueue();
  private readonly enqueueLoad = createQueue();
  private idleTimer?: number;
  private readonly disposal = new AbortController();

  constructor(
    private readonly files: Files,
    private readonly openAmong: (files: TFile[]) => Promise<LocatedFile[]>,
  ) {}

  onChanged(path: string): void {
    if (this.session?.loaded.delete(path)) this.session.outdated.add(path);
  }

  run<Result>(files: LocatedFile[], ask: Ask<Result>, signal: AbortSignal, limitMs?: number): Promise<Result> {
    return this.inSession(signal, (session, stop) => this.answer(session, files, ask, stop, limitMs));
  }

  /**
   * Asks about those of `files` that are not private and may match. Checking privacy and loading text cost several
   * times as much as looking for the pattern's literal, so for the files that lack it they come after the answer.
   */
  match<Result>(files: TFile[], { source, flags }: Pattern, ask: Ask<Result>, signal: AbortSignal): Promise<Result> {
    return this.inSession(signal, async (session, stop) => {
      const unchecked = await filterYielding(
        files,
        (file) => !session.checked.has(file) && !session.loaded.has(file.path),
      );
      const literal =
        unchecked.length > 0 && (await untilAborted(session.worker.api.literalOf({ source, flags }), stop));
      const lacking = literal ? await this.lacking(unchecked, literal, stop) : new Set<TFile>();
      const open = await this.check(session, await filterYielding(files, (file) => !lacking.has(file)));
      const result = await this.answer(session, open, ask, stop);
      // The next search that needs these files meets any error again.
      this.enqueueLoad(() => this.loadInSteps(session, [...lacking])).catch(() => undefined);
      return result;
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

  /** One at a time, so that terminating a runaway search affects no other. */
  private inSession<Result>(
    signal: AbortSignal,
    work: (session: Session, stop: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stop = AbortSignal.any([signal, this.disposal.signal]);
    return this.enqueue(async () => {
      stop.throwIfAborted();
      window.clearTimeout(this.idleTimer);
      this.session ??= {
        worker: startWorker<TextWorker>(source),
        loaded: new Set(),
        outdated: new Set(),
        checked: new WeakSet(),
      };
      try {
        return await work(this.session, stop);
      } finally {
        if (this.session) this.idleTimer = window.setTimeout(() => this.end(), IDLE_MS);
      }
    });
  }

  private async answer<Result>(
    session: Session,
    files: LocatedFile[],
    ask: Ask<Result>,
    signal: AbortSignal,
    limitMs = timeLimitFor(files.length),
  ): Promise<Result> {
    await this.load(session, files, signal);
    const paths = files.map(({ file }) => file.path);
    return this.withTimeLimit(ask(session.worker.api, paths), signal, limitMs);
  }

  private async lacking(files: TFile[], literal: Pattern, signal: AbortSignal): Promise<Set<TFile>> {
    const lacking = new Set<TFile>();
    // Where most files hold the literal, looking further would cost more than it saves.
    for (let start = 0; start < files.length && lacking.size >= start / 3; start += STEP) {
      signal.throwIfAborted();
      const step = files.slice(start, start + STEP);
      const lacks = await this.files.lack(
        step.map(({ path }) => path),
        literal,
      );
      step.forEach((file, index) => lacks[index] && lacking.add(file));
    }
    return lacking;
  }

  private check({ checked }: Session, files: TFile[]): Promise<LocatedFile[]> {
    for (const file of files) checked.add(file);
    return this.openAmong(files);
  }

  /** A search that comes meanwhile waits for one step only. */
  private async loadInSteps(session: Session, files: TFile[]): Promise<void> {
    for (let start = 0; start < files.length; start += STEP) {
      const step = files.slice(start, start + STEP).filter((file) => !session.checked.has(file));
      if (step.length === 0) continue;
      await this.enqueue(async () => {
        if (this.session === session) await this.load(session, await this.check(session, step), this.disposal.signal);
      });
    }
  }

  private async load(session: Session, files: LocatedFile[], signal: AbortSignal): Promise<void> {
    const { worker, loaded, outdated } = session;
    // Messages arrive in order, so nothing waits for a `put`: the worker takes one batch while the next is read.
    void worker.api.put([...outdated].map((path) => [path, null]));
    outdated.clear();
    const missing = files.filter(({ path }) => !loaded.has(path));
    while (missing.length > 0) {
      signal.throwIfAborted();
      const batch = takeBatch(missing);
      const paths = batch.map(({ path }) => path);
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
