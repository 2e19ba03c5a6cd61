import type { Remote } from 'comlink';
import source from 'worker:./worker';
import type { TextResponse } from '../../media/media';
import { runInWorker } from '../../platform/worker';
import type { PageText } from '../pages';
import type { PageReader } from './worker';

/** A page as the Markdown of its main content, and other text as it is. */
export const readableText = (response: TextResponse, signal: AbortSignal): Promise<PageText> =>
  runInWorker(source, (reader: Remote<PageReader>) => reader.read(response), signal);
