/** Web servers on this machine, and names for them that no name server is asked about. */
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Web } from '../../src/web/web';

type Handler = (response: ServerResponse, request: IncomingMessage) => unknown;

const closing: (() => unknown)[] = [];
afterEach(() => Promise.all(closing.splice(0).map((close) => close())));

export const serve =
  (type: string, body: string | Uint8Array, headers = {}, status = 200): Handler =>
  (response) =>
    response.writeHead(status, { 'content-type': type, ...headers }).end(body);

export const redirect = (location: string) => serve('text/plain', '', { location }, 302);

/** `routes` may be added to later. Any other path answers "ok". */
export async function startSite(routes: Record<string, Handler> = {}) {
  const received: string[] = [];
  const server = createServer((request, response) => {
    received.push(request.url!);
    void (routes[request.url!] ?? serve('text/plain', 'ok'))(response, request);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  closing.push(() => new Promise((resolve) => (server.close(resolve), server.closeAllConnections())));
  const { port } = server.address() as AddressInfo;
  return { routes, received, port, url: (path: string, host = '127.0.0.1') => `http://${host}:${port}${path}` };
}

export function withoutProxy() {
  for (const name of Object.keys(process.env)) if (/^(https?|all|no)_proxy$/i.test(name)) delete process.env[name];
}

/** Every name leads to this machine, and passes as public unless it starts with "intranet". Returns the look-ups. */
export function pretendNames(web: Web) {
  withoutProxy();
  const lookUps: string[] = [];
  web.resolve = async (url) => {
    const { hostname } = new URL(url);
    lookUps.push(hostname);
    if (hostname.startsWith('missing')) throw new Error(`getaddrinfo ENOTFOUND ${hostname}`);
    return { addresses: ['127.0.0.1'], local: hostname.startsWith('intranet') || (await web.isLocal(url)) };
  };
  return lookUps;
}
