/** MCP servers over HTTP on loopback, from the official SDKs. */
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';

const children: ChildProcess[] = [];
afterEach(() => children.splice(0).forEach((child) => child.kill()));

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function start(fixture: string, env = {}) {
  const child = fork(join(__dirname, '../fixtures', fixture), {
    env,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  children.push(child);
  const [greeting] = await once(child, 'message');
  return { greeting, tell: async (order: string) => (child.send(order), (await once(child, 'message'))[0]) };
}

export async function startOAuthServer() {
  const [port, issuerPort] = await freePorts(2);
  const { tell } = await start('mcp-oauth-server.cjs', { MCP_PORT: port, MCP_AUTH_PORT: issuerPort });
  type Order = 'log' | 'expire' | 'withdraw' | 'down' | 'up';
  return {
    url: `http://localhost:${port}/mcp`,
    tell: tell as (order: Order) => Promise<{ issued: string[]; renewals: number; revoked: string[] }>,
  };
}

export const startModernServer = async () => `http://127.0.0.1:${(await start('mcp-modern-server.cjs')).greeting}/mcp`;

/** Goes to a page as a browser would, and returns the last status. */
export const visit = (address: string): Promise<number> =>
  new Promise((resolve, reject) => {
    get(address, { agent: false }, (response) => {
      const { location } = response.resume().headers;
      resolve(location ? visit(location) : response.statusCode!);
    }).on('error', reject);
  });
