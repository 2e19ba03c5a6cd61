const SLICE_MS = 8;

let sliceStart = 0;

/** Whether work in the interface's thread has run long enough to owe it a `breathe`. */
export const shouldYield = (): boolean => performance.now() - sliceStart > SLICE_MS;

/** Lets input and painting through. It uses a message, since timers crawl in a hidden window. */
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

/** `items.map(work)`, one at a time and with pauses. */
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
