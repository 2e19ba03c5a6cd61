import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { connect } from '../../scripts/preview/rpc';
import { openDevice } from '../../scripts/preview/server/device';
import { startServer, type PreviewServer } from '../../scripts/preview/server/server';
import { createSystem } from '../../src/plugin/node/system';
import { tempVault } from '../support/temp-vault';

jest.mock('../../src/plugin/node/system', () => ({ createSystem: jest.fn() }));

let server: PreviewServer;
let url: URL;

beforeAll(async () => {
  server = await startServer({ vaultRoot: tempVault({ 'a #%.md': 'text', '../beside.md': '' }) });
  url = new URL(server.url);
});
afterAll(() => server.close());

async function status(path: string, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers, agent: false }), 'response');
  return response.resume().statusCode;
}

const upgrade = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': 13,
  'Sec-WebSocket-Key': btoa('0123456789abcdef'),
};

test('the printed address serves the page and the files of the vault', async () => {
  expect(url.hostname).toBe('127.0.0.1');
  expect(await status(`/${url.search}`)).toBe(200);
  expect(await status(`/file/${encodeURIComponent('a #%.md')}${url.search}`)).toBe(200);
  expect(await status(`/file/..%2Fbeside.md${url.search}`)).toBe(404);
});

describe.each([
  ['/', {}],
  ['/host.js', {}],
  ['/file/a%20%23%25.md', {}],
  ['/backend', upgrade],
  ['/system', upgrade],
])('%s', (path, headers) => {
  test('is refused without the right token', async () => {
    expect(await status(path, headers)).toBe(403);
    expect(await status(`${path}?token=${'0'.repeat(48)}`, headers)).toBe(403);
  });

  test('is refused under another Host or Origin', async () => {
    expect(await status(path + url.search, { ...headers, Host: `other.test:${url.port}` })).toBe(403);
    expect(await status(path + url.search, { ...headers, Origin: 'http://other.test' })).toBe(403);
  });
});

test("only PDF.js's own files need no token", async () => {
  expect(await status('/lib/pdfjs/cmaps/UniJIS-UCS2-H.bcmap')).toBe(200);
  expect(await status('/lib/pdfjs/cmaps/../package.json')).toBe(403);
});

test('a System is disposed when its page goes', async () => {
  const disposed = new Promise((dispose) => jest.mocked(createSystem).mockReturnValue({ dispose } as any));
  const socket = new WebSocket(`ws://${url.host}/system${url.search}`);
  await connect<any>(socket).create({ vaultRoot: 'here' });
  expect(createSystem).toHaveBeenCalledWith({ vaultRoot: 'here' });
  socket.terminate();
  await disposed;
});

test('local storage outlives the server, but no secret and no address given at launch does', async () => {
  const storageFile = join(tempVault(), 'device.json');
  const device = openDevice({ storageFile, apiKey: 'given-key', baseUrl: 'http://127.0.0.1:1' });
  await device.save('secrets', 'typed', 'typed-key');
  await device.save('local', 'consilience-base-url', '"http://127.0.0.1:1"');
  await device.save('local', 'rules', '[1]');
  expect(await openDevice({ storageFile }).load()).toEqual({ local: { rules: '[1]' }, secrets: {} });
  expect(readFileSync(storageFile, 'utf8')).not.toContain('-key');
});
