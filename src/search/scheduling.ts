/** Calls `work` once `start` has not been called for a while. */
export class Debouncer {
  private running = new AbortController();

  constructor(
    private readonly delayMs: number,
    private readonly work: () => void,
  ) {}

  start(): void {
    this.cancel();
    this.running = new AbortController();
    const { signal } = this.running;
    void sleep(this.delayMs).then(() => signal.aborted || this.work());
  }

  cancel(): void {
    this.running.abort();
  }
}

/** Runs `step` until it finds nothing to do. Waking it while it runs starts no second run. */
export function workLoop(step: () => Promise<boolean>, onError: (error: unknown) => void): () => void {
  let running = false;
  let woken = false;
  const run = async (): Promise<void> => {
    running = true;
    // Events come in bursts, and one batch serves them all.
    await Promise.resolve();
    try {
      do woken = false;
      while ((await step()) || woken);
    } catch (error) {
      onError(error);
    } finally {
      running = false;
    }
  };
  return () => {
    woken = true;
    if (!running) void run();
  };
}
