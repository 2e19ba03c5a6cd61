import source from 'worker:./worker';
import { untilAborted } from '../../core/abort';
import type { TextResponse } from '../../core/media';
import { startWorker } from '../worker';
import type { PageReader } from './worker';

const LIMIT_SECONDS = 30;

/** A page as the Markdown of its main content, and other text as it is. Each has a worker, so that Stop can end it. */
export async function readableText(response: TextResponse, signal: AbortSignal): Promise<string> {
  const failure = new AbortController();
  const fail = (message: string): void => failure.abort(new Error(message));
  const worker = startWorker<PageReader>(source, fail);
  const timer = window.setTimeout(fail, LIMIT_SECONDS * 1000, `The page took over ${LIMIT_SECONDS} seconds to read.`);
  try {
    return await untilAborted(worker.api.read(response), AbortSignal.any([signal, failure.signal]));
  } finally {
    window.clearTimeout(timer);
    worker.terminate();
  }
}
