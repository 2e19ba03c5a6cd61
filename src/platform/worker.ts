import { wrap, type Remote } from 'comlink';
import { untilAborted } from './abort';

export interface RunningWorker<Api> {
  api: Remote<Api>;
  terminate(): void;
}

/** A plugin is a single file, so worker code is bundled as text: `import source from 'worker:./entry'`. */
export function startWorker<Api>(source: string, onCrash?: (message: string) => void): RunningWorker<Api> {
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  worker.addEventListener('error', ({ message }) => onCrash?.(message));
  return {
    api: wrap<Api>(worker),
    terminate() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

/** Long enough for any real file, so what takes longer is stuck. */
const LIMIT_SECONDS = 30;

/** Runs one job in a new worker, which is terminated when the job ends, is aborted or times out. */
export async function runInWorker<Api, Result>(
  source: string,
  ask: (api: Remote<Api>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const failure = new AbortController();
  const fail = (message: string): void => failure.abort(new Error(message));
  const worker = startWorker<Api>(source, fail);
  const timer = window.setTimeout(fail, LIMIT_SECONDS * 1000, `It could not be read within ${LIMIT_SECONDS} seconds.`);
  try {
    return await untilAborted(ask(worker.api), AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]));
  } finally {
    window.clearTimeout(timer);
    worker.terminate();
  }
}
