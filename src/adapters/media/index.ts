import type { Remote } from 'comlink';
import source from 'worker:./image.worker';
import type { Media } from '../../core/media';
import { askWorker } from '../worker';
import { pdfText } from './pdf';

export const createMedia = (): Media => ({
  pdfText,
  fitImage: (content) => askWorker(source, (api: Remote<Pick<Media, 'fitImage'>>) => api.fitImage(content)),
});
