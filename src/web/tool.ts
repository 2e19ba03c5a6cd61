import * as z from 'zod/mini';
import type { Media, TextResponse } from '../media/media';
import { defineTool, described } from '../tools/define';
import { textOutput, type Content, type Tool, type ToolOutput } from '../tools/tool';
import { fetchEffect, webAddress, type AddressDeps } from './fetch-effect';
import { follow, problemOf, type FetchOutcome } from './request';
import { wrapUntrusted } from './untrusted-text';
import type { WebResponse } from './web';

const MAX_CHARACTERS = 40_000;
const MAX_ERROR_CHARACTERS = 2000;
const MAX_PDF_PAGES = 500;
const PAGES_KEPT = 8;
const TEXT = /^text\/|[/+](x?-?(nd)?json|xml|yaml|toml|javascript)$/;

export interface FetchDeps extends AddressDeps {
  media: Media;
  readableText(response: TextResponse, signal: AbortSignal): Promise<string>;
}

interface Page {
  url: string;
  hosts: string[];
  text: string;
}

const input = z.object({
  url: described(z.string().check(z.trim(), z.maxLength(8000)), 'The whole address, with https:// or http://.'),
  offset: z.optional(described(z.int().check(z.gte(0)), 'Where to go on in a long page, as the last part said.')),
});

export function fetchTool(deps: FetchDeps): Tool {
  /** Long pages by chat and address, so that reading on sends nothing and the parts fit together. */
  const kept = new Map<string, Page>();
  const keep = (key: string, page: Page): void => {
    kept.delete(key);
    if (page.text.length > MAX_CHARACTERS) kept.set(key, page);
    for (const oldest of [...kept.keys()].slice(0, -PAGES_KEPT)) kept.delete(oldest);
  };

  return defineTool({
    name: 'fetch',
    description:
      "Reads one web address: a page's main content as Markdown, plain text, JSON, a PDF or an image. It sends no " +
      'cookies and runs no JavaScript. A long page comes in parts, each ending with how to get the next. Give an ' +
      'address exactly as the user or a note has it: any other needs their approval.',
    input,
    async prepare({ url: address, offset = 0 }, context) {
      const url = webAddress(address);
      if (!url) throw new Error('fetch takes a whole http or https address. To open a file, use read.');
      const key = `${context.chatId} ${url.href}`;
      const earlier = offset > 0 ? kept.get(key) : undefined;
      if (earlier) return { summary: address, effects: [], run: () => Promise.resolve(partOf(earlier, offset)) };
      return {
        summary: address,
        effects: [await fetchEffect(deps, address, context)],
        async run(running) {
          const arrival = await follow(deps.system.web, url, (effects) => running.authorize(effects), context.signal);
          if ('problem' in arrival) return failure(arrival, arrival.problem);
          const { response, hosts } = arrival;
          const content = await contentOf(deps, response, arrival.url.href, context.signal).catch((error: unknown) => ({
            problem: problemOf(error),
          }));
          context.signal.throwIfAborted();
          if (response.status >= 300)
            return failure(
              arrival,
              `HTTP ${response.status} ${response.statusText}\n\n${'text' in content ? content.text : ''}`,
            );
          if ('problem' in content) return failure(arrival, content.problem);
          if (content.type === 'image') return { content: [content], web: hosts };
          const page = { url: arrival.url.href, hosts, text: content.text || '[The response is empty.]' };
          keep(key, page);
          return partOf(page, offset);
        },
      };
    },
  });
}

function failure({ url, hosts }: FetchOutcome, problem: string): ToolOutput {
  const report = `Address: ${url.href}\n${problem.slice(0, MAX_ERROR_CHARACTERS).trim()}`;
  // With no host reached, only the DNS lookup failed, so the message holds no untrusted text.
  if (hosts.length === 0)
    return textOutput(`The host could not be found. Check the address.\n${report}`, { failed: true });
  return textOutput(`The fetch failed. Try another source, or tell the user.\n${wrapUntrusted(report)}`, {
    failed: true,
    web: hosts,
  });
}

function partOf({ url, hosts, text }: Page, offset: number): ToolOutput {
  if (offset >= text.length)
    return textOutput(`The page has only ${text.length} characters. Use a smaller offset.`, {
      failed: true,
      web: hosts,
    });
  const part = text.slice(offset, offset + MAX_CHARACTERS).replace(/(?<=.)[\ud800-\udbff]$/s, '');
  const end = offset + part.length;
  const footer =
    end < text.length
      ? `\n[Incomplete: characters ${offset}-${end} of ${text.length}. To continue, fetch the same url with offset: ${end}.]`
      : '';
  return textOutput(wrapUntrusted(`Address: ${url}\n${part}`) + footer, { web: hosts });
}

async function contentOf(
  deps: FetchDeps,
  { contentType, body }: WebResponse,
  url: string,
  signal: AbortSignal,
): Promise<Content> {
  const type = contentType.split(';')[0]?.trim().toLowerCase() || 'text/html';
  const charset = /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1];
  // Downloads are often served as plain bytes.
  if (String.fromCharCode(...body.subarray(0, 5)) === '%PDF-')
    return { type: 'text', text: await pdfText(deps.media, body) };
  if (TEXT.test(type)) {
    const html = type === 'text/html' || type === 'application/xhtml+xml';
    return { type: 'text', text: await deps.readableText({ body, html, charset, url }, signal) };
  }
  if (type.startsWith('image/')) return { type: 'image', ...(await deps.media.fitImage(body)) };
  throw new Error(`The response is ${body.length} bytes of ${type}. Only pages, text, PDFs and images can be read.`);
}

async function pdfText(media: Media, bytes: Uint8Array): Promise<string> {
  const { pageCount, pages } = await media.pdfText(bytes, [1, MAX_PDF_PAGES]);
  const texts = pages.map(({ number, text }) => {
    const shown =
      text === null ? '[This page could not be read.]' : text || '[No text: the page may be a scan or a picture.]';
    return `[Page ${number} of ${pageCount}]\n${shown}`;
  });
  return [
    ...texts,
    ...(pageCount > MAX_PDF_PAGES ? [`[Only the first ${MAX_PDF_PAGES} pages can be read.]`] : []),
  ].join('\n\n');
}
