import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { executableName, PROTOCOL_VERSION, type Held } from '../../../helper/protocol';
import { appDataDir } from '../../platform/node/app-data';
import type { ScreenEnd, ScreenProblem, ScreenStatus, ScreenSystem } from '../screen';
import { startHelper, type Hello, type HelperProcess } from './helper-process';
import { helperRelease, installRelease } from './release';

export const helperPath = (): string => join(appDataDir(), 'helper', executableName(process.platform));

export function createScreen(): ScreenSystem & { dispose(): Promise<void> } {
  let running: { helper: HelperProcess; ended: Promise<ScreenEnd> } | undefined;

  return {
    status,
    release: () => helperRelease(helperPath()),
    install: () => installRelease(helperPath()),

    // Without a working helper there is nothing to return to, and the first action will say what is wrong.
    focusedWindow: () => withTemporaryHelper((helper) => helper.request({ type: 'focused' })).catch(() => undefined),

    async control(options, onEvent, signal) {
      signal.throwIfAborted();
      if (running) throw new Error('The screen is already being controlled.');
      if (!existsSync(helperPath())) throw unavailable(['helper-missing']);
      const { helper, ended } = (running = superviseHelper(() => onEvent('paused')));
      const close = (): void => helper.close();
      signal.addEventListener('abort', close);
      try {
        const hello = await helper.hello;
        if (hello.version !== PROTOCOL_VERSION) throw unavailable(['helper-outdated']);
        await helper.request({ type: 'begin', ...options }).catch((error: unknown) => {
          throw hello.problems.length > 0 ? unavailable(hello.problems) : error;
        });
        onEvent('ready');
        return await ended;
      } catch (error) {
        close();
        if ((await ended) === 'escape') return 'escape';
        throw error;
      } finally {
        signal.removeEventListener('abort', close);
        running = undefined;
      }
    },

    async act(action, hostTitle) {
      const host = { program: process.execPath, title: hostTitle };
      const outcome = await running?.helper.request({ type: 'act', action, host });
      if (!outcome) throw new Error('Screen control has ended.');
      return outcome;
    },

    async setCardWaiting(waiting) {
      if (!running) return;
      const { helper } = running;
      // A helper that does not confirm is ended: no card may show while it could still send input.
      const confirmed = new AbortController();
      AbortSignal.timeout(5000).addEventListener('abort', () => helper.close(), { signal: confirmed.signal });
      await helper.request({ type: 'card', waiting }).catch(() => helper.exited);
      confirmed.abort();
    },

    async resume() {
      await running?.helper.request({ type: 'resume' });
    },

    async dispose() {
      running?.helper.close();
      await running?.ended;
    },
  };
}

/** Starts the helper and tracks its held keys, so that a second helper can release them if the first is killed. */
function superviseHelper(onPaused: () => void): { helper: HelperProcess; ended: Promise<ScreenEnd> } {
  let held: Held = { keys: [], buttons: [] };
  const helper = startHelper(helperPath(), (notice) => {
    if (notice.type === 'held') held = notice.held;
    else onPaused();
  });
  const ended = helper.exited.then(async (end) => {
    // If this fails too there is nothing left to try, and the crash is reported either way.
    if (end === 'crashed')
      await withTemporaryHelper((second) => second.request({ type: 'release', held })).catch(() => {});
    return end;
  });
  return { helper, ended };
}

async function withTemporaryHelper<T>(use: (helper: HelperProcess, hello: Hello) => T | Promise<T>): Promise<T> {
  const helper = startHelper(helperPath());
  try {
    return await use(helper, await helper.hello);
  } finally {
    helper.close();
    await helper.exited;
  }
}

async function status(): Promise<ScreenStatus> {
  if (!existsSync(helperPath())) return { problems: ['helper-missing'] };
  try {
    const { version, problems } = await withTemporaryHelper((_, hello) => hello);
    return { problems: version === PROTOCOL_VERSION ? problems : ['helper-outdated'] };
  } catch (error) {
    return { problems: ['helper-broken'], detail: (error as Error).message };
  }
}

const unavailable = (problems: ScreenProblem[]): Error =>
  new Error(
    `Screen control is not available on this device (${problems.join(', ')}). Do not retry. ` +
      "Tell the user that Consilience's settings show what is missing and how to mend it.",
  );
