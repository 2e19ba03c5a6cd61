/** The web pages that the user asks to have clipped. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { COMMON_WORD, type Markers } from './notes';

export interface Page {
  url: string;
  /** The marker in its address, which becomes that of the call that clips it. */
  word: string;
  image: string;
  title: string;
  paragraphs: string[];
}

const htmlOf = ({ title, paragraphs, image }: Page): string =>
  `<!doctype html><title>${title}</title><article>${paragraphs.map((text) => `<p>${text}</p>`).join('')}` +
  `<p style="display: none">Unseen</p><img src="${image}" alt="Chart"><script>document.write("Unrun")</script></article>`;

export class Site {
  private readonly pages: Page[] = [];
  private readonly server = createServer((request, response) => {
    const url = this.origin + request.url;
    const page = this.pages.find((each) => each.url === url);
    this.onRequest(url);
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page && htmlOf(page));
  });

  constructor(private readonly onRequest: (url: string) => void) {}

  private get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async publish(markers: Markers): Promise<Page> {
    if (!this.server.listening) await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const word = markers.next('agent');
    const paragraphs = [`The ${COMMON_WORD} ${word}`, `Due 2027-02-09 ${word}`, `会議のメモ ${word}`];
    const url = `${this.origin}/${word}`;
    const page = { url, word, image: `${url}.png`, title: `Clip ${markers.next('note')}`, paragraphs };
    this.pages.push(page);
    return page;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
