import * as z from 'zod/mini';
import { documentKind, type Media, missingPageText, type TextResponse } from '../media/media';
import { tryOr } from '../platform/errors';
import { textOf } from '../text/file-text';
import { defineTool, described, optionalText } from '../tools/define';
import { textOutput, type Content, type Tool, type ToolOutput } from '../tools/tool';
import { fetchEffect, webAddress, type AddressDeps } from './fetch-effect';
import type { FetchedPages, Page, PageText } from './pages';
import { follow, problemOf, type FetchOutcome } from './request';
import { StyleSheets } from './style-sheets';
import { wrapUntrusted } from './untrusted-text';
import type { Route, WebResponse } from './web';

const MAX_CHARACTERS = 40_000;
const MAX_ERROR_CHARACTERS = 2000;
const MAX_PDF_PAGES = 500;
const NO_TEXT = '[The response has no text. If it is a page, it may need JavaScript, which fetch does not run.]';
const NO_STYLES =
  '\n[A style sheet was not loaded, so text that it strikes out or hides, such as an old price, may be unmarked.]';
const TEXT = /^text\/|[/+](x?-?(nd)?json|xml|yaml|toml|javascript)$/;
const DOCUMENT_TYPES = [
  ['wordprocessingml', 'Word'],
  ['spreadsheetml', 'Excel'],
  ['presentationml', 'PowerPoint'],
  ['epub+zip', 'EPUB'],
] as const;

export interface FetchDeps extends AddressDeps {
  media: Media;
  pages: FetchedPages;
  readableText(response: TextResponse, sheets: StyleSheets, signal: AbortSignal): Promise<PageText>;
}

type Body = { refresh?: string } & (PageText | { image: Content } | { problem: string });

const input = z.object({
  url: described(z.string().check(z.trim(), z.maxLength(8000)), 'The whole address, with https:// or http://.'),
  offset: z.optional(described(z.int().check(z.gte(0)), 'Where to go on in a long page, as the last part said.')),
  encoding: optionalText('Only after an error asks for it.'),
});

export function fetchTool(deps: FetchDeps): Tool {
  return defineTool({
    name: 'fetch',
    description:
      "Reads one web address: a page's main content as Markdown, plain text, JSON, a document or an image. It sends no " +
      'cookies and runs no JavaScript. A long page comes in parts, each ending with how to get the next. Give an ' +
      'address exactly as the user or a note has it: any other needs their approval.',
    input,
    async prepare({ url: address, offset = 0, encoding }, context) {
      const url = webAddress(address);
      if (!url) throw new Error('fetch takes a whole http or https address. To open a file, use read.');
      if (encoding && !tryOr(null, () => new TextDecoder(encoding))) throw new Error(`${encoding} is not an encoding.`);
      const room = Math.min(context.maxCharacters ?? Infinity, MAX_CHARACTERS);
      const earlier = offset > 0 ? deps.pages.find(context.chatId, url.href) : undefined;
      if (earlier) return { summary: address, effects: [], run: () => Promise.resolve(partOf(earlier, offset, room)) };
      return {
        summary: address,
        effects: [await fetchEffect(deps, address, context)],
        async run(running) {
          const read = (response: WebResponse, at: URL, route: Route): Promise<Body> => {
            const sheets = new StyleSheets(deps.system.web, at, route, context.signal);
            const body = bodyOf(deps, response, { url: at.href, encoding }, sheets, context.signal);
            return body.catch((error: unknown) => ({ problem: problemOf(error) }));
          };
          const arrival = await follow(
            deps.system.web,
            url,
            (effects) => running.authorize(effects),
            read,
            context.signal,
          );
          if ('problem' in arrival) return failure(arrival, arrival.problem);
          const { response, content, hosts } = arrival;
          context.signal.throwIfAborted();
          if (response.status >= 300)
            return failure(
              arrival,
              `HTTP ${response.status} ${response.statusText}\n\n${'text' in content ? content.text : ''}`,
            );
          if ('problem' in content) return failure(arrival, content.problem);
          if ('image' in content) return { content: [content.image], web: hosts };
          const page = { ...content, url: arrival.url.href, hosts };
          deps.pages.keep(context.chatId, url.href, page);
          return partOf(page, offset, room);
        },
      };
    },
  });
}

function failure({ url, hosts }: FetchOutcome<unknown>, problem: string): ToolOutput {
  const report = `Address: ${url.href}\n${problem.slice(0, MAX_ERROR_CHARACTERS).trim()}`;
  // With no host reached, only the DNS lookup failed, so the message holds no untrusted text.
  if (hosts.length === 0)
    return textOutput(`The host could not be found. Check the address.\n${report}`, { failed: true });
  return textOutput(`The fetch failed. Try another source, or tell the user.\n${wrapUntrusted(report)}`, {
    failed: true,
    web: hosts,
  });
}

function underByline({ facts: { title, author, published }, text }: Page): string {
  const facts = Object.entries({ Title: title, Author: author, Published: published });
  const byline = facts.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join('\n');
  return [byline, text || NO_TEXT].filter(Boolean).join('\n\n');
}

function partOf(page: Page, offset: number, room: number): ToolOutput {
  const { url, hosts } = page;
  const text = underByline(page);
  if (offset >= text.length)
    return textOutput(`The page has only ${text.length} characters. Use a smaller offset.`, {
      failed: true,
      web: hosts,
    });
  const part = text.slice(offset, offset + room).replace(/(?<=.)[\ud800-\udbff]$/s, '');
  const end = offset + part.length;
  const footer =
    end < text.length
      ? `\n[Incomplete: characters ${offset}-${end} of ${text.length}. To continue, fetch the same url with offset: ${end}.]`
      : '';
  return textOutput(wrapUntrusted(`Address: ${url}\n${part}`) + (page.lacksStyles ? NO_STYLES : '') + footer, {
    web: hosts,
  });
}

async function bodyOf(
  deps: FetchDeps,
  { contentType, body }: WebResponse,
  { url, encoding }: { url: string; encoding?: string },
  sheets: StyleSheets,
  signal: AbortSignal,
): Promise<Body> {
  const type = contentType.split(';')[0]?.trim().toLowerCase() || 'text/html';
  const charset = encoding ?? /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1];
  // Downloads are often served as plain bytes.
  if (String.fromCharCode(...body.subarray(0, 5)) === '%PDF-')
    return { facts: {}, text: await pdfText(deps.media, body) };
  const named = TEXT.test(type) ? undefined : documentKind(new URL(url).pathname);
  const format = DOCUMENT_TYPES.find(([mark]) => type.includes(mark))?.[1] ?? named;
  if (format) return { facts: {}, text: await deps.media.documentText(body, format) };
  if (TEXT.test(type) || (type.endsWith('/octet-stream') && (encoding || textOf(body) !== null))) {
    const html = type === 'text/html' || type === 'application/xhtml+xml';
    return deps.readableText({ body, html, charset, url }, sheets, signal);
  }
  if (type.startsWith('image/')) return { image: { type: 'image', ...(await deps.media.fitImage(body)) } };
  throw new Error(
    `The response is ${body.length} bytes of ${type}. Only pages, text, documents and images can be read. If it is text, set encoding.`,
  );
}

async function pdfText(media: Media, bytes: Uint8Array): Promise<string> {
  const { pageCount, pages } = await media.pdfText(bytes, [1, MAX_PDF_PAGES]);
  const texts = pages.map(({ number, text }) => `[Page ${number} of ${pageCount}]\n${text || missingPageText(text)}`);
  return [
    ...texts,
    ...(pageCount > MAX_PDF_PAGES ? [`[Only the first ${MAX_PDF_PAGES} pages can be read.]`] : []),
  ].join('\n\n');
}
