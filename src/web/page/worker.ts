import { expose } from 'comlink';
import sniffEncoding from 'html-encoding-sniffer';
import type { TextResponse } from '../../media/media';
import '../../platform/polyfills';
import { textOf } from '../../text/file-text';
import type { PageText } from '../pages';
import { sheetsOf } from './css';
import { baseOf, parse } from './dom';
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

function decode({ body, html, charset }: TextResponse): string {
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
  return text;
}

let opened: { text: string; url: string; page: Document | null };

/** In two steps, since the style sheets that a page names are loaded outside the worker. */
const reader = {
  open(response: TextResponse): { css: string[]; base: string } {
    const { html, url } = response;
    const text = decode(response);
    const page = html ? parse(text.slice(0, MAX_HTML_CHARACTERS)) : null;
    opened = { text, url, page };
    return page ? { css: sheetsOf(page), base: baseOf(page, url) } : { css: [], base: url };
  },

  read(css: string[]): PageText {
    const { text, url, page } = opened;
    if (!page) return { facts: {}, text };
    const cut = text.length > MAX_HTML_CHARACTERS ? '\n\n[The page is too large to read to its end.]' : '';
    const read = readPage(page, url, css);
    return { ...read, text: read.text + cut };
  },
};

export type PageReader = typeof reader;

expose(reader);
