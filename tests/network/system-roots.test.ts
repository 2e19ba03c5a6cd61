import { openAgent, textIn } from '../support/agent';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import tls from 'node:tls';
import { toolUse } from '../support/fake-api';
import { pretendNames, serve, startSite } from '../support/site';
import { tempVault } from '../support/temp-vault';

const environment = { ...process.env };
const { getCACertificates } = tls as any;
const servers: Server[] = [];

afterEach(() => {
  for (const server of servers.splice(0)) server.close();
  delete process.env.https_proxy;
  Object.assign(process.env, environment);
  Object.assign(tls, { getCACertificates });
});

function certificate() {
  const folder = tempVault({});
  const options = '-x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=Company';
  const names = 'subjectAltName=IP:127.0.0.1,DNS:a.test';
  execFileSync('openssl', ['req', ...options.split(' '), '-addext', names], { cwd: folder, stdio: 'ignore' });
  return { key: readFileSync(join(folder, 'key'), 'utf8'), cert: readFileSync(join(folder, 'cert'), 'utf8') };
}

async function listen(server: Server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function relay(socket: Socket, port: number) {
  const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
  socket.on('error', () => onward.destroy());
  socket.pipe(onward).pipe(socket);
}

/** Puts TLS in front of a plain server. */
const secured = (port: number, identity: object) => listen(tls.createServer(identity, (socket) => relay(socket, port)));

test("a gateway and a proxy that sign with one of the operating system's roots are trusted, and no others", async () => {
  const [company, stranger] = [certificate(), certificate()];
  Object.assign(tls, { getCACertificates: (store: string) => (store === 'system' ? [company.cert] : []) });
  const [agent, site] = [await openAgent(), await startSite()];
  const apiBehind = async (identity: object) => {
    agent.services.settings.connections.update('first', {
      apiKey: agent.api.key,
      baseUrl: `https://127.0.0.1:${await secured(Number(new URL(agent.api.url).port), identity)}`,
    });
  };

  const intercepted = await secured(site.port, company);
  const proxy = createServer(async (socket) => {
    await once(socket, 'data');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(socket, intercepted);
  });
  pretendNames(agent.services.system.web);
  process.env.https_proxy = `http://127.0.0.1:${await listen(proxy)}`;
  site.routes['/page'] = serve('text/plain', 'Through the proxy');
  await apiBehind(company);
  agent.api.reply(toolUse('fetch', { url: 'https://a.test/page' }));
  agent.api.reply((request) => request.toolResults[0].text);
  expect(textIn(await agent.run('Read https://a.test/page'))).toContain('Through the proxy');

  await apiBehind(stranger);
  expect((await agent.run('Hello')).end).toMatchObject({ detail: expect.stringContaining('certificate') });
  expect(agent.api.requests).toHaveLength(2);
});
