import { expose } from 'comlink';
import sniffEncoding from 'html-encoding-sniffer';
import type { TextResponse } from '../../media/media';
import '../../platform/polyfills';
import type { PageText } from '../pages';
import { readPage } from './markdown';

/** Above what the longest real articles need. */
const MAX_HTML_CHARACTERS = 5_000_000;
/** Browsers find a `<meta charset>` well past the standard's first kilobyte, and pages rely on it. */
const HTML_SNIFFING = { maxPrescanBytes: 65_536 };

function read({ body, html, charset, url }: TextResponse): PageText {
  const encoding = sniffEncoding(body, {
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'UTF-8',
    ...(html ? HTML_SNIFFING : { xml: true }),
  });
  const text = new TextDecoder(encoding).decode(body);
  if (!html) return { facts: {}, text };
  const cut = text.length > MAX_HTML_CHARACTERS ? '\n\n[The page is too large to read to its end.]' : '';
  const page = readPage(text.slice(0, MAX_HTML_CHARACTERS), url);
  return { ...page, text: page.text + cut };
}

const reader = { read };

export type PageReader = typeof reader;

expose(reader);
