import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { untilAborted } from '../../platform/abort';
import type { Redirects } from '../redirects';

const PATH = '/callback';
const HEADERS = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store', connection: 'close' };

export const redirects: Redirects = {
  async receive({ port, state, page }, onListening, signal) {
    const server = createServer();
    const visited = new Promise<string>((resolve, reject) => {
      server.on('error', reject).on('request', ({ url = '' }, response) => {
        const query = url.startsWith(`${PATH}?`) ? url.slice(PATH.length) : '';
        if (new URLSearchParams(query).get('state') !== state) response.writeHead(404, HEADERS).end();
        else response.writeHead(200, HEADERS).end(page, () => resolve(query));
      });
      server.listen(port, '127.0.0.1', () =>
        onListening(`http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`),
      );
    });
    try {
      return await untilAborted(visited, signal);
    } finally {
      server.close().closeAllConnections();
    }
  },
};
