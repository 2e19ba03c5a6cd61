import type { LookupAddress } from 'node:dns';
import dns from 'node:dns/promises';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { clearTimeout, setTimeout } from 'node:timers';
import zlib from 'node:zlib';
import { proxyAgentFor, proxyFor } from '../../network/node/proxy';
import { respond } from '../../network/node/respond';
import { MAX_WEB_BYTES, type Web, type WebResponse } from '../web';

const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Consilience; an Obsidian plugin)',
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'gzip, br',
};

const REDIRECTS = [301, 302, 303, 307, 308];

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', zlib.createUnzip],
  ['x-gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
]);

/** Not 198.18/15, which some VPN clients give out for every public name. */
const LOCAL_V4 =
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 224.0.0.0/3';
const LOCAL_V6 = '::/96 64:ff9b:1::/48 fc00::/7 fe80::/9 ff00::/8';

const LOCAL = new BlockList();
for (const [family, ranges] of [
  ['ipv4', LOCAL_V4],
  ['ipv6', LOCAL_V6],
] as const) {
  for (const [network = '', bits] of ranges.split(' ').map((range) => range.split('/'))) {
    LOCAL.addSubnet(network, Number(bits), family);
    // A NAT64 gateway leads to the IPv4 address in the last four bytes.
    if (family === 'ipv4') LOCAL.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6');
  }
}

const hostOf = (url: string): string => new URL(url).hostname.replace(/^\[|\]$/g, '');

const isLocalHost = (host: string): boolean =>
  isIP(host) ? LOCAL.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : /(^|\.)localhost\.?$/.test(host);

interface WebOptions {
  lookUp?: (host: string) => Promise<string[]>;
  timeoutMs?: number;
}

const askSystem = async (host: string): Promise<string[]> =>
  (await dns.lookup(host, { all: true })).map(({ address }) => address);

export function createWeb({ lookUp = askSystem, timeoutMs = 45_000 }: WebOptions = {}): Web {
  /** Rejects on Stop or when time is up, whatever `work` is waiting for. `ended` lets it release what it holds. */
  async function bounded<T>(signal: AbortSignal, work: (ended: Promise<void>) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => (end = resolve));
    const timer = setTimeout(end, timeoutMs);
    signal.addEventListener('abort', end);
    const cutShort = ended.then((): never => {
      signal.throwIfAborted();
      throw new Error(`No complete answer came within ${timeoutMs / 1000} seconds.`);
    });
    try {
      return await Promise.race([cutShort, work(ended)]);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      end();
    }
  }

  return {
    isLocal: (url) => Promise.resolve(isLocalHost(hostOf(url))),

    resolve: (url, signal) =>
      bounded(signal, async () => {
        const host = hostOf(url);
        const addresses = isIP(host)
          ? [host]
          : await lookUp(host).catch(async (error: unknown) => {
              if (await proxyFor(new URL(url))) return [];
              throw error;
            });
        return { addresses, local: [host, ...addresses].some(isLocalHost) };
      }),

    get: (url, addresses, signal, maxBytes = MAX_WEB_BYTES) =>
      bounded(signal, (ended) => get(new URL(url), addresses, ended, maxBytes)),
  };
}

/** Prevents DNS rebinding: a second lookup could give an address that was never checked. */
const pinnedTo =
  (addresses: string[]): LookupFunction =>
  (host, { all }, answer) => {
    const found: LookupAddress[] = addresses.map((address) => ({ address, family: isIP(address) }));
    // Node sets its handlers only once this has returned.
    queueMicrotask(() => {
      if (!found[0]) answer(new Error(`${host} has no address.`), []);
      else answer(null, all ? found : found[0].address, found[0].family);
    });
  };

async function get(url: URL, addresses: string[], ended: Promise<void>, maxBytes: number): Promise<WebResponse> {
  const agent = await proxyAgentFor(url);
  const route = agent ? { agent } : { agent: false, lookup: pinnedTo(addresses) };
  const response = await respond(
    url,
    { headers: HEADERS, ...route },
    (request) => void ended.then(() => request.destroy()),
  );
  const { statusCode: status = 0, statusMessage: statusText = '', headers } = response;
  // Node reads a header as Latin-1, and browsers take this one as UTF-8.
  const location =
    REDIRECTS.includes(status) && headers.location ? Buffer.from(headers.location, 'latin1').toString() : undefined;
  const body = location ? new Uint8Array() : await bodyOf(response, maxBytes);
  return { status, statusText, location, contentType: headers['content-type'] ?? '', body };
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<Uint8Array> {
  const tooLarge = new Error(`The response is larger than ${maxBytes / 2 ** 20} MB, the most that can be fetched.`);
  if (Number(response.headers['content-length']) > maxBytes) throw tooLarge;
  const decompressor = DECOMPRESSORS.get(response.headers['content-encoding']?.toLowerCase() ?? '')?.();
  // The loop below meets any error of the pipeline.
  const stream: Readable = decompressor ? pipeline(response, decompressor, () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  return new Uint8Array(Buffer.concat(chunks));
}
