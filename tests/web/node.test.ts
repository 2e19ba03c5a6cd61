import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { createWeb } from '../../src/web/node/web';
import { MAX_WEB_BYTES } from '../../src/web/web';
import { redirect, serve, startSite, withoutProxy } from '../support/site';

const { signal } = new AbortController();
const noNames = () => Promise.reject(new Error('no such name'));
const web = createWeb({ lookUp: noNames });
const textAt = async (url: string, addresses = ['127.0.0.1']) =>
  Buffer.from((await web.get(url, addresses, signal)).body).toString();

beforeEach(withoutProxy);

test('every spelling of a private address is local, and judging one asks nobody', async () => {
  const local = [
    'localhost',
    'a.LOCALHOST.',
    '127.1',
    '2130706433',
    '0x7f.0.0.1',
    '0',
    '10.1.2.3',
    '172.31.0.1',
    '192.168.0.1',
    '169.254.1.1',
    '100.64.0.1',
    '[::1]',
    '[::]',
    '[::ffff:10.0.0.1]',
    '[fd00::1]',
    '[fe80::1]',
    '[64:ff9b::10.0.0.1]',
  ];
  const others = [
    'example.test',
    'localhost.example.test',
    '172.32.0.1',
    '203.0.113.1',
    '[2001:db8::1]',
    '[::ffff:203.0.113.1]',
    '[64:ff9b::203.0.113.1]',
  ];
  const lookUp = jest.fn(noNames);
  for (const host of [...local, ...others])
    expect([host, await createWeb({ lookUp }).isLocal(`http://${host}/`)]).toEqual([host, local.includes(host)]);
  expect(lookUp).not.toHaveBeenCalled();
});

test('a name is local when any of its addresses is', async () => {
  const resolve = (...addresses: string[]) =>
    createWeb({ lookUp: async () => addresses }).resolve('http://a.test/', signal);
  expect(await resolve('203.0.113.1')).toEqual({ addresses: ['203.0.113.1'], local: false });
  expect(await resolve('203.0.113.1', '192.168.0.1')).toMatchObject({ local: true });
  await expect(web.resolve('http://a.test/', signal)).rejects.toThrow('no such name');
});

test('it connects to the address that was judged, under the name that was asked for', async () => {
  const site = await startSite({ '/': (response, { headers }) => response.end(headers.host) });
  expect(await textAt(site.url('/', 'a.test'))).toBe(`a.test:${site.port}`);
  await expect(textAt(site.url('/', 'a.test'), [])).rejects.toThrow('has no address');
});

test('a proxy carries the request, and resolves names that this machine cannot', async () => {
  const proxy = await startSite();
  process.env.HTTP_PROXY = proxy.url('');
  const { addresses } = await web.resolve('http://a.test/x', signal);
  expect(await textAt('http://a.test/x', addresses)).toBe('ok');
  expect(proxy.received).toEqual(['http://a.test/x']);
});

test('a redirect is reported, not followed', async () => {
  const site = await startSite({ '/': redirect(Buffer.from('/次').toString('latin1')) });
  expect(await web.get(site.url('/'), [], signal)).toMatchObject({ status: 302, location: '/次' });
  expect(site.received).toEqual(['/']);
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('%s is decompressed', async (name, compress) => {
  const site = await startSite({ '/': serve('text/plain', compress('日本語'), { 'content-encoding': name }) });
  expect(await textAt(site.url('/'))).toBe('日本語');
});

test('size is bounded after decompression, and a broken body is an error', async () => {
  const gzip = { 'content-encoding': 'gzip' };
  const site = await startSite({
    '/bomb': serve('text/plain', gzipSync(Buffer.alloc(MAX_WEB_BYTES + 1)), gzip),
    '/announced': (response) => response.writeHead(200, { 'content-length': MAX_WEB_BYTES + 1 }).write('x'),
    '/garbled': serve('text/plain', 'not gzip', gzip),
    '/torn': (response) => response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy()),
  });
  for (const path of ['/bomb', '/announced']) await expect(textAt(site.url(path))).rejects.toThrow('larger than 30 MB');
  await expect(textAt(site.url('/garbled'))).rejects.toThrow('header');
  await expect(textAt(site.url('/torn'))).rejects.toThrow('aborted');
});

test('a server that never finishes is left when time is up, and on Stop', async () => {
  const stop = new AbortController();
  let hungUp!: Promise<unknown>;
  const site = await startSite({
    '/slow': (response) => response.write('x'),
    '/stop': (response) => ((hungUp = new Promise((resolve) => response.on('close', resolve))), stop.abort()),
  });
  await expect(createWeb({ timeoutMs: 200 }).get(site.url('/slow'), [], signal)).rejects.toThrow('within 0.2 seconds');
  await expect(web.get(site.url('/stop'), [], stop.signal)).rejects.toMatchObject({ name: 'AbortError' });
  await hungUp;
});
