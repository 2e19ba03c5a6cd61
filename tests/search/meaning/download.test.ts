import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { createHttp } from '../../../src/network/node/http';
import { createMeaningDisk } from '../../../src/search/meaning/node/disk';
import { download } from '../../../src/search/meaning/node/download';
import { redirect, serve, startSite, withoutProxy } from '../../support/site';
import { tempVault } from '../../support/temp-vault';

const BYTES = randomBytes(300_000);
const file = { name: 'weights', size: BYTES.length, sha256: createHash('sha256').update(BYTES).digest('hex') };

async function setUp(handler: (response: ServerResponse, request: IncomingMessage) => unknown) {
  withoutProxy();
  const site = await startSite({ '/weights': redirect('/store'), '/store': handler });
  const folder = tempVault();
  const path = join(folder, 'weights');
  const start = (onProgress: (bytes: number) => unknown = () => {}, signal = new AbortController().signal) =>
    download({ url: site.url('/weights'), path, file, http: createHttp(), onProgress, signal });
  return { site, folder, path, start };
}

const startOf = ({ headers }: IncomingMessage) => Number(/\d+/.exec(headers.range ?? '0'));

test('a stopped download goes on from the bytes that it has', async () => {
  const starts: number[] = [];
  const { folder, path, start } = await setUp((response, request) => {
    starts.push(startOf(request));
    if (request.headers.range) response.writeHead(206).end(BYTES.subarray(startOf(request)));
    else response.writeHead(200).write(BYTES.subarray(0, 100_000));
  });
  const stop = new AbortController();
  await expect(start((bytes) => bytes === 100_000 && stop.abort(), stop.signal)).rejects.toThrow();
  expect(readdirSync(folder)).toEqual(['weights.part']);
  await start();
  expect(starts).toEqual([0, 100_000]);
  expect(readFileSync(path).equals(BYTES)).toBe(true);
  expect(readdirSync(folder)).toEqual(['weights']);
});

test('a connection that keeps ending early is taken up again as long as it brings something', async () => {
  const { path, start } = await setUp((response, request) =>
    response.writeHead(206).end(BYTES.subarray(startOf(request), startOf(request) + 70_000)),
  );
  await start();
  expect(readFileSync(path).equals(BYTES)).toBe(true);
});

test('a server that ignores ranges still gives the right file', async () => {
  const { path, start } = await setUp(serve('application/octet-stream', BYTES));
  writeFileSync(`${path}.part`, BYTES.subarray(0, 1000));
  await start();
  expect(readFileSync(path).equals(BYTES)).toBe(true);
});

test.each([
  ['other bytes', serve('application/octet-stream', randomBytes(BYTES.length)), /wrong hash/],
  ['a sign-in page', serve('text/html', 'Sign in'), /a web page/],
  ['a refusal', serve('text/plain', '', {}, 403), /answered 403/],
])('%s never gets the name of the file, nor spoils the next try', async (_, handler, error) => {
  const { site, folder, path, start } = await setUp(handler);
  await expect(start()).rejects.toThrow(error);
  expect(readdirSync(folder)).not.toContain('weights');
  site.routes['/store'] = (response, request) => response.writeHead(206).end(BYTES.subarray(startOf(request)));
  await start();
  expect(readFileSync(path).equals(BYTES)).toBe(true);
});

test('a folder with other files is refused by name, and nothing is downloaded in their place', async () => {
  const request = jest.fn();
  const folder = tempVault({ 'tokenizer.json': '{}' });
  const preparing = createMeaningDisk(folder, { request } as any).prepareModel(
    folder,
    () => {},
    new AbortController().signal,
  );
  expect(await preparing).toBe(join(folder, 'tokenizer.json'));
  expect(request).not.toHaveBeenCalled();
});
