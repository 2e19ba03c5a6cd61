/** A web page, a remote MCP server and an embeddings endpoint, on loopback. */
import { json } from 'node:stream/consumers';
import { startFakeEmbeddings } from '../../../tests/support/fake-embeddings';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { times } from '../benchmark';
import { article } from '../in-pane';
import { fact, sections } from './vault';

export interface Servers {
  page: string;
  mcp: string;
  embeddings: string;
  close(): Promise<unknown>;
}

export const OFFERS = 200;

function mcpResults(scale: number): Record<string, object> {
  const offers = times(OFFERS * scale, (n) => ({ name: `offer${n}`, uri: `bench://${n}`, description: fact(n) }));
  return {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {}, prompts: {}, resources: {} },
      serverInfo: { name: 'bench', version: '1' },
    },
    'tools/list': {
      tools: times(10 * scale, (n) => ({ name: `tool${n}`, description: fact(n), inputSchema: { type: 'object' } })),
    },
    'tools/call': { content: [{ type: 'text', text: sections(50 * scale) }] },
    'prompts/list': { prompts: offers },
    'resources/list': { resources: offers },
  };
}

export async function startServers(scale: number): Promise<Servers> {
  const [page, results] = [article(60 * scale), mcpResults(scale)];
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.url !== '/mcp') return response.setHeader('content-type', 'text/html').end(page);
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = (await json(request)) as { id?: number; method: string };
    if (id === undefined) return response.writeHead(202).end();
    const result = results[method];
    const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    return response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  }
  const site = createServer((request, response) => void answer(request, response));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const embeddings = await startFakeEmbeddings();
  return { page: url, mcp: `${url}/mcp`, embeddings: embeddings.url, close: () => (site.close(), embeddings.close()) };
}
