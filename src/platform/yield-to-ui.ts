const SLICE_MS = 8;

let sliceStart = 0;

/** Whether the current task has blocked the UI thread for long enough to call `yieldToUi`. */
export const shouldYield = (): boolean => performance.now() - sliceStart > SLICE_MS;

/** Lets the browser handle input and paint. Uses a message, because timers are throttled in hidden windows. */
export async function yieldToUi(): Promise<void> {
  if (!shouldYield()) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  sliceStart = performance.now();
}

/** A sequential `items.map(work)` that yields to the UI. */
export async function mapYielding<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(await work(item));
    if (shouldYield()) await yieldToUi();
  }
  return results;
}

/** An `items.filter(test)` that yields to the UI. */
export async function filterYielding<Item>(items: readonly Item[], test: (item: Item) => boolean): Promise<Item[]> {
  const kept: Item[] = [];
  for (const item of items) {
    if (test(item)) kept.push(item);
    if (shouldYield()) await yieldToUi();
  }
  return kept;
}
