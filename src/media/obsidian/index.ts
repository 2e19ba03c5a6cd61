import type { Remote } from 'comlink';
import documentSource from 'worker:../documents/worker';
import imageSource from 'worker:../image.worker';
import { runInWorker } from '../../platform/worker';
import type { Media } from '../media';
import { pdfText } from './pdf';

export const createMedia = (): Media => ({
  pdfText,
  documentText: (bytes, kind) =>
    runInWorker(documentSource, (api: Remote<Pick<Media, 'documentText'>>) => api.documentText(bytes, kind)),
  fitImage: (content) => runInWorker(imageSource, (api: Remote<Pick<Media, 'fitImage'>>) => api.fitImage(content)),
});
