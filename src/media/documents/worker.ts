import { expose } from 'comlink';
import '../../platform/polyfills';
import type { DocumentKind, Media } from '../media';
import { openArchive, UnreadableDocument, type Archive } from './archive';
import { bookText } from './book';
import { sheetsText } from './sheets';
import { slidesText } from './slides';
import { wordText } from './word';

const READERS: Record<DocumentKind, (archive: Archive, bytes: Uint8Array) => string | Promise<string>> = {
  Word: wordText,
  Excel: sheetsText,
  PowerPoint: slidesText,
  EPUB: bookText,
};

const documentText: Media['documentText'] = async (bytes, kind) => {
  try {
    return await READERS[kind](openArchive(bytes), bytes);
  } catch (cause) {
    if (cause instanceof UnreadableDocument) throw cause;
    throw new Error(`The file is damaged or is not in ${kind} format.`, { cause });
  }
};

expose({ documentText });
