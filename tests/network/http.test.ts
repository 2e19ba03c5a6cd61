import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, createServer as createSocketServer } from 'node:net';
import { createHttp } from '../../src/network/node/http';
import { proxyFor } from '../../src/network/node/proxy';

const environment = { ...process.env };
const servers: Server[] = [];
let http: ReturnType<typeof createHttp>;

beforeEach(() => {
  http = createHttp();
  for (const name of Object.keys(process.env)) if (/proxy/i.test(name)) delete process.env[name];
});

afterEach(() => {
  http.dispose();
  for (const server of servers.splice(0)) server.close().closeAllConnections();
  Object.assign(process.env, environment);
  Reflect.deleteProperty(globalThis, 'window');
});

async function serve(listener?: RequestListener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function send(url: string, { signal = new AbortController().signal, body = '', onChunk = () => {} } = {}) {
  const chunks: Uint8Array[] = [];
  let head;
  const request = { url, method: 'POST', headers: { authorization: 'Bearer dummy' }, body };
  const collect = (bytes) => {
    chunks.push(bytes);
    onChunk();
  };
  await http.request(request, (received) => (head = received), collect, signal);
  return { ...head, text: Buffer.concat(chunks).toString() };
}

test('the body arrives while the server is still sending', async () => {
  let finish;
  const { url } = await serve(async (request, response) => {
    response.writeHead(201, { 'X-Length': request.headers['content-length'] });
    response.write(Buffer.concat(await request.toArray()));
    finish = () => response.writableEnded || response.end('!');
  });
  expect(await send(url, { body: '会議', onChunk: () => finish() })).toMatchObject({
    status: 201,
    headers: { 'x-length': '6' },
    text: '会議!',
  });
});

test('a local server that hangs up after each reply is asked again without a failure', async () => {
  const used = new Set();
  const { url } = await serve(({ socket }, response) => {
    if (used.has(socket)) socket.destroy();
    else response.end('OK', () => used.add(socket));
  });
  for (let n = 0; n < 3; n++) expect((await send(url)).text).toBe('OK');
});

test('a redirect is reported, not followed', async () => {
  const reached = jest.fn((_, response) => response.end());
  const elsewhere = await serve(reached);
  const { url } = await serve((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
  expect((await send(url)).status).toBe(307);
  expect(reached).not.toHaveBeenCalled();
});

test.each(['before the head', 'in the body', 'by disposal'])('an abort %s hangs up', async (when) => {
  const stop = new AbortController();
  let closed;
  const { url } = await serve((_, response) => {
    closed = once(response, 'close');
    if (when === 'in the body') response.write('a');
    else if (when === 'by disposal') http.dispose();
    else stop.abort();
  });
  await expect(send(url, { signal: stop.signal, onChunk: () => stop.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
  await closed;
});

test('an abort at the very start sends nothing', async () => {
  const reached = jest.fn((_, response) => response.end());
  const { url } = await serve(reached);
  const stop = new AbortController();
  const started = send(url, { signal: stop.signal });
  stop.abort();
  await expect(started).rejects.toMatchObject({ name: 'AbortError' });
  await expect(send(url, { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
  await send(url);
  expect(reached).toHaveBeenCalledTimes(1);
});

test('a body that breaks off is a failure', async () => {
  const { url } = await serve((_, response) => response.write('a', () => response.destroy()));
  await expect(send(url)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

describe('proxies', () => {
  test('plain requests go through HTTP_PROXY, except to loopback', async () => {
    process.env.HTTP_PROXY = (await serve((request, response) => response.end(`proxied ${request.url}`))).url;
    const local = await serve((_, response) => response.end('direct'));
    expect((await send('http://model.invalid/v1')).text).toBe('proxied http://model.invalid/v1');
    expect((await send(local.url)).text).toBe('direct');
  });

  test('secure requests ask for a tunnel, and the proxy does not see the key', async () => {
    const { server, url } = await serve();
    process.env.https_proxy = url;
    const asked = once(server, 'connect').then(([request, socket]) => {
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n');
      return request;
    });
    expect((await send('https://model.invalid/v1')).status).toBe(407);
    expect((await asked).url).toBe('model.invalid:443');
    expect((await asked).headers.authorization).toBeUndefined();
  });

  test('a SOCKS proxy is given the name to resolve', async () => {
    const proxy = createSocketServer(async (socket) => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [command] = await once(socket, 'data');
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      await once(socket, 'data');
      socket.end(`HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n${command.subarray(5, -2)}`);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    process.env.ALL_PROXY = `socks5h://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    expect((await send('http://model.invalid/').finally(() => proxy.close())).text).toBe('model.invalid');
  });

  test.each([
    ['localhost:11434', false],
    ['app.localhost', false],
    ['127.8.0.1', false],
    ['[::1]', false],
    ['[::ffff:127.0.0.1]', false],
    ['wiki.corp.invalid', false],
    ['127.0.0.1.model.invalid', true],
    ['model.invalid', true],
  ])('%s is proxied: %s', async (host, proxied) => {
    Object.assign(process.env, { ALL_PROXY: 'http://proxy.invalid:1', NO_PROXY: '.corp.invalid' });
    expect(await proxyFor(new URL(`https://${host}/`))).toBe(proxied ? 'http://proxy.invalid:1' : null);
  });

  test.each([
    ['DIRECT', null],
    ['PROXY proxy.invalid:8080;DIRECT', 'http://proxy.invalid:8080'],
    ['SOCKS5 proxy.invalid:1080', 'socks5h://proxy.invalid:1080'],
  ])("without variables, Electron's answer %s is used", async (answer, proxy) => {
    const electron = { remote: { session: { defaultSession: { resolveProxy: async () => answer } } } };
    Object.assign(globalThis, { window: { require: () => electron } });
    expect(await proxyFor(new URL('https://model.invalid/'))).toBe(proxy);
  });
});
