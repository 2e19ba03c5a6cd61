import { openSearch } from '../support/search';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_PART_BYTES } from '../../src/search/cache';

const ids = (output: any) => output.graph.nodes.map(({ id }: any) => id);
const notes = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`n${n}.md`, `Text word${n}`]));

test('the graph fills without an edit when metadata arrives two seconds late', async () => {
  const { call } = await openSearch({ 'a.md': '[[b]] #late', 'b.md': 'B' }, { metadataDelayMs: 2000, cold: true });
  const early = await call('graph', { entity: 'a' });
  // On a slow machine the wait can run out first, and then the answer must say so.
  if (!early.text.includes('still being built')) expect(ids(early)).toEqual(['a.md', 'b.md', '#late']);
  expect(ids(await call('graph', { entity: 'a' }))).toEqual(['a.md', 'b.md', '#late']);
});

test('creating, editing, renaming and deleting each cost that one file', async () => {
  const { app, paths, reads, settled, call } = await openSearch({
    ...notes(300),
    'a.md': '[[Otter]] and a Sea Lion',
  });
  const only = async (path: string[], change: () => Promise<unknown>) => {
    reads.length = 0;
    await change();
    await settled();
    expect([...new Set(reads)]).toEqual(path);
  };
  await only(['Otter.md'], () => app.vault.create('Otter.md', 'swims'));
  await only(['Sea Lion.md'], () => app.vault.create('Sea Lion.md', 'barks'));
  expect(ids(await call('graph', { entity: 'a' }))).toEqual(['a.md', 'Otter.md', 'Sea Lion.md']);
  const otter = app.vault.getFileByPath('Otter.md')!;
  await only(['Otter.md'], () => app.vault.modify(otter, 'dives'));
  expect([await paths('swims'), (await paths('dives'))[0]]).toEqual([[], 'Otter.md']);
  await only(['Beaver.md'], () => app.vault.rename(otter, 'Beaver.md'));
  expect(await paths('dives')).toEqual(['Beaver.md']);
  expect((await call('graph', { report: 'broken_links' })).text).toContain('"Otter"');
  await only([], () => app.vault.delete(otter));
  expect(await paths('dives')).toEqual([]);
});

test('a canvas follows the files on it as they come and go', async () => {
  const { app, call } = await openSearch({
    'Board.canvas': JSON.stringify({ nodes: [{ type: 'file', file: 'Later.md' }] }),
  });
  const later = await app.vault.create('Later.md', '');
  expect(ids(await call('graph', { entity: 'Board' }))).toEqual(['Board.canvas', 'Later.md']);
  await app.vault.delete(later);
  expect((await call('graph', { report: 'broken_links' })).text).toContain('"Later"');
});

test('a restart reads only what changed meanwhile', async () => {
  const first = await openSearch(
    { ...notes(50), 'p.pdf': 'x' },
    { pdfText: jest.fn().mockResolvedValueOnce({ pages: [{ text: 'paper' }] }) },
  );
  const { reads, paths } = await first.restart(() => {
    writeFileSync(join(first.root, 'n1.md'), 'A changed text');
    rmSync(join(first.root, 'n2.md'));
  });
  expect(reads).toEqual(['n1.md']);
  expect(await Promise.all(['changed', 'word1', 'word2', 'word3', 'paper'].map((query) => paths(query)))).toEqual([
    ['n1.md'],
    [],
    [],
    ['n3.md'],
    ['p.pdf'],
  ]);
});

test.each<[string, (bytes: Uint8Array) => Uint8Array]>([
  ['empty', () => new Uint8Array()],
  ['cut short', (bytes) => bytes.slice(0, -8)],
  ['with one bit flipped', (bytes) => bytes.map((byte, at) => (at === 60 ? byte ^ 1 : byte))],
  ['of another version', (bytes) => bytes.map((byte, at) => (at === 0 ? 99 : byte))],
])('a cache that is %s is built again', async (_, damage) => {
  const first = await openSearch(notes(5));
  const second = await first.restart(async () => first.writeCache(damage(await first.readCache())));
  expect(second.reads).toHaveLength(5);
  expect(await second.paths('word3')).toEqual(['n3.md']);
  expect((await second.restart()).reads).toEqual([]);
});

test('a cache of several parts comes back whole', async () => {
  const first = await openSearch({ 'a.md': Array.from({ length: 150_000 }, (_, n) => `w${n}`).join(' ') });
  expect((await first.readCache()).length).toBeGreaterThan(2 * CACHE_PART_BYTES);
  const { reads, paths } = await first.restart();
  expect(reads).toEqual([]);
  expect(await paths('w149999')).toEqual(['a.md']);
});

test('the cache lies outside the vault, for its owner alone', async () => {
  const { root } = await openSearch(notes(1));
  expect(readdirSync(root)).toEqual(['n0.md']);
  const folder = join(process.env.CONSILIENCE_DATA_DIR!, 'index');
  const modes = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(
    (path) => statSync(join(folder, path)).mode & 0o077,
  );
  if (process.platform !== 'win32') expect(new Set(modes)).toEqual(new Set([0]));
});

test('a search answers from what there is while the index is being built, and says so', async () => {
  let finish = () => {};
  const slow = new Promise<any>((resolve) => (finish = () => resolve({ pages: [{ text: 'word1' }] })));
  const pdfs = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`p${n}.pdf`, 'x']));
  const { call, search, settled } = await openSearch({ ...notes(3), ...pdfs }, { cold: true, pdfText: () => slow });
  const seen: unknown[] = [];
  search.onProgress(() => seen.push(search.progress()));
  expect((await call('search', { query: 'word1' })).text).toMatch(/still being built \(3 of 33 files\)[^]*n1\.md/);
  const stop = new AbortController();
  const stopped = search.find('word1', stop.signal);
  stop.abort(new Error('Stopped'));
  await expect(stopped).rejects.toThrow('Stopped');
  finish();
  await settled();
  expect([seen[0], seen.at(-1)]).toEqual([expect.objectContaining({ total: 33 }), null]);
  expect((await call('search', { query: 'word1' })).text).not.toContain('still being built');
});
