import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { EXIT_ON_ESCAPE, type Message, type Notice, type Request, type Results } from '../../../helper/protocol';
import { tryOr } from '../../platform/errors';
import { spawnWithWatchdog } from '../../platform/node/watchdog';
import { SCREEN_ENDED, type ScreenEnd } from '../screen';

const HELLO_LIMIT_MS = 30_000;
const EXIT_LIMIT_MS = 2000;

const END_MESSAGES: Record<ScreenEnd, string> = {
  escape: 'The user pressed ESC. The action may be partly done.',
  finished: 'Screen control was stopped. The action may be partly done.',
  crashed:
    'The screen helper stopped unexpectedly. The action may be partly done, so take a screenshot before going on.',
};

type ResultOf<Asked extends Request> = Asked['type'] extends keyof Results ? Results[Asked['type']] : void;

export type Hello = Extract<Message, { type: 'hello' }>;

/** One run of the helper executable. */
export interface HelperProcess {
  hello: Promise<Hello>;
  /** Unless it crashed, it has released all keys and buttons. */
  exited: Promise<ScreenEnd>;
  request<Asked extends Request>(request: Asked): Promise<ResultOf<Asked>>;
  /** Asks it to exit, and kills it if it does not. */
  close(): void;
}

export function startHelper(path: string, onNotice: (notice: Notice) => void = () => {}): HelperProcess {
  // Detached, so that it can release held keys after the plugin dies.
  const child = spawnWithWatchdog(
    (mark) => spawn(path, [], { detached: true, windowsHide: true, env: { ...helperEnvironment(), ...mark } }),
    EXIT_LIMIT_MS / 1000,
  );
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let nextId = 0;
  let stderrTail = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderrTail = (stderrTail + text).slice(-500)));
  child.on('error', (error) => (stderrTail = error.message));
  child.stdin.on('error', () => {}); // A write to a dead helper; `exited` reports that.

  const exited = new Promise<ScreenEnd>((resolve) =>
    child.on('close', (code) => resolve(code === 0 ? 'finished' : code === EXIT_ON_ESCAPE ? 'escape' : 'crashed')),
  );
  const gone = exited.then((end): never => {
    const message = end === 'crashed' ? `${END_MESSAGES[end]} ${stderrTail}`.trim() : END_MESSAGES[end];
    throw Object.assign(new Error(message), { code: SCREEN_ENDED });
  });
  const killAfter = (ms: number): AbortController => {
    const cancel = new AbortController();
    AbortSignal.timeout(ms).addEventListener('abort', () => child.kill('SIGKILL'), { signal: cancel.signal });
    return cancel;
  };

  const helloTimeout = killAfter(HELLO_LIMIT_MS);
  const greeted = new Promise<Hello>((resolve) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = tryOr(null, () => JSON.parse(line) as Message);
      if (!message) return void child.kill('SIGKILL');
      if (message.type === 'hello') return resolve(message);
      if (message.type !== 'done' && message.type !== 'failed') return onNotice(message);
      if (message.type === 'done') pending.get(message.id)?.resolve(message.result);
      else pending.get(message.id)?.reject(new Error(message.message));
      pending.delete(message.id);
    });
  });

  return {
    hello: Promise.race([greeted, gone]).finally(() => helloTimeout.abort()),
    exited,
    request(request) {
      const id = nextId++;
      child.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
      return new Promise((resolve, reject) => {
        pending.set(id, { resolve, reject });
        gone.catch(reject);
      });
    },
    close() {
      child.stdin.end();
      killAfter(EXIT_LIMIT_MS);
    },
  };
}

/** Only what it needs to reach the desktop and fonts: no API keys or `NODE_OPTIONS`. */
function helperEnvironment(): NodeJS.ProcessEnv {
  const needed = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|HOME|LANG|LC_\w+|SYSTEMROOT|USERPROFILE|TMPDIR)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name)));
}
