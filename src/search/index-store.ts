import { transfer } from 'comlink';
import { createQueue } from '../platform/queue';
import { CACHE_PART_BYTES, type IndexCache } from './cache';

/** Until this share of the vault has changed, indexing it again at the next start costs less than saving. */
const MIN_CHANGED_SHARE = 0.01;
const MIN_DELAY_MS = 2000;
/** The wait is this many times what the last save took, so that saving never takes much of the time. */
const DELAY_FACTOR = 30;

/** An index in a worker. */
interface Storable {
  snapshot(): Promise<Uint8Array>;
  restore(bytes: Uint8Array): Promise<void>;
}

/** Saves an index to its cache file, and restores it. */
export class IndexStore {
  private unsaved = 0;
  private isScheduled = false;
  private delayMs = MIN_DELAY_MS;
  private readonly enqueue = createQueue();
  private stopped = false;

  constructor(
    private readonly engine: Storable,
    private readonly cache: IndexCache,
  ) {}

  async restore(): Promise<void> {
    let whole: Uint8Array | undefined;
    await this.cache.read(({ bytes, offset, total }) => (whole ??= new Uint8Array(total)).set(bytes, offset));
    if (whole) await this.engine.restore(transfer(whole, [whole.buffer]));
  }

  /** `share` is how much of the vault changed; 1 for what must be saved, however small. */
  changed(share: number): void {
    this.unsaved += share;
    if (this.unsaved < MIN_CHANGED_SHARE || this.isScheduled) return;
    this.isScheduled = true;
    void sleep(this.delayMs).then(() => {
      this.isScheduled = false;
      return this.save();
    });
  }

  /** Never rejects: without a cache the next start is slower, and nothing else. */
  save(): Promise<void> {
    return this.enqueue(() => this.write()).catch((error: unknown) => {
      if (!this.stopped) console.error('Consilience could not save its search index.', error);
    });
  }

  stop(): void {
    this.stopped = true;
  }

  private async write(): Promise<void> {
    if (this.stopped || this.unsaved === 0) return;
    this.unsaved = 0;
    const start = Date.now();
    const whole = await this.engine.snapshot();
    for (let offset = 0; offset < whole.length; offset += CACHE_PART_BYTES) {
      await this.cache.write({ bytes: whole.subarray(offset, offset + CACHE_PART_BYTES), offset, total: whole.length });
    }
    this.delayMs = Math.max(MIN_DELAY_MS, DELAY_FACTOR * (Date.now() - start));
  }
}
