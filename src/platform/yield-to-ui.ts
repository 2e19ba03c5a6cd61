const SLICE_MS = 8;

let sliceStart = 0;

/**
 * Whether the current task has blocked the UI thread for long enough to call `yieldToUi`. It is asked for every item,
 * and `Date.now` costs less than `performance.now`, though it can be set back.
 */
export const shouldYield = (): boolean => Math.abs(Date.now() - sliceStart) >= SLICE_MS;

/** Lets the browser handle input and paint. Uses a message, because timers are throttled in hidden windows. */
export async function yieldToUi(): Promise<void> {
  if (!shouldYield()) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  sliceStart = Date.now();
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

/** An `items.forEach(work)` that yields to the UI, and stops when the signal is aborted. */
export async function eachYielding<Item>(
  items: Iterable<Item>,
  work: (item: Item) => unknown,
  signal?: AbortSignal,
): Promise<void> {
  for (const item of items) {
    work(item);
    if (!shouldYield()) continue;
    await yieldToUi();
    signal?.throwIfAborted();
  }
}

const SORTED_AT_ONCE = 1000;

/** An `items.toSorted(compare)` that yields to the UI: a merge sort. */
export async function sortYielding<Item>(
  items: readonly Item[],
  compare: (a: Item, b: Item) => number,
): Promise<Item[]> {
  if (items.length <= SORTED_AT_ONCE) {
    await yieldToUi();
    return items.toSorted(compare);
  }
  const left = await sortYielding(items.slice(0, items.length >> 1), compare);
  const right = await sortYielding(items.slice(items.length >> 1), compare);
  const merged: Item[] = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    merged.push((compare(left[l] as Item, right[r] as Item) <= 0 ? left[l++] : right[r++]) as Item);
    if (merged.length % SORTED_AT_ONCE === 0) await yieldToUi();
  }
  return merged.concat(left.slice(l), right.slice(r));
}
