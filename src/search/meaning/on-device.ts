import { proxy, transfer } from 'comlink';
import type { Embedder } from './meaning';
import type { Embed, ReadModel } from './model/model';
import { kernels, startMeaningWorker } from './start-worker';

const PASSAGES_PER_THREAD = 16;

interface Job {
  text: string;
  resolve(vector: Float32Array): void;
}

interface Thread {
  embed: Promise<Embed>;
  isBusy: boolean;
  stop: AbortController;
}

interface Options {
  read: ReadModel;
  maxThreads: number;
  signal: AbortSignal;
  onFailure(error: unknown): void;
}

/** Runs the model in workers. Each takes one text at a time, so a query waits for one passage at most. */
export class OnDevice implements Embedder {
  readonly batchSize: number;
  private readonly jobs: Job[] = [];
  private readonly threads: Thread[];

  constructor(private readonly options: Options) {
    this.batchSize = PASSAGES_PER_THREAD * options.maxThreads;
    this.threads = [this.startThread()];
    options.signal.addEventListener('abort', () => this.threads.forEach(({ stop }) => stop.abort()));
  }

  query(text: string): Promise<Float32Array> {
    return this.embed(text, 'unshift');
  }

  passages(texts: readonly string[]): Promise<Float32Array[]> {
    const { maxThreads, signal } = this.options;
    signal.throwIfAborted();
    // Loading the model is not worth it for the few passages of an edit.
    while (texts.length >= PASSAGES_PER_THREAD && this.threads.length < maxThreads)
      this.threads.push(this.startThread());
    return Promise.all(texts.map((text) => this.embed(text, 'push')));
  }

  rest(): void {
    for (const thread of this.threads.slice(1).filter(({ isBusy }) => !isBusy)) {
      thread.stop.abort();
      this.threads.splice(this.threads.indexOf(thread), 1);
    }
  }

  private embed(text: string, add: 'push' | 'unshift'): Promise<Float32Array> {
    return new Promise((resolve) => {
      this.jobs[add]({ text, resolve });
      const idle = this.threads.find(({ isBusy }) => !isBusy);
      if (idle) this.work(idle).catch((error: unknown) => this.options.onFailure(error));
    });
  }

  private async work(thread: Thread): Promise<void> {
    thread.isBusy = true;
    const embed = await thread.embed;
    for (let job; (job = this.jobs.shift());) job.resolve(await embed(job.text));
    thread.isBusy = false;
  }

  private startThread(): Thread {
    const stop = new AbortController();
    const read: ReadModel = async (name, ranges) => {
      const bytes = await this.options.read(name, ranges);
      return transfer(bytes, [bytes.buffer]);
    };
    const embed = startMeaningWorker(stop.signal, (error) => this.options.onFailure(error))
      .openModel(kernels, proxy(read))
      .then(
        (model): Embed =>
          (text) =>
            model.embed(text),
      );
    embed.catch((error: unknown) => this.options.onFailure(error));
    return { embed, isBusy: false, stop };
  }
}
