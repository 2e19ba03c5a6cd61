import type { Remote } from 'comlink';
import source from 'worker:../image.worker';
import { runInWorker } from '../../platform/worker';
import type { Media } from '../media';
import { pdfText } from './pdf';

export const createMedia = (): Media => ({
  pdfText,
  fitImage: (content) => runInWorker(source, (api: Remote<Pick<Media, 'fitImage'>>) => api.fitImage(content)),
});
