import { extensionOf } from '../paths';

export interface PdfText {
  pageCount: number;
  /** `text` is empty for a page without any (a scan), and null for one that could not be read. */
  pages: { number: number; text: string | null }[];
}

/** What the model is given in place of a page without text. */
export const missingPageText = (text: string | null): string =>
  text === null ? '[This page could not be read.]' : '[No text: the page may be a scan or a picture.]';

/** A response that is text. `charset` is what its header says. */
export interface TextResponse {
  body: Uint8Array;
  html: boolean;
  charset?: string;
  url: string;
}

/** A file's bytes, as they are or in base64. */
export type FileContent = Uint8Array | string;

export type DocumentKind = 'Word' | 'Excel' | 'PowerPoint' | 'EPUB';

const DOCUMENT_KINDS = new Map<string, DocumentKind>([
  ['docx', 'Word'],
  ['xlsx', 'Excel'],
  ['xlsm', 'Excel'],
  ['pptx', 'PowerPoint'],
  ['epub', 'EPUB'],
]);

export const documentKind = (path: string): DocumentKind | undefined => DOCUMENT_KINDS.get(extensionOf(path));

/** Whether the file's text has to be extracted, which is slow. */
export const needsExtraction = (path: string): boolean =>
  extensionOf(path) === 'pdf' || documentKind(path) !== undefined;

/** All reject with a message that names the cause: encrypted, damaged, not an image. */
export interface Media {
  /** `range` is the first and last page, from 1; all pages by default. */
  pdfText(content: FileContent, range?: [number, number]): Promise<PdfText>;
  /** As Markdown, with a heading for each of the file's headings, sheets or slides. */
  documentText(bytes: Uint8Array, kind: DocumentKind): Promise<string>;
  /** Scaled down and re-encoded only where the API's limits call for it. */
  fitImage(content: FileContent): Promise<{ mediaType: ImageType; base64: string }>;
}

export type ImageType = 'image/jpeg' | 'image/png' | 'image/gif' | 'image/webp';
