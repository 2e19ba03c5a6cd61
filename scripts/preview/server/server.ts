import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer, type WebSocket } from 'ws';
import { createSystem } from '../../../src/plugin/node/system';
import { buildPlugin, type PluginBuild, type PluginFiles } from '../../build';
import type { Backend, Launch } from '../backend';
import { serve } from '../rpc';
import { pageAssets, libraryAsset, typeOf, type Asset } from './assets';
import { openDevice, type DeviceOptions } from './device';
import { openDisk } from './disk';

export interface ServerOptions extends DeviceOptions, Partial<Launch> {
  vaultRoot: string;
  port?: number;
  /** With it, the page offers the tour. */
  startTour?: () => Promise<PreviewServer>;
}

export interface PreviewServer {
  url: string;
  /** Resolves once all that the plugin started has ended. */
  close(): Promise<void>;
}

export const buildPreviewPlugin = (options: PluginBuild = {}): Promise<PluginFiles> =>
  buildPlugin({ ...options, system: join(__dirname, '../page/system-proxy.ts') });

/** Runs one `System` for as long as its socket is open. */
async function serveSystem(socket: WebSocket): Promise<void> {
  const closed = new Promise((resolve) => socket.on('close', resolve));
  let system: ReturnType<typeof createSystem> | undefined;
  serve(socket, {
    create: (options: Parameters<typeof createSystem>[0]) => void (system = createSystem(options)),
    get system() {
      return system;
    },
  });
  await closed;
  await system?.dispose();
}

/** Refuses other sites' pages, and names that a hostile DNS server has pointed at this machine. */
function isFromOwnPage({ headers, socket }: IncomingMessage): boolean {
  const host = `127.0.0.1:${socket.localPort}`;
  return headers.host === host && (headers.origin === undefined || headers.origin === `http://${host}`);
}

function hasToken({ url = '' }: IncomingMessage, token: string): boolean {
  const given = Buffer.from(new URLSearchParams(url.split('?')[1]).get('token') ?? '');
  return given.length === token.length && timingSafeEqual(given, Buffer.from(token));
}

const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0] ?? '';

function respond(response: ServerResponse, status: number, { type, body }: Asset): void {
  response.writeHead(status, {
    'Content-Type': type,
    'Cache-Control': 'no-store',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
    // A picture from the vault must not run scripts beside the token. The page itself is left as open as Obsidian's.
    'Content-Security-Policy': type.startsWith('image/') ? 'sandbox' : "frame-ancestors 'none'",
  });
  response.end(body);
}

export async function startServer(options: ServerOptions): Promise<PreviewServer> {
  const { vaultRoot, plugin, language = 'en', metadataDelayMs = 20, port = 0, startTour } = options;
  const token = randomBytes(24).toString('hex');
  const assets = await pageAssets(token);
  const device = openDevice(options);
  const launch = (): Promise<Launch> =>
    Promise.resolve({ vaultRoot, language, metadataDelayMs, plugin, tour: startTour ? 'offered' : options.tour });
  let started: Promise<PreviewServer> | undefined;
  const tour = async (): Promise<string> => (await (started ??= startTour?.()))?.url ?? '';
  const systems = new Set<Promise<void>>();

  async function find(request: IncomingMessage): Promise<Asset | undefined> {
    const path = pathOf(request);
    if (!isFromOwnPage(request)) return undefined;
    if (!hasToken(request, token)) return libraryAsset(path);
    if (!path.startsWith('/file/')) return assets.get(path);
    return {
      type: typeOf(path),
      body: await openDisk(vaultRoot).read(decodeURIComponent(path.slice('/file/'.length))),
    };
  }

  const server = createServer((request, response) => {
    const refuse = (status: number, body: string): void => respond(response, status, { type: 'text/plain', body });
    find(request).then(
      (asset) => (asset ? respond(response, 200, asset) : refuse(403, 'Open the whole address that was printed.')),
      () => refuse(404, 'Not found.'),
    );
  });
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 2 ** 30,
    verifyClient: ({ req }, done) => done(isFromOwnPage(req) && hasToken(req, token), 403),
  });
  server.on('upgrade', (request, stream, head) => {
    sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      if (pathOf(request) !== '/system')
        return serve(socket, { disk: openDisk(vaultRoot), device, launch, tour } satisfies Backend);
      const ended: Promise<void> = serveSystem(socket)
        .catch(console.error)
        .finally(() => systems.delete(ended));
      systems.add(ended);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await Promise.all([once(server, 'close'), ...systems, started?.then((each) => each.close())]);
    },
  };
}
