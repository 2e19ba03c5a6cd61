import type { Remote } from 'comlink';
import { startWorker } from '../../platform/worker';
import kernels from './kernels.wat';
import type { MeaningHost } from './worker';
import source from 'worker:./worker';

export { kernels };

/** The worker ends with the signal. */
export function startMeaningWorker(signal: AbortSignal, onCrash: (error: Error) => void): Remote<MeaningHost> {
  signal.throwIfAborted();
  const worker = startWorker<MeaningHost>(source, (message) => onCrash(new Error(message)));
  signal.addEventListener('abort', () => worker.terminate());
  return worker.api;
}
