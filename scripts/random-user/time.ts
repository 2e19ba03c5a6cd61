/** Timers run on a clock that moves only while nothing else is going on, so waiting costs nothing and runs repeat. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { createClock } from '@sinonjs/fake-timers';

const TICK_MS = 20;
/** Enough turns of the event loop for what was written to a socket or a folder to be noticed. */
const QUIET_TURNS = 3;
const TURNS_BEFORE_SLEEP = 30;
/** Real time, far longer than any step, so that only a hang reaches it. */
const PATIENCE_MS = 30_000;

export const clock = createClock(0, Infinity);

/** `Date` stays real, because the plugin compares it with the times of files. */
export const timers = {
  setTimeout: clock.setTimeout,
  clearTimeout: clock.clearTimeout,
  setInterval: clock.setInterval,
  clearInterval: clock.clearInterval,
};

let underWay = 0;
let quietTurns = 0;

export function noteActivity(): void {
  quietTurns = 0;
}

/** Holds the clock until the result is called. Further calls do nothing. */
export function beginWork(): () => void {
  let ended = false;
  underWay++;
  return () => {
    if (!ended) underWay--;
    ended = true;
    noteActivity();
  };
}

/** Resolves once nothing more happens without a timer. `waiting` counts the work that is held up on purpose. */
export async function drain(waiting: () => number): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  noteActivity();
  for (let busyTurns = 0; quietTurns < QUIET_TURNS;) {
    await (busyTurns > TURNS_BEFORE_SLEEP ? sleep(1) : nextTurn());
    const busy = underWay > waiting();
    [quietTurns, busyTurns] = busy ? [0, busyTurns + 1] : [quietTurns + 1, 0];
    if (Date.now() > deadline) throw new Error('It hangs.');
  }
}

/** Work that waits for a timer outside `elapse` would wait for ever. */
export const unlessStuck = (work: Promise<void>): Promise<void> =>
  Promise.race([work, sleep(3 * PATIENCE_MS).then(() => Promise.reject(new Error('A step never ended.')))]);

export async function elapse(ms: number, waiting: () => number): Promise<void> {
  await drain(waiting);
  for (let passed = 0; passed < ms; passed += TICK_MS) {
    clock.tick(TICK_MS);
    await drain(waiting);
  }
}

/** For the rest of this process's life. */
export function takeOverTime(): void {
  Object.assign(globalThis, timers);
  const frames = {
    requestAnimationFrame: (draw: FrameRequestCallback) => window.setTimeout(() => draw(performance.now()), 16),
    cancelAnimationFrame: (id: number) => window.clearTimeout(id),
  };
  for (const target of [globalThis, window]) Object.assign(target, frames);
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    clock.setTimeout(() => controller.abort(new DOMException('The operation timed out.', 'TimeoutError')), ms);
    return controller.signal;
  };
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (this: MessagePort, ...args: unknown[]) {
    noteActivity();
    Reflect.apply(postMessage, this, args);
  };
  const digest = crypto.subtle.digest.bind(crypto.subtle);
  crypto.subtle.digest = (...args) => digest(...args).finally(beginWork());
}
