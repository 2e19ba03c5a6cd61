import { expose } from 'comlink';
import sniffEncoding from 'html-encoding-sniffer';
import type { TextResponse } from '../../media/media';
import '../../platform/polyfills';
import { textOf } from '../../text/file-text';
import type { PageText } from '../pages';
import { readPage } from './markdown';

/** Above what the longest real articles need. */
const MAX_HTML_CHARACTERS = 5_000_000;
/** Browsers find a `<meta charset>` well past the standard's first kilobyte, and pages rely on it. */
const HEAD_BYTES = 65_536;
const UNDECLARED = 'undeclared';

/** The library looks at one kilobyte, so it is given the tags that could name an encoding, without what lies between. */
function encodingInHead(body: Uint8Array): string {
  const head = new TextDecoder('latin1').decode(body.subarray(0, HEAD_BYTES));
  const tags = head.replace(/<!--[^]*?(-->|$)/g, '').match(/<meta[\s/][^<>]*>/gi) ?? [];
  const declarations = tags.filter((tag) => /charset/i.test(tag)).join('');
  return sniffEncoding(new TextEncoder().encode(declarations), { defaultEncoding: UNDECLARED });
}

function read({ body, html, charset, url }: TextResponse): PageText {
  const encoding = sniffEncoding(body, {
    transportLayerEncodingLabel: charset,
    defaultEncoding: html ? encodingInHead(body) : UNDECLARED,
    xml: !html,
  });
  const text = encoding === UNDECLARED ? textOf(body) : new TextDecoder(encoding).decode(body);
  if (text === null)
    throw new Error(
      'It names no encoding, and is not UTF-8. Fetch it again with encoding, such as "shift_jis" or "latin1".',
    );
  if (!html) return { facts: {}, text };
  const cut = text.length > MAX_HTML_CHARACTERS ? '\n\n[The page is too large to read to its end.]' : '';
  const page = readPage(text.slice(0, MAX_HTML_CHARACTERS), url);
  return { ...page, text: page.text + cut };
}

const reader = { read };

export type PageReader = typeof reader;

expose(reader);
