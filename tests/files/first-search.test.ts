/** The first search looks for its literal on disk, and checks and loads the other files after it has answered. */
import { openVault } from '../support/open-vault';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';

const PRIVATE = '---\nprivate: true\n---\n';

afterEach(() => jest.restoreAllMocks());

test.each([
  ['decomposed kana', 'ガイド'.normalize('NFD'), 'ガイド'],
  ['another case', 'ÉCOLE', 'école'],
  ['one of several words', 'later', 'todo|later'],
  ['a line that ends in CRLF', 'a\r\nend\r\n', 'end$'],
  ['the start, behind a byte order mark', '\uFEFFstart', '^start'],
  ['the end of a large note', `${'x\n'.repeat(2 ** 15)}needle`, 'needle'],
  ['a long text', 'abc😀'.repeat(30), 'abc😀'.repeat(30)],
  ['a word after one that must be absent', 'yes', '(?<!absent)yes'],
])('it finds %s', async (_, text, pattern) => {
  const { call } = await openVault({ 'a.md': text, 'b.md': 'other' });
  expect(await call('grep', { pattern, files_only: true })).toBe('a.md\t1\n\n[1 matching line in 1 file.]');
});

test('it shows and counts no private note, nor a link to one, and neither does the next', async () => {
  const { call, root, app } = await openVault({
    'open.md': 'kiwi lime',
    'marked.md': `${PRIVATE}kiwi`,
    'marked too.md': `${PRIVATE}lime`,
    'Diary/a.md': 'kiwi',
    'Diary/b.md': 'lime',
    'Diary/huge.txt': 'kiwi'.padEnd(21 * 2 ** 20),
  });
  fs.linkSync(join(root, 'Diary/a.md'), join(root, 'hard.md'));
  fs.symlinkSync(join(root, 'Diary/b.md'), join(root, 'soft.md'));
  await eventually(() => expect(app.vault.getFileByPath('hard.md')).not.toBeNull());
  for (const pattern of ['kiwi', 'lime', '.'])
    expect(await call('grep', { pattern })).toBe('open.md\n1\tkiwi lime\n\n[1 matching line in 1 file.]');
});

test('a filter that only a private note passes is answered like one that nothing passes', async () => {
  const { call } = await openVault({ 'open.md': 'kiwi', 'marked.md': `${PRIVATE}kiwi` });
  expect(await call('grep', { pattern: 'kiwi', glob: 'marked.md' })).toBe(
    await call('grep', { pattern: 'kiwi', glob: 'absent.md' }),
  );
});

test('searches during the loading find every note, also one that changes or moves meanwhile', async () => {
  const notes = Object.fromEntries(Array.from({ length: 2100 }, (_, n) => [`${n}.md`, n % 100 ? 'lime' : 'fig']));
  const { call, app } = await openVault({ ...notes, 'a.md': 'kiwi' });
  expect(await call('grep', { pattern: 'kiwi' })).toContain('in 1 file');
  await app.vault.modify(app.vault.getFileByPath('999.md')!, 'fig');
  await app.vault.rename(app.vault.getFileByPath('900.md')!, 'moved.md');
  expect(await call('grep', { pattern: 'fig' })).toContain('in 22 files');
  expect(await call('grep', { pattern: 'lime' })).toContain('in 2078 files');
});

test('the notes that lacked the literal are loaded unasked, so that later searches open no file', async () => {
  const { call } = await openVault({ 'a.txt': 'kiwi', 'b.txt': 'lime' });
  const [read, opened] = [jest.spyOn(fs, 'readFileSync'), jest.spyOn(fs, 'openSync')];
  const named = (spy: jest.SpyInstance) => spy.mock.calls.filter(([path]) => /\b[ab]\.txt$/.test(path));
  await call('grep', { pattern: 'kiwi' });
  await eventually(() => expect(named(read)).toHaveLength(2));
  opened.mockClear();
  expect(await call('grep', { pattern: 'lime' })).toContain('b.txt');
  expect(named(opened)).toEqual([]);
});
