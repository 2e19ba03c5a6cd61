import { Component } from 'obsidian';
import { useEffect, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import { showErrors } from './show-errors';

let lastId = 0;

/** Preact's `useId` restarts in each root, so its ids would collide between panes and dialogs. */
export const useId = (): string => useState(() => `csl-${++lastId}`)[0];

/** A count to put among the inputs of a hook, and the function that raises it. */
export const useRevision = (): [number, () => void] => useReducer<number, void>((count) => count + 1, 0);

export const useRedraw = (): (() => void) => useRevision()[1];

/** Redraws the component whenever a change is announced. */
export function useChanges({ subscribe }: { subscribe: (listener: () => void) => () => void }): void {
  const redraw = useRedraw();
  useLayoutEffect(() => subscribe(redraw), [subscribe]);
}

/** Whatever `listen` registers with its `owner` is released when `inputs` change, and at the end. */
export function useListeners(inputs: unknown[], listen: (owner: Component) => void): void {
  useLayoutEffect(() => {
    const owner = new Component();
    owner.load();
    listen(owner);
    return () => owner.unload();
  }, inputs);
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
