import { useEffect, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import { showErrors } from './show-errors';

let lastId = 0;

/** Preact's `useId` restarts in each root, so its ids would collide between panes and dialogs. */
export const useId = (): string => useState(() => `csl-${++lastId}`)[0];

/** A count to put among the inputs of a hook, and the function that raises it. */
export const useRevision = (): [number, () => void] => useReducer<number, void>((count) => count + 1, 0);

export const useRedraw = (): (() => void) => useRevision()[1];

/** Redraws the component whenever `source` announces a change. */
export function useChanges(source: { subscribe(listener: () => void): () => void }): void {
  const redraw = useRedraw();
  useLayoutEffect(() => source.subscribe(redraw), [source]);
}

/** The latest result of `load`, which runs again when `inputs` change. Undefined until the first arrives. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let wanted = true;
    showErrors(load().then((loaded) => wanted && setValue(() => loaded)));
    return () => void (wanted = false);
  }, inputs);
  return value;
}

/** Milliseconds since `start`, redrawn each second. Without a start there is no timer. */
export function useElapsed(start: number | undefined): number {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    if (start === undefined) return;
    const timer = window.setInterval(redraw, 1000);
    return () => window.clearInterval(timer);
  }, [start]);
  return start === undefined ? 0 : Math.max(0, Date.now() - start);
}
