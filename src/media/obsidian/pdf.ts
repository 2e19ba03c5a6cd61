import { loadPdfJs } from 'obsidian';
import type * as PdfJs from 'pdfjs-dist';
import type { FileContent, PdfText } from '../media';

/** Starting a worker takes far longer than reading a short PDF, so one that is done waits this long for the next. */
const IDLE_MS = 2000;

/** Each document has a worker to itself, so that a slow one holds up no other. */
const idle = new Map<PdfJs.PDFWorker, symbol>();

function takeWorker(pdfJs: typeof PdfJs): PdfJs.PDFWorker {
  const [worker = new pdfJs.PDFWorker()] = idle.keys();
  idle.delete(worker);
  return worker;
}

async function keepIdle(worker: PdfJs.PDFWorker): Promise<void> {
  const turn = Symbol();
  idle.set(worker, turn);
  await sleep(IDLE_MS);
  if (idle.get(worker) === turn && idle.delete(worker)) worker.destroy();
}

export async function pdfText(content: FileContent, [first, last]: [number, number] = [1, Infinity]): Promise<PdfText> {
  const pdfJs = (await loadPdfJs()) as typeof PdfJs;
  // PDF.js hands the buffer over to its worker, which would empty the caller's.
  const data = typeof content === 'string' ? atob(content) : new Uint8Array(content);
  const worker = takeWorker(pdfJs);
  const task = pdfJs.getDocument({
    data,
    worker,
    // Without the character maps, Japanese text in fonts that are not embedded comes back empty.
    cMapUrl: '/lib/pdfjs/cmaps/',
    cMapPacked: true,
    isEvalSupported: false,
  });
  try {
    const pdf = await task.promise.catch((cause: Error) => {
      const locked = cause.name === 'PasswordException';
      throw new Error(locked ? 'The PDF is encrypted and needs a password.' : 'The file is damaged or is not a PDF.', {
        cause,
      });
    });
    const pages: PdfText['pages'] = [];
    for (let number = Math.max(1, first); number <= Math.min(last, pdf.numPages); number++) {
      pages.push({ number, text: await pageText(pdf, number).catch(() => null) });
    }
    return { pageCount: pdf.numPages, pages };
  } finally {
    await task.destroy();
    void keepIdle(worker);
  }
}

async function pageText(pdf: PdfJs.PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items
    .map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''))
    .join('')
    .trim();
}
